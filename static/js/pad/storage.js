/* Keeps a game's hands in the browser, for its other tabs and the next visit.

   `pad:GAME` holds the table's hands with the newest state of the game, so that a tab which slept cannot
   judge them by an older one. `pad:GAME:HAND` holds a correction. Lists under `hands:` are upgraded. */
import { isSent } from "./hands.js";

// Storage can be switched off or full. The page then works on, without surviving a reload.
function attempt(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const recall = (key) => attempt((storage) => JSON.parse(storage.getItem(key))) ?? undefined;
export const remember = (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value)));
const forget = (key) => attempt((storage) => storage.removeItem(key));
const keysFrom = (start) => attempt(Object.keys)?.filter((key) => key.startsWith(start)) ?? [];

/* A hand from such a list, whose id is also its receipt. */
function upgrade({ id, entries, unsent, shared, queued, force, nobody, current, typing }) {
  const seats = Object.keys(entries).filter((seat) => queued || unsent[seat]);
  return {
    id,
    force,
    nobody,
    current,
    typing,
    ...(queued ? { state: "waiting", receipt: id, whole: true } : { state: "entering" }),
    entries: Object.fromEntries(seats.map((seat) => [seat, entries[seat]])),
    seen: Object.fromEntries(seats.map((seat) => [seat, [shared?.[seat] ?? {}]])),
    problems: [],
  };
}

const holdsAny = ({ hands }) => hands.some(({ whole, entries }) => whole || Object.keys(entries).length);

/* A game with nothing entered, or a correction that was finished or left. */
function isSpent(key) {
  const stored = recall(key) ?? { hands: [] };
  return stored.game ? !holdsAny(stored) : !stored.hands.some(isSent);
}

export class Storage {
  #text;
  // Keys whose hands this tab has taken over. They go once those are stored again.
  #taken = [];

  constructor(game, correcting) {
    this.game = game;
    this.key = correcting ? `pad:${game}:${correcting}` : `pad:${game}`;
    this.correcting = correcting;
  }

  /* The fields of the reducer's `opened` event. `game` is the game as the page shows it. */
  open(game) {
    if (this.correcting) return { stored: this.changed() };
    for (const key of keysFrom("pad:")) if (!key.startsWith(this.key) && isSpent(key)) forget(key);
    const corrections = this.#corrections();
    this.#taken = corrections.map(({ key }) => key);
    let stored = this.changed();
    const old = recall(`hands:${this.game}`);
    if (old && !(stored && holdsAny(stored))) {
      const before = game.hands.filter(({ id }) => id <= (old[0].after ?? Infinity));
      stored = { hands: old.map(upgrade), follows: before.at(-1)?.id ?? 0, before: before.length };
      this.#taken.push(`hands:${this.game}`);
    }
    return { stored, corrections: corrections.map(({ hand }) => hand) };
  }

  /* Those for which Save was tapped. */
  #corrections() {
    const kept = keysFrom(`pad:${this.game}:`).map((key) => ({ key, hand: recall(key)?.hands[0] }));
    const old = keysFrom(`hands:${this.game}:`).map((key) => {
      const [hand] = recall(key);
      return { key, hand: { ...upgrade(hand), corrects: { id: +key.split(":")[2], seen: hand.seen } } };
    });
    const sent = [...old, ...kept].filter(({ hand }) => hand && isSent(hand));
    return sent.map(({ key, hand }) => ({ key, hand: { ...hand, state: "waiting" } }));
  }

  holdsUnsaved() {
    const hands = [...(recall(this.key)?.hands ?? []), ...(recall(`hands:${this.game}`)?.map(upgrade) ?? [])];
    return hands.some(({ whole, state }) => whole || state !== "entering") || this.#corrections().length > 0;
  }

  /* What is stored, if another tab has written since this one last looked. */
  changed() {
    const text = attempt((storage) => storage.getItem(this.key));
    if (!text || text === this.#text) return undefined;
    this.#text = text;
    return recall(this.key);
  }

  /* Returns whether the hands are safe. */
  keep({ hands, follows, before, game }) {
    const text = JSON.stringify({ hands, follows, before, game: this.correcting ? undefined : game });
    if (text !== this.#text && !attempt((storage) => storage.setItem(this.key, text) ?? true)) return false;
    this.#text = text;
    // An empty record tells a correction's own screen, if that is still open, that the hand has moved.
    for (const key of this.#taken.splice(0)) key.startsWith("pad:") ? remember(key, { hands: [] }) : forget(key);
    return true;
  }
}
