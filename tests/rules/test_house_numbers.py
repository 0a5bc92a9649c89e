"""A bonus for going out, and a limit on the tries at a phase."""

import pytest

from scorekeeper.games.stats import player_stats
from scorekeeper.rules import HandEvent, Refused, Result, read_rules, replay_game
from scorekeeper.rules.events import SitOut

OUT, LAID, FAILED = Result(True, True, 0), Result(False, True, 10), Result(False, False, 60)


def play(rules, *hands):
    events = [
        HandEvent(number, dict(enumerate(hand))) if isinstance(hand, tuple) else hand
        for number, hand in enumerate(hands, 1)
    ]
    return replay_game(read_rules(rules), [0, 1, 2], 0, events)


def test_the_bonus_counts_in_the_total_and_in_no_hand():
    game = play({"out_bonus": 20}, (OUT, LAID, FAILED), (LAID, OUT, FAILED))
    assert [each.total for each in game.standings] == [-10, -10, 120]
    assert [hand.results[0].points for hand in game.hands] == [0, 10]


def test_the_bonus_of_the_last_hand_can_decide_the_game():
    hands = (Result(False, True, 20), LAID, OUT), (OUT, Result(False, True, 5), FAILED)
    assert play({"phases": [1, 2]}, *hands).winners == (1,)
    assert play({"phases": [1, 2], "out_bonus": 10}, *hands).winners == (0,)


def test_a_tie_break_earns_no_bonus():
    replay = HandEvent(3, {0: OUT, 1: Result(False, False, 0)}, tiebreak=True)
    game = play({"phases": [1, 2], "out_bonus": 20}, (OUT, LAID, FAILED), (LAID, OUT, FAILED), replay)
    assert (game.winners, [each.total for each in game.standings[:2]]) == ((0,), [-10, -10])


@pytest.mark.parametrize(("hands", "completed"), [(1, ()), (2, (1,)), (3, (1,)), (4, (1, 2)), (9, (1, 2))])
def test_a_player_moves_up_after_their_tries_but_must_lay_the_last_phase(hands, completed):
    game = play({"phases": [1, 2, 3], "max_tries": 2}, *[(FAILED, FAILED, FAILED)] * hands)
    assert (game.standings[2].completed, game.standings[2].total) == (completed, 60 * hands)
    assert not game.ended


def test_a_hand_sat_out_is_no_try():
    game = play({"max_tries": 2}, (OUT, LAID, FAILED), SitOut(seat=2), (OUT, LAID))
    assert game.standings[2].completed == ()


def test_a_phase_passed_by_tries_counts_for_rank_and_not_as_laid():
    game = play({"phases": [1, 2], "max_tries": 1}, (OUT, FAILED, FAILED), (OUT, FAILED, LAID))
    assert (game.winners, game.standings[2].completed) == ((0,), (1, 2))
    assert sum(player_stats(game)[2].lays) == 1


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        ({"out_bonus": 5, "keep_points": False}, "bonus_needs_points"),
        ({"max_tries": 3, "progress": "any_order"}, "tries_need_order"),
        ({"max_tries": 3, "progress": "everyone_advances"}, "tries_need_order"),
    ],
)
def test_what_cannot_be_combined_is_refused(rules, code):
    with pytest.raises(Refused) as refused:
        read_rules(rules)
    assert [problem.code for problem in refused.value.problems] == [code]


@pytest.mark.parametrize("rules", [{"out_bonus": 10}, {"max_tries": 1}])
def test_a_house_rule_is_no_head_start(rules):
    game = play({"phases": [1, 2], **rules}, (OUT, LAID, FAILED), (OUT, FAILED, FAILED))
    assert [own.whole for own in player_stats(game).values()] == [True] * 3
