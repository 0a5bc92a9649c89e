import pytest

from tests.rules.table import ANN, BEN, CY, DEE, EVE, OUT, Game, codes, refusal, rules


def started(**options):
    return Game(**options).play(OUT, 10, 60)


def test_someone_joins_on_a_chosen_phase_total_and_seat():
    game = started().change("join", seat=DEE, other=ANN, completed=(1, 2), points=70)
    assert (game.column("seat"), game.phases, game.state.dealer) == ([ANN, DEE, BEN, CY], [2, 3, 2, 1], DEE)
    game.play(OUT, 5, 5, 5)
    assert (game.column("total"), game.flags) == ([0, 75, 15, 65], [[], []])


@pytest.mark.parametrize("progress", ["in_order", "any_order"])
def test_nobody_joins_as_a_finisher(progress):
    game = Game(phases=[1, 2], progress=progress).change("join", seat=DEE, completed=(1, 2))
    assert game.state.standing(DEE).completed == (1,)


def test_a_phase_named_twice_on_joining_counts_once():
    game = Game(progress="any_order").change("join", seat=DEE, completed=(7, 7, 2))
    assert game.state.standing(DEE).completed == (7, 2)


def test_a_corrected_list_moves_someone_who_joined_like_everyone_else():
    game = started().play(OUT, 5, 60).change("join", seat=DEE, completed=(1, 2))
    assert game.change("rules", rules=rules(phases=[2, 4, 6, 8, 10])).phases == [6, 6, 2, 6]


def test_in_ten_hands_a_newcomer_plays_the_tables_phase():
    assert started(progress="everyone_advances").change("join", seat=DEE).phases == [2] * 4


def test_sitting_out_lasts_one_hand_and_may_carry_points():
    game = started().change("sit_out", seat=BEN, points=50)
    assert (list(game.state.deal.choices), game.column("sitting_out")) == ([ANN, CY], [False, True, False])
    assert codes(refusal(game.play, OUT, 5, 5)) == ["not_in_hand"]
    game.play(OUT, None, 5)
    assert (game.column("total"), game.phases, game.flags) == ([0, 60, 65], [3, 2, 2], [[], []])
    assert list(game.state.deal.choices) == [ANN, BEN, CY]


def test_in_ten_hands_someone_who_sits_out_moves_on_too():
    game = Game(progress="everyone_advances").change("sit_out", seat=BEN).play(OUT, None, 5)
    assert game.phases == [2, 2, 2]


@pytest.mark.parametrize("kind", ["sit_out", "leave"])
def test_the_deal_and_the_start_skip_an_empty_seat(kind):
    assert started().change(kind, seat=BEN).state.dealer == CY
    assert started().change(kind, seat=CY).state.starter == ANN
    assert started().change(kind, seat=ANN).state.dealer == BEN


@pytest.mark.parametrize("progress", ["in_order", "everyone_advances"])
def test_those_who_left_rank_last_and_cannot_win(progress):
    game = started(progress=progress, phases=[1, 2]).change("leave", seat=ANN)
    assert (game.column("rank"), game.column("left")) == ([3, 1, 2], [True, False, False])
    assert game.change("end").state.winners == (BEN,)
    assert game.undo().play(None, OUT, 5).state.winners == (BEN,)


def test_the_last_player_cannot_leave():
    assert not Game(2).change("leave", seat=ANN).change("leave", seat=BEN).applied


def test_someone_who_left_comes_back_to_their_seat():
    game = started().change("leave", seat=BEN).change("join", seat=BEN, completed=(1,), points=10)
    assert game.state.standings == started().state.standings


def test_taking_over_keeps_the_seats_phase_total_and_deal():
    game = started().change("take_over", seat=DEE, other=BEN)
    assert (game.column("seat"), game.column("total"), game.phases) == (
        [ANN, DEE, CY],
        [0, 10, 60],
        [2, 2, 1],
    )
    assert (game.state.dealer, game.flags) == (DEE, [[]])


def test_in_ten_hands_an_empty_seat_is_taken_over_on_the_tables_phase():
    game = Game(progress="everyone_advances").change("leave", seat=CY).play(OUT, 5, times=2)
    assert game.change("take_over", seat=DEE, other=CY).phases == [3, 3, 3]


def test_after_changing_seats_the_deal_passes_to_the_last_dealers_new_neighbour():
    game = started().change("reseat", seats=(BEN, ANN, CY))
    assert (game.column("total"), game.state.dealer, game.state.starter) == ([10, 0, 60], CY, BEN)


def test_the_deal_moves_on_from_a_chosen_dealer():
    game = started().change("dealer", seat=ANN).play(OUT, 5, 5, times=2)
    assert game.dealers == [ANN, ANN, BEN]


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        ("join", {"seat": ANN}),
        ("take_over", {"seat": ANN, "other": BEN}),
        ("take_over", {"seat": DEE, "other": EVE}),
        *[(kind, {"seat": EVE}) for kind in ("sit_out", "leave", "dealer")],
    ],
)
def test_a_change_with_nothing_to_act_on_is_kept_and_changes_nothing(kind, details):
    game = started().change(kind, **details)
    assert (game.applied, game.state.standings) == (False, started().state.standings)


def test_changes_of_seat_survive_the_correction_of_an_earlier_hand():
    game = started().change("take_over", seat=DEE, other=BEN).change("join", seat=EVE, points=60)
    game.change("leave", seat=CY).play(OUT, None, None, 5, 5).correct(1, 80, 20, OUT)
    assert (game.column("seat"), game.column("total")) == ([ANN, DEE, CY, EVE], [80, 25, 0, 65])
    assert (game.phases, game.flags) == ([2, 3, 2, 2], [[], []])


def test_deleting_the_hand_someone_sat_out_keeps_their_next_result():
    game = Game().change("sit_out", seat=BEN, points=50).play(OUT, None, 5).play(OUT, 10, 5).delete(1)
    assert (game.column("total"), game.flags) == ([0, 10, 5], [[]])
