/* Draws a state: the heading, the pad, the banner and the questions, and with rows.js the rest. */
import { $, $$, fill, make, press, setAttributes, setText, show } from "../dom.js";
import { namesOf, word } from "./hands.js";
import { cardFace, drawRows, drawSheet } from "./rows.js";
import { cardsOf, fits } from "./rules.js";
import { screenOf } from "./screen.js";

/* Where table.css puts the score sheet beside the table. */
export const wide = matchMedia("(min-width: 760px) and (min-height: 560px)");

/* A key for each player, ahead of any other keys that the panel has. */
function drawNames(element, rows, attributesOf) {
  const key = (row) => make("button", { class: `p${row.colour}`, ...attributesOf(row) }, make("bdi", {}, row.name));
  const names = rows.map(({ seat, name, colour, open }) => [seat, name, colour, open]);
  fill(element, names, () => [...rows.map(key), ...$$(".nobody", element)]);
  setAttributes(element, { "data-count": rows.length });
}

function drawTray(element, state, { panel: { row } }) {
  const cards = cardsOf(state.melds ? row.entry.melds : row.out ? "" : row.entry.cards);
  fill($(".tray", element), cards, () => cards.map((card) => cardFace(state, card)));
}

function drawWhoIsOut(element, state, { rows }) {
  drawNames(element, rows, (row) => ({
    "data-do": "out",
    "data-seat": row.seat,
    "aria-label": word(state, "outKey", row),
    disabled: !row.open && "",
  }));
  rows.forEach((row, place) => press(element.children[place], row.out));
}

/* The sections of totals under their two headings. Each ends with the key for the totals beyond. */
function totalKeys(state) {
  const { keys } = state.page;
  const section = (name, heading, action, lastAction) => {
    const { totals, beyond } = keys[name];
    const key = (label, more) => make("button", { "data-keys": name, "aria-describedby": heading, ...more }, label);
    const last = { "data-do": lastAction, value: beyond, class: !totals.length && "alone" };
    return [
      ...totals.map((value) => key(value, { "data-do": action, value })),
      key(totals.length ? `${beyond}+` : word(state, "typeTotal"), last),
    ];
  };
  return [
    make("h2", { id: "upper-keys" }),
    ...section("laid", "upper-keys", "laidWith", keys.more ? "more" : "typeLaid"),
    make("h2", { id: "lower-keys" }),
    ...section("stays", "lower-keys", "staysWith", "typeStays"),
    ...(keys.more ? section("more", "lower-keys", "laidWith", "typeLaid") : []),
  ];
}

const PANELS = {
  total(element, state, { panel: { row, more, headings } }) {
    const { rules } = state.page;
    $$("h2", element).forEach((heading, place) => setText(heading, headings[place]));
    setAttributes(element, { "data-more": more && "" });
    for (const key of $$("[data-keys]", element)) show(key, key.dataset.keys !== (more ? "stays" : "more"));
    for (const key of $$("[data-do$=With]", element)) {
      const [points, laid] = [+key.value, key.dataset.do === "laidWith"];
      const isUnlikely = rules.doubts && !fits(rules, row, points, laid);
      setAttributes(key, {
        class: isUnlikely && "dim",
        "aria-label": isUnlikely && word(state, "unlikely", { points }),
      });
      press(key, !row.out && row.entry.points === points && row.laid === laid);
    }
    for (const key of $$("[data-do=more], [data-do=typeLaid]", element)) {
      const isLikely = !rules.doubts || row.choices.some((n) => rules.phases[n].totals.at(-1) >= +key.value);
      setAttributes(key, { class: !isLikely && "dim" });
      if (key.dataset.do === "more") press(key, more);
    }
  },
  cards: drawTray,
  exact: drawTray,
  question(element, _, { panel: { row } }) {
    for (const key of element.children) show(key, key.value ? row.choices.includes(+key.value) : !row.out);
  },
  out: drawWhoIsOut,
  names: drawWhoIsOut,
  laid(element, _, { rows }) {
    drawNames(element, rows, ({ seat }) => ({ "data-do": "laid", "data-seat": seat }));
    rows.forEach((row, place) => press(element.children[place], row.laid));
  },
  seat: (element, _, { rows }) => drawNames(element, rows, ({ id }) => ({ "data-do": "sit", value: id })),
  own(element, _, { mine }) {
    setAttributes(element, { "data-seat": mine.seat });
    $("a", element).search = `?seat=${mine.seat}&ask=hand`;
    press($("[data-do=out]", element), mine.out);
  },
  paused: (element, _, { panel }) => setText(element, panel.text),
  entered(element, _, { panel }) {
    setText($("p b", element), panel.text);
    setText($("p span", element), panel.outcome);
    show($("[data-do=nextHand]", element), panel.mayGoOn);
  },
  asking(element, _, { panel }) {
    setText($("p", element), panel.text);
    for (const key of $$("button", element)) {
      show(key, panel[key.dataset.do]);
      setText(key, panel[key.dataset.do] || "");
    }
  },
  dispute(element, _, { panel }) {
    setText($("[data-do=takeTheirs] b", element), panel.theirs);
    setText($("[data-do=keepMine] b", element), panel.mine);
  },
};

