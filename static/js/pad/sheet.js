/* Draws the score sheet without the server, in the markup of templates/play/sheet/grid.html. */
import { $, make } from "../dom.js";
import { mayEnter, word } from "./hands.js";
import { sheetOf } from "./screen.js";

const drawn = new Map();

const total = (state, points) => make("b", {}, word(state, "total", { points: points ?? "" }));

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
  const score = out
    ? make("em", {}, word(state, "out"))
    : points === undefined
      ? "–"
      : hand.tiebreak
        ? ""
        : word(state, "added", { points });
  const content = [make("span", { class: "scored" }, mark || "", score), total(state, hand.totals[seat])];
  const { ownOnly, urls } = state.page;
  const mayChange = hand.waits ? hand.seats.includes(seat) && mayEnter(state, seat) : points !== undefined && !ownOnly;
  const [tag, attributes] = !mayChange
    ? ["div", {}]
    : hand.waits
      ? ["button", { "data-do": "change", value: seat }]
      : ["a", { href: `${urls.save}/${hand.id}?seat=${seat}` }];
  return make("td", { class: `p${colour}` }, make(tag, attributes, ...content));
}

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
    ...players.map(({ seat }) => make("td", {}, make("div", {}, total(state, table.totals[seat])))),
  );
  sheet.scrollTop = sheet.scrollHeight;
}
