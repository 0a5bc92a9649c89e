import pytest

from scorekeeper.rules.hands import Entry
from tests.rules.table import ANN, BEN, CY, DEE, OUT, Game


def on(phase, points=0):
    return Entry(out=not points, points=points, phase=phase, laid=True)


def tied(**options):
    """Ann and Cy finish on 5 points each; Ben never lays."""
    return Game(phases=[2, 4], **options).play(OUT, 80, 5).play(5, 80, OUT)


def test_a_new_game_has_everyone_level_on_the_first_phase():
    game = Game()
    assert (game.phases, game.column("total"), game.column("rank")) == ([1] * 3, [0] * 3, [1] * 3)
    assert (game.outcome, game.state.next_hand) == (("playing", (), None), 1)


def test_those_who_laid_move_on_and_the_rest_repeat():
    game = Game().play(OUT, 15, 90).play(60, OUT, 5)
    assert (game.phases, game.column("completed")) == ([2, 3, 2], [(1,), (1, 2), (1,)])
    assert [hand.totals for hand in game.state.hands] == [{1: 0, 2: 15, 3: 90}, {1: 60, 2: 15, 3: 95}]


def test_fifty_points_can_be_a_phase_laid():
    assert Game().play(OUT, Entry(points=50, laid=True), 50).phases == [2, 2, 1]


def test_a_longer_run_earns_only_the_players_own_phase():
    game = Game(2, phases=[4, 5, 6]).play(Entry(out=True, melds="1 2 3 4 5 6 7 8 9"), 60)
    assert (game.phases, game.flags) == ([5, 4], [[]])


def test_a_doubted_hand_counts_and_keeps_its_flag():
    game = Game(2).play(OUT, 400).play(OUT, 5)
    assert (game.column("total"), game.flags) == ([0, 405], [["impossible_total"], []])


def test_the_deal_passes_left_whatever_the_ranks_and_the_next_seat_starts():
    game = Game(dealer=BEN).play(90, 15, OUT, times=4)
    assert [standing.seat for standing in game.state.ranking] == [CY, BEN, ANN]
    assert (game.dealers, game.state.dealer, game.state.starter) == ([BEN, CY, ANN, BEN], CY, ANN)


def test_ranks_go_by_phases_before_points():
    game = Game().play(OUT, Entry(points=100, laid=True), 50)
    assert (game.column("total"), game.column("rank")) == ([0, 100, 50], [1, 2, 3])


def test_equal_players_share_a_rank():
    assert Game(4).play(10, 15, OUT, 10).column("rank") == [2, 4, 1, 2]


def test_a_classic_game_ends_with_phase_10():
    game = Game(2).play(OUT, 60, times=9)
    assert (game.phases, game.state.status) == ([10, 1], "playing")
    state = game.play(OUT, 60).state
    assert (game.phases, game.outcome) == ([None, 1], ("finished", (ANN,), "only_finisher"))
    assert (state.next_hand, state.dealer, state.deal) == (None, None, None)


def test_one_finisher_wins_whatever_the_points_and_without_going_out():
    game = Game(phases=[1, 2]).play(Entry(points=100, laid=True), 50, OUT).play(40, OUT, 50)
    assert game.outcome == ("finished", (ANN,), "only_finisher")
    assert (game.column("total"), game.column("rank")) == ([140, 50, 50], [1, 2, 2])


def test_among_finishers_the_lowest_total_wins_not_whoever_went_out():
    game = Game(2, phases=[1, 2]).play(20, OUT).play(OUT, 15)
    assert game.outcome == ("finished", (BEN,), "lowest_finisher")


def test_a_tie_goes_to_no_seat_and_only_the_tied_replay_the_last_phase_of_the_list():
    state = tied().state
    assert (state.status, state.winners, state.next_hand) == ("tiebreak", (), 3)
    assert state.deal.choices == dict.fromkeys([ANN, CY], (state.rules.phase(4),))
    assert (tied().column("rank"), state.dealer, state.starter) == ([1, 3, 1], CY, ANN)


