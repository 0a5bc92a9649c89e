/* The cards entered: the player's own for each question, and the groups on the table. */

const values = (pile) => pile.map((button) => button.value);

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/* Touches only what differs, so that a button is not replaced under a finger. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i]));
}

/* A pile is a list of buttons. Each holds a card, a "+", or text that the referee has not read yet. */
export class Piles {
  own = { meld: [], hit: [], hand: [] };
  groups = [];
  target = null;
  editing = false;

  constructor(names, words) {
    this.names = new Map(Object.entries(names));
    this.words = words;
  }

  isCard(button) {
    return this.names.has(button.value);
  }

  button(text, button = element("button", "")) {
    const name = this.names.get(text);
    Object.assign(button, { type: "button", value: text, className: name || text === "+" ? "" : "slip" });
    button.setAttribute("aria-label", this.words.remove.replace("{}", () => name ?? text));
    const [, colour = "", number] = text.match(/^([RBGY])?(\d+)$/) ?? [];
    button.replaceChildren(name ? element("span", `card ${{ W: "wild", S: "skip" }[text] ?? colour}`, number ?? text) : text);
    return button;
  }

  pile(text) {
    return text.split(" ").filter(Boolean).map((card) => this.button(card));
  }

  addGroup({ cards = "", kind = "", seat = "", name = "", source } = {}) {
    const group = { pile: this.pile(cards), kind, seat, name, source, tab: element("button", "") };
    group.tab.type = "button";
    this.groups.push(group);
    return group;
  }

  /* Clear the table, and return an empty group to begin again with. */
  startOver() {
    this.groups = [];
    return this.addGroup();
  }

  /* Point at a group, and with `editing` fill it from the pad. Groups left empty go. */
  select(group, editing) {
    this.groups = this.groups.filter((other) => other.pile.length || (editing && other === group));
    this.target = this.groups.includes(group) ? group : null;
    this.editing = editing && !!this.target;
  }

  /* Follow the melds of the game's unfinished hand, keeping the cards that were added to them here. */
  follow(laid, newHand) {
    const sources = laid.map((group, i) => {
      const nth = i - laid.findIndex((other) => other.seat === group.seat);
      return `${group.seat}/${nth}/${group.cards}`;
    });
    const before = this.groups;
    this.groups = before.filter((group) => (group.source ? sources.includes(group.source) : !newHand));
    const kept = this.groups.length;
    laid.forEach((group, i) => this.sources?.includes(sources[i]) || this.addGroup({ ...group, source: sources[i] }));
    this.sources = sources;
    if (!this.groups.includes(this.target)) [this.target, this.editing] = [null, false];
    return kept !== before.length || kept !== this.groups.length;
  }

  /* The player's cards and the table as plain data, which `loadOwn` and `loadTable` take back. */
  dump() {
    const own = Object.fromEntries(Object.entries(this.own).map(([question, pile]) => [question, values(pile)]));
    const groups = this.groups.map(({ pile, kind, seat, name, source }) => ({ pile: values(pile), kind, seat, name, source }));
    return { own, table: { groups, sources: this.sources, target: this.groups.indexOf(this.target), editing: this.editing } };
  }

  loadOwn(own) {
    for (const question in own) this.own[question] = own[question].map((text) => this.button(text));
  }

  loadTable({ groups, sources, target, editing }) {
    for (const group of groups) this.addGroup(group).pile = group.pile.map((text) => this.button(text));
    this.sources = sources;
    this.select(this.groups[target], editing);
  }

  tabs() {
    return this.groups.map((group) => {
      const { tab, pile } = group;
      const name = group.name || this.words.group;
      const label = `${name}: ${pile.map(({ value }) => this.names.get(value) ?? value).join(", ")}`;
      if (tab.getAttribute("aria-label") !== label) {
        const cards = element("span", "cards");
        cards.append(...pile.map((button) => button.firstChild.cloneNode(true)));
        tab.replaceChildren(element("small", "", name), cards);
        tab.setAttribute("aria-label", label);
      }
      tab.classList.toggle("target", group === this.target);
      tab.setAttribute("aria-pressed", this.editing && group === this.target);
      return tab;
    });
  }
}
