/* The referee's pad. A tap shows its card at once; the verdict is the server's. */
import { showDrawnChoices } from "../controls.js";
import { request } from "../transport.js";
import { openLine, renewToken } from "./line.js";
import { arrange, element, Piles } from "./piles.js";
import { recall, remember } from "./storage.js";

const [form, verdict, tray, said, keys, colours, setting] =
  ["referee", "verdict", "tray", "said", "keys", "colours", "setting"].map((id) => document.getElementById(id));
const part = (id) => document.getElementById(id);
const field = (name) => new FormData(form).get(name);
let game = JSON.parse(form.dataset.state);
const piles = new Piles(game.names, form.dataset);
let question = field("ask"), colour = "", recorded = "";
// The cards of the text being typed, and the lots of cards that wait for a colour.
let typing = { text: "", pile: [] }, waiting = [];
// What was entered for other players in this hand, by seat. It is shown only when the page opens on them.
let others = {};

const current = () => (piles.editing ? piles.target.pile : piles.own[question]);
const seatsMelds = () => game.melds[field("seat")] ?? "";
const textOf = (pile, between = " ") => pile.map((button) => button.value).join(between);

const ask = openLine({
  addCards(body) {
    for (const button of current()) body.append("card", button.value);
    piles.groups.forEach((group, index) => {
      const open = piles.editing && group === piles.target;
      body.append("group", [group.kind, group.seat, open ? "" : textOf(group.pile, ", ")].join("/"));
      if (group === piles.target) body.set("target", index);
    });
    if (piles.editing) body.set("editing", 1);
  },
  accept(answer) {
    const newHand = answer.after !== game.after, melds = seatsMelds();
    game = answer;
    document.documentElement.classList.toggle("purple", answer.purple);
    piles.names = new Map(Object.entries(answer.names));
    takeEntries(answer.entries);
    const moved = piles.follow(answer.laid, newHand);
    if (newHand) others = {};
    if (newHand || melds !== seatsMelds()) seatChosen();
    if (moved || newHand || melds !== seatsMelds()) {
      changed();
      return false;
    }
    const cards = [...current(), ...typing.pile].filter((button) => piles.isCard(button));
    for (const i of answer.faults) cards[i].classList.add("fault");
    waiting = answer.asked.map((lot) => lot.map((i) => cards[i]));
    if (answer.colours !== null) colours.hidden = !answer.colours;
    if (colours.hidden) chooseColour("");
    part("rulebook").href = answer.rulebook;
    if (location.pathname + location.search !== answer.address) history.replaceState(null, "", answer.address);
    draw();
    return true;
  },
  shown() {
    showDrawnChoices(part("sheet"));
    revealVerdict();
  },
  failed(reason) {
    verdict.replaceChildren(element("p", "notice warn", reason ?? form.dataset.away));
    revealVerdict();
  },
});

function changed(delay) {
  verdict.setAttribute("aria-busy", (verdict.inert = true));
  for (const button of tray.children) button.classList.remove("fault");
  draw();
  ask(delay);
}

function draw() {
  const before = tray.children.length;
  arrange(tray, [...current(), ...typing.pile]);
  if (tray.children.length > before) tray.scrollTop = tray.scrollHeight;
  for (const button of tray.children) button.classList.toggle("asked", !!waiting[0]?.includes(button));
  arrange(part("groups"), piles.tabs());
  part("mine").setAttribute("aria-pressed", !piles.editing);
}

function revealVerdict() {
  verdict.scrollTop = 0;
  verdict.setAttribute("aria-busy", (verdict.inert = false));
  part("spoken").textContent = [...verdict.querySelectorAll(".count, .headline")].map((line) => line.innerText).join(" ") || verdict.innerText;
  hintAtMore();
}

function hintAtMore() {
  verdict.classList.toggle("longer", verdict.scrollHeight - verdict.scrollTop > verdict.clientHeight + 12);
}

function control(name, value) {
  return [...form.elements].find((input) => name && input.name === name && input.value === value);
}

/* The referee's reading of each piece of text. The last is that of the text field. */
function takeEntries(entries) {
  if (!entries.length) return;
  const pile = current();
  const cardsOf = (entry) => entry.filter((text) => text !== "+" || question === "meld").map((text) => piles.button(text));
  pile.splice(0, Infinity, ...pile.flatMap((button, i) => (button.matches(".slip") && entries[i] ? cardsOf(entries[i]) : button)));
  const read = entries.at(-1);
  if (typing.text !== said.value) typing = { text: read && said.value, pile: cardsOf(read ?? []) };
}

/* Move what was typed into the pile, so that later taps come after it. */
function commit() {
  if (typing.text === said.value) current().push(...typing.pile);
  else if (said.value.trim()) current().push(piles.button(said.value.trim()));
  said.value = "";
  typing = { text: "", pile: [] };
}

function chooseColour(chosen) {
  keys.classList.remove(..."RBGY");
  if ((colour = chosen)) keys.classList.add(colour);
  for (const key of colours.children) key.setAttribute("aria-pressed", key.dataset.colour === colour);
}

function paint(chosen) {
  chooseColour(chosen);
  if (!colour || !waiting.length) return;
  commit();
  for (const button of waiting.shift()) if (/^\d+$/.test(button.value)) piles.button(colour + button.value, button);
  changed();
}

