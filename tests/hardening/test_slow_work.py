"""Slow work takes turns, and no page grows with its game, so that neither can hold up the tables."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from io import BytesIO

import pytest

from scorekeeper.api import referee
from scorekeeper.rules.referee import Odds
from scorekeeper.rules.referee.solver.budget import checkpoint
from scorekeeper.web.access import throttling
from tests.support.clients import Api, Visitor, codes, words
from tests.support.long_games import long_game
from tests.support.world import Page

ODDS = "/api/v1/odds?phase=1"


class LongSearch:
    """Stands in for the search of odds, and goes on until it is told to finish."""

    def __init__(self):
        self.running, self.finish, self.started = threading.Event(), threading.Event(), 0

    def __call__(self, *_):
        checkpoint.get()()
        self.started += 1
        self.running.set()
        assert self.finish.wait(60)
        return Odds(0.5)


@pytest.fixture
def search(monkeypatch):
    search = LongSearch()
    monkeypatch.setattr(throttling, "QUICK_SECONDS", -1)
    monkeypatch.setattr(referee, "deal_odds", search)
    yield search
    search.finish.set()


def test_one_search_runs_a_few_wait_and_the_rest_are_refused(app, api, stranger, search):
    crowd = throttling.MAX_FOR_ONE_FAMILY + 1
    with ThreadPoolExecutor(crowd) as pool:
        asked = [pool.submit(app.test_client().get, ODDS) for _ in range(crowd)]
        # On a busy machine the last is refused before the first has begun.
        assert search.running.wait(60)
        refused, started = next(as_completed(asked)).result(), search.started
        saved = api.send_hand(api.start("Ann", "Ben"), {"out": True, "melds": "7 7 7 + 11 11 W"}, 15)
        search.finish.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert (codes(refused), started, saved.status_code) == (["referee_busy"], 1, 201)
    assert sorted(each.result().status_code for each in asked) == [200] * (crowd - 1) + [429]
    assert [stranger.get(ODDS).status_code for _ in range(crowd)] == [200] * crowd


def test_long_games_and_files_wait_in_the_same_line_but_polls_and_saves_do_not(
    app, api, member, search, monkeypatch
):
    long, short = long_game(api, throttling.LONG_GAME + 1, names=["Ann", "Ben"]), api.start("Ann", "Ben")
    monkeypatch.setattr(throttling, "MAX_IN_LINE", 1)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(app.test_client().get, ODDS)
        assert search.running.wait(60)
        slow = [
            member.get(f"/games/{long['id']}/sheet"),
            member.get("/export?format=json"),
            member.get("/take-along/file"),
            member.post("/import", {"file": (BytesIO(b"Ann,Ben\n0,15\n"), "old.csv")}),
            api.call("GET", "/export"),
            api.call("POST", "/imports"),
        ]
        quick = [member.get(f"/games/{short['id']}/sheet"), member.get(f"/games/{long['id']}/live")]
        saved = api.send_hand(long, 0, 60)
        search.finish.set()
    assert [each.status_code for each in slow + quick + [saved]] == [429] * 6 + [200, 200, 201]
    assert codes(slow[-1]) == ["server_busy"]
    assert member.get(f"/games/{long['id']}/sheet").status_code == 200


def test_a_crowd_leaves_room_in_the_line_for_other_families(app, search, monkeypatch):
    monkeypatch.setattr(throttling, "MAX_FOR_ONE_FAMILY", 1)
    member = Visitor(app, Api(app).link)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(app.test_client().get, ODDS)
        assert search.running.wait(60)
        waiting = pool.submit(member.get, ODDS)
        refusals = [app.test_client().get(ODDS).status_code for _ in range(2)]
        search.finish.set()
    assert (refusals, waiting.result().status_code) == ([429, 429], 200)


def test_a_long_sheet_comes_in_pages_that_hold_every_hand_once(api, member):
    game = long_game(api, hands=230, names=["Ann", "Ben"])
    sheet = f"/games/{game['id']}/sheet"

    def hands_on(page):
        return [int(number) for number in re.findall(r'id="hand-(\d+)"', page.text)]

    pages = [member.get(sheet)]
    while earlier := [has["href"] for _, has in Page(pages[0]).elements if has.get("rel") == "prev"]:
        pages.insert(0, member.get(earlier[0]))
    assert [number for page in pages for number in hands_on(page)] == list(range(1, 231))
    assert max(len(hands_on(page)) for page in pages) <= 60
    assert ["<tfoot>" in page.text for page in pages] == [False, False, False, True]
    assert "46 of 230 hands" in words(pages[-1])
    first_hand = next(link for link in Page(pages[0]).links if "/sheet/" in link)
    back = next(link for link in Page(member.get(first_hand)).links if link.startswith(sheet))
    assert 1 in hands_on(member.get(back))


def test_the_rules_page_leaves_slow_odds_for_later(api, member):
    game = api.start(phases=[1, "color2+evenodd2+run2+set2+set2"], decks=3, hand_size=11)
    page = member.get(f"/games/{game['id']}/rules")
    [later] = re.findall(r'hx-get="([^"]*/odds/[^"]*)"', page.text)
    assert later.endswith("/2")
    assert words(page).count("% dealt") == 1
    assert "% dealt, estimated" in words(member.get(later))
    assert member.get(later + "9").status_code == 404
