"""Games below one heading, with nothing but a gap or a sum between them."""

import pytest

from tests.importing.files import EXPECTED, as_csv, outcomes, read, refusal, sample_rows

NAMES, *HANDS = (row[1:] for row in sample_rows("per-hand.csv"))
(WHOLE,) = EXPECTED["per-hand.csv"]
SHORT = {"hands": 2, "totals": {"Ann": 90, "Ben": 50, "Cy": 10, "Dee": 5}, "winners": []}
SUM = [90, 50, 10, 5]


def games(reader, rows, answers=()):
    """A game that the file holds twice comes once, so its copies are put back."""
    answer = read(reader, as_csv([NAMES, *rows]), answers)
    return outcomes(answer) + outcomes(answer)[-1:] * answer["duplicates"]


@pytest.mark.parametrize("between", [[[]], [[], []], [SUM], [SUM, []], [[], SUM], [["Next evening"]]])
def test_a_whole_game_after_one_that_was_broken_off(reader, between):
    assert games(reader, [*HANDS[:2], *between, *HANDS]) == [SHORT, WHOLE]


@pytest.mark.parametrize("between", [[[]], [WHOLE["totals"].values()], [WHOLE["totals"].values(), []]])
def test_whole_games_one_after_the_other(reader, between):
    assert games(reader, [*HANDS, *between] * 40) == [WHOLE] * 40


def test_a_game_that_was_broken_off_after_a_whole_one(reader):
    assert games(reader, [*HANDS, [], *HANDS[:2]]) == [WHOLE, SHORT]
    assert games(reader, [*HANDS, [], *HANDS[:2]], {"game.19": "same"}) == [{**WHOLE, "hands": 18}]


def test_running_totals_that_start_again(reader):
    rows = [row[1:] for row in sample_rows("running-totals.csv")[1:]]
    assert games(reader, [*rows, [], *rows]) == EXPECTED["running-totals.csv"] * 2


@pytest.mark.parametrize("between", [[[]], [SUM], [SUM, []]])
def test_a_gap_within_a_whole_game_is_nothing(reader, between):
    answer = read(reader, as_csv([NAMES, *HANDS[:2], *between, *HANDS[2:]]))
    assert (outcomes(answer), answer["notes"]) == ([WHOLE], [])


def test_a_gap_within_an_unfinished_game_is_asked_about(reader):
    rows = [*HANDS[:2], [], *HANDS[:2]]
    assert refusal(reader, as_csv([NAMES, *rows]))[1].startswith("Row 5: Does a new game start here")
    assert games(reader, rows, {"game.5": "new"}) == [SHORT, SHORT]


def test_a_gap_within_one_of_several_games_is_nothing(reader):
    answer = read(reader, as_csv([NAMES, *HANDS[:9], [], *HANDS[9:], [], *HANDS[:2]]))
    assert outcomes(answer) == [WHOLE, SHORT]


def test_too_many_hands_for_one_game_and_too_few_for_two_are_asked_about(reader):
    rows = [*HANDS[:10], [], *HANDS[:10]]
    code, message = refusal(reader, as_csv([NAMES, *rows]))
    assert (code, message[:7]) == ("game_or_gap", "Row 13:")
    assert [game["hands"] for game in games(reader, rows, {"game.13": "new"})] == [10, 10]
    assert [game["hands"] for game in games(reader, rows, {"game": "same"})] == [20]