def test_a_finisher_with_more_points_is_not_in_the_tie():
    game = Game(4, phases=[1, 2]).play(OUT, 5, 5, 60).play(5, 5, OUT, 60)
    assert list(game.state.deal.choices) == [ANN, CY]


def test_the_first_to_go_out_wins_the_tie_break_and_its_points_do_not_count():
    game = tied().play(85, None, OUT)
    assert game.outcome == ("finished", (CY,), "tiebreak")
    assert (game.column("total"), game.column("rank"), game.counted) == ([5, 160, 5], [2, 3, 1], [True] * 3)


def test_a_tie_break_with_nobody_out_is_dealt_again():
    game = tied().play()
    assert (game.state.status, game.state.dealer, game.flags[-1]) == ("tiebreak", ANN, ["nobody_out"])
    assert game.play(OUT).state.winners == (ANN,)


def test_the_tied_may_share_the_win():
    game = tied().change("share", seats=(CY, ANN))
    assert (game.outcome, game.column("rank")) == (("finished", (ANN, CY), "shared"), [1, 3, 1])


def test_only_a_tie_can_be_shared():
    assert not tied().change("share", seats=(ANN, BEN)).applied
    assert not Game().change("share", seats=()).applied


@pytest.mark.parametrize("phases", [[1, 2, 3, 4, 5], [2, 4, 6, 8, 10], [1, 3, 5, 7, 9], [9, 1]])
def test_a_chosen_list_is_played_in_its_order(phases):
    game = Game(2, phases=phases).play(OUT, 60, times=len(phases))
    assert (game.column("completed"), game.state.winners) == ([tuple(phases), ()], (ANN,))


def test_in_ten_hands_all_move_on_and_the_total_alone_ranks():
    game = Game(progress="everyone_advances").play(Entry(points=100, laid=True), 50, OUT)
    assert (game.phases, game.column("rank")) == ([2, 2, 2], [3, 2, 1])
    assert game.play(OUT, 60, 60, times=8).state.status == "playing"
    assert game.play(OUT, 60, 60).outcome == ("finished", (ANN,), "lowest_total")


def test_in_ten_hands_a_tie_is_shared():
    game = Game(2, progress="everyone_advances", phases=[1, 2]).play(OUT, 60).play(60, OUT)
    assert game.outcome == ("finished", (ANN, BEN), "lowest_total")


def test_in_any_order_each_player_chooses_among_the_phases_left():
    game = Game(2, edition="masters", phases=[1, 2, 3]).play(on(3), 60)
    assert [[phase.number for phase in left] for left in game.column("choices")] == [[1, 2], [1, 2, 3]]
    game.play(on(1), on(2, 5)).play(OUT, 60)
    assert (game.column("completed"), game.state.winners) == ([(3, 1, 2), (2,)], (ANN,))


def test_in_any_order_the_tied_replay_the_phase_they_finished_with():
    game = Game(2, progress="any_order", phases=[1, 2]).play(on(2), on(1, 5)).play(5, OUT)
    assert [phase.number for (phase,) in game.state.deal.choices.values()] == [1, 2]


def test_a_game_ended_early_is_ranked_as_it_stands():
    game = Game().play(60, OUT, 5).change("end")
    assert (game.outcome, game.column("rank")) == (("finished", (BEN,), "ended_early"), [3, 1, 2])
    assert game.undo().state.status == "playing"


def test_leaders_who_are_level_share_a_game_ended_early():
    assert tied().change("end").state.winners == (ANN, CY)


def test_an_abandoned_game_has_no_winner_and_a_finished_one_cannot_be_abandoned():
    game = Game().play(OUT, 5, 5).change("abandon")
    assert (game.outcome, game.state.next_hand) == (("abandoned", (), None), None)
    assert tied().play(OUT).change("abandon").state.status == "finished"


@pytest.mark.parametrize(("winners", "ranks"), [((DEE,), [3, 2, 4, 1]), ((), [2, 1, 4, 3])])
def test_a_game_known_only_by_its_totals_has_the_winner_it_is_given(winners, ranks):
    game = Game(4).change("totals", totals=(120, 80, 300, 150), seats=winners)
    assert (game.outcome, game.column("rank")) == (("finished", winners, "remembered"), ranks)
