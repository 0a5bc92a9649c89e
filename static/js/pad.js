/* What each tap does. */
const DOUBLE_TAP_MS = 350;
// Longer than a late tap takes, and shorter than any hand.
const PAUSE_MS = 20000;
// These change what lies under the thumb, so the second half of a double tap must not land.
const GUARDED = ["out", "laid", "total", "rest", "next", "phase", "sit", "save", "force", "takeBack"];
let lastTap = {};

function enter(player, entry) {
  const hand = shownHand();
  const { melds, phase } = entryOf(player);
  hand.entries[player.seat] = JSON.parse(JSON.stringify({ melds, phase: melds && phase, ...entry }));
  hand.unsent[player.seat] = true;
  hand.names = Object.fromEntries(players().map(({ seat, name }) => [seat, name]));
  hand.problems = hand.problems.filter(({ seat }) => seat !== undefined && seat !== player.seat);
  Object.assign(hand, { force: false, confirmed: false, stuck: false });
  view.justSaved = false;
}

function select(player) {
  Object.assign(shownHand(), { current: player?.seat, typing: false });
  Object.assign(view, { digits: false, melds: false, choosing: false });
}

/* On to whoever is next without an entry. A phone with a seat of its own stays there unless it is led away. */
function moveOn(from) {
  const open = (player) => !isComplete(player, entryOf(player));
  if (questionFor(from, entryOf(from))) return select(from);
  if (!open(from)) say(entryWords(from, entryOf(from)));
  const all = players();
  const place = all.findIndex(({ seat }) => seat === from.seat);
  const round = [...all.slice(place + 1), ...all.slice(0, place)];
  const [mine, out] = [mySeat(), entryOf(from).out];
  // After Out, the walk starts at the top: that is where the eye looks next.
  const others = mine && (out || mine.seat === from.seat) ? [] : out ? all : round;
  select([mine, ...others].find((player) => player && open(player)) ?? (out ? currentPlayer() ?? from : from));
}

function editCards(player, edit) {
  const entry = entryOf(player);
  const text = edit(cardsOf(view.melds ? entry.melds : entry.cards)).slice(0, pad.mostCards).join(" ") || undefined;
  enter(player, view.melds ? { ...entry, laid: undefined, melds: text } : { cards: text });
  Object.assign(shownHand(), { current: player.seat, typing: true });
}

function editDigits(player, edit) {
  const digits = edit(String(entryOf(player).points ?? "")).slice(0, 4);
  enter(player, digits ? { points: +digits } : {});
  Object.assign(shownHand(), { current: player.seat, typing: true });
}

function nobodyOut() {
  for (const player of players()) if (entryOf(player).out) enter(player, {});
}

function queue(force) {
  const hand = shownHand();
  const someoneOut = players().some((player) => entryOf(player).out);
  const missing = players().filter((player) => !isComplete(player, entryOf(player)));
  hand.typing = false;
  if (!someoneOut && !hand.nobody && missing.length === players().length) {
    hand.problems = [{ message: word("whoIsOut") }];
  } else if (missing.length && !live.tiebreak) {
    select(missing[0]);
    hand.problems = missing.map((player) => {
      const question = questionFor(player, entryOf(player));
      return { seat: player.seat, message: word(question ?? "missing", player) };
    });
    say(`${missing[0].name}: ${hand.problems[0].message}`);
  } else {
    hand.entries = Object.fromEntries(players().map((player) => [player.seat, entryOf(player)]));
    Object.assign(hand, { force, queued: true, stuck: false, problems: [], number: live.number + handsAhead().length });
    if (!correcting && (offline || hand !== hands[0])) wait(hand);
  }
}

