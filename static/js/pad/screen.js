/* What a state looks like, as plain data for view.js to draw. */
import {
  askedOf,
  correctedGame,
  currentRow,
  dialogOf,
  disputeOf,
  entriesOf,
  entryWords,
  handNumber,
  handsAhead,
  isBegun,
  isOpen,
  lastSaved,
  mayEnter,
  namesOf,
  needsSeat,
  obstacleOf,
  outcomeWords,
  ownRow,
  ownSeat,
  partsOf,
  rowsIn,
  savedAs,
  shownHand,
  showsMore,
  tableOf,
  tapsOnlyLaid,
  waitingCorrections,
  word,
} from "./hands.js";
import { afterHand, movesUp, questionInstead, rowsOf, scoreOf } from "./rules.js";

function headingOf(state, hand, table, rows) {
  const number = handNumber(state, hand);
  if (hand.corrects) return [word(state, "correct", { number }), ""];
  if (savedAs(state, hand)) return [word(state, "hand", { number }), ""];
  if (!state.game.next || number === state.game.hands.length + 1) return state.game.heading;
  if (table.ended) return [word(state, "hand", { number: number - 1 }), word(state, "notSaved")];
  const dealer = rows.find(({ seat }) => seat === table.dealer);
  return [table.tiebreak ? word(state, "tiebreak") : word(state, "hand", { number }), word(state, "deals", dealer)];
}

/* The question before a tap is carried out, with the words to `agree`, if this phone may, and to `dismiss` it. */
function askingPanel(state, { player, row }) {
  const say = (name) => word(state, name, player ?? row);
  if (player) return { name: "asking", text: say("areYou"), agree: say("iAm"), dismiss: say("back") };
  const { ownOnly } = state.page;
  return {
    name: "asking",
    text: say("otherOut"),
    agree: !ownOnly && say("notOut"),
    dismiss: say("outKey"),
  };
}

/* A player's own score. Next hand is offered unless a tap on Save can finish the hand now. */
function enteredPanel(state, hand, rows, mine) {
  const maySave = state.online !== false && !state.page.ownOnly && rows.every(({ complete }) => complete);
  const text = word(state, mine.out ? "wentOut" : mine.laid ? "ownLaid" : "ownNotLaid", mine);
  return {
    name: "entered",
    row: mine,
    text,
    outcome: outcomeWords(state, mine, mine.laid),
    mayGoOn: !maySave && !hand.whole,
  };
}

/* Which panel the pad shows, the words above it, and the player that its keys are for.
   A panel that is `resting` is a low one, which leaves the screen to the phases. */
function panelOf(state, hand, table, rows) {
  const [row, mine, dispute] = [currentRow(state, hand, rows), ownRow(state, hand, rows), disputeOf(state, hand)];
  const ask = (name, prompt) => ({ name, row, prompt: word(state, prompt, row) });
  const rest = (name, prompt) => ({ name, resting: true, prompt: prompt && word(state, prompt) });
  const asked = askedOf(state, hand);
  if (asked) return askingPanel(state, asked);
  if (dispute) {
    return {
      ...ask("dispute", "whichIsRight"),
      row: dispute.mine,
      mine: entryWords(state, dispute.mine),
      theirs: entryWords(state, dispute.theirs),
    };
  }
  if (state.choosing || (needsSeat(state) && !row && !hand.corrects)) return rest("seat", "whichSeat");
  if (table.tiebreak) return rest("out", "whoIsOut");
  if (row?.question && !hand.typing) return ask("question", row.question);
  if (row && state.melds) return ask("exact", "askMelds");
  if (row?.out && !mine && !state.overOut && !state.digits) return ask("names", "whoIsOut");
  if (row && questionInstead(table.rules, row)) return ask("question", questionInstead(table.rules, row));
  if (row && state.digits) return ask("digits", "askTotal");
  if (row && state.mode !== "total") return ask(state.mode, "askCards");
  if (row) {
    const more = showsMore(state, row);
    return { ...ask("total", "askTotal"), more, headings: [true, more].map((laid) => outcomeWords(state, row, laid)) };
  }
  if (!state.closedKeys) {
    if (mine?.complete) return enteredPanel(state, hand, rows, mine);
    if (tapsOnlyLaid(state, hand, rows) && isBegun(hand, rows)) return { name: "laid", prompt: word(state, "whoElse") };
    if (rows.every(({ complete }) => complete)) return { name: "ready" };
  }
  if (state.overtaken && !isBegun(hand, rows)) return { ...rest("paused"), text: state.overtaken };
  return mine ? rest("own") : rest("out", "whoIsOut");
}

const areDoubts = (problems) => problems.length > 0 && problems.every(({ forceable }) => forceable);

function noteOf(state, row, problems) {
  const own = problems.filter(({ seat }) => seat === row.seat);
  // The reason stands in the banner, beside the button that overrules it.
  if (own.length && areDoubts(problems)) return undefined;
  if (own.length)
    return {
      text: own.map(({ message }) => message).join(" "),
      tone: own.every(({ forceable }) => forceable) ? "warn" : "bad",
    };
  if (!row.entry.melds) return undefined;
  const { draft, melds } = state.game;
  // The server judges melds once it has them.
  const fault = row.entry.melds === draft[row.seat]?.melds ? melds[row.seat] : undefined;
  if (fault === undefined) return undefined;
  return fault ? { text: fault, tone: "warn" } : { text: word(state, "legal"), tone: "good" };
}

