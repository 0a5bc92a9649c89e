/* Draws the players' rows, which the server made for the last saved hand, and the recap under them. */
import { $, $$, fill, make, press, setAttributes, setText, show } from "../dom.js";
import { namesOf, word } from "./hands.js";
import { cardsOf, isOnLastPhase, kindOf, numberOf } from "./rules.js";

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
    const isDone = rules.playersChoose ? !choices.includes(number) : place < rules.order.indexOf(phase);
    setAttributes(step, { class: number === phase ? "now" : isDone && "done" });
  });
}

function drawEntry(element, state, row, { table }) {
  setText($(".entry", element), row?.points);
  show($(".entry", element), state.page.words.total);
  show($(".mark.out", element), row?.out);
  setAttributes($(".laid", element), {
    disabled: (row?.points === undefined || table.tiebreak || !row.open) && "",
    "data-phase": (state.page.rules.playersChoose && row?.laid && row.phase) || false,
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
  setAttributes($(".who", element), { "aria-current": String(isCurrent), disabled: (!row?.open || screen.own) && "" });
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
