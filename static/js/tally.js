/* What an entry means, looked up in the tables that the server made from the rules. */
const pad = JSON.parse($("#dock").dataset.pad);
const anyOrder = pad.progress === "any_order";

const cardsOf = (text) => text?.split(" ").filter((card) => card && card !== "+") ?? [];
const numberOf = (card) => +card.replace(/\D/g, "");

function kindOf(card) {
  if (numberOf(card)) return numberOf(card) > 9 ? "high" : "low";
  return { W: "wild", S: "skip" }[card] ?? card;
}

function pointsOf(entry) {
  if (entry.out) return 0;
  if (!entry.cards) return entry.points;
  const worth = (card) => (pad.values[kindOf(card)] === "face" ? numberOf(card) : pad.values[kindOf(card)]);
  return cardsOf(entry.cards).reduce((sum, card) => sum + worth(card), 0);
}

const fitsUnlaid = (points) => pad.unlaidTotals.includes(points);
const fitsLaid = (player, points) => player.choices.some((n) => pad.laidTotals[pad.phases[n].size].includes(points));

/* True or false; undefined while nothing is entered, or where the table must be asked. */
function laidOf(player, entry) {
  const points = pointsOf(entry);
  if (entry.out || entry.melds) return true;
  if (entry.laid !== undefined || points === undefined) return entry.laid;
  if (entry.cards) return cardsOf(entry.cards).length < pad.handSize;
  if (!fitsUnlaid(points)) return fitsLaid(player, points) || points < pad.unlaidTotals[0];
  return pad.asks && fitsLaid(player, points) ? undefined : false;
}

/* The word for what must still be asked about this entry, if anything. */
function questionFor(player, entry) {
  if (pointsOf(entry) === undefined || live.tiebreak) return null;
  const laid = laidOf(player, entry);
  if (player.choices.length > 1) return laid !== false && !entry.phase ? "askPhase" : null;
  return laid === undefined ? "askLaid" : null;
}

const isComplete = (player, entry) => pointsOf(entry) !== undefined && !questionFor(player, entry);

/* Where the players will stand once this hand is saved. */
function afterHand(players, entries) {
  return players.map((player) => {
    const entry = entries[player.seat] ?? {};
    const passes = pad.progress === "everyone_advances" || laidOf(player, entry);
    const passed = passes && (entry.phase ?? player.choices[0]);
    const ahead = anyOrder ? player.choices : pad.order.slice(pad.order.indexOf(player.choices[0]));
    const choices = ahead.filter((n) => n !== passed).slice(0, anyOrder ? undefined : 1);
    const total = player.total + (pointsOf(entry) ?? 0);
    return { ...player, total, choices: choices.length ? choices : player.choices, done: !choices.length, resting: false };
  });
}