function unsavedWords(state, hand) {
  const { rules } = state.page;
  const scores = state.game.players.map(({ seat, name }) => [name, scoreOf(rules, hand.entries[seat] ?? {})]);
  const entered = scores.filter(([, points]) => points !== undefined);
  return word(state, "unsaved", { scores: entered.map((score) => score.join(" ")).join(", ") });
}

/* Each problem's sentence once, after the names of those whom it is about. */
function reasonsOf(state, problems) {
  const playersWith = (text) =>
    state.game.players.filter((player) =>
      problems.some(({ seat, message }) => seat === player.seat && message === text),
    );
  return [...new Set(problems.map(({ message }) => message))].map((text) =>
    [namesOf(playersWith(text)).join(", "), text].filter(Boolean).join(": "),
  );
}

/* What keeps the parts of the oldest hand from being saved, as a `text` and an `action`. */
function partsPrompt(state) {
  const parts = state.online && !obstacleOf(state) && partsOf(state);
  if (!parts) return undefined;
  const { missing, problems } = parts;
  const number = handNumber(state, state.hands[0]);
  if (problems.length) {
    const mayMend = problems.some(({ seat }) => mayEnter(state, seat));
    const lines = [
      word(state, "questioned", { number }),
      ...reasonsOf(state, problems),
      !mayMend && word(state, "tellKeeper"),
    ];
    return { text: lines.filter(Boolean).join(" "), action: mayMend && "look" };
  }
  if (!missing.length) return undefined;
  const isOwn = missing.some(({ seat }) => seat === ownSeat(state));
  const name = isOwn ? "ownPartMissing" : "partMissing";
  return {
    text: word(state, name, { number, names: namesOf(missing).join(", ") }),
    action: (isOwn || !state.page.ownOnly) && "enterMissing",
  };
}

function bannerOf(state, hand, table, rows, problems) {
  const [[first], obstacle] = [state.hands, obstacleOf(state)];
  const cannotBeSent = obstacle === "ended" || obstacle === "limited";
  const isHeldUp = obstacle && !cannotBeSent && first !== hand;
  const mayRestore = hand.cleared && !isBegun(hand, rows);
  const waiting = state.hands.filter((other) => !isOpen(other) && !(obstacle && other === first));
  const numbers = waiting.filter(({ corrects }) => !corrects).map((other) => handNumber(state, other));
  const loose = problems.filter(({ seat }) => !rows.some((row) => row.seat === seat));
  const doubted = areDoubts(problems);
  const parts = doubted ? undefined : partsPrompt(state);
  const isPart = ownRow(state, hand, rows)?.complete && (state.page.ownOnly || rows.some(({ complete }) => !complete));
  const offline = state.online === false && !waiting.length && !hand.corrects && !problems.length;
  const replaces = hand.corrects && !state.page.correcting && !doubted;
  const lines = [
    isHeldUp && word(state, "questioned", { number: handNumber(state, first) }),
    parts?.text,
    cannotBeSent && `${word(state, obstacle)} ${unsavedWords(state, first)}`,
    mayRestore && word(state, "cleared"),
    ...waiting
      .filter(({ corrects }) => corrects)
      .map((other) => word(state, "correctionWaiting", { number: handNumber(state, other) })),
    replaces && word(state, "replaces", { number: handNumber(state, hand) }),
    numbers.length &&
      !doubted &&
      !parts &&
      word(state, numbers.length > 1 ? "manyWaiting" : "waiting", { number: numbers[0], numbers: numbers.join(", ") }),
    waiting.length && state.storageFails && word(state, "noStorage"),
    table.ended && table.winners?.length === 0 && word(state, "over"),
    state.blocked ? word(state, "blocked") : state.trouble || (offline && word(state, "offline")),
    ...reasonsOf(state, doubted ? problems : loose),
    doubted && !loose.length && !isPart && word(state, "doubted"),
  ];
  const isStuck = hand.whole && (loose.some(({ forceable }) => !forceable) || replaces);
  const changeable = waiting
    .filter((other) => other === hand || state.hands.indexOf(other) < state.hands.indexOf(hand))
    .at(-1);
  // One button leaves room for the words: the most pressing.
  const buttons = [
    ["keepOwn", obstacle === "limited" && first],
    ["restore", mayRestore && hand],
    [isPart ? "nextAnyway" : "force", doubted && (isPart || !state.page.ownOnly) && hand],
    ["discard", obstacle === "ended" ? first : isStuck && hand.state === "entering" && hand],
    ["look", isHeldUp && first],
    [parts?.action, parts?.action && first],
    ["change", changeable],
  ];
  const [action, about] = buttons.find(([, other]) => other) ?? [];
  return {
    text: lines.filter(Boolean).join(" "),
    tone: loose.length && !doubted ? "bad" : "warn",
    action,
    hand: about?.id,
  };
}

