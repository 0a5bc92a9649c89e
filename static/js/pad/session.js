/* One tab's pad: the reducer's state, kept in step with storage. */
import { initialState, reduce } from "./reducer.js";
import { recall, remember, Storage } from "./storage.js";

export class Session {
  /* `perform` carries out one of the reducer's effects. */
  constructor(page, game, seed, perform) {
    this.storage = new Storage(page.game, page.correcting?.id);
    const kept = { mode: recall("mode"), seat: recall("seat"), wholeTable: recall("wholeTable") };
    this.state = initialState(page, game, seed, kept);
    this.perform = perform;
  }

  open(visit) {
    this.#apply([{ type: "opened", ...visit, ...this.storage.open(this.state.game) }]);
  }

  /* Whatever another tab has written comes first, so that no event overwrites it. */
  dispatch(...events) {
    const stored = this.storage.changed();
    this.#apply([...(stored ? [{ type: "stored", ...stored }] : []), ...events]);
  }

  /* From a correction to the table's hands, which take the correction over if it was saved. */
  #resume(effect) {
    if (!this.state.page.correcting) return;
    this.storage = new Storage(this.state.page.game);
    this.#apply([{ type: "resumed", ...this.storage.open(this.state.game) }]);
    this.perform(effect);
  }

  #apply(events) {
    const effects = events.flatMap((event) => {
      const next = reduce(this.state, event);
      this.state = next.state;
      return next.effects;
    });
    // Stored before anything is sent or shown.
    this.state = { ...this.state, storageFails: !this.storage.keep(this.state) };
    for (const effect of effects) {
      if (effect.remember) remember(...effect.remember);
      else if (effect.resume) this.#resume(effect);
      else this.perform(effect);
    }
  }
}
