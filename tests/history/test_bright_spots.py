"""Highlights and players' pages lead with something good."""

import re
from random import Random

import pytest

from scorekeeper.games.loading import load_game
from scorekeeper.history.highlights import highlights
from scorekeeper.history.records import firsts_and_bests
from scorekeeper.history.sample import simulate_game
from scorekeeper.i18n.history import highlight_title, highlight_words
from scorekeeper.rules.options import read_rules
from tests.history.story import entries, play
from tests.support.changes import correct_hand
from tests.support.clients import words

MISHAPS = {"stuck", "wilds", "worst_hand"}


def firsts(game):
    table = load_game(game)
    return [highlight_words(each, table.name(each.seat)) for each in firsts_and_bests(game)]


@pytest.mark.parametrize("progress", ["in_order", "any_order", "everyone_advances"])
def test_the_good_comes_before_any_mishap(app, progress):
    rng, rules = Random(1), read_rules({"progress": progress})
    for _ in range(15):
        _, state = simulate_game(rng, rules, [1.2, 1, 1, 0.05, 0.3][: rng.randint(2, 5)])
        told = highlights(state)
        good = [each for each in told if each.moment not in MISHAPS]
        assert told[: len(good)] == good
        with app.test_request_context():
            assert all(highlight_title(each) and "None" not in highlight_words(each, "X") for each in told)


def test_a_best_has_to_beat_an_earlier_game_and_follows_corrections(family):
    first = play(family, "Dad Lily", (0, 60), (0, 5), (0, 70))
    second = play(family, "Dad Lily", (0, 5), (0, 5), (0, 70))
    assert firsts(first) == []
    assert firsts(second) == [
        "Lily laid 2 phases, more than ever before.",
        "Lily ended on 80, lower than ever before under these rules.",
    ]
    correct_hand(first, 1, entries((0, 5)))
    assert firsts(second) == []


def test_a_total_under_other_rules_is_no_best_and_a_first_win_is_told_once(family):
    play(family, "Dad Lily", (0, 5), (0, 5), (0, 70))
    wins = [play(family, "Dad Lily", (50, 0), phases=[1]) for _ in range(2)]
    assert [firsts(game) for game in wins] == [["Lily won for the first time, at game number 2."], []]


def test_a_page_leads_with_the_latest_best_even_for_who_always_comes_last(api, member):
    for hands in ([(0, 60), (0, 70)], [(0, 5), (0, 150)]):
        api.play(api.start("Dad", "Lily", phases=[1, 2]), *hands, force=True)
    lily = words(member.get("/history/players/2"))
    assert lily.index("Laid 1 phase in a game") < lily.index("Lowest total") < lily.index("Rating")
    assert "Wears the crown Unbeaten for 2 games" in words(member.get("/history/players/1"))


def test_a_total_of_nought_is_the_lowest(api, member):
    for scores in ((60, 0), (0, 60), (70, 0)):
        api.play(api.start("Lily", "Dad", phases=[1]), scores)
    assert re.search(r"Lowest total \w+ \d+, \d+ 0 ", words(member.get("/history/players/1")))


def test_an_ordinary_hand_is_no_highlight(family):
    assert highlights(load_game(play(family, "Dad Lily", (0, 60), (5, 0))).state) == []
