/* Runs the pad's modules without a browser: a call comes in on each line, and its result goes out on one. */
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`${process.argv[2]}/${name}.js`));
const [{ Session }, { screenOf }, rules] = await Promise.all(["session", "screen", "rules"].map(load));
const [storages, tabs] = [{}, {}];

const STORAGE = {
  getItem(key) {
    return this[key] ?? null;
  },
  setItem(key, value) {
    this[key] = value;
  },
  removeItem(key) {
    delete this[key];
  },
};

function run(name, act) {
  const tab = tabs[name];
  const value = (storages[tab.phone] ??= Object.create(STORAGE));
  Object.defineProperty(globalThis, "localStorage", { value, configurable: true });
  act(tab);
  const { state } = tab.session;
  const screen = state.hands.length ? screenOf(state) : undefined;
  delete screen?.table.rules;
  return { screen, hands: state.hands, revision: state.game.revision, effects: tab.effects.splice(0) };
}

const calls = {
  open(name, phone, page, game, visit) {
    tabs[name] = { phone, effects: [] };
    return run(name, (tab) => {
      tab.session = new Session(page, game, name, (effect) => tab.effects.push(effect));
      tab.session.open(visit);
    });
  },
  dispatch: (name, ...events) => run(name, ({ session }) => session.dispatch(...events)),
  judge: (table, player, entries) =>
    entries.map((entry) => {
      const row = rules.rowOf(table, player, entry);
      return [row.complete ? [row.points, row.laid, row.phase ?? null] : null, row.complete && !!rules.doubtOf(table, row)];
    }),
  afterHand: rules.afterHand,
  afterCorrection: rules.afterCorrection,
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  console.log(JSON.stringify(calls[name](...values)));
}
