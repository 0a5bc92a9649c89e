"""Games that keep no points."""

import re

import pytest

from tests.importing.files import import_file
from tests.support.clients import Api, codes, column, words
from tests.support.forms import change, games, try_change, undo

OUT, LAID, NOT_LAID = {"out": True}, {"laid": True}, {"laid": False}


@pytest.fixture
def game(api):
    return api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2], keep_points=False), (OUT, LAID, NOT_LAID))


def test_a_hand_says_who_laid_and_several_finishers_replay(api, game):
    assert (column(game, "phase"), game["hands"][0]["flags"]) == ([2, 2, 1], [])
    game = api.play(game, (LAID, OUT, LAID))
    assert (game["status"], column(game, "total")) == ("tiebreak", [0, 0, 0])


def test_a_player_of_whom_nothing_is_said_is_missing(api, game):
    answer = api.call("POST", f"/games/{game['id']}/hands", {"results": {"Ann": OUT, "Ben": LAID, "Cy": {}}})
    assert codes(answer) == ["player_missing"]


def test_what_needs_points_is_refused(api, game):
    assert codes(try_change(api, game, "adjust", player="Ben", points=5)) == ["points_not_kept"]
    assert codes(try_change(api, game, "rules", rules={"progress": "everyone_advances"})) == ["points_decide"]


def test_points_stop_counting_when_the_rules_say_so_and_come_back_with_the_undo(api):
    game = change(api, api.play(api.start("Ann", "Ben"), (0, "3 W")), "adjust", player="Ann", points=-5)
    game = change(api, game, "rules", rules={"keep_points": False})
    assert (column(game, "total"), column(game, "phase")) == ([0, 0], [2, 2])
    assert column(undo(api, game).json, "total") == [-5, 30]


def test_no_screen_shows_a_zero(api, member, game):
    table = f"/games/{game['id']}"

    def has_zeros(path):
        html = re.sub(r'<section id="dock".*?</section>|<svg.*?</svg>', "", member.get(path).text, flags=re.S)
        return re.search(r">\s*\+?0\s*<|\b0 points|\b0, ", html)

    def with_zeros(*paths):
        return list(filter(has_zeros, paths))

    pages = [table + part for part in ("", "/sheet/1", "/log", "/board", "/seats")]
    assert with_zeros(*pages) == []
    api.play(game, (OUT, NOT_LAID, NOT_LAID))
    assert with_zeros(*pages, f"{table}/picture") == []
    assert "+0" not in member.get(f"{table}/sheet").text
    assert "Points per hand" not in words(member.get("/history/players/1"))
    assert "Lowest" not in words(member.get("/history/records"))


@pytest.mark.parametrize("format", ["json", "csv"])
def test_it_survives_export_and_import(app, api, game, format):
    other = Api(app)
    import_file(other, api.call("GET", f"/export?format={format}").data)
    assert [(copy["rules"], copy["players"]) for copy in games(other)] == [(game["rules"], game["players"])]
