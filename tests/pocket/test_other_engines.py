"""The opening and one hand in WebKit, which every iPhone browser is, and in Firefox."""

import pytest

from tests.support.engines import Screen, firefox, webkit
from tests.support.pocket import PATIENCE_MS

# Selenium's class for WebKit calls its own deprecated code.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

_AWAKE_OR_FAILED = """return performance.getEntriesByName("awake").length
  || document.querySelector("[role=alert]:not([hidden], [data-screen=tab])") !== null"""


def enter_frame(screen):
    screen.driver.switch_to.default_content()
    screen.driver.switch_to.frame(screen.find("#app:not([hidden])"))


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_a_hand_is_saved_offline_and_is_there_after_a_reload(engine, host, tmp_path):
    with engine(host, tmp_path) as driver:
        screen = Screen(driver, 2 * PATIENCE_MS)
        driver.get(host.url)
        screen.find("[data-stage=ready]:not([hidden])")
        host.stop()
        screen.tap("#begin")
        enter_frame(screen)
        screen.find("#new-game [name=name]").send_keys("Ann")
        screen.find("#new-game li:nth-child(2) [name=name]").send_keys("Ben")
        screen.tap("button", "Start")
        for key in ("[data-panel=out] > :first-child", ".keys:not([hidden]) > [value='15']", "#save"):
            screen.find("#dock:not([aria-busy=true])")
            screen.tap(key)
        screen.expect(".score b", 0, 15)
        screen.find("#recap form")

        driver.switch_to.default_content()
        # Firefox's `refresh` would go past the service worker.
        driver.get(f"{host.url}index.html")
        screen.until(lambda: driver.execute_script(_AWAKE_OR_FAILED), "Python")
        assert screen.texts("[role=alert]:not([hidden])") == []
        enter_frame(screen)
        screen.tap("a[href$='/sheet']")
        screen.expect("tfoot b", 0, 15)