const taps = {
  out(player) {
    const wasOut = entryOf(player).out;
    nobodyOut();
    shownHand().nobody = false;
    if (wasOut) return select(player);
    enter(player, { out: true });
    moveOn(player);
  },
  pick: select,
  laid(player) {
    const entry = entryOf(player);
    const laid = laidOf(player, entry);
    if (player.choices.length > 1 && (entry.out || entry.melds)) enter(player, { ...entry, phase: undefined });
    else if (entry.melds) shownHand().problems = [{ seat: player.seat, message: word("meldsLaid") }];
    else if (!entry.out) enter(player, { ...entry, laid: !laid, phase: undefined });
    if (questionFor(player, entryOf(player))) select(player);
    else say(entryWords(player, entryOf(player)));
  },
  total(player, value) {
    enter(player, { points: +value });
    moveOn(player);
  },
  phase(player, value) {
    const entry = entryOf(player);
    enter(player, { ...entry, laid: entry.out ? undefined : !!value, phase: (anyOrder && +value) || undefined });
    moveOn(player);
  },
  digit: (player, value) => editDigits(player, (digits) => (shownHand().typing ? digits : "") + value),
  card: (player, value) => editCards(player, (cards) => [...cards, value]),
  colour(player, value) {
    editCards(player, (cards) => cards.map((card, i) => (i === cards.length - 1 && numberOf(card) ? value + numberOf(card) : card)));
  },
  rest(player) {
    editCards(player, (cards) => [...cards, ...Array(Math.max(0, pad.handSize - cards.length)).fill("low")]);
    moveOn(player);
  },
  erase: (player) => (view.digits ? editDigits : editCards)(player, (text) => text.slice(0, -1)),
  next(player) {
    // Melds say nothing of the cards left, so those come next.
    if (view.melds && !isComplete(player, entryOf(player))) select(player);
    else moveOn(player);
  },
  mode(player, value) {
    select(player);
    view.digits = value === "digits";
    if (!view.digits) remember("mode", (view.mode = value));
    if (value === "exact" && player && entryOf(player).out) view.melds = true;
  },
  toggleMelds() { view.melds = !view.melds; },
  melds(player) {
    select(players().find((other) => entryOf(other).out && !entryOf(other).melds) ?? player ?? players()[0]);
    view.melds = true;
  },
  nobody() {
    nobodyOut();
    shownHand().nobody = true;
    select(players().find((player) => !isComplete(player, entryOf(player))));
  },
  clear() {
    for (const player of players()) enter(player, { melds: undefined, phase: undefined });
    Object.assign(shownHand(), { nobody: false, problems: [] });
    select();
  },
  chooseSeat() { view.choosing = true; },
  sit(_, value) {
    remember("seat", (seatChoice = { series: pad.series, player: +value }));
    select();
  },
  save: () => queue(false),
  force: () => queue(true),
  discard() {
    finish(live.after);
    poll(true);
  },
  takeBack,
  confirm: () => Object.assign(hands[0], { ask: null, confirmed: true }),
  cancel: () => Object.assign(hands[0], { ask: null, queued: false }),
};
const NEED_NOBODY = ["mode", "melds", "nobody", "clear", "chooseSeat", "sit", "save", "force", "discard", "takeBack"];

function tap(action, value, seat) {
  const player = seat === undefined ? currentPlayer() : players().find((other) => other.seat === +seat);
  view.blocked = false;
  if (conflictChoices[action]) conflictChoices[action](hands[0]);
  else if (hands[0].ask) taps[action]();
  else if (!shownHand().queued && (player || NEED_NOBODY.includes(action))) taps[action](player, value);
  if (!hands[0].left) changed();
  (shownHand().problems.length && action === "save" ? $(".note:not([hidden])") : $("[data-on]"))?.scrollIntoView({ block: "nearest" });
}

addEventListener("click", (event) => {
  const { at, key, box } = lastTap;
  const { clientX: x, clientY: y, timeStamp } = event;
  const target = event.target.closest("[data-do]");
  const samePlace = box && (target === key || (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom));
  if (samePlace && timeStamp - at < DOUBLE_TAP_MS) return event.preventDefault();
  // The browser would leave the pad for an error page.
  if (offline && event.target.closest("a, form button")) {
    event.preventDefault();
    view.blocked = true;
    paint();
  }
  if (!target) return;
  const action = target.dataset.do;
  lastTap = GUARDED.includes(action) ? { at: timeStamp, key: target, box: target.getBoundingClientRect() } : {};
  tap(action, target.value, target.closest(".seat")?.dataset.seat);
}, true);

// At a laptop, totals can simply be typed.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]") || live.tiebreak) return;
  const typing = view.digits && shownHand().typing;
  const action = /^\d$/.test(event.key) ? "digit" : typing && { Backspace: "erase", Enter: "next" }[event.key];
  if (!action || !currentPlayer() || (action === "next" && event.target.closest(".digits") && !view.typed)) return;
  event.preventDefault();
  Object.assign(view, { digits: true, melds: false, typed: action !== "next" });
  tap(action, event.key);
});

// The choice cannot be put off: the hands behind this one wait for it.
$("#conflict").addEventListener("close", paint);
$("#ask")?.addEventListener("cancel", () => tap("cancel"));

document.addEventListener("saved", () => Object.assign(view, { justSaved: true, overtaken: "", digits: false, melds: false }));
document.addEventListener("overtaken", () => {
  const player = currentPlayer() ?? mySeat();
  if (!player) return;
  view.overtaken = word("overtaken", { ...player, number: live.number - 1 });
  setTimeout(() => {
    view.overtaken = "";
    paint();
  }, PAUSE_MS);
});
document.addEventListener("refused", () => {
  const { problems, entries } = hands[0];
  for (const problem of problems) if (problem.code === "player_missing" && !entries[problem.seat]) problem.message = word("joinedSince");
  const [first] = problems;
  const player = players().find(({ seat }) => seat === first.seat);
  if (player) select(player);
  say(problems.map(({ player, message }) => (player ? `${player}: ${message}` : message)).join(" "));
  paint();
  $(".note.bad:not([hidden]), .note.warn:not([hidden])")?.closest(".seat").scrollIntoView({ block: "nearest" });
});

if (correcting && hands[0].current === undefined) {
  const seat = new URLSearchParams(location.search).get("seat");
  select(players().find((player) => String(player.seat) === seat) ?? players()[0]);
}
takeShared();
changed();
