/* Draws the scores: the players' rows, which the server made for the last saved hand, the recap and the sheet. */
import { $, $$, fill, make, press, setAttributes, setText, show } from "../dom.js";
import { mayEnter, namesOf, word } from "./hands.js";
import { added, cardsOf, chosen, isCompleted, isOnLastPhase, kindOf, numberOf } from "./rules.js";
import { sheetOf } from "./screen.js";

export function cardFace(state, card) {
  const number = numberOf(card) || "";
  const colour = number && card.replace(/\d/g, "");
  const face = number || { low: "1–9", high: "10+" }[card] || card;
  const name = state.page.words[colour || card] ? word(state, colour || card, { number }) : face;
  return make(
    "span",
    { class: `card ${colour || kindOf(card)}${face.length > 2 ? " range" : ""}`, role: "img", "aria-label": name },
    face,
  );
}

/* The server has drawn every phase once. Phase 0 stands for a choice of several. */
const goalOf = (phase) => $(`[data-phase="${phase}"]`, $("#goals").content).cloneNode(true);

function drawPhase(element, { page: { rules } }, { choices }, { table, ahead }) {
  const phase = choices.length > 1 ? 0 : choices[0];
  setAttributes(element, { "data-last": isOnLastPhase(rules, { choices }) && !table.tiebreak && "" });
  if ($(".goal", element).dataset.phase !== String(phase)) $(".goal", element).replaceWith(goalOf(phase));
  // Its label counts only the saved hands.
  for (const track of $$(".track", element)) setAttributes(track, { "aria-hidden": ahead });
  $$(".track i", element).forEach((step, place) => {
    const number = rules.order[place];
    setAttributes(step, { class: number === phase ? "now" : isCompleted(rules, choices, number) && "done" });
  });
}

function drawEntry(element, state, row, { table }) {
  setText($(".entry", element), row?.points);
  show($(".entry", element), state.page.words.total);
  show($(".mark.out", element), row?.out);
  setAttributes($(".laid", element), {
    disabled: (row?.points === undefined || table.tiebreak || !row.open) && "",
    "data-phase": chosen(table.rules, row?.laid && row.phase) ?? false,
  });
  press($(".laid", element), row?.laid);
  const outcome = row?.laid
    ? isOnLastPhase(table.rules, row)
      ? "lastRow"
      : "laidRow"
    : row?.laid === false
      ? "staysRow"
      : "askRow";
  setText($(".outcome", element), word(state, outcome));
  const note = $(".note", element);
  setAttributes(note, { hidden: !row?.note && "", class: `note ${row?.note?.tone ?? ""}`.trim() });
  setText(note, row?.note?.text);
  const groups = row?.entry.melds?.split("+") ?? [];
  setAttributes(element, { "data-melds": groups.length > 0 && "" });
  const drawGroup = (group) => make("span", {}, ...cardsOf(group).map((card) => cardFace(state, card)));
  fill($(".melds", element), groups, () => groups.map(drawGroup));
}

/* On the player's own screen: how their last hand went, and in an any-order game, the phases that they have left. */
function drawOwn(element, state, { mine, recap }) {
  const among = (players) => players?.find(({ seat }) => seat === mine.seat);
  const news = among(recap?.up)?.laid ? "madeIt" : among(recap?.stays) ? "onceMore" : "youNeed";
  setText($(".news", element), word(state, news));
  const phases = mine.choices.length > 1 ? mine.choices : [];
  const line = (phase) => make("span", {}, make("b", {}, phase), $(".words", goalOf(phase)).textContent);
  fill($(".remaining", element), phases, () => phases.map(line));
}

