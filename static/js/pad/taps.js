/* The part of the reducer that takes taps. Each tap gets the state, the hand and the row it was made for. */
import {
  currentRow,
  disputeOf,
  entryWords,
  handNumber,
  isAsked,
  isBegun,
  isSent,
  lastSaved,
  mayEnter,
  obstacleOf,
  ownRow,
  ownSeat,
  partsOf,
  rowsIn,
  sharedEntries,
  showsMore,
  tableOf,
  tapsOnlyLaid,
  word,
} from "./hands.js";
import { doubtedRow, doubtsOf, newHand, question, remove, save, select } from "./outbox.js";
import { cardsOf, chosen, inTurn, numberOf } from "./rules.js";

const rowAt = (state, hand, { seat }) => rowsIn(state, hand).find((row) => row.seat === seat);
const withoutGaps = (entry) => Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined));

function replaceEntry(state, hand, row, entry) {
  hand.seen[row.seat] = [...(hand.seen[row.seat] ?? []), row.entry];
  if (mayEnter(state, row.seat)) hand.entries[row.seat] = withoutGaps(entry);
  hand.problems = hand.problems.filter(({ seat }) => seat !== undefined && seat !== row.seat);
  Object.assign(hand, { force: false, cleared: undefined });
  state.justSaved = undefined;
}

/* What the player holds changes, and their melds stay unless it says that they did not lay. */
function enter(state, hand, row, held) {
  const { phase, melds: laid } = row.entry;
  const melds = held.laid === undefined ? laid : meldsIf(hand, row, held.laid);
  replaceEntry(state, hand, row, { melds, phase: melds && phase, ...held });
}

/* Marks this row as out, and no other. The rest of each entry stays, to come back if the mark was a slip. */
function setOut(state, hand, seat) {
  for (const row of rowsIn(state, hand)) {
    if (row.out !== (row.seat === seat)) replaceEntry(state, hand, row, { ...row.entry, out: !row.out || undefined });
  }
}

/* Whoever did not lay has no melds. They are put aside, to come back if the tap was a slip. */
function meldsIf(hand, row, laid) {
  const melds = row.entry.melds ?? hand.meldsAside?.[row.seat];
  hand.meldsAside = { ...hand.meldsAside, [row.seat]: laid ? undefined : melds };
  return laid ? melds : undefined;
}

function setLaid(state, hand, row, laid, phase) {
  replaceEntry(state, hand, row, { ...row.entry, laid, phase, melds: meldsIf(hand, row, laid) });
  state.more = undefined;
}

function switchScreen(state, hand, wholeTable) {
  select(state, hand);
  Object.assign(state, { wholeTable, overtaken: "" });
  state.effects.push({ remember: ["wholeTable", wholeTable] });
}

/* On to whoever is next without an entry, or doubted. A phone with a seat of its own rests once that is entered. */
export function moveOn(state, hand, row, stay = true) {
  const rows = rowsIn(state, hand);
  const place = rows.findIndex(({ seat }) => seat === row.seat);
  const [from, mine] = [rows[place], ownRow(state, hand, rows)];
  if (from.question) return select(state, hand, from);
  if (from.complete) state.effects.push({ say: entryWords(state, from) });
  // After Out, the walk starts at the top: that is where the eye looks next.
  const round = inTurn(state.page.rules, from.out ? rows : [...rows.slice(place + 1), ...rows.slice(0, place)]);
  const rests = mine && (from.out || mine === from);
  const doubted = doubtedRow(
    hand,
    round.filter(({ seat }) => seat !== from.seat && mayEnter(state, seat)),
  );
  const next = [mine, ...(rests ? [] : round)].find((other) => other && !other.complete) ?? doubted;
  const last = from.out ? (currentRow(state, hand, rows) ?? from) : from;
  return select(state, hand, next ?? (stay && !rests && round.length ? last : undefined));
}

function editCards(state, hand, row, edit) {
  const held = row.out ? undefined : row.entry.cards;
  const text =
    edit(cardsOf(state.melds ? row.entry.melds : held))
      .slice(0, state.page.rules.mostCards)
      .join(" ") || undefined;
  if (state.melds) replaceEntry(state, hand, row, { ...row.entry, laid: undefined, melds: text });
  else enter(state, hand, row, { cards: text });
  Object.assign(hand, { current: row.seat, typing: true });
}

function editDigits(state, hand, row, edit) {
  const digits = edit(String(row.out ? "" : (row.entry.points ?? ""))).slice(0, 4);
  const laid = +digits >= state.beyond?.from ? state.beyond.laid : undefined;
  enter(state, hand, row, digits ? { points: +digits, laid } : {});
  Object.assign(hand, { current: row.seat, typing: true });
  Object.assign(state, { digits: true, melds: false });
}

