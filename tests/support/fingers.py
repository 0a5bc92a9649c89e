"""Tests tap faster than anyone could, which the app would take for double taps."""

import time
from contextlib import suppress
from functools import wraps

from playwright.sync_api import Error, Locator

#: The seconds until a tap on the element counts by itself, by what static/js/double-taps.js has noted.
WAIT = """element => {
  if (!sessionStorage.tap) return 0;
  const { at, area: [left, top, right, bottom] } = JSON.parse(sessionStorage.tap);
  const box = element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const isElsewhere = x < left - 2 || x > right + 2 || y < top - 2 || y > bottom + 2;
  const needsNoScrolling = element.contains(document.elementFromPoint(x, y));
  return isElsewhere && needsNoScrolling ? 0 : Math.min(0.36, Math.max(0, at + 360 - Date.now()) / 1000);
}"""


def wait_for_single_tap(locator, timeout=None):
    # The tap itself reports an element that is missing.
    with suppress(Error):
        time.sleep(locator.evaluate(WAIT, timeout=timeout))


def _patiently(act):
    @wraps(act)
    def patient(locator, *values, **options):
        wait_for_single_tap(locator, options.get("timeout"))
        return act(locator, *values, **options)

    return patient


def tap_like_people():
    for name in ("tap", "click", "check", "uncheck", "set_checked"):
        setattr(Locator, name, _patiently(getattr(Locator, name)))


def double_tap(locator):
    """Two clicks in one place, closer together than a busy test machine could send them."""
    wait_for_single_tap(locator)
    locator.evaluate("""element => {
      const { x, y } = element.getBoundingClientRect();
      const where = { bubbles: true, cancelable: true, detail: 1, clientX: x + 9, clientY: y + 9 };
      const clicks = [1, 2].map(() => new MouseEvent("click", where));
      for (const click of clicks) document.elementFromPoint(x + 9, y + 9).dispatchEvent(click);
    }""")