function drawPad(state, screen) {
  const { name, row, prompt, resting } = screen.panel;
  const hadFocus = document.activeElement.closest("[data-panel]");
  const panel = $(`[data-panel=${name}]`);
  // Ahead of need, so that the first tap of a hand finds them laid out.
  fill($(".totals"), 0, () => totalKeys(state));
  for (const other of $$("[data-panel]")) show(other, other === panel);
  PANELS[name]?.(panel, state, screen);
  // Moving the focus lays the page out at once, which only a keyboard should pay for.
  // It goes to the panel and not to a key, which Enter would then press.
  if (hadFocus?.hidden && panel && document.activeElement.matches(":focus-visible")) {
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
  }
  press($("[data-do=toggleMelds]"), state.melds);
  for (const key of $$(".modes button"))
    press(key, key.value === (state.melds ? "exact" : state.digits ? "total" : state.mode));
  setText($("#prompt b"), prompt);
  setText($("#prompt span"), screen.status || "");
  setAttributes($("#prompt"), { class: screen.good && "ready" });
  setAttributes($("#pad"), {
    hidden: screen.closed && "",
    class: !!resting && "resting",
    "data-shows": name,
    "data-saves": !!(screen.table.tiebreak || screen.ready) && "",
    "data-seat": row?.seat,
  });
  setAttributes($("#save"), { "data-ready": screen.ready && "", "aria-busy": screen.saving });
  setText($("#save span"), screen.save);
}

/* Who has won, or is tied, by hands that are not saved yet. */
function drawOutcome(state, { table, earlier }) {
  const { winners = [] } = table;
  const isTied = table.tiebreak && !table.ended && !earlier;
  if ($("#outcome")) show($("#outcome"), winners.length);
  if ($("#tied")) show($("#tied"), isTied);
  if (isTied) setText($("#tied h2"), word(state, "tied", { total: table.totals[table.seats[0].seat] }));
  if (!winners.length) return;
  const names = new Intl.ListFormat(document.documentElement.lang).format(namesOf(winners));
  setText($("#outcome h2"), word(state, winners.length > 1 ? "win" : "wins", { names }));
}

function drawBanner({ text, tone, action, hand }) {
  setAttributes($("#banner"), { hidden: !text && "", class: tone, "data-hand": hand });
  setText($("#banner p"), text);
  for (const button of $$("#banner button")) show(button, button.dataset.do === action);
}

const DIALOGS = {
  conflict(element, { html, mayBeAnother }) {
    // The server wrote this markup, with the names escaped.
    fill($("#versions"), html, () => Object.assign(make("template", {}), { innerHTML: html }).content.childNodes);
    show($("[data-do=another]", element), mayBeAnother);
  },
  confirming: (element, { ask }) => fill($(".notice", element), ask, () => ask.map((line) => make("p", {}, line))),
  undone(element, dialog) {
    setText($(".notice", element), dialog.scores);
    for (const action of ["useNow", "enterFirst"]) {
      show($(`[data-do=${action}]`, element), dialog[action]);
      setText($(`[data-do=${action}]`, element), dialog[action] || "");
    }
  },
};

function drawDialogs(dialog) {
  for (const element of $$("dialog[data-question]")) {
    if (element.dataset.question !== dialog?.name) {
      if (element.open) element.close();
      continue;
    }
    setAttributes(element, { "data-hand": dialog.hand });
    DIALOGS[dialog.name](element, dialog);
    if (!element.open) element.showModal();
  }
}

export function draw(state) {
  const screen = screenOf(state);
  for (const name of ["counting", "ahead", "earlier", "own", "correcting"])
    document.body.classList.toggle(name, screen[name]);
  document.body.classList.toggle("seating", screen.panel.name === "seat");
  document.body.classList.toggle("scoring", !screen.closed);
  setAttributes(document.body, { "data-hand": screen.hand });
  setAttributes($("#dock"), { "aria-busy": screen.settling });
  $$("h1 > span, #glance > *").forEach((element, line) => setText(element, screen.heading[line]));
  drawRows(state, screen);
  const about = screen.panel.row ?? screen.mine;
  const [referee, query] = [$("#referee"), about ? `?seat=${about.seat}` : ""];
  if (referee && referee.search !== query) referee.search = query;
  drawPad(state, screen);
  drawOutcome(state, screen);
  drawBanner(screen.banner);
  drawDialogs(screen.dialog);
  if ($("#sheet").open) drawSheet($("#sheet .sheet"), state);
  if (wide.matches && !screen.correcting) drawSheet($("#beside .sheet"), state);
  return screen;
}
