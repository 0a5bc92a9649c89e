/* Drops the second half of a double tap, unless it falls on the very control that took the first.

   So nothing that appears under the finger can take it, also on the next page. Within `data-taps="once"` the same
   control does not take it either, and "many" allows that again. This is no module, so that it runs before
   anything is drawn. */
(() => {
  const DOUBLE_TAP_MS = 350;
  // Whoever has waited this long for a page is no longer tapping in the same place.
  const LOADING_MS = 2000;
  // How far a finger strays, in pixels.
  const SLIP = 16;

  // The last tap on this page: when it was `at`, its `area`, its `control` and that control's `words`.
  let own;

  // Without storage, taps are only guarded within a page.
  const keep = ({ at, area }) => {
    try {
      sessionStorage.tap = JSON.stringify({ at, area });
    } catch {
      return;
    }
  };

  // It may have been on an earlier page, or on the one around this frame.
  const lastTap = () => {
    try {
      const kept = JSON.parse(sessionStorage.tap);
      return own?.at >= kept.at ? own : kept;
    } catch {
      return own;
    }
  };

  // The page that a tap has led to may arrive just as it is repeated.
  const arrive = () => {
    const last = lastTap();
    if (last && Date.now() - last.at < LOADING_MS) keep({ ...last, at: Date.now() });
  };

  const controlOf = ({ target }) =>
    target.closest("label")?.control ?? target.closest("a, button, input, select, textarea, summary") ?? target;

  // A busy page hears of a tap some time after it was made.
  const timeOf = (event) => Date.now() - (performance.now() - event.timeStamp);

  const isSecondTap = (event) => {
    const last = lastTap();
    if (!last || Math.abs(timeOf(event) - last.at) >= DOUBLE_TAP_MS) return false;
    const [control, { clientX: x, clientY: y }, [left, top, right, bottom]] = [controlOf(event), event, last.area];
    const isSame = control === last.control && control.textContent === last.words;
    if (isSame && control.closest("[data-taps]")?.dataset.taps !== "once") return false;
    return x >= left && x <= right && y >= top && y <= bottom;
  };

  const note = (event) => {
    const [control, { clientX: x, clientY: y }] = [controlOf(event), event];
    const box = event.target.closest("a, button, label, summary")?.getBoundingClientRect();
    const { left = x, top = y, right = x, bottom = y } = box ?? {};
    const { min, max } = Math;
    const area = [min(left, x - SLIP), min(top, y - SLIP), max(right, x + SLIP), max(bottom, y + SLIP)];
    own = { at: timeOf(event), area, control, words: control.textContent };
    keep(own);
  };

  const guard = (event) => {
    // Clicks by a key or a script have no count.
    if (!event.detail) return;
    if (isSecondTap(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") note(event);
  };

  // A field takes the focus, and a list opens, before the click.
  for (const type of ["mousedown", "click"]) addEventListener(type, guard, true);
  addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  arrive();

  // A second tap while the first is on its way would send the form twice.
  const sentAt = new WeakMap();
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.method !== "post") return;
    if (event.timeStamp - sentAt.get(event.target) < 1500) event.preventDefault();
    else sentAt.set(event.target, event.timeStamp);
  });
})();
