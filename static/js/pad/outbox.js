/* The part of the reducer that gets hands to the server: in order, one request at a time.

   A hand leaves `state.hands` in three ways: the server confirms it, the user discards it, or it holds
   no scores. Each request names the revision it was decided on. At any other the server changes nothing
   and sends the game, so every decision here is made on the game as it really is. */
import {
  holdsScores,
  isAsked,
  isOpen,
  isSent,
  isUndone,
  mayEnter,
  newHands,
  obstacleOf,
  ownSeat,
  partsOf,
  rowsIn,
  savedAs,
  sharedEntries,
  shownHand,
  tableOf,
  unseenRows,
  word,
} from "./hands.js";
import { contradict, doubtOf } from "./rules.js";

const RETRY_MS = 1000;
// Other doubts about a player with melds are about those.
const ABOUT_CARDS_LEFT = ["impossible_total", "card_count", "totals_beyond_deck"];

/* How the keys are when they open for a player. */
export const PLAIN_KEYS = {
  digits: false,
  // The key that opened the digits: totals `from` its own on have its outcome, `laid`.
  beyond: undefined,
  // Whether the keys for those who stay have given way to more for those who laid. Undefined: as the entry suggests.
  more: undefined,
  melds: false,
  // The keys are shown for whoever is out, and not the names.
  overOut: false,
  choosing: false,
  closedKeys: false,
};

const newId = (state) => `${state.seed}-${state.made++}`;
export const newHand = (state, more) => ({
  id: newId(state),
  state: "entering",
  entries: {},
  seen: {},
  problems: [],
  ...more,
});

/* Takes a hand away. With `savedId`, the later ones follow that saved hand. */
export function remove(state, hand, savedId) {
  state.hands = state.hands.filter((other) => other !== hand);
  if (savedId && !hand.corrects) Object.assign(state, { follows: savedId, before: state.before + 1 });
}

export function save(state, hand) {
  // A receipt makes sending twice harmless. Each Save has its own, or a change could pass for a repeat.
  Object.assign(hand, { state: "saving", receipt: newId(state), confirmed: false });
  if (state.link === "pausing") state.link = "idle";
  if (state.online === false || hand !== state.hands[0]) leaveWaiting(state, hand);
}

/* What the pad's own tables can tell against these rows. */
export const doubtsOf = (table, rows) =>
  rows
    .map((row) => ({ code: "impossible_total", seat: row.seat, message: doubtOf(table, row), forceable: true }))
    .filter(({ message }) => message);

/* The server cannot judge the hand now, so the pad does. */
function leaveWaiting(state, hand) {
  const rows = rowsIn(state, hand);
  const problems = doubtsOf(tableOf(state, hand), rows);
  if (!hand.nobody && !rows.some(({ out }) => out))
    problems.push({ message: word(state, "nobodyOut"), forceable: true });
  if (problems.length && !hand.force) question(state, hand, problems);
  else hand.state = "waiting";
}

/* Opens the keys for this row, or for none. If its melds are doubted, it opens those. */
export function select(state, hand, row) {
  const isAboutMelds = ({ seat, code, forceable }) =>
    seat === row.seat && forceable && !ABOUT_CARDS_LEFT.includes(code);
  const melds = !!row?.entry.melds && hand.problems.some(isAboutMelds);
  Object.assign(hand, { current: row?.seat, typing: false });
  Object.assign(state, { ...PLAIN_KEYS, melds });
}

/* The first of these rows that has a problem. */
export const doubtedRow = (hand, rows) => rows.find((row) => hand.problems.some(({ seat }) => seat === row.seat));

/* Opens the hand on this seat, or else on its first problem, or else where it was left. */
export function question(state, hand, problems, seat) {
  Object.assign(hand, { state: "entering", problems, force: false, receipt: undefined, judged: undefined });
  const rows = rowsIn(state, hand).filter((row) => mayEnter(state, row.seat));
  const rowAt = (wanted) => rows.find((row) => row.seat === wanted);
  select(state, hand, rowAt(seat) ?? doubtedRow(hand, rows) ?? rowAt(hand.current));
  if (problems.length) state.effects.push({ say: problems.map(({ message }) => message).join(" ") });
}

