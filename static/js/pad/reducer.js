/* The pad without a browser: a state and an event go in, and a state and things to do come out.

   The parts of the reducer change a copy, which is made here. */
import {
  askedOf,
  currentRow,
  dialogOf,
  disputeOf,
  holdsScores,
  isBegun,
  isSent,
  lastSaved,
  mayEnter,
  obstacleOf,
  othersOut,
  rowsIn,
  shownHand,
  tableOf,
  word,
} from "./hands.js";
import { newHand, PLAIN_KEYS, question, reconcile, select, sendDue, takeAnswer, takeGame } from "./outbox.js";
import { contradict } from "./rules.js";
import { decisionFor, handTaps, moveOn, rowTaps, tableTaps } from "./taps.js";

// Long enough for a thumb that was already on its way.
const SETTLE_MS = 700;
// Longer than a late tap takes, and shorter than dealing.
const REST_MS = 5000;

/* The id of the player whose phone this is, 0 for nobody's, or undefined if that was never chosen.
   The choice that the phone has `kept` may not have reached the server yet, so it comes first. */
function playerOf(page, { players }, kept) {
  const known = players.find(({ seat }) => seat === page.seat)?.id;
  const applies = kept?.series === page.series || players.some(({ id }) => id === kept?.player);
  const isOverruled = page.ownOnly && (known || (kept?.seatsFreed ?? 0) !== page.seatsFreed);
  return applies && !isOverruled ? kept.player : known;
}

/* `page` is what web/play/pad.py wrote, and `seed` makes this tab's ids its own. The first event must be `opened`. */
export function initialState(page, game, seed, { mode = "total", seat, wholeTable }) {
  // At face value, "a low card" says too little.
  const hasMode = mode !== "cards" || !Object.values(page.rules.values).includes("face");
  return {
    page,
    game,
    seed,
    made: 0,
    hands: [],
    follows: lastSaved({ game }),
    before: game.hands.length,
    // Whether a request is out: "idle", "sending", or "pausing" after a failure.
    link: "idle",
    online: undefined,
    trouble: "",
    storageFails: false,
    mode: hasMode ? mode : "total",
    ...PLAIN_KEYS,
    // A `tap` that waits for the user to agree.
    asking: undefined,
    player: playerOf(page, game, seat),
    // The seat that the server has for this phone.
    sentSeat: page.seat,
    wholeTable,
    justSaved: undefined,
    overtaken: "",
    settling: 0,
    looking: undefined,
    leaving: false,
    blocked: false,
  };
}

function takeStored(state, { hands, follows, before, game }) {
  Object.assign(state, { hands: structuredClone(hands), follows, before });
  if (game?.build === state.game.build && game.revision >= state.game.revision) state.game = game;
}

function openCorrection(state, { stored, reloaded, seat }) {
  const { id, entries } = state.page.correcting;
  const [kept] = stored?.hands ?? [];
  if (kept && (isSent(kept) || (reloaded && kept.corrects.seen === state.game.version))) {
    state.hands = structuredClone([kept]);
    if (kept.state === "confirming") question(state, state.hands[0], []);
    return;
  }
  const number = state.game.hands.findIndex((saved) => saved.id === id) + 1;
  const hand = newHand(state, {
    entries: { ...entries },
    whole: true,
    corrects: { id, number, seen: state.game.version },
  });
  state.hands = [hand];
  const rows = rowsIn(state, hand);
  select(state, hand, rows.find((row) => row.seat === seat) ?? rows[0]);
}

function carryOut(state, hand, { action, value, seat }) {
  const row = rowsIn(state, hand).find((other) => other.seat === seat && mayEnter(state, seat));
  const forTable = state.page.ownOnly ? undefined : tableTaps[action];
  (forTable ?? handTaps[action] ?? (row && rowTaps[action]))?.(state, hand, row, value);
}

/* The seat from which this tap would take away the Out that another phone has marked. It is tried on a copy. */
function outTakenBy(state, hand, event) {
  const marked = othersOut(state, hand);
  const isAnswer = event.action === "keepMine" && disputeOf(state, hand)?.theirs.out && !state.page.ownOnly;
  if (!marked || isAnswer) return undefined;
  const trial = { ...state, hands: structuredClone(state.hands), effects: [] };
  const tried = trial.hands[state.hands.indexOf(hand)];
  carryOut(trial, tried, event);
  const rows = rowsIn(trial, tried);
  // A limited phone cannot write another's entry, so there its claim stands beside the mark.
  const claims =
    ["out", "keepMine"].includes(event.action) && rows.some(({ seat, out }) => out && seat !== marked.seat);
  return claims || !rows.find(({ seat }) => seat === marked.seat).out ? marked.seat : undefined;
}

/* A tap names the hand and the seat that were on the screen, and counts for those or not at all. */
function tap(state, event) {
  const { action, value } = event;
  const hand = state.hands.find(({ id }) => id === event.hand);
  Object.assign(state, { leaving: false, blocked: false });
  if (!hand || (state.settling && action !== "save")) return;
  const [asked, earlier] = [askedOf(state, hand), state.asking?.tap];
  state.asking = undefined;
  const decide = decisionFor(state, hand, action);
  if (decide) return void decide(state, hand, value);
  if (hand !== shownHand(state) || hand.state !== "entering" || dialogOf(state) || tableOf(state, hand).ended) return;
  if (action === "agree") {
    if (asked && !(asked.row && state.page.ownOnly)) carryOut(state, hand, earlier);
    return;
  }
  const out = outTakenBy(state, hand, event);
  // A limited phone cannot take its choice back.
  if (out !== undefined || (action === "sit" && state.page.ownOnly)) state.asking = { tap: event, out };
  else carryOut(state, hand, event);
}

