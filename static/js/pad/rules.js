/* What entries mean, looked up in the tables that the server made from the rules. No other script tests an option.

   A `table` is the deal of one hand: its `rules`, `seats`, `dealer`, and whether it is a `tiebreak`.
   A `row` is one player at that table, with their entry and all that follows from it. */

export const cardsOf = (text) => text?.split(" ").filter((card) => card && card !== "+") ?? [];
export const numberOf = (card) => +card.replace(/\D/g, "");

export function kindOf(card) {
  if (numberOf(card)) return numberOf(card) > 9 ? "high" : "low";
  return { W: "wild", S: "skip" }[card] ?? card;
}

export function pointsOf(rules, entry) {
  if (entry.out) return 0;
  // Where only phases are kept, a player is entered once it is said whether they laid.
  if (!rules.house.keep_points) return entry.laid === undefined ? undefined : 0;
  if (!entry.cards) return entry.points;
  const worth = (card) => (rules.values[kindOf(card)] === "face" ? numberOf(card) : rules.values[kindOf(card)]);
  return cardsOf(entry.cards).reduce((sum, card) => sum + worth(card), 0);
}

/* An entry's score in a line of text: its points, or else a mark for whether the phase was laid. */
export const scoreOf = (rules, entry) =>
  rules.house.keep_points ? pointsOf(rules, entry) : { true: "✓", false: "✗" }[entry.out || entry.laid];

/* Those of the rows that the keys go through one by one. Without points, the pad shows all the names instead. */
export const inTurn = (rules, rows) => (rules.house.keep_points ? rows : []);

/* The question that takes the place of the keys for points, where none are kept. */
export const questionInstead = (rules, row) =>
  !rules.house.keep_points && (row.choices.length > 1 ? "askPhase" : "askLaid");

/* The phase, if it was the player's to choose. */
export const chosen = (rules, phase) => (rules.playersChoose && phase) || undefined;

export const isCompleted = ({ playersChoose, order }, choices, number) =>
  playersChoose ? !choices.includes(number) : order.indexOf(number) < order.indexOf(choices[0]);

/* Whether a player can be left with this total, having laid one of their phases or none. */
export const fits = (rules, { choices }, points, laid) =>
  (laid ? choices.map((n) => rules.phases[n]) : [rules.unlaid]).some(({ totals }) => totals.includes(points));

/* True or false; undefined while nothing is entered, or where a total fits both and the table must be asked. */
function laidOf(rules, player, entry) {
  const points = pointsOf(rules, entry);
  if (entry.out || entry.melds) return true;
  if (entry.laid !== undefined || points === undefined) return entry.laid;
  if (entry.cards) return cardsOf(entry.cards).length < rules.unlaid.counts[0];
  const isNamed = rules.playersChoose && player.choices.includes(entry.phase);
  const fitsLaid = fits(rules, isNamed ? { choices: [entry.phase] } : player, points, true);
  if (!fits(rules, player, points, false)) return fitsLaid || points < rules.unlaid.totals[0];
  return fitsLaid && (isNamed || undefined);
}

export function rowOf({ rules, tiebreak }, player, entry = {}) {
  const [points, laid] = [pointsOf(rules, entry), laidOf(rules, player, entry)];
  const chooses = player.choices.length > 1;
  // A chosen phase counts only once it is laid.
  const phase = rules.playersChoose && laid === false ? undefined : chooses ? entry.phase : player.choices[0];
  const unanswered = chooses ? laid !== false && !phase && "askPhase" : laid === undefined && "askLaid";
  const question = points !== undefined && !tiebreak && unanswered;
  return {
    ...player,
    entry,
    out: !!entry.out,
    points,
    laid,
    phase,
    question,
    complete: points !== undefined && !question,
  };
}

export const isOnLastPhase = (rules, { choices }) =>
  choices.length === 1 && (rules.playersChoose || choices[0] === rules.order.at(-1));

export const rowsOf = (table, entries) =>
  table.seats
    .filter(({ sitsOut }) => sitsOut === undefined)
    .map((player) => rowOf(table, player, entries[player.seat]));

/* Whether two rows of one player contradict each other. What is not entered yet contradicts nothing. */
export function contradict(one, other) {
  const differ = (key) => one[key] !== undefined && other[key] !== undefined && one[key] !== other[key];
  return one.points !== undefined && other.points !== undefined && ["out", "points", "laid", "phase"].some(differ);
}

/* The sentence that doubts this row's total or number of cards, if the tables exclude it. */
export function doubtOf({ rules, tiebreak }, row) {
  if (!rules.doubts || !rules.house.keep_points || tiebreak || row.out) return undefined;
  const { totals, counts, totalDoubt, countDoubt } = row.laid ? rules.phases[row.phase] : rules.unlaid;
  const held = cardsOf(row.entry.cards).length;
  if (held) return counts.includes(held) ? undefined : countDoubt.replace("{held}", held);
  return totals.includes(row.points) ? undefined : totalDoubt.replace("{points}", row.points);
}

