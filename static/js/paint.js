/* Draws the hand being entered: the rows, the pad and the banner. */
// A chosen seat holds for this game and its rematches.
let seatChoice = recall("seat")?.series === pad.series ? recall("seat") : null;
const view = { mode: recall("mode") ?? "total", digits: false, melds: false, choosing: false, justSaved: false };
if (!$(`[data-panel=${view.mode}]`)) view.mode = "total";

const word = (name, values = {}) => pad.words[name].replace(/{(\w+)}/g, (_, key) => values[key]);
const entryOf = (player) => shownHand().entries[player.seat] ?? {};
const isBegun = () => !!shownHand().nobody || players().some((player) => pointsOf(entryOf(player)) !== undefined);
// Just after another phone's save, a tap that was meant for that hand must not land in the next.
const isPaused = () => view.overtaken && !isBegun();
const isOver = () => players().some(({ done }) => done);
const mySeat = () => (correcting ? undefined : players().find(({ player }) => player === seatChoice?.player));

/* The hands that wait ahead of the one shown, unless the scores already include the first. */
function handsAhead() {
  return live.last > hands[0].after ? [] : hands.slice(0, hands.indexOf(shownHand()));
}

function players() {
  return handsAhead().reduce((all, hand) => afterHand(all, hand.entries), live.seats).filter((p) => !p.resting);
}

function currentPlayer() {
  return players().find(({ seat }) => seat === shownHand().current) ?? (isPaused() ? undefined : mySeat());
}

function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function entryWords(player, entry) {
  const said = entry.out ? "wentOut" : laidOf(player, entry) ? "laid" : "notLaid";
  return word(said, { name: player.name, points: pointsOf(entry) });
}

function paintRow(row, player, current) {
  const hand = shownHand();
  const entry = player ? entryOf(player) : {};
  const points = pointsOf(entry);
  const laid = player && laidOf(player, entry);
  const on = player && player.seat === current?.seat && !live.tiebreak;
  row.toggleAttribute("data-on", !!on);
  $(".who", row).setAttribute("aria-current", !!on);
  $(".who", row).disabled = $(".out", row).disabled = !player || isOver();
  $(".out", row).setAttribute("aria-pressed", !!entry.out);
  setText($(".entry", row), points ?? "");
  $(".laid", row).disabled = points === undefined || live.tiebreak;
  $(".laid", row).setAttribute("aria-pressed", !!laid);
  $(".laid", row).dataset.phase = (anyOrder && laid && entry.phase) || "";

  const problems = hand.problems.filter(({ seat }) => seat === player?.seat && player);
  const meldFault = entry.melds && entry.melds === live.draft?.[player.seat]?.melds ? live.melds[player.seat] : undefined;
  const text = problems.map(({ message }) => message).join(" ") || (meldFault === "" ? word("legal") : meldFault);
  const note = $(".note", row);
  note.hidden = !text;
  note.className = `note ${problems.some((p) => !p.forceable) ? "bad" : problems.length || meldFault ? "warn" : "good"}`;
  setText(note, text ?? "");

  if (player && view.drawnAhead) {
    const [number, another] = player.choices;
    if (!another) $(".goal", row).replaceChildren(make("b", {}, number), ` ${pad.phases[number].words}`);
    setText($(".score b", row), player.total);
  }
}

function paintTotals(player) {
  for (const key of $$("[data-do=total]")) {
    const points = +key.value;
    const possible = !pad.doubts || fitsUnlaid(points) || fitsLaid(player, points);
    key.className = !possible ? "dim" : laidOf(player, { points }) ? "tint" : "";
    key.setAttribute("aria-label", possible ? points : word("unlikely", { points }));
    key.setAttribute("aria-pressed", entryOf(player).points === points);
  }
}

function paintTray(tray, text) {
  const faces = cardsOf(text).map((card) => {
    const number = numberOf(card) || "";
    const colour = number && card.replace(/\d/g, "");
    const face = number || { low: "1–9", high: "10+" }[card] || card;
    const ariaLabel = pad.words[colour || card] ? word(colour || card, { number }) : face;
    return make("span", { className: `card ${colour || kindOf(card)}${face.length > 2 ? " range" : ""}`, role: "img", ariaLabel }, face);
  });
  tray.replaceChildren(...faces);
}

function paintSeats(panel) {
  const names = JSON.stringify(players().map(({ name, player }) => [name, player]));
  if (panel.dataset.names === names) return;
  panel.dataset.names = names;
  const keys = players().map(({ name, player }) => make("button", { value: player }, make("span", {}, name)));
  for (const key of keys) key.dataset.do = "sit";
  panel.replaceChildren(...keys, panel.lastElementChild);
}

/* Which panel to show, and the words above it. */
function choosePanel(player) {
  const offered = "offer" in $("[data-panel=seat]").dataset && !seatChoice;
  if (live.tiebreak) return [null, ""];
  if (view.choosing || (offered && !player && !correcting)) return ["seat", $("[data-panel=seat]").dataset.prompt];
  if (!player) return [isPaused() ? "paused" : "idle", word("whoIsOut")];
  const question = !shownHand().typing && questionFor(player, entryOf(player));
  if (question) return ["question", word(question, player)];
  if (view.melds) return ["exact", word("askMelds", player)];
  if (view.digits) return ["digits", word("askTotal", player)];
  return [view.mode, word(view.mode === "total" ? "askTotal" : "askCards", player)];
}