const EVENTS = {
  tap,
  /* `corrections` were saved on their own screen, which was closed before the server heard of them. */
  opened(state, event) {
    if (state.page.correcting) return openCorrection(state, event);
    if (event.stored) takeStored(state, event.stored);
    return state.hands.unshift(...event.corrections);
  },
  /* The correction's screen becomes the table, since no page can be loaded. */
  resumed(state, { stored, corrections }) {
    const unstored = state.hands.filter((hand) => isSent(hand) && !corrections.some(({ id }) => id === hand.id));
    Object.assign(state, { ...PLAIN_KEYS, page: { ...state.page, correcting: undefined }, hands: [], blocked: false });
    EVENTS.opened(state, { stored, corrections: [...corrections, ...unstored] });
  },
  /* Another tab has changed the hands. */
  stored: takeStored,
  polled(state, { game, asked }) {
    state.online = !!game;
    if (!game) return;
    takeGame(state, game, asked);
    if (state.leaving && state.link === "pausing") state.link = "idle";
  },
  answered: (state, { request, answer }) => takeAnswer(state, request, answer),
  retry: (state) => state.link === "pausing" && (state.link = "idle"),
  settled: (state, { turn }) => state.settling === turn && (state.settling = 0),
  rested: (state) => (state.overtaken = ""),
  /* A link or form was tapped that could end on the browser's error page, or else it was `back`. */
  leave(state, { back }) {
    Object.assign(state, { leaving: back ? "back" : true, blocked: true });
    state.effects.push({ poll: true });
  },
};

/* What a thumb is aimed at. */
function aimOf(state) {
  const hand = shownHand(state);
  if (!hand) return undefined;
  const rows = rowsIn(state, hand);
  const row = currentRow(state, hand, rows);
  const question = [dialogOf(state), disputeOf(state, hand)?.theirs.seat, !askedOf(state, hand)].join();
  return { hand, row, question, out: rows.find(({ out }) => out)?.seat };
}

/* After anything but a tap: make way for what other phones did, without moving the keys under a thumb. */
function makeWay(state, earlier) {
  const [was, hand] = [aimOf(earlier), shownHand(state)];
  if (!was || !hand) return;
  if (hand.id === was.hand.id) {
    const rows = rowsIn(state, hand);
    if (rows.some(({ seat, out }) => out && seat !== was.out)) state.closedKeys = false;
    const row = rows.find(({ seat }) => seat === was.row?.seat);
    const isEntered = row?.complete && (!was.row.complete || contradict(row, was.row));
    if (isEntered && hand.state === "entering" && !hand.entries[row.seat]) moveOn(state, hand, row, false);
  } else {
    Object.assign(state, { ...PLAIN_KEYS, choosing: state.choosing, overtaken: "" });
    if (was.hand.state !== "saving") rest(state, earlier, was.row);
  }
  const now = aimOf(state);
  const moved = was.hand.state !== "saving" && (now.hand.id !== was.hand.id || now.row?.seat !== was.row?.seat);
  if (!moved && (now.question === was.question || (was.hand.state === "saving" && !dialogOf(state)))) return;
  state.settling = ++state.made;
  state.effects.push({ wait: SETTLE_MS, event: { type: "settled", turn: state.settling } });
}

/* Another phone has saved the hand. For a while, keys that were open give way to what their player got. */
function rest(state, earlier, row) {
  const { hands } = state.game;
  const result = hands.at(-1)?.results[row?.seat];
  const hand = shownHand(state);
  if (!result || lastSaved(state) < lastSaved(earlier) || isBegun(hand, rowsIn(state, hand))) return;
  state.overtaken = word(state, "overtaken", { number: hands.length, points: result.points, name: row.name });
  state.effects.push({ wait: REST_MS, event: { type: "rested" } });
}

/* A link is followed once the server has answered and has all that can be sent. */
function tryLeaving(state, earlier) {
  if (state.link === "sending") return;
  if (!state.online && state.leaving === "back" && state.page.correcting) state.effects.push({ resume: true });
  state.leaving = false;
  const isNewlyAsked = obstacleOf(state) && !obstacleOf(earlier);
  if (state.online && !isNewlyAsked && state.hands.length) state.effects.push({ proceed: true });
}

export function reduce(earlier, event) {
  const draft = { ...earlier, hands: structuredClone(earlier.hands), effects: [] };
  EVENTS[event.type](draft, event);
  reconcile(draft);
  if (event.type !== "tap" && event.type !== "resumed") makeWay(draft, earlier);
  sendDue(draft);
  if (draft.leaving && (event.type === "polled" || event.type === "answered")) tryLeaving(draft, earlier);
  if (draft.online && !draft.leaving) draft.blocked = false;
  if (!draft.hands.length && earlier.hands.length) draft.effects.push({ close: true });
  if (draft.page.correcting && draft.hands[0]?.state === "waiting" && !draft.online)
    draft.effects.push({ resume: true });
  const { effects, ...state } = draft;
  return { state, effects };
}

/* Whether this phone holds nothing that the server lacks. */
export const isIdle = (state) => !state.hands.some(holdsScores);
