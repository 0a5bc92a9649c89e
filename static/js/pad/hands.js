/* The hands on this phone that the server has not confirmed, and what can be told from them.

   `state.hands` has them oldest first. They come after the saved hand `state.follows`, which has
   `state.before` hands up to and including it; one that `corrects` a saved hand takes that one's place.
   Each is in exactly one state:

   entering    It takes taps.
   saving      Save was tapped, and the pad waits for the answer.
   waiting     Save was tapped, and the pad has gone on to the next hand.
   partial     It holds some players' scores, and the pad has gone on. It is saved once the rest have come.
   questioned  The server has `problems` with it.
   conflict    The server has another version of it.
   confirming  It is a correction with consequences, about which the server asks.

   A hand's `entries` are those that other phones do not have yet; from Save on it is `whole`, and they
   are all of them. `seen` lists by seat the entries that this phone showed before it replaced them. */
import { afterCorrection, afterHand, contradict, inTurn, isOnLastPhase, rowOf, rowsOf } from "./rules.js";

export const isOpen = (hand) => hand.state === "entering" || hand.state === "saving";
export const isSent = (hand) => hand.state === "saving" || hand.state === "waiting";
export const isAsked = (hand) => ["questioned", "conflict", "confirming"].includes(hand.state);

/* Whether dropping the hand would lose something that was entered. */
export const holdsScores = (hand) =>
  !!hand.whole || Object.values(hand.entries).some((entry) => Object.keys(entry).length);

export const shownHand = ({ hands }) => hands.find(isOpen) ?? hands.at(-1);
export const newHands = ({ hands }) => hands.filter((hand) => !hand.corrects);
export const lastSaved = ({ game }) => game.hands.at(-1)?.id ?? 0;

/* The seat of the player whose phone this is, or null. */
export const ownSeat = ({ game, player }) => game.players.find(({ id }) => id === player)?.seat ?? null;

export const word = (state, name, values = {}) => state.page.words[name].replace(/{(\w+)}/g, (_, key) => values[key]);

export const namesOf = (players) => players.map(({ name }) => name);

export function entryWords(state, row) {
  return word(state, row.out ? "wentOut" : row.laid ? "laid" : "notLaid", row);
}

/* What it means for this player to have laid, or not, as a heading for the keys. */
export function outcomeWords(state, row, laid) {
  const { rules } = state.page;
  const name = laid
    ? isOnLastPhase(rules, row)
      ? "lastKeys"
      : "laidKeys"
    : row.choices.length > 1
      ? "notLaidKeys"
      : "staysKeys";
  return word(state, name, { name: row.name, phase: row.choices[0] });
}

/* Whether the saved hand that this one follows, or corrects, is gone from the sheet. */
export function isUndone(state, hand) {
  const id = hand.corrects?.id ?? state.follows;
  return id > 0 && !state.game.hands.some((saved) => saved.id === id);
}

export function handNumber(state, hand) {
  if (!hand.corrects) return state.before + newHands(state).indexOf(hand) + 1;
  return state.game.hands.findIndex(({ id }) => id === hand.corrects.id) + 1 || hand.corrects.number;
}

/* The saved hand that stands in this one's place, if there is one. */
export const savedAs = (state, hand) =>
  isUndone(state, hand) ? undefined : state.game.hands[handNumber(state, hand) - 1];

/* What the phones have entered for this hand so far, if it is the one that the server expects next. */
export function sharedEntries(state, hand) {
  const isNext = !hand.corrects && !isUndone(state, hand) && handNumber(state, hand) === state.game.hands.length + 1;
  return isNext ? state.game.draft : {};
}

export const entriesOf = (state, hand) =>
  hand.whole ? hand.entries : { ...sharedEntries(state, hand), ...hand.entries };

/* The hands before this one that the server's totals do not include. */
export function handsAhead(state, hand) {
  const hands = newHands(state);
  return hand.corrects ? [] : hands.slice(0, hands.indexOf(hand)).filter((other) => !savedAs(state, other));
}

export const waitingCorrections = ({ hands }) => hands.filter((hand) => hand.corrects && !isOpen(hand));

/* The saved game, with the corrections that wait on this phone. */
export const correctedGame = (state) =>
  waitingCorrections(state).reduce(
    (game, { corrects, entries }) => afterCorrection(state.page.rules, game, corrects.id, entries),
    state.game,
  );

export function tableOf(state, hand) {
  const { page } = state;
  const game = hand.corrects ? state.game : correctedGame(state);
  const deal = savedAs(state, hand) ?? game.next ?? { seats: [], ended: true };
  const seats = deal.seats.map((seated) => ({ ...game.players.find(({ seat }) => seat === seated.seat), ...seated }));
  const totals = Object.fromEntries(game.players.map(({ seat, total }) => [seat, total]));
  const first = { rules: page.rules, seats, totals, dealer: deal.dealer, tiebreak: deal.tiebreak, ended: deal.ended };
  return handsAhead(state, hand).reduce((table, other) => afterHand(table, entriesOf(state, other)), first);
}

export const rowsIn = (state, hand) => rowsOf(tableOf(state, hand), entriesOf(state, hand));