/* A key that states both the points and the outcome. */
const totalKey = (laid) => (state, hand, row, value) => {
  enter(state, hand, row, { points: +value, laid });
  moveOn(state, hand, row);
};

/* The last key of a section, which stands for the totals from its `value` on. */
const beyondKey = (laid) => (state, hand, row, value) => {
  select(state, hand, row);
  Object.assign(state, { digits: true, beyond: { laid, from: +value } });
};

/* Leaves the hand with what this phone has entered, to be joined with the other phones' parts. */
function goOn(state, hand, force) {
  const rows = rowsIn(state, hand);
  const mine = ownRow(state, hand, rows);
  if (!mine?.complete) return;
  const entered = rows.filter((row) => row.complete && (row === mine || hand.entries[row.seat]));
  const doubts = force ? [] : doubtsOf(tableOf(state, hand), entered);
  if (doubts.length) return question(state, hand, doubts);
  // It goes along even if it was shared, so that the hand is not taken for an empty one.
  replaceEntry(state, hand, mine, mine.entry);
  Object.assign(hand, { state: "partial", problems: [] });
  select(state, hand);
}

/* Save, once everyone has an entry. */
function trySave(state, hand, force) {
  const { tiebreak } = tableOf(state, hand);
  const before = rowsIn(state, hand);
  if (tapsOnlyLaid(state, hand, before) && !tiebreak && isBegun(hand, before) && !disputeOf(state, hand)) {
    for (const row of before) if (row.points === undefined) setLaid(state, hand, row, !!row.laid, row.entry.phase);
  }
  const rows = rowsIn(state, hand);
  const missing = rows.filter(({ complete }) => !complete);
  hand.typing = false;
  if (disputeOf(state, hand)) return;
  if (!hand.nobody && missing.length === rows.length && !rows.some(({ out }) => out)) {
    hand.problems = [{ message: word(state, "whoIsOut") }];
  } else if (missing.length && !tiebreak) {
    select(state, hand, missing[0]);
    hand.problems = missing.map((row) => ({
      code: "player_missing",
      seat: row.seat,
      message: word(state, row.question || "missing", row),
    }));
    state.effects.push({ say: `${missing[0].name}: ${hand.problems[0].message}` });
  } else {
    for (const row of rows) {
      // What the pad showed as laid is what is saved, whatever is corrected meanwhile.
      const shown = row.out || tiebreak ? {} : { laid: row.laid, phase: row.laid ? row.entry.phase : undefined };
      replaceEntry(state, hand, row, { ...row.entry, ...shown });
    }
    hand.entries = Object.fromEntries(rows.map(({ seat }) => [seat, hand.entries[seat]]));
    save(state, Object.assign(hand, { force, tiebreak, whole: true, problems: [] }));
  }
}

export const rowTaps = {
  out(state, hand, row) {
    // Where another phone has said so first, the tap agrees. Only one's own mark is taken back.
    const takenBack = row.out && hand.markedOut === row.seat;
    if (!row.out) hand.markedOut = row.seat;
    hand.nobody = false;
    setOut(state, hand, takenBack ? undefined : row.seat);
    if (takenBack) select(state, hand);
    else moveOn(state, hand, row);
  },
  pick: select,
  count(state, hand, row) {
    select(state, hand, row);
    state.overOut = true;
  },
  laid(state, hand, row) {
    const { entry } = row;
    if (row.choices.length > 1 && (row.out || entry.melds))
      replaceEntry(state, hand, row, { ...entry, phase: undefined });
    else if (!row.out) setLaid(state, hand, row, !row.laid);
    const changed = rowAt(state, hand, row);
    if (changed.question) select(state, hand, row);
    else state.effects.push({ say: entryWords(state, changed) });
  },
  laidWith: totalKey(true),
  staysWith: totalKey(false),
  typeLaid: beyondKey(true),
  typeStays: beyondKey(false),
  more(state, _, row) {
    state.more = !showsMore(state, row);
  },
  phase(state, hand, row, value) {
    const phase = chosen(state.page.rules, +value);
    if (row.out) replaceEntry(state, hand, row, { ...row.entry, phase });
    else setLaid(state, hand, row, !!value, phase);
    moveOn(state, hand, row);
  },
  digit: (state, hand, row, value) =>
    editDigits(state, hand, row, (digits) => (hand.typing && state.digits ? digits : "") + value),
  card: (state, hand, row, value) => editCards(state, hand, row, (cards) => [...cards, value]),
  colour(state, hand, row, value) {
    const coloured = (card) => (numberOf(card) ? value + numberOf(card) : card);
    editCards(state, hand, row, (cards) => [...cards.slice(0, -1), ...cards.slice(-1).map(coloured)]);
  },
  rest(state, hand, row) {
    const [size] = state.page.rules.unlaid.counts;
    editCards(state, hand, row, (cards) => [...cards, ...Array(Math.max(0, size - cards.length)).fill("low")]);
    moveOn(state, hand, row);
  },
  erase: (state, hand, row) => (state.digits ? editDigits : editCards)(state, hand, row, (text) => text.slice(0, -1)),
  next(state, hand, row) {
    if (!state.melds || row.complete) moveOn(state, hand, row);
    // Melds say nothing of the cards left, so those come next, unless the hand is still being played.
    else select(state, hand, isBegun(hand, rowsIn(state, hand)) ? row : undefined);
  },
};

