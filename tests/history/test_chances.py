from math import comb

import pytest

from scorekeeper.games.loading import load_game
from scorekeeper.history import chances
from scorekeeper.history.chances import chances_by_hand, chances_now, family_rates, win_chances
from scorekeeper.rules.editions import CLASSIC
from tests.history.story import deal, play
from tests.support import changes


def chances_of(game):
    return win_chances(load_game(game))


def test_level_players_have_exactly_even_chances(family):
    assert chances_of(play(family, "Ann Ben Cy Dee")) == pytest.approx(
        dict.fromkeys(range(4), 0.25), abs=1e-12
    )


def test_phases_count_before_points_and_points_count_too(family):
    found = chances_of(play(family, "Ann Ben Cy Dee", (0, 90, 50, 150), (0, 5, 5, 5), phases=[1, 2, 3, 4]))
    assert sum(found.values()) == pytest.approx(1)
    assert found[0] > found[2] > found[1] > found[3] > 0


def test_the_simulation_agrees_with_the_exact_answer(family):
    # Ann needs one phase and Cy two, at one chance in two a hand. A dead heat goes to Ann on points.
    game = play(family, "Ann Ben", (0, {"points": 200}), phases=[1, 2])
    changes.join(game, "Cy", completed=[], total=100_000)
    changes.leave(game, 1)
    cy_first = sum(comb(hand - 1, 1) * 0.5**hand * 0.5**hand for hand in range(2, 60))
    assert chances_now(load_game(game).state, (0.5, 0.5)) == pytest.approx(
        {0: 1 - cy_first, 1: 0, 2: cy_first}, abs=0.02
    )


def test_it_is_seeded(family):
    game = play(family, "Ann Ben Cy", (0, 10, 60))
    first = chances_of(game)
    chances.forget_simulations()
    assert chances_of(game) == first


def test_rates_start_from_the_prior_and_move_to_the_familys(family):
    assert family_rates(family, CLASSIC) == (0.75, 0.65, 0.55, 0.65, 0.55, 0.45, 0.55, 0.65, 0.65, 0.55)
    for _ in range(5):
        play(family, "Ann Ben Cy Dee", (0, 50, 50, 50), phases=[1])
    assert family_rates(family, CLASSIC)[:2] == ((5 + 20 * 0.75) / (20 + 20), 0.65)


def test_an_ending_leaves_nothing_to_chance(family, story):
    assert chances_of(story["comeback"]) == {0: 1, 1: 0, 2: 0}
    assert chances_of(story["abandoned"]) == {0: 0, 1: 0, 2: 0}
    assert chances_of(play(family, "Ann Ben Cy", (0, 5, 50), (5, 0, 50), phases=[1, 2])) == {
        0: 0.5,
        1: 0.5,
        2: 0,
    }


def test_sitting_out_costs_a_hand(family):
    game = play(family, "Ann Ben Cy")
    changes.sit_out(game, 2)
    found = chances_of(game)
    assert found[0] == found[1] > 1.5 * found[2]


def test_in_ten_hands_only_points_matter(family):
    game = play(family, "Ann Ben", (0, 200), (0, 200), progress="everyone_advances")
    assert chances_of(game) == {0: 1, 1: 0}


@pytest.mark.parametrize("progress", ["in_order", "any_order"])
def test_the_chart_shows_what_the_big_screen_showed(family, progress):
    game, shown = play(family, "Ann Ben Cy", progress=progress), []
    phases = (3, 1) if progress == "any_order" else (1, 2)
    for phase in phases:
        shown.append(chances_of(deal(game, ({"out": True, "phase": phase}, 55, 80))))
    table = load_game(game)
    assert chances_by_hand(table.state, family_rates(family, table.state.rules)) == shown


def test_saving_a_hand_simulates_nothing(api, member, monkeypatch):
    def forbidden(*_):
        raise AssertionError("simulated")

    chances.forget_simulations()
    monkeypatch.setattr(chances, "Random", forbidden)
    game = api.play(api.start("Ann", "Ben"), (0, 10))
    assert member.get(f"/games/{game['id']}").status_code == 200
    with pytest.raises(AssertionError, match="simulated"):
        member.get(f"/games/{game['id']}/sheet")