function drawRow(element, state, screen) {
  const { table, panel, recap } = screen;
  const seat = +element.dataset.seat;
  const row = table.ended ? undefined : screen.rows.find((other) => other.seat === seat);
  const isCurrent = !!row && panel.row?.seat === seat;
  const isOwn = screen.own && screen.mine.seat === seat;
  show(element, row || !(table.tiebreak || screen.earlier || !state.game.next) || (table.ended && screen.ahead));
  setAttributes(element, {
    "data-on": isCurrent && "",
    "data-doubted": !!row?.doubted && "",
    "data-own": isOwn && "",
    "data-up": !table.tiebreak && !!recap?.up.some((player) => player.seat === seat) && "",
  });
  // Asked whose phone this is, a row is an answer too.
  const isSeat = !!row && panel.name === "seat";
  setAttributes($(".who", element), {
    "aria-current": String(isCurrent),
    "data-do": isSeat ? "sit" : "pick",
    value: isSeat && row.id,
    disabled: !isSeat && (!row?.open || screen.own) && "",
  });
  drawEntry(element, state, row, screen);
  const total = word(state, "total", { points: table.totals[seat] ?? "" });
  if ($(".score b", element)) setText($(".score b", element), total);
  if (row) drawPhase(element, state, row, screen);
  if (isOwn) drawOwn(element, state, screen);
}

function drawRecap(state, { recap, own }) {
  show($("#recap"), recap && !own);
  if (!recap) return;
  const { title, up, stays } = recap;
  const list = (name, players) => players.length && word(state, name, { names: namesOf(players).join(", ") });
  setText($("#recap b"), title);
  setText($("#recap span"), [list("up", up), list("stays", stays)].filter(Boolean).join("\n"));
}

export function drawRows(state, screen) {
  for (const element of $$(".seat")) drawRow(element, state, screen);
  if ($("#recap")) drawRecap(state, screen);
}

const drawn = new Map();

const totalCell = (state, points) => make("b", {}, word(state, "total", { points: points ?? "" }));

function cell(state, hand, { seat, colour }) {
  const { out, laid, points, phase } = hand.results[seat] ?? {};
  const mark =
    phase &&
    make(
      "i",
      {
        class: laid ? "phase laid" : "phase",
        role: "img",
        "aria-label": word(state, laid ? "laidPhase" : "missedPhase", { phase }),
      },
      phase,
    );
  const worth = hand.tiebreak ? 0 : added(state.page.rules, hand.results[seat]);
  const signed = worth < 0 ? String(worth) : word(state, "added", { points: worth });
  const score = out
    ? make("em", {}, worth ? signed : word(state, "out"))
    : points === undefined
      ? "–"
      : hand.tiebreak
        ? ""
        : signed;
  const content = [make("span", { class: "scored" }, mark || "", score), totalCell(state, hand.totals[seat])];
  const { ownOnly, urls } = state.page;
  const isDealt = hand.seats.some((player) => player.seat === seat);
  const mayChange = hand.waits ? isDealt && mayEnter(state, seat) : points !== undefined && !ownOnly;
  const [tag, attributes] = !mayChange
    ? ["div", {}]
    : hand.waits
      ? ["button", { "data-do": "change", value: seat }]
      : ["a", { href: `${urls.save}/${hand.id}?seat=${seat}` }];
  return make("td", { class: `p${colour}` }, make(tag, attributes, ...content));
}

/* The score sheet without the server, in the markup of templates/play/sheet/grid.html. */
export function drawSheet(sheet, state) {
  const { players, hands, table } = sheetOf(state);
  const key = JSON.stringify([players, hands]);
  if (drawn.get(sheet) === key) return;
  drawn.set(sheet, key);
  const rows = hands.flatMap((hand, index) => {
    const look = hand.waits ? "waits" : !hand.counted && "uncounted";
    const row = make(
      "tr",
      { class: look, "data-hand": hand.waits },
      make("th", { scope: "row" }, hand.number),
      ...players.map((player) => cell(state, hand, player)),
    );
    if (!hand.waits || hands[index - 1]?.waits) return [row];
    const words = make("td", { colspan: players.length + 1 }, make("div", {}, make("p", {}, word(state, "notSaved"))));
    return [make("tr", { class: "aside warn" }, words), row];
  });
  const [head, foot] = [$("thead tr", sheet), $("tfoot tr", sheet)];
  head.replaceChildren(
    head.firstElementChild,
    ...players.map(({ name, colour }) => make("th", { scope: "col", class: `p${colour}` }, make("bdi", {}, name))),
  );
  $("tbody", sheet).replaceChildren(...rows);
  foot.replaceChildren(
    foot.firstElementChild,
    ...players.map(({ seat }) => make("td", {}, make("div", {}, totalCell(state, table.totals[seat])))),
  );
  sheet.scrollTop = sheet.scrollHeight;
}