function paintPad(player, missing, begun) {
  const [name, prompt] = choosePanel(player);
  const panel = $(`[data-panel=${name}]`);
  const hadFocus = document.activeElement.closest("[data-panel]");
  for (const other of $$("[data-panel]")) other.hidden = other !== panel;
  const entry = player ? entryOf(player) : {};
  if (name === "total") paintTotals(player);
  if (name === "seat") paintSeats(panel);
  if (name === "paused") setText(panel, view.overtaken);
  if (name === "cards" || name === "exact") paintTray($(".tray", panel), view.melds ? entry.melds : entry.cards);
  if (name === "question") {
    for (const key of panel.children) key.hidden = key.value ? !player.choices.includes(+key.value) : !!entry.out;
  }
  if (hadFocus?.hidden && panel) $("button:not([hidden]), a", panel)?.focus({ preventScroll: true });
  $("[data-do=toggleMelds]").setAttribute("aria-pressed", view.melds);
  for (const key of $$(".modes button")) key.setAttribute("aria-pressed", key.value === (view.melds ? "exact" : view.digits ? "total" : view.mode));

  const ready = begun && !missing.length;
  const troubled = shownHand().problems.length > 0;
  const names = missing.map(({ name }) => name).join(", ");
  const saved = view.justSaved && !begun ? word("saved", { number: live.number - 1 }) : "";
  setText($("#prompt b"), name === "idle" && begun ? "" : prompt);
  setText($("#prompt span"), live.tiebreak || (ready && troubled) ? "" : ready ? word("ready") : begun ? word("toCome", { names }) : saved);
  $("#prompt").className = ready || saved ? "ready" : "";
  $("#pad").classList.toggle("bare", !name);
  $("#save").classList.toggle("primary", ready);
  setText($("#save"), word(shownHand().queued ? "saving" : "save"));
}

function paintBanner(hand) {
  const waiting = hands.filter(({ waiting }) => waiting).map(({ number }) => number);
  const seats = players().map(({ seat }) => seat);
  const loose = hand.problems.filter(({ seat }) => !seats.includes(seat));
  const doubted = hand.problems.length > 0 && hand.problems.every(({ forceable }) => forceable);
  const scores = Object.entries(hand.entries).map(([seat, entry]) => hand.names?.[seat] && `${hand.names[seat]} ${pointsOf(entry) ?? "–"}`);
  const lines = [
    waiting.length && word(waiting.length > 1 ? "manyWaiting" : "waiting", { number: waiting[0], numbers: waiting.join(", ") }),
    isOver() && word("over"),
    view.blocked && offline ? word("blocked") : trouble || (offline && !waiting.length && !correcting && word("offline")),
    ...loose.map(({ player, message }) => (player ? `${player}: ${message}` : message)),
    doubted && !loose.length && word("doubted"),
    hand.stuck && word("unsaved", { scores: scores.filter(Boolean).join(", ") }),
  ].filter(Boolean);
  $("#banner").hidden = !lines.length;
  $("#banner").className = loose.length && !doubted ? "bad" : "warn";
  setText($("#banner p"), lines.join(" "));
  $("[data-do=force]").hidden = !doubted;
  $("[data-do=takeBack]").hidden = !waiting.length;
  $("[data-do=discard]").hidden = !hand.stuck || !!correcting;
}

function paintTitle(playing, ahead) {
  const place = playing.findIndex(({ seat }) => seat === live.dealer) + ahead;
  const [dealer, starter] = [place, place + 1].map((n) => playing[n % playing.length].name);
  setText($("#title"), word("hand", { number: live.number + ahead }));
  setText($("h1 small"), word("deals", { dealer, starter }));
}

function paintDialog(dialog, content, fill) {
  if (!dialog || dialog.open === !!content) return;
  if (!content) return dialog.close();
  fill();
  dialog.showModal();
}

function paint() {
  const hand = shownHand();
  const [playing, current] = [players(), currentPlayer()];
  const [begun, ahead] = [isBegun(), handsAhead().length];
  // The server's words stay overwritten until it sends new ones, also if the waiting hands are taken back.
  view.drawnAhead ||= ahead > 0;
  const missing = live.tiebreak ? [] : playing.filter((player) => !isComplete(player, entryOf(player)));
  const { classList } = document.body;
  classList.toggle("counting", (begun || !!current) && !live.tiebreak);
  classList.toggle("ahead", ahead > 0);
  for (const row of $$(".seat").filter((row) => $(".out", row))) paintRow(row, playing.find(({ seat }) => seat === +row.dataset.seat), current);
  if (view.drawnAhead && $("#title") && !live.tiebreak) paintTitle(playing, ahead - isOver());
  if ($("#referee") && current) $("#referee").search = `seat=${current.seat}`;
  $("#pad").hidden = !live.number || isOver();
  paintPad(current, missing, begun);
  paintBanner(hand);
  const { conflict, ask } = hands[0];
  // The server wrote this markup, with the names escaped.
  paintDialog($("#conflict"), conflict, () => { $("#versions").innerHTML = conflict.html; });
  paintDialog($("#ask"), ask, () => $("#ask .notice").replaceChildren(...ask.map((line) => make("p", {}, line))));
}

// Ahead of the listener that has the new markup painted.
addEventListener("live", () => { view.drawnAhead = false; }, true);
document.addEventListener("hands", paint);
document.addEventListener("connection", paint);
