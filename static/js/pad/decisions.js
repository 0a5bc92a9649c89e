/* The part of the reducer that takes the user's word on a hand which cannot simply be sent. */
import { handNumber, isAsked, isSent, lastSaved, mayEnter, obstacleOf, partsOf } from "./hands.js";
import { newHand, question, remove } from "./outbox.js";
import { trySave } from "./taps.js";

/* Each applies only while the oldest hand has that obstacle. */
const BY_OBSTACLE = {
  conflict: {
    keepTheirs: (state, hand) => remove(state, hand, hand.conflict.hand),
    another(state, hand) {
      hand.state = hand.receipt ? "waiting" : "entering";
      state.follows = lastSaved(state);
    },
    /* It becomes a correction of the saved hand, which supplies the players that it lacks. */
    useMine(state, hand) {
      const { hand: id, version, entries } = hand.conflict;
      const mine = Object.entries(hand.entries).filter(
        ([, entry]) => entry.out || entry.cards || entry.points !== undefined,
      );
      const outHere = mine.some(([, entry]) => entry.out);
      const theirs = Object.entries(entries).map(([seat, entry]) => [seat, outHere && entry.out ? {} : entry]);
      const number = handNumber(state, hand);
      if (!hand.corrects) state.follows = id;
      Object.assign(hand, { state: "entering", whole: true, corrects: { id, number, seen: version } });
      hand.entries = Object.fromEntries([...theirs, ...mine]);
      trySave(state, hand, hand.force);
    },
  },
  confirming: {
    confirm: (_, hand) => Object.assign(hand, { state: "saving", confirmed: true }),
    cancel: (state, hand) => question(state, hand, []),
  },
  limited: {
    /* The hand keeps its place, or those after it would be taken for it. */
    keepOwn(state, hand) {
      if (hand.corrects) return remove(state, hand);
      const entries = Object.fromEntries(Object.entries(hand.entries).filter(([seat]) => mayEnter(state, +seat)));
      Object.assign(hand, { entries, whole: false, current: undefined });
      return question(state, hand, []);
    },
  },
  undone: {
    useNow(state, hand) {
      Object.assign(hand, {
        corrects: undefined,
        reused: true,
        state: hand.receipt && !hand.corrects ? "waiting" : "entering",
      });
      state.follows = lastSaved(state);
    },
    enterFirst(state, hand) {
      hand.reused = true;
      state.hands.unshift(newHand(state));
      state.follows = lastSaved(state);
    },
  },
};

function look(state, hand, seat) {
  const isFirst = hand === state.hands[0];
  if (isFirst && obstacleOf(state) === "questioned") question(state, hand, hand.problems, seat);
  else if (isFirst && !obstacleOf(state) && partsOf(state)) question(state, hand, partsOf(state).problems, seat);
  else state.looking = hand.id;
}

const AT_ANY_TIME = {
  discard: (state, hand) => remove(state, hand),
  look: (state, hand) => look(state, hand),
  /* `value` is the seat whose score was tapped, if any. A hand that has arrived unheard is compared by the server. */
  change(state, hand, value) {
    const seat = value ? +value : undefined;
    if (isSent(hand) || hand.state === "partial") question(state, hand, [], seat);
    else if (isAsked(hand)) look(state, hand, seat);
  },
  enterMissing(state, hand) {
    const missing = hand === state.hands[0] && partsOf(state)?.missing.find(({ seat }) => mayEnter(state, seat));
    if (missing) question(state, hand, [], missing.seat);
  },
};

export function decisionFor(state, hand, action) {
  return AT_ANY_TIME[action] ?? (hand === state.hands[0] ? BY_OBSTACLE[obstacleOf(state)]?.[action] : undefined);
}