function turnTo(group, editing) {
  waiting = [];
  chooseColour("");
  piles.select(group, editing);
  draw();
  piles.target?.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function remove(button) {
  const pile = current(), at = pile.indexOf(button);
  if (at < 0) return;
  if (button === document.activeElement) (pile[at + 1] ?? pile[at - 1] ?? keys.firstElementChild).focus();
  pile.splice(at, 1);
  waiting = waiting.map((lot) => lot.filter((other) => other !== button)).filter((lot) => lot.length);
  // Text that could not be read goes back to be mended.
  if (button.matches(".slip")) said.value = button.value;
}

/* A player whose meld is recorded starts from it, unless other cards have been entered. */
function seatChosen() {
  const melds = seatsMelds();
  if ([recorded, ""].includes(textOf(piles.own.meld))) piles.own.meld = piles.pile((recorded = melds));
  form.elements.laid.checked = !!melds;
}

function questionChosen() {
  const before = question;
  question = field("ask");
  const { meld, hand } = piles.own;
  if (before === "meld" && question === "hand" && !hand.length && !field("laid")) {
    hand.push(...meld.filter((button) => button.value !== "+").map((button) => piles.button(button.value)));
  }
  turnTo(null, false);
  if (question === "hit" && !piles.groups.length) turnTo(piles.addGroup(), true);
}

function fieldChanged({ name }) {
  commit();
  if (name === "ask") questionChosen();
  if (name === "seat" || name === "phase") turnTo(piles.target, piles.editing);
  if (name === "seat") {
    for (const option of form.querySelectorAll("[name=phase]")) option.checked = false;
    seatChosen();
  }
  changed();
}

function pressed(button) {
  const { key, kind, pick, mine } = button.dataset, group = piles.groups.find(({ tab }) => tab === button);
  if (pick) {
    const option = control(pick, button.value);
    option.checked = true;
    return fieldChanged(option);
  }
  commit();
  if (key) current().push(piles.button(Number(key) ? colour + key : key));
  else if (kind) piles.target.kind = kind;
  else if (tray.contains(button)) remove(button);
  else if (button.id === "last") current().pop();
  else if (button.id === "clear") current().length = waiting.length = 0;
  else if (button.id === "new-group") turnTo(piles.addGroup(), true);
  else if (button.id === "mine" || mine !== undefined) turnTo(null, false);
  else if (button.id === "clear-groups") turnTo(piles.startOver(), true);
  // With a card in hand, the first tap on a group tries it there, and the second opens the group.
  else if (group) turnTo(group, question === "hand" || piles.editing || group === piles.target);
  changed();
}

function keep() {
  const { own, table } = piles.dump(), seat = field("seat");
  const mine = { own, recorded, melds: seatsMelds(), laid: form.elements.laid.checked, said: said.value };
  remember(game.after, { table, players: { ...others, [seat]: mine }, choices: { seat, phase: field("phase"), ask: question } });
}

/* Takes up what this tab had entered. Where the address names a player, phase or question, that holds. */
function restore({ table, players, choices }) {
  const named = new URLSearchParams(location.search), samePlayer = !named.has("seat") || field("seat") === choices.seat;
  for (const name in choices) {
    const option = control(name, choices[name]);
    if (option && samePlayer && !named.has(name)) option.checked = true;
  }
  question = field("ask");
  const { [field("seat")]: mine, ...rest } = players;
  others = rest;
  piles.loadTable({ ...table, editing: table.editing && samePlayer && question === choices.ask });
  if (mine) {
    piles.loadOwn(mine.own);
    recorded = mine.recorded;
    said.value ||= mine.said;
  }
  seatChosen();
  if (mine?.melds === seatsMelds()) form.elements.laid.checked = mine.laid;
}

form.addEventListener("click", (event) => {
  const button = event.target.closest("button[type=button]");
  if (button?.dataset.colour !== undefined) paint(button.dataset.colour);
  else if (button) pressed(button);
  // Arrow keys click too, without a count, and are not yet a choice.
  else if (event.detail && event.target.name === "phase") setting.open = false;
});
form.addEventListener("change", ({ target }) => target === said || fieldChanged(target));
said.addEventListener("input", () => changed(300));
verdict.addEventListener("scroll", hintAtMore);
new ResizeObserver(([{ target }]) => {
  // In place of the unit cqh, which needs Safari 16.
  verdict.style.setProperty("--hundredth", `${target.clientHeight / 100}px`);
  hintAtMore();
}).observe(verdict.parentElement);
// After Back, asking again brings the game up to date and keeps the cards.
addEventListener("pageshow", ({ persisted }) => persisted && changed());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  setting.open = false;
  said.blur();
  commit();
  changed();
});
// After the listeners above. Only the user's own doing is kept, so that no card is carried into the next hand.
for (const type of ["click", "change", "input", "submit"]) form.addEventListener(type, keep);

/* Posts a form, and returns the answer's JSON if one came. */
async function send(sent) {
  const body = new URLSearchParams(new FormData(sent));
  body.set("csrf_token", field("csrf_token"));
  const { text } = await request(sent.action, { method: "POST", body, headers: { Accept: "application/json" } });
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

part("attach")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target, submitter } = event;
  submitter.disabled = true;
  let answer = await send(target);
  if (answer?.problems?.[0].code === "form_expired") answer = await renewToken().then(() => send(target));
  submitter.disabled = false;
  if (answer?.next) {
    // From now on the game says what this player has laid.
    commit();
    piles.own.meld = [];
    keep();
    return location.assign(answer.next);
  }
  verdict.querySelector("[role=alert]")?.remove();
  const notice = element("p", "notice bad", answer?.problems?.[0].message ?? form.dataset.unsent);
  notice.setAttribute("role", "alert");
  verdict.prepend(notice);
  verdict.scrollTop = 0;
});

const kept = recall(game.after);
if (kept) restore(kept);
else seatChosen();
piles.follow(game.laid);
if (!piles.editing) questionChosen();
if (kept || piles.editing || current().length || said.value) changed();
