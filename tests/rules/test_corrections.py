from scorekeeper.rules.hands import Entry
from tests.rules.table import ANN, BEN, CY, DEE, FACE, OUT, Game, rules


def test_a_correction_recomputes_everything_after_it():
    game = Game(2).play(OUT, 15, times=3).correct(1, OUT, 80)
    assert [hand.totals[BEN] for hand in game.state.hands] == [80, 95, 110]
    assert [hand.results[BEN].phase for hand in game.state.hands] == [1, 1, 2]
    assert game.phases == [4, 3]


def test_hands_are_numbered_and_dealt_afresh_after_a_deletion():
    game = Game().play(OUT, 5, 5, times=3).delete(2)
    assert [(hand.id, hand.number, hand.dealer) for hand in game.state.hands] == [(1, 1, ANN), (3, 2, BEN)]
    assert game.state.next_hand == 3


def test_undo_on_phase_10_makes_no_winner():
    game = Game(2).play(OUT, 60, times=9).play(60, OUT).undo()
    assert (game.outcome, game.phases) == (("playing", (), None), [10, 1])
    game.play(OUT, 60).undo()
    assert (game.outcome, game.phases) == (("playing", (), None), [10, 1])


def test_a_correction_can_reopen_a_game_or_change_its_winner():
    game = Game(2, phases=[1, 2]).play(OUT, 20).play(15, OUT)
    assert game.state.winners == (ANN,)
    assert game.correct(1, OUT, 10).state.winners == (BEN,)
    assert game.correct(1, OUT, 60).correct(2, 60, OUT).state.status == "playing"


def test_hands_past_a_new_end_are_kept_uncounted_and_can_count_again():
    game = Game(2, phases=[1, 2]).play(OUT, 60).play(60, OUT).play(60, OUT)
    game.correct(2, 5, OUT)
    assert (game.state.winners, game.column("total")) == ((ANN,), [5, 60])
    assert (game.counted, game.flags[-1]) == ([True, True, False], ["after_the_end"])
    game.correct(3, 70, OUT).correct(2, 60, OUT)
    assert (game.state.winners, game.column("total"), game.flags) == ((BEN,), [130, 60], [[], [], []])


def test_a_later_hand_that_no_longer_fits_its_phase_is_flagged_and_still_counted():
    game = Game(2, phases=[1, 6]).play(OUT, 60).play(60, Entry(out=True, melds="7 7 7 + 2 2 2"))
    game.correct(1, OUT, 5)
    assert (game.counted, game.state.winners) == ([True, True], (BEN,))
    assert game.flags[1] == ["group_count"]
    game = Game(2, phases=[1, 6]).play(OUT, 60).play(OUT, 20).correct(1, OUT, 5)
    assert (game.column("total"), game.flags) == ([0, 25], [[], ["impossible_total"]])


def test_an_ordinary_hand_in_the_place_of_a_tie_break_is_kept_uncounted():
    game = Game(2, phases=[1, 2]).play(OUT, 5).play(60, 60).play(OUT, 5).correct(2, 5, OUT)
    assert (game.state.status, game.counted, game.column("total")) == (
        "tiebreak",
        [True, True, False],
        [5, 5],
    )
    assert game.play(None, OUT).state.winners == (BEN,)


def test_a_tie_break_with_no_tie_is_kept_uncounted():
    game = Game(2, phases=[1, 2]).play(OUT, 5).play(5, OUT).play(None, OUT).correct(1, OUT, 10)
    assert (game.state.winners, game.counted[-1], game.flags[-1]) == ((ANN,), False, ["no_tie"])
    game.delete(1).play(OUT, 60)
    assert (game.state.winners, game.counted) == ((ANN,), [True, False, True])


def test_a_tie_break_between_other_players_decides_nothing():
    game = Game(phases=[1, 2]).play(OUT, 5, 10).play(5, OUT, 5).play(OUT)
    game.correct(1, 10, OUT, 5).correct(2, OUT, 10, 5)
    assert list(game.state.deal.choices) == [ANN, BEN, CY]
    assert (game.counted[-1], game.flags[-1]) == (False, ["other_tie"])


def test_a_shared_win_lapses_with_the_tie():
    game = Game(2, phases=[1, 2]).play(OUT, 5).play(5, OUT).change("share", seats=(ANN, BEN))
    assert (game.correct(1, OUT, 10).applied, game.state.winners) == (False, (ANN,))


def test_in_any_order_a_phase_that_a_correction_repeats_is_completed_once():
    game = Game(2, progress="any_order").play(Entry(out=True, phase=3), 60).play(Entry(out=True, phase=7), 60)
    game.correct(1, Entry(out=True, phase=7), 60)
    assert (game.column("completed"), game.flags) == ([(7,), ()], [[], ["phase_not_open"]])


def test_a_hand_is_flagged_when_its_players_are_no_longer_those_at_the_table():
    game = Game().change("join", seat=DEE).change("leave", seat=CY).play(OUT, 5, None, 10)
    del game.events[:2]
    assert [(flag.code, flag.seat) for flag in game.state.hands[0].flags] == [
        ("not_at_table", DEE),
        ("no_result", CY),
    ]
    assert (game.column("total"), game.state.hands[0].results[DEE].points) == ([0, 5, 0], 10)


def test_a_shorter_list_applies_to_the_whole_game_and_can_be_undone():
    game = Game(2).play(OUT, 60, times=3).change("rules", rules=rules(phases=[1, 2]))
    assert (game.state.winners, game.counted) == ((ANN,), [True, True, False])
    assert (game.undo().state.status, game.counted) == ("playing", [True] * 3)


def test_a_second_deck_clears_the_doubts_of_earlier_hands():
    game = Game().play(OUT, 230, 230)
    assert game.flags == [["totals_beyond_deck"]]
    assert game.change("rules", rules=rules(decks=2)).flags == [[]]


def test_corrected_card_values_recount_the_cards_that_were_entered():
    game = Game().play(OUT, "W 3", 30).change("rules", rules=rules(values={"wild": 20}))
    assert (game.column("total"), game.state.hands[0].results[BEN].points) == ([0, 25, 30], 25)
    assert game.undo().column("total") == [0, 30, 30]


def test_cards_without_numbers_keep_their_points_under_face_values():
    game = Game().play(OUT, "low high", "3 11").change("rules", rules=rules(values=FACE))
    assert game.column("total") == [0, 15, 14]
