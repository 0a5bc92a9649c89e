import pytest

from scorekeeper.rules.hands import Deal, Entry, Result, settle, settle_each
from tests.rules.table import ANN, BEN, CY, DEE, FACE, OUT, codes, deal, entries, refusal, rules


def ben(said, dealt=None, **options):
    return settle(dealt or deal(**options), entries(OUT, said))[BEN]


def free_choice(done=(), **options):
    played = rules(progress="any_order", **options)
    return Deal(
        played, {ANN: played.phases[:1], BEN: tuple(p for p in played.phases if p.number not in done)}
    )


def test_totals_cards_and_melds_mix_in_one_hand():
    said = entries(Entry(out=True, melds="7,7,7+11 11 wild"), 15, "2 5 9 10", Entry(points=50, laid=True))
    assert settle(deal(4), said) == {
        ANN: Result(True, True, 0, 1, melds="7 7 7 + 11 11 W"),
        BEN: Result(False, True, 15, 1),
        CY: Result(False, True, 25, 1, cards="2 5 9 10"),
        DEE: Result(False, True, 50, 1),
    }


@pytest.mark.parametrize(
    ("said", "laid"),
    [
        pytest.param(45, True, id="fits laid only"),
        pytest.param(95, False, id="fits not laid only"),
        pytest.param(50, False, id="fits both"),
        pytest.param(49, True, id="fits neither, under 50"),
        pytest.param(51, False, id="fits neither, over 50"),
        pytest.param("W W", True, id="few cards, 50 points"),
        pytest.param("low " * 9, True, id="nine cards"),
        pytest.param("low " * 10, False, id="ten cards"),
        pytest.param("low " * 11, False, id="eleven cards"),
        pytest.param(Entry(points=50, laid=True), True, id="50 points and said to be laid"),
        pytest.param(Entry(points=5, laid=False), False, id="said not to be laid"),
        pytest.param(Entry(points=75, melds="1 1 1 2 2 2"), True, id="melds"),
    ],
)
def test_who_laid_is_inferred_unless_it_is_said(said, laid):
    assert ben(said).laid is laid


def test_inference_follows_the_hand_size():
    assert not ben(35, hand_size=7, phases=[1]).laid
    assert ben(55, hand_size=12).laid
    assert ben("low " * 11, hand_size=12).laid


def test_with_face_values_a_total_that_fits_both_is_asked_about():
    (problem,) = refusal(ben, 30, values=FACE)
    assert (problem.code, problem.seat) == ("laid_unknown", BEN)
    assert ben(11, values=FACE).laid
    assert not ben(101, values=FACE).laid
    assert ben(Entry(points=30, laid=True), values=FACE).laid
    assert not settle(deal(values=FACE), entries(OUT, 30), ask=False)[BEN].laid


def test_nobody_is_asked_who_laid_where_all_move_on():
    assert ben(30, values=FACE, progress="everyone_advances").points == 30


def test_zero_points_alone_means_out():
    assert settle(deal(), entries(0, 5))[ANN] == Result(True, True, 0, 1)


def test_a_floater_has_laid_scores_nothing_and_is_not_out():
    assert ben(0, floating=True) == Result(False, True, 0, 1)
    assert not settle(deal(floating=True), entries(0, 5))[ANN].out


@pytest.mark.parametrize("phases", [[1], ["run10"]])
def test_zero_is_just_a_total_where_cards_can_be_free(phases):
    assert not ben(0, values={"low": 0}, phases=phases).out


REFUSED = [
    (OUT, "two_out"),
    (Entry(out=True, points=5), "out_with_points"),
    (Entry(out=True, cards="7"), "out_with_points"),
    (Entry(out=True, laid=False), "out_not_laid"),
    (Entry(points=60, laid=False, melds="1 1 1 2 2 2"), "melds_not_laid"),
    *[(Entry(points=points), "expected_number") for points in (-5, 7.5, True, 10_000, float("nan"))],
    ("7 13", "unreadable_card"),
    (Entry(points=5, melds="1 1 x"), "unreadable_card"),
    (Entry(points=5, melds="low low low 2 2 2"), "number_needed"),
    (Entry(points=15, cards="7 7"), "cards_disagree"),
]
UNFINISHED = [(None, "player_missing"), (Entry(laid=True), "player_missing"), ("", "player_missing")]


@pytest.mark.parametrize(
    ("said", "code"), [*REFUSED, *UNFINISHED, (0, "two_out"), (Entry(points=5, phase=2), "wrong_phase")]
)
def test_what_cannot_be_a_result_is_refused_beside_the_player(said, code):
    (problem,) = refusal(ben, said)
    assert (problem.code, problem.seat, problem.forceable) == (code, BEN, False)


def test_a_whole_number_with_a_decimal_point_is_that_number():
    assert repr(ben(Entry(points=15.0)).points) == "15"


def test_every_players_problem_is_listed_and_no_column_shifts():
    results, problems = settle_each(deal(4), entries(OUT, None, 15, "x", 5))
    assert {(p.seat, p.code) for p in problems} == {
        (2, "player_missing"),
        (4, "unreadable_card"),
        (5, "not_in_hand"),
    }
    assert {seat: result.points for seat, result in results.items()} == {ANN: 0, CY: 15}


def test_in_any_order_whoever_lays_says_which_phase():
    assert codes(refusal(ben, 15, free_choice())) == ["phase_needed"]
    assert ben(Entry(points=15, phase=7), free_choice()) == Result(False, True, 15, 7)
    assert ben(Entry(points=50, phase=7), free_choice()) == Result(False, True, 50, 7)
    assert ben(80, free_choice()) == Result(False, False, 80, None)


def test_in_any_order_the_only_phase_left_need_not_be_named():
    assert ben(15, free_choice(done=[1], phases=[1, 4])).phase == 4


def test_a_phase_cannot_be_completed_twice():
    assert codes(refusal(ben, Entry(points=15, phase=7), free_choice(done=[7]))) == ["phase_done"]
    assert codes(refusal(ben, Entry(points=15, phase=11), free_choice())) == ["wrong_phase"]


def tiebreak(**options):
    dealt = deal(phase=10, **options)
    return Deal(dealt.rules, dealt.choices, tiebreak=True)


@pytest.mark.parametrize("said", [(OUT,), (OUT, 0), (OUT, 85), (0, "W W")])
def test_a_tie_break_needs_only_who_went_out_and_adds_no_points(said):
    assert settle(tiebreak(), entries(*said)) == {
        ANN: Result(True, True, 0, 10),
        BEN: Result(False, False, 0, 10),
    }


@pytest.mark.parametrize(("said", "code"), REFUSED)
def test_a_tie_break_refuses_what_cannot_be_a_result(said, code):
    assert codes(refusal(ben, said, tiebreak())) == [code]


def test_a_floater_does_not_win_a_tie_break():
    assert not settle(tiebreak(floating=True), entries(0, 20))[ANN].out


def test_a_tie_break_refuses_players_who_are_not_tied():
    (problem,) = refusal(settle, tiebreak(), entries(OUT, 5, 60))
    assert (problem.code, problem.seat) == ("not_in_hand", CY)