/* The first of the `playing` who sits to the left of this seat. */
export function leftOf(seats, seat, playing) {
  const place = seats.findIndex((player) => player.seat === seat) + 1;
  return [...seats.slice(place), ...seats.slice(0, place)].find((player) =>
    playing.some((other) => other.seat === player.seat),
  );
}

/* What a player's result adds to their total. */
export const added = (rules, result) => (result?.points ?? 0) - (result?.out ? rules.house.out_bonus : 0);

/* For how many hands a player has been stuck, once this result is counted. */
const stuckAfter = ({ stuck = 0 }, result) => stuck + (result?.laid === false);

export function movesUp(rules, { stuck, choices = [] }, result) {
  const isLastTry = stuckAfter({ stuck }, result) >= (rules.house.max_tries || Infinity);
  return !rules.mustLay || result?.laid || (isLastTry && !isOnLastPhase(rules, { choices }));
}

/* A player after their result in a hand, which is undefined if they sat it out. A finisher has no `choices`. */
function afterResult(rules, before, result) {
  const [{ order, playersChoose }, player] = [rules, { ...before, stuck: undefined }];
  const passed = movesUp(rules, before, result) && (playersChoose ? result.phase : player.choices[0]);
  if (!passed) return { ...player, stuck: stuckAfter(before, result) || undefined };
  const next = order.indexOf(passed) + 1;
  const choices = playersChoose ? player.choices.filter((n) => n !== passed) : order.slice(next, next + 1);
  return { ...player, choices };
}

/* The table after a hand that is not saved yet. Once the game has `ended` it names the `winners`, if they are known. */
export function afterHand(table, entries) {
  const { rules } = table;
  const rows = rowsOf(table, entries);
  const dealTo = (seats, more) => ({ ...table, seats, dealer: leftOf(table.seats, table.dealer, seats).seat, ...more });
  if (table.ended) return table;
  if (table.tiebreak)
    return rows.some(({ out }) => out)
      ? { ...table, ended: true, winners: rows.filter(({ out }) => out) }
      : dealTo(table.seats);

  const totals = { ...table.totals };
  const highest = Math.max(...rows.map((row) => added(rules, row)));
  const finishers = [];
  const seats = table.seats.map(({ sitsOut, ...player }) => {
    const row = rows.find(({ seat }) => seat === player.seat);
    totals[player.seat] += sitsOut === "highest" ? highest : (sitsOut ?? added(rules, row));
    const after = afterResult(rules, player, row);
    if (after.choices.length) return after;
    finishers.push({ ...player, stuck: undefined });
    return player;
  });
  if (!finishers.length) return dealTo(seats, { totals });
  const lowest = Math.min(...finishers.map(({ seat }) => totals[seat]));
  const best = rows.every(({ complete }) => complete) ? finishers.filter(({ seat }) => totals[seat] === lowest) : [];
  return best.length > 1 && !rules.ranksByPoints
    ? dealTo(best, { totals, tiebreak: true })
    : { ...table, totals, ended: true, winners: best };
}

/* The game's totals and phases with other entries in a saved hand. Whether that ends it, only the server can tell. */
export function afterCorrection(rules, game, id, entries) {
  const saved = game.hands.find((hand) => hand.id === id);
  if (!saved?.counted || saved.tiebreak) return game;
  const rows = rowsOf({ rules, seats: saved.seats }, entries);
  const results = Object.fromEntries(
    rows.map(({ seat, out, laid, points, phase }) => [seat, { out, laid: !!laid, points, phase }]),
  );
  const total = (seat, was) => was + added(rules, results[seat]) - added(rules, saved.results[seat]);
  const totals = (hand) =>
    Object.fromEntries(Object.entries(hand.totals).map(([seat, was]) => [seat, total(seat, was)]));
  // Those who laid otherwise than was saved go through the later hands again.
  const laidPhase = (result) => result?.laid && result.phase;
  const changed = ({ seat }) => rules.mustLay && laidPhase(results[seat]) !== laidPhase(saved.results[seat]);
  const moved = new Map(saved.seats.filter(changed).map((player) => [player.seat, player]));
  const seated = (player) => (moved.has(player.seat) ? { sitsOut: player.sitsOut, ...moved.get(player.seat) } : player);
  const hands = game.hands.map((hand) => {
    if (hand.id < id) return hand;
    const now = { ...hand, seats: hand.seats.map(seated), totals: totals(hand), ...(hand === saved && { results }) };
    for (const [seat, player] of hand.counted && !hand.tiebreak ? moved : []) {
      const after = afterResult(rules, player, now.results[seat]);
      if (after.choices.length) moved.set(seat, after);
    }
    return now;
  });
  return {
    ...game,
    players: game.players.map((player) => ({
      ...player,
      total: player.total === null ? null : total(player.seat, player.total),
    })),
    hands,
    next: game.next && { ...game.next, seats: game.next.seats.map(seated) },
  };
}