/* The rows that other phones have entered for this hand, and that this one has not shown. */
export function unseenRows(state, hand) {
  const table = tableOf(state, hand);
  const wasShown = (row) =>
    hand.seen[row.seat]?.some((entry) => {
      const earlier = rowOf(table, row, entry);
      return earlier.points !== undefined && !contradict(earlier, row);
    });
  return rowsOf(table, sharedEntries(state, hand)).filter((row) => row.points !== undefined && !wasShown(row));
}

/* An entry here that would replace another phone's unseen: `mine` and `theirs`, as rows. */
export function disputeOf(state, hand) {
  const own = rowsIn(state, hand).filter(({ seat }) => hand.entries[seat] && !(hand.typing && seat === hand.current));
  for (const theirs of own.length ? unseenRows(state, hand) : []) {
    const mine = own.find((row) => (row.seat === theirs.seat ? contradict(row, theirs) : row.out && theirs.out));
    if (mine) return { mine, theirs };
  }
  return undefined;
}

/* The row of the player whom another phone has marked as out. */
export function othersOut(state, hand) {
  const shared = sharedEntries(state, hand);
  return rowsIn(state, hand).find(({ seat, out }) => out && shared[seat]?.out && hand.markedOut !== seat);
}

/* What the pad asks before it carries out a tap, while that still holds: about a `row`'s Out, or whose phone it is. */
export function askedOf(state, hand) {
  const { tap, out } = state.asking ?? {};
  if (tap?.hand !== hand.id) return undefined;
  if (tap.action === "sit") return { player: state.game.players.find(({ id }) => id === +tap.value) };
  const row = othersOut(state, hand);
  return row?.seat === out ? { row } : undefined;
}

/* If the oldest hand waits only for other phones' parts: the rows that are `missing`, and the server's `problems`. */
export function partsOf(state) {
  const [hand] = state.hands;
  if (hand?.state !== "partial" || isUndone(state, hand) || savedAs(state, hand) || !state.game.next) return undefined;
  const rows = rowsIn(state, hand);
  const isDecided = state.game.next.tiebreak && rows.some(({ out }) => out);
  return {
    missing: isDecided ? [] : rows.filter(({ complete }) => !complete),
    problems: hand.problems.filter(({ refused }) => refused || hand.judged === state.game.revision),
  };
}

/* Whether the pad must first ask whose phone this is. */
export const needsSeat = (state) =>
  state.page.ownOnly ? ownSeat(state) === null : state.page.offersSeat && state.player === undefined;

/* A phone that is limited to its own cards may enter only its player's. */
export const mayEnter = (state, seat) => !state.page.ownOnly || seat === ownSeat(state);

/* Why the oldest hand cannot be sent until the user has decided something, if it cannot. */
export function obstacleOf(state) {
  const [hand] = state.hands;
  if (!hand || !holdsScores(hand)) return undefined;
  // It was entered before the limit was set.
  const mayNotSend = hand.whole || Object.keys(hand.entries).some((seat) => !mayEnter(state, +seat));
  if (state.page.ownOnly && mayNotSend) return "limited";
  if (isUndone(state, hand)) return "undone";
  if (isAsked(hand)) return hand.state;
  if (savedAs(state, hand)) return undefined;
  if (!state.game.next) return "ended";
  const otherKind = isSent(hand) && hand.tiebreak !== undefined && hand.tiebreak !== state.game.next.tiebreak;
  return otherKind || disputeOf(state, hand) ? "questioned" : undefined;
}

/* The obstacle that fills the screen. It waits in the banner while a later hand is being entered. */
export function dialogOf(state) {
  const [obstacle, shown] = [obstacleOf(state), shownHand(state)];
  const mayInterrupt = shown === state.hands[0] || !holdsScores(shown) || state.looking === state.hands[0].id;
  return ["undone", "conflict", "confirming"].includes(obstacle) && mayInterrupt ? obstacle : undefined;
}

/* The row that this phone counts for, unless it counts for the whole table. */
export function ownRow(state, hand, rows) {
  const countsForAll = hand.corrects || (state.wholeTable && !state.page.ownOnly);
  return countsForAll ? undefined : rows.find(({ id }) => id === state.player);
}

/* Without points, whoever counts for the table taps only those who laid. */
export const tapsOnlyLaid = (state, hand, rows) => !inTurn(state.page.rules, rows).length && !ownRow(state, hand, rows);

export const isBegun = (hand, rows) => !!hand.nobody || rows.some(({ points }) => points !== undefined);

/* The row that the keys enter. Once somebody is out, they open for this phone's player, or whoever is to come. */
export function currentRow(state, hand, rows) {
  const chosen = rows.find(({ seat }) => seat === hand.current && mayEnter(state, seat));
  if (chosen || state.closedKeys || needsSeat(state) || !rows.some(({ out }) => out)) return chosen;
  const mine = ownRow(state, hand, rows);
  if (mine) return mine.complete ? undefined : mine;
  return inTurn(state.page.rules, rows).find(({ seat, complete }) => !complete && mayEnter(state, seat));
}

/* Whether the lower keys are more for a player who laid. They are by themselves where that is known and needs them. */
export function showsMore({ page, more }, row) {
  return !!page.keys.more && (more ?? (!!row.laid && !row.out && !(row.points < page.keys.laid.beyond)));
}
