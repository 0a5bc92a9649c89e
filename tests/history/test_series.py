from datetime import UTC, datetime, timedelta

import pytest

from scorekeeper.games.listing import delete_game
from scorekeeper.games.loading import load_game
from scorekeeper.games.starting import rematch
from scorekeeper.history.standings import series_at
from scorekeeper.i18n.history import series_words
from tests.history.story import date_at, deal, entries, play
from tests.support.changes import correct_hand
from tests.support.clients import Visitor, words

FRIDAY = datetime(2025, 3, 7, 19, tzinfo=UTC)


def at(hours, game, zoneless=False):
    return date_at(game, FRIDAY + timedelta(hours=hours), zoneless)


def short(family, names, *hands):
    return play(family, names, *hands, phases=[1])


def line(game):
    table = load_game(game)
    return series_words(series_at(table), table.names)


@pytest.mark.both_databases
def test_an_evening_runs_past_midnight_and_ends_with_a_long_break(family):
    games = [
        at(-7, short(family, "Dad Mom", (50, 0))),
        at(0, short(family, "Dad Mom", (0, 50))),
        at(2, short(family, "Mom Dad Lily", (0, 50, 60))),
        at(7, short(family, "Dad Mom", (0, 50))),
        at(8, short(family, "Dad Mom Lily")),
        at(24, short(family, "Dad Mom")),
    ]
    assert list(map(line, games)) == [
        *("", "", "Game 2 · Wins so far: Mom 1, Dad 1"),
        *("Game 3 · Wins so far: Dad 2, Mom 1", "Game 4 · Wins so far: Dad 2, Mom 1", ""),
    ]


def test_a_rematch_carries_the_evening_on_whenever_it_is_played(family):
    at(0, short(family, "Dad Mom", (0, 50)))
    second = at(1, short(family, "Dad Mom", (50, 0)))
    third = at(24 * 7, deal(rematch(second), (50, 0)))
    assert line(third) == "Game 3 · Wins so far: Mom 2, Dad 1"
    assert line(at(24 * 7 + 1, short(family, "Dad Mom"))) == "Game 4 · Wins so far: Mom 2, Dad 1"


def test_other_tables_unfinished_games_and_old_sheets_are_no_part_of_it(family):
    at(0, short(family, "Gran Pop", (0, 50)))
    at(0.1, short(family, "Dad Mom"))
    at(0.2, short(family, "Dad Mom", (0, 50)), zoneless=True)
    delete_game(at(0.3, short(family, "Dad Mom", (0, 50))))
    assert line(at(1, short(family, "Dad Mom"))) == ""


def test_it_follows_a_correction(family):
    first, second = at(0, short(family, "Dad Mom", (0, 50))), at(1, short(family, "Dad Mom"))
    assert line(second) == "Game 2 · Wins so far: Dad 1"
    correct_hand(first, 1, entries((50, 0)))
    assert line(second) == "Game 2 · Wins so far: Mom 1"


def test_a_guest_learns_of_nobody_who_is_not_at_the_table(app, api):
    api.play(api.start("Dad", "Secret", phases=[1]), (50, 0))
    game = api.start("Dad", "Mom", phases=[1])
    guest = Visitor(app, api.game_link(game, "guest"))
    page = guest.get(f"/games/{game['id']}")
    assert "Game 2" in words(page) and "Secret" not in page.text
    api.play(game, (50, 0))
    assert "Game 2 · Wins so far: Mom 1" in words(guest.get(f"/games/{game['id']}"))
