import pytest

from scorekeeper.rules.hands import Entry, doubt_hand, settle
from tests.rules.table import ANN, BEN, CY, OUT, codes, deal, entries


def doubts(*said, **options):
    dealt = deal(len(said), **options)
    return doubt_hand(dealt, settle(dealt, entries(*said)))


def test_the_reference_hand_is_not_doubted():
    assert doubts(OUT, "3 11", "2 5 9 10", "1 2 4 4 7 9 10 12 S W") == []
    assert doubts(OUT, 15, 25, 90) == []


@pytest.mark.parametrize(
    ("said", "code", "seat"),
    [
        ((5, 60), "nobody_out", None),
        ((OUT, 400), "impossible_total", BEN),
        ((OUT, 235), "impossible_total", BEN),
        ((OUT, 17), "impossible_total", BEN),
        ((OUT, Entry(points=95, laid=True)), "impossible_total", BEN),
        ((OUT, Entry(points=45, laid=False)), "impossible_total", BEN),
        ((OUT, Entry(points=0, out=False)), "impossible_total", BEN),
        ((OUT, "11 12 S W 3"), "card_count", BEN),
        ((OUT, "low " * 11), "card_count", BEN),
        ((OUT, Entry(cards="7", laid=False)), "card_count", BEN),
        ((Entry(out=True, melds="7 7 7 + 9 9"), 5), "group_short", ANN),
        ((OUT, "R7 R7", "R7"), "too_many_copies", CY),
        ((OUT, "S S S", "S S"), "too_many_copies", CY),
        ((Entry(out=True, melds="7 7 7 7 7 7"), "7 7 7"), "too_many_copies", BEN),
        ((Entry(out=True, melds="7 W W 2 W W"), "W W W W", "W"), "too_many_copies", CY),
        ((OUT, 230, 230), "totals_beyond_deck", BEN),
        ((OUT, "W", 230), "totals_beyond_deck", CY),
        ((Entry(out=True, melds="7 7 W 2 2 2"), 230), "totals_beyond_deck", BEN),
        ((OUT, *[50] * 8), "totals_beyond_deck", BEN),
    ],
)
def test_what_only_a_misdeal_explains_is_doubted_and_can_be_saved(said, code, seat):
    (doubt,) = doubts(*said)
    assert (doubt.code, doubt.seat, doubt.forceable) == (code, seat, True)


def test_on_phase_6_one_card_is_left_so_20_points_is_doubted():
    (doubt,) = doubts(OUT, 20, phase=6)
    assert doubt.params == {"phase": 6, "most": 1, "lowest": 5, "highest": 25, "points": 20}


def test_twelve_wilds_are_doubted_twice_over():
    assert codes(doubts(OUT, "W " * 12)) == ["card_count", "too_many_copies"]


def test_a_second_deck_allows_what_one_does_not():
    assert doubts(OUT, 230, 230, "R7 R7 R7", decks=2) == []


def test_a_floater_is_not_doubted():
    assert doubts(OUT, 0, 0, floating=True) == []


def test_melds_are_judged_against_the_players_own_phase_and_house_rules():
    laid = Entry(out=True, melds="5 5 5 + W W W")
    assert doubts(laid, 5) == []
    assert codes(doubts(laid, 5, phase=7)) == ["group_short", "group_short"]
    assert codes(doubts(laid, 5, natural_per_group=True)) == ["natural_per_group"]


def test_a_colour_meld_without_colours_is_asked_about():
    assert codes(doubts(Entry(out=True, melds="1 3 3 7 9 10 W"), 5, phase=8)) == ["colours_needed"]


def test_the_length_of_melds_is_not_checked_against_the_cards_left():
    assert doubts(OUT, Entry(cards="1 2 3 4", melds="7 7 7 7 7 + 9 9 9 9")) == []


@pytest.mark.parametrize("edition", ["masters", "master_de", "flip"])
def test_an_edition_whose_deck_is_not_known_doubts_no_count_total_or_copy(edition):
    assert doubts(OUT, 17, 400, 230, 230, "W " * 12, edition=edition) == []
    assert codes(doubts(5, 60, edition=edition)) == ["nobody_out"]
    assert doubts(Entry(out=True, melds="1 5"), 60, edition=edition) != []