/* An entry as it is saved: without the total that an Out has covered. */
const resultOf = ({ out, melds, phase, ...held }) => (out ? { out, melds, phase } : { ...held, melds, phase });

/* What the server should be told next, if anything. */
function dueRequest(state) {
  const [[hand], chosen] = [state.hands, ownSeat(state)];
  // First, since the server may take this phone's cards for that seat only.
  if (chosen !== state.sentSeat) return { url: state.page.urls.seat, body: { seat: chosen } };
  if (!hand || obstacleOf(state)) return undefined;
  const entries = Object.entries(hand.entries);
  const results = Object.fromEntries(entries.map(([seat, entry]) => [seat, resultOf(entry)]));
  const place = { after: state.follows, revision: state.game.revision };
  const { save, share, join } = state.page.urls;
  const send = (url, body) => ({ hand: hand.id, url, body });
  if (hand.corrects) {
    const { id, seen } = hand.corrects;
    return isSent(hand)
      ? send(`${save}/${id}`, { seen, force: hand.force, confirmed: hand.confirmed, results })
      : undefined;
  }
  if (isSent(hand)) return send(save, { ...place, id: hand.receipt, force: hand.force, results });
  // Another phone has saved it, and the server compares the two.
  if (savedAs(state, hand)) return send(share, { ...place, results });
  // Half-counted cards stay here, or another phone could save them as the whole.
  const isHeld = (seat) =>
    !mayEnter(state, seat) ||
    (hand.typing && seat === hand.current) ||
    hand.problems.some((problem) => problem.seat === seat && problem.refused);
  const shared = hand.whole || !state.game.next ? [] : entries.filter(([seat]) => !isHeld(+seat));
  if (shared.length) return send(share, { ...place, results: Object.fromEntries(shared) });
  // This phone has gone on, as the others may have, so nobody is left to tap Save.
  const parts = partsOf(state);
  return parts && !entries.length && !parts.missing.length && !parts.problems.length ? send(join, place) : undefined;
}

export function sendDue(state) {
  const request = state.link === "idle" && dueRequest(state);
  if (!request) return;
  state.link = "sending";
  state.effects.push({ send: request });
}

function pause(state) {
  state.link = "pausing";
  state.effects.push({ wait: RETRY_MS, event: { type: "retry" } });
}

/* `asked` is the revision that was known at the request: if it still is, the answer is the newest word. */
export function takeGame(state, game, asked) {
  if (game.revision > state.game.revision || asked === state.game.revision) state.game = game;
}

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const apartFromRevision = (request) => request && { ...request, body: { ...request.body, revision: 0 } };

/* Whatever the server says about the seat, it is not sent again, so that no hand waits behind it. */
function noteSeat(state, { seat }, status) {
  Object.assign(state, { link: "idle", online: true, trouble: "", sentSeat: seat });
  // The phone is limited to another seat, which the page will name.
  if (status === 403) state.effects.push({ remember: ["seat", null] }, { reload: true });
}

export function takeAnswer(state, request, answer) {
  const { game, conflict, ask, problems, status } = answer;
  if (!request.hand && status < 500) return noteSeat(state, request.body, status);
  const [hand] = state.hands;
  const heard = answer.hand || game || ((status === 409 || status === 422) && (conflict || ask || problems));
  const trouble = heard ? "" : (problems?.[0].message ?? "");
  // An answer is about the hand as it was sent. If that has changed since, it is simply sent again.
  const isCurrent = isSame(apartFromRevision(request), apartFromRevision(dueRequest(state)));
  Object.assign(state, { link: "idle", online: !!(heard || trouble), trouble });
  if (game) takeGame(state, game, request.body.revision);
  if (!heard) {
    for (const other of state.hands) if (other.state === "saving") leaveWaiting(state, other);
    return pause(state);
  }
  if (game && status === 200 && !answer.hand) return noteShared(state, request, game);
  if (!isCurrent) return undefined;
  const { version } = state.game;
  if (answer.hand) confirm(state, hand, answer.hand);
  else if (conflict) Object.assign(hand, { state: "conflict", conflict, version });
  else if (ask) Object.assign(hand, { state: "confirming", ask, version });
  else if (problems && request.url === state.page.urls.join)
    Object.assign(hand, { problems, judged: request.body.revision });
  else if (problems) refuse(state, hand, problems);
  return undefined;
}

