from collections import Counter

import pytest

from scorekeeper.rules.cards import format_cards, format_groups, parse_cards, parse_groups
from scorekeeper.rules.deck import check_copies, check_deal, full_deck
from tests.rules import brute
from tests.rules.table import FACE, codes, refusal, rules


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("7 R7 7r r7 07", "7 R7 R7 R7 7"),
        ("red 7 BLUE 12 Green 1 yellow10", "R7 B12 G1 Y10"),
        ("red 7 8 blue 9 W", "R7 8 B9 W"),
        ("7 red 8 blue", "R7 B8"),
        ("7 red 8 blue wild S", "R7 B8 W S"),
        ("7 red, blue 8", "R7 B8"),
        ("W w wild WILD S s Skip", "W W W W S S S"),
        ("low HIGH", "low high"),
        (" 1,2 ,, 3\t4\n5\u00a06 ", "1 2 3 4 5 6"),
        ("７，Ｒ１２", "7 R12"),
        ("", ""),
    ],
)
def test_cards_are_read_in_any_form_and_written_in_one(text, written):
    assert format_cards(parse_cards(text)) == written


def test_a_plus_separates_groups():
    assert format_groups(parse_groups("+7 7 7+11,11,w + ")) == "7 7 7 + 11 11 W"


@pytest.mark.parametrize("word", ["0", "13", "-5", "7.5", "P7", "R7B", "RW", "red", "red 13", "joker", "٧"])
def test_an_unreadable_card_is_quoted(word):
    (problem,) = refusal(parse_cards, f"1, {word}, 2")
    assert (problem.code, problem.params, problem.forceable) == ("unreadable_card", {"text": word}, False)


def test_every_unreadable_card_is_named_once():
    assert [problem.params["text"] for problem in refusal(parse_cards, "x 7 13 x")] == ["x", "13"]


def test_thirty_cards_are_the_most_that_are_read():
    assert len(parse_cards("yellow 12, " * 30)) == 30
    assert codes(refusal(parse_cards, "7 " * 16 + "+" + "7 " * 15)) == ["too_many_cards"]


@pytest.mark.parametrize(("decks", "size"), [(1, 108), (2, 216), (3, 324)])
def test_a_deck_has_each_card_twice_eight_wilds_and_four_skips(decks, size):
    assert len(full_deck(decks)) == size
    assert Counter(map(str, full_deck(decks))) == Counter(brute.deck(decks))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        *[("1", 5), ("9", 5), ("10", 10), ("12", 10), ("S", 15), ("W", 25), ("low high", 15)],
        *[("11 12 S W 3", 65), ("2 5 9 10", 25), ("W W 12 4", 65), ("1 2 4 4 7 9 10 12 S W", 90)],
    ],
)
def test_cards_cost_5_10_15_or_25(text, points):
    assert rules().values.total(parse_cards(text)) == points


def test_face_values_need_the_numbers():
    assert rules(values=FACE).values.total(parse_cards("3 12 S W")) == 55
    assert rules(values={"high": "face"}).values.total(parse_cards("low 12")) == 17
    assert codes(refusal(rules(values=FACE).values.total, parse_cards("low"))) == ["number_needed"]


@pytest.mark.parametrize("decks", [1, 2, 3])
@pytest.mark.parametrize(("card", "limit"), [("7", 8), ("W", 8), ("R7", 2), ("S", 4), ("high", 24)])
def test_one_copy_more_than_the_decks_hold_is_named(card, limit, decks):
    held, played = parse_cards(card) * limit * decks, rules(decks=decks)
    assert check_copies(held, played) == []
    (problem,) = check_copies([*held, held[0]], played)
    assert problem.params == {"card": held[0], "count": len(held) + 1, "limit": len(held)}


def test_sevens_with_and_without_a_colour_count_together():
    (problem,) = check_copies(parse_cards("3 R7 R7 B7 B7 G7 7 7 7 7"), rules())
    assert (str(problem.params["card"]), problem.cards) == ("7", tuple(range(1, 10)))


@pytest.mark.parametrize(("hand_size", "most"), [(10, 10), (11, 9), (12, 8)])
def test_a_deal_needs_the_hands_and_both_piles(hand_size, most):
    assert check_deal(most, rules(hand_size=hand_size)) == []
    assert codes(check_deal(most + 1, rules(hand_size=hand_size))) == ["deck_too_small"]
    assert check_deal(12, rules(hand_size=hand_size, decks=2)) == []
