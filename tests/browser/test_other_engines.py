"""The main flow in WebKit, which every iPhone browser is, and in Firefox."""

import pytest

from tests.importing.files import SAMPLES
from tests.support.clients import column
from tests.support.engines import Screen, firefox, webkit
from tests.support.forms import games

# Selenium's class for WebKit calls its own deprecated code.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")


@pytest.fixture(params=[webkit, firefox])
def screen(request, server, tmp_path):
    with request.param(server, tmp_path) as driver:
        yield Screen(driver)


def press(screen, *selectors):
    for selector in selectors:
        screen.find("#dock:not([aria-busy=true])")
        screen.tap(selector)


def key(points):
    return f".keys:not([hidden]) > [value='{points}']"


def out(row):
    return f"[data-panel=out] > :nth-child({row})"


def test_the_main_flow(api, server, screen):
    driver = screen.driver
    driver.get(server.url + api.link)
    assert driver.execute_script("return isSecureContext") is False

    screen.tap("a", "New game")
    screen.find("#new-game [name=name]").send_keys("Ann")
    screen.find("#new-game li:nth-child(2) [name=name]").send_keys("Ben")
    screen.tap("#change-rules > summary", "Change")
    screen.tap("#variants label", "First 5")
    screen.until(lambda: len(screen.texts("#phase-rows li")) == 5, "the rules to be drawn again")
    screen.tap("button", "Start")

    press(screen, out(1), key(15), "#save")
    screen.expect(".score b", 0, 15)
    screen.until(lambda: games(api)[0]["hands"], "the first hand to arrive")

    server.stop()
    press(screen, out(2), key(20), "#save")
    screen.find("#banner:not([hidden])")
    assert column(games(api)[0], "total") == [0, 15]
    server.start()
    screen.until(lambda: column(games(api)[0], "total") == [20, 15], "the waiting hand to arrive")
    screen.find("#banner[hidden]")

    screen.tap("a[href$='/sheet']")
    screen.expect("tfoot b", 20, 15)
    sheet, entries = driver.current_url, driver.execute_script("return history.length")
    screen.tap("#hand-1 a[href$='seat=1']")
    press(screen, key(30), "#save")
    screen.expect("tfoot b", 20, 30)

    # Back to the sheet as it was first seen, which WebKit has kept.
    driver.execute_script("history.go(arguments[0] - history.length)", entries)
    screen.until(lambda: driver.current_url == sheet, "the first sheet")
    screen.expect("tfoot b", 20, 30)

    driver.get(f"{server.url}/referee")
    for card in "777999":
        screen.tap(f"[data-key='{card}']")
    screen.find("#verdict[aria-busy=false]", "Legal: Phase 1")

    driver.get(f"{server.url}/import")
    screen.find("[type=file]").send_keys(str(SAMPLES / "per-hand.csv"))
    screen.tap("button", "Import 1 game")
    screen.find("main", "1 game added")

    screen.tap(".tabs a", "History")
    screen.until(lambda: len(screen.texts("#found .list > a")) == 2, "both games")
    screen.tap("summary", "Find a game")
    screen.tap("[name=player] option:last-child")
    screen.until(lambda: len(screen.texts("#found .list > a")) == 1, "the filter")
    assert "player=" in driver.current_url