/* These need no row. */
export const handTaps = {
  mode(state, hand, row, value) {
    select(state, hand, row);
    Object.assign(state, { mode: value, melds: value === "exact" && !!row?.out, overOut: true });
    state.effects.push({ remember: ["mode", value] });
  },
  toggleMelds(state) {
    Object.assign(state, { melds: !state.melds, overOut: true });
  },
  melds(state, hand, row) {
    const rows = rowsIn(state, hand);
    const open = rows.filter(({ seat }) => mayEnter(state, seat));
    const outWithoutMelds = open.find(({ out, entry }) => out && !entry.melds);
    select(state, hand, ownRow(state, hand, rows) ?? outWithoutMelds ?? row ?? open[0]);
    state.melds = true;
  },
  closeKeys(state, hand, row) {
    const mine = ownRow(state, hand, rowsIn(state, hand));
    select(state, hand);
    // From another player's keys, a phone goes back to its own player's score.
    state.closedKeys = !(mine?.complete && row && row.seat !== mine.seat);
  },
  chooseSeat(state) {
    state.choosing = true;
  },
  sit(state, hand, _, value) {
    state.player = +value;
    const { series, seatsFreed } = state.page;
    state.effects.push({ remember: ["seat", { series, seatsFreed, player: state.player }] });
    switchScreen(state, hand, false);
  },
  wholeTable: (state, hand) => switchScreen(state, hand, true),
  ownScreen(state, hand) {
    switchScreen(state, hand, false);
    state.choosing = ownSeat(state) === null;
  },
  takeTheirs(state, hand) {
    const { theirs } = disputeOf(state, hand) ?? {};
    if (!theirs) return;
    if (theirs.out) setOut(state, hand, theirs.seat);
    if (mayEnter(state, theirs.seat)) hand.entries[theirs.seat] = theirs.entry;
  },
  keepMine(state, hand) {
    const { mine, theirs } = disputeOf(state, hand) ?? {};
    if (!theirs) return;
    replaceEntry(state, hand, theirs, hand.entries[theirs.seat] ?? sharedEntries(state, hand)[theirs.seat]);
    if (mine.out) setOut(state, hand, mine.seat);
  },
  nextHand: (state, hand) => goOn(state, hand, false),
  nextAnyway: (state, hand) => goOn(state, hand, true),
  dismiss: (state, hand) => select(state, hand),
};

/* These concern every player, so a phone that is limited to its own cards cannot make them. */
export const tableTaps = {
  nobody(state, hand) {
    setOut(state, hand, undefined);
    hand.nobody = true;
    const missing = inTurn(state.page.rules, rowsIn(state, hand)).find(({ complete }) => !complete);
    select(state, hand, missing);
  },
  clear(state, hand) {
    const rows = rowsIn(state, hand);
    const entered = rows.filter(({ entry }) => Object.keys(entry).length);
    const entries = Object.fromEntries(entered.map(({ seat, entry }) => [seat, entry]));
    const cleared = entered.length ? { entries, nobody: hand.nobody } : hand.cleared;
    for (const row of rows) replaceEntry(state, hand, row, {});
    Object.assign(hand, { nobody: false, whole: !!hand.corrects, problems: [], cleared });
    select(state, hand);
  },
  /* Takes back `clear`, unless the hand has been begun again since. */
  restore(state, hand) {
    const rows = rowsIn(state, hand);
    if (!hand.cleared || isBegun(hand, rows)) return;
    const { entries, nobody } = hand.cleared;
    for (const row of rows) if (entries[row.seat]) replaceEntry(state, hand, row, entries[row.seat]);
    hand.nobody = nobody;
  },
  save: (state, hand) => trySave(state, hand, false),
  force: (state, hand) => trySave(state, hand, true),
};

/* Answers about a hand that cannot simply be sent. Each applies only while the oldest hand has that obstacle. */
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