function noteShared(state, request, game) {
  const hand = state.hands.find(({ id, whole }) => id === request.hand && !whole);
  if (!hand || game.revision !== state.game.revision) return;
  for (const [seat, entry] of Object.entries(request.body.results)) {
    if (!isSame(entry, hand.entries[seat])) continue;
    delete hand.entries[seat];
    delete hand.seen[seat];
  }
}

function confirm(state, hand, savedId) {
  // It had arrived unheard and was undone, and the user has since asked for it to be used.
  if (hand.reused && !state.game.hands.some(({ id }) => id === savedId)) {
    Object.assign(hand, { receipt: newId(state), reused: false });
    return;
  }
  state.justSaved = isSent(hand) && !hand.corrects ? savedId : undefined;
  remove(state, hand, savedId);
}

function refuse(state, hand, given) {
  const joined = ({ code, seat }) => code === "player_missing" && !hand.entries[seat];
  const problems = given.map((problem) =>
    joined(problem) ? { ...problem, message: word(state, "joinedSince") } : problem,
  );
  if (!isSent(hand)) {
    hand.problems = problems.map((problem) => ({ ...problem, refused: true }));
    pause(state);
  } else if (hand.nobody && !hand.force && problems.every(({ code }) => code === "nobody_out")) hand.force = true;
  else if (hand === shownHand(state)) question(state, hand, problems);
  else Object.assign(hand, { state: "questioned", problems, version: state.game.version });
}

/* Where two phones agree on a player, or only one knows their score or melds, both accounts are kept. */
function mergeShared(state, hand) {
  if (hand.whole || !Object.keys(hand.entries).length) return;
  const rows = rowsIn(state, hand);
  const outHere = Object.values(hand.entries).some(({ out }) => out);
  for (const theirs of unseenRows(state, hand)) {
    const mine = rows.find(({ seat }) => seat === theirs.seat && hand.entries[seat]);
    if (!mine || (hand.typing && hand.current === mine.seat)) continue;
    const isMore =
      mine.points === undefined
        ? !(theirs.out && outHere)
        : theirs.entry.cards && !mine.entry.cards && !contradict(mine, theirs);
    if (isMore) hand.entries[mine.seat] = { ...theirs.entry, ...(mine.entry.melds && { melds: mine.entry.melds }) };
  }
  for (const [seat, { melds, phase }] of Object.entries(sharedEntries(state, hand))) {
    const mine = hand.entries[seat];
    const isUnseen = melds && !hand.seen[seat]?.some((entry) => entry.melds === melds);
    // The referee has attached these.
    if (mine && !mine.melds && isUnseen) hand.entries[seat] = { ...mine, melds, phase, laid: undefined };
  }
}

/* Brings the hands into line with the game, after any event. */
export function reconcile(state) {
  const { game } = state;
  for (;;) {
    const standing = game.hands.filter(({ id }) => id <= state.follows);
    if ((standing.at(-1)?.id ?? 0) === state.follows) state.before = standing.length;
    if (!state.page.correcting && !newHands(state).some(isOpen)) state.hands.push(newHand(state));
    const [first, second] = newHands(state);
    // An empty hand goes once it has no place left.
    const hasPlace = first && !isUndone(state, first) && !savedAs(state, first) && (game.next || !second);
    if (!first || hasPlace || holdsScores(first)) break;
    remove(state, first, savedAs(state, first)?.id);
    if (!second && isUndone(state, first)) state.follows = standing.at(-1)?.id ?? 0;
  }
  for (const hand of state.hands) mergeShared(state, hand);
  const [hand] = state.hands;
  // What the server asked may no longer hold.
  if (hand && isAsked(hand) && hand.version !== game.version)
    Object.assign(hand, { state: hand.receipt ? "waiting" : "partial", confirmed: false });
  if (hand?.state === "saving" && obstacleOf(state) === "questioned") question(state, hand, []);
  else if (hand?.state === "saving" && obstacleOf(state)) {
    hand.state = "waiting";
    reconcile(state);
  }
}