function dialogFor(state) {
  const [name, [hand]] = [dialogOf(state), state.hands];
  if (!name) return undefined;
  const number = state.game.hands.length + 1;
  const mayUse = !!state.game.next && !state.page.correcting;
  return {
    name,
    hand: hand.id,
    html: hand.conflict?.html,
    ask: hand.ask,
    mayBeAnother: !hand.corrects && !state.page.ownOnly,
    scores: unsavedWords(state, hand),
    useNow: mayUse && word(state, "useAs", { number }),
    enterFirst: mayUse && !hand.corrects && word(state, "enterFirst", { number }),
  };
}

/* A hand that waits on this phone, in the shape of a saved one. */
function asSaved(state, hand) {
  const [table, entries] = [tableOf(state, hand), entriesOf(state, hand)];
  const rows = rowsOf(table, entries).filter(({ points }) => points !== undefined);
  return {
    number: handNumber(state, hand),
    waits: hand.id,
    seats: rowsOf(table, entries),
    counted: true,
    tiebreak: table.tiebreak,
    results: Object.fromEntries(rows.map((row) => [row.seat, row])),
    totals: table.tiebreak ? {} : afterHand(table, entries).totals,
  };
}

/* What happened in the hand before this one: a `title`, and as players, who moved `up` and who `stays`. */
function recapOf(state, hand) {
  const { hands, players } = correctedGame(state);
  const waiting = handsAhead(state, hand).at(-1);
  const last = waiting ? asSaved(state, waiting) : hands.at(-1);
  if (!last?.counted || savedAs(state, hand)) return undefined;
  const played = players.filter(({ seat }) => last.results[seat]).map((one) => ({ ...one, ...last.results[one.seat] }));
  const dealt = (player) => last.seats.find(({ seat }) => seat === player.seat) ?? player;
  const isUp = (player) => movesUp(state.page.rules, dealt(player), player);
  const out = played.find((player) => player.out);
  return {
    title: word(state, out ? "recap" : "hand", { number: last.number ?? hands.length, name: out?.name }),
    up: last.tiebreak ? [] : played.filter(isUp),
    stays: last.tiebreak ? [] : played.filter((player) => !isUp(player)),
  };
}

export function screenOf(state) {
  const hand = shownHand(state);
  const [table, rows] = [tableOf(state, hand), rowsIn(state, hand)];
  const isMissing = ({ complete, question }) => (tapsOnlyLaid(state, hand, rows) ? question : !complete);
  const missing = table.tiebreak ? [] : rows.filter(isMissing);
  const stillHolds = ({ code, seat }) => code !== "player_missing" || missing.some((row) => row.seat === seat);
  const problems = table.ended ? [] : hand.problems.filter(stillHolds);
  const [begun, panel] = [isBegun(hand, rows), panelOf(state, hand, table, rows)];
  const isAsking = panel.name === "dispute" || panel.name === "asking";
  const ready = begun && !missing.length;
  const saved =
    state.justSaved === lastSaved(state) && !begun && word(state, "saved", { number: state.game.hands.length });
  const toCome = begun && word(state, "toCome", { names: namesOf(missing).join(", ") });
  const mine = panel.resting && !table.tiebreak && !table.ended && ownRow(state, hand, rows);
  const own = !!mine && !state.wholeTable;
  const counting = (begun || !panel.resting) && !own && !table.tiebreak && !table.ended;
  const recap = counting || table.ended || panel.name === "seat" ? undefined : recapOf(state, hand);
  return {
    hand: hand.id,
    heading: headingOf(state, hand, table, rows),
    table,
    rows: rows.map((row) => ({
      ...row,
      note: noteOf(state, row, problems),
      doubted: problems.some(({ seat }) => seat === row.seat),
      open: mayEnter(state, row.seat),
    })),
    // The server drew the rows for another hand than this.
    ahead: !hand.corrects && handsAhead(state, hand).length + waitingCorrections(state).length > 0,
    correcting: !!state.page.correcting,
    earlier: !!savedAs(state, hand),
    counting,
    // The player's own screen is shown in place of the table.
    own,
    mine,
    recap,
    closed: !!table.ended || hand.state === "waiting",
    settling: !!state.settling,
    panel,
    status: ready
      ? !problems.length && panel.name !== "ready" && !isAsking && word(state, "ready")
      : toCome || (own ? recap?.title : saved),
    ready: ready && !isAsking,
    good: ready || (!own && !!saved),
    saving: hand.state !== "entering",
    save: word(state, hand.state === "entering" ? "save" : "saving"),
    banner: bannerOf(state, hand, table, rows, problems),
    dialog: dialogFor(state),
  };
}

/* The score sheet so far: the saved hands, and then those that wait. */
export function sheetOf(state) {
  const [shown, game] = [shownHand(state), correctedGame(state)];
  const saved = game.hands.map((hand, index) => ({ ...hand, number: index + 1 }));
  const waiting = handsAhead(state, shown).map((hand) => asSaved(state, hand));
  return { players: game.players, hands: [...saved, ...waiting], table: tableOf(state, shown) };
}
