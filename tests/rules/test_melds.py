import pytest

from scorekeeper.rules.cards import Colour, format_groups, parse_groups
from scorekeeper.rules.rulings import rule_on_meld
from tests.rules.table import codes, judge, refusal, rules

EXAMPLES = {
    1: "7 7 7 + 11 11 W",
    2: "4 4 4 + 8 9 W 11",
    3: "2 2 2 W + 5 6 7 8",
    4: "3 4 5 W 7 8 9",
    5: "1 2 3 4 5 6 W 8",
    6: "4 5 6 7 8 W 10 11 12",
    7: "9 9 9 9 + 6 6 W W",
    8: "B1 B3 B3 B7 B9 B10 W",
    9: "12 12 12 W W + 5 5",
    10: "8 8 8 8 W + 1 1 1",
}


def shown(verdict):
    return format_groups(group.cards for group in verdict.groups)


@pytest.mark.parametrize(("phase", "text"), EXAMPLES.items())
def test_each_phase_takes_its_example_and_no_card_less(phase, text):
    for typed in (text, text.replace("+", "")):
        assert judge(phase, typed).legal
        assert shown(judge(phase, typed)) == text
        assert not judge(phase, typed.partition(" ")[2]).legal


@pytest.mark.parametrize(
    ("phase", "text"),
    [
        pytest.param(1, "7 7 7 7 7 7", id="two sets of one number"),
        pytest.param(1, "R7 B7 G7 + Y2 Y2 R2", id="sets of any colours"),
        pytest.param(1, "7 7 7 7 W + 2 2 2 2", id="longer sets"),
        pytest.param(4, "1 2 3 4 5 6 7 8 9", id="a longer run"),
        pytest.param(4, "W W W W W W 12", id="one natural card"),
        pytest.param(2, "7 7 7 + 2 W 4 5 6", id="a Wild inside a longer run"),
        pytest.param(6, "2 3 5 6 7 8 9 10 W W 12", id="two Wilds in a run of 11"),
        pytest.param(2, "8 9 W 11 + 4 4 4", id="groups in the other order"),
        pytest.param(2, "5 7 5 4 5 6 5", id="a number shared by set and run"),
        ("run4", "5 3 6 4"),
        ("run3", "11 12 W"),
        ("colorrun4", "G3 W G5 G6"),
        ("evenodd4", "2 12 12 W"),
        ("evenodd4", "R1 B3 11 W"),
        ("colorevenodd3", "Y1 Y9 W"),
        ("colorrun3+set2+evenodd4", "2 R5 9 R3 4 9 R4 6 8"),
    ],
)
def test_legal_lay_downs(phase, text):
    assert judge(phase, text).problems == ()


@pytest.mark.parametrize(
    ("phase", "text", "code", "at_fault"),
    [
        ("run4", "11 12 1 2", "run_wraps", (2, 3)),
        (2, "5 5 5 11 12 1 2", "run_wraps", (5, 6)),
        ("run4", "3 4 6 7", "run_gap", ()),
        ("run4", "3 4 4 5 6", "run_repeats", (2,)),
        (4, "1 2 3 4 5 6 7 8 9 10 11 12 W", "run_too_long", (12,)),
        (1, "7 7 7 8 + 2 2 2", "mixed_numbers", (3,)),
        (1, "7 7 7 8 2 2 2", "stray_cards", (3,)),
        (1, "7 7 7 2 2 2 S", "skip_in_group", (6,)),
        (8, "B1 B2 B3 B4 B5 B6 S", "skip_in_group", (6,)),
        (8, "B1 B2 B3 R4 B5 B6 B7", "mixed_colours", (3,)),
        ("colorrun3", "R1 R2 R3 B4", "mixed_colours", (3,)),
        ("evenodd3", "2 4 5 6", "mixed_parity", (2,)),
        ("colorevenodd2", "R2 R4 B6", "mixed_colours", (2,)),
        (1, "W W W W W W", "natural_needed", (0, 1, 2, 3, 4, 5)),
        (1, "7 7 7 + 2 2 2 + 9 9 9", "group_count", (6, 7, 8)),
        (1, "7 7 7 2 2 2 9 9 9", "stray_cards", None),
        (1, "R7 R7 R7 2 2 2", "too_many_copies", (0, 1, 2)),
        (4, "", "group_short", ()),
    ],
)
def test_an_illegal_lay_down_says_why_and_marks_the_cards(phase, text, code, at_fault):
    verdict = judge(phase, text)
    assert not verdict.legal
    assert verdict.problems[0].code == code
    assert at_fault in (None, verdict.problems[0].cards)


@pytest.mark.parametrize("text", ["7 7 7 + 9 9", "9 7 7 9 7"])
def test_a_short_group_says_what_it_lacks(text):
    (problem,) = judge(1, text).problems
    assert (problem.code, problem.params["count"], problem.params["number"]) == ("group_short", 1, 9)


def test_a_gap_names_the_missing_number():
    (problem,) = judge(4, "1 2 3 5 6 7").problems
    assert (problem.params["numbers"], problem.params["count"]) == ((4,), 1)


def test_a_typed_plus_fixes_the_grouping():
    assert judge(1, "7 7 7 W 9 9").legal
    assert not judge(1, "7 7 7 W + 9 9").legal


@pytest.mark.parametrize(
    ("phase", "text", "numbers"),
    [
        ("run4", "W 5 6 7", (4, 5, 6, 7)),
        ("run4", "5 6 7 W", (5, 6, 7, 8)),
        ("run4", "7 6 5 W", (4, 5, 6, 7)),
        ("run4", "W 7 6 5", (5, 6, 7, 8)),
        ("run4", "W 5 W W", (4, 5, 6, 7)),
        ("run3", "11 12 W", (10, 11, 12)),
        ("run3", "W 1 2", (1, 2, 3)),
        ("run4", "7 W 4 6", (4, 5, 6, 7)),
        (2, "W 5 6 7 9 9 9", (4, 5, 6, 7)),
        (1, "7 7 7 11 11 W", (11, 11, 11)),
    ],
)
def test_a_typed_run_fixes_its_wilds_and_any_other_order_is_arranged(phase, text, numbers):
    assert judge(phase, text).groups[-1].numbers == numbers


@pytest.mark.parametrize("text", ["5 5 5 + W W W", "5 6 7 8 W W W"])
def test_the_phase_as_a_whole_needs_a_natural_card_unless_the_house_wants_one_in_each_group(text):
    phase = 1 if "+" in text else "run4+color3"
    assert judge(phase, text).legal
    assert not judge(phase, text, natural_per_group=True).legal


def test_a_verdict_says_when_it_hangs_on_a_natural_card_in_each_group():
    first, strict = rules().phase(1), rules(natural_per_group=True)
    assert codes(judge(1, "5 5 5 + W W W", natural_per_group=True).problems) == ["natural_per_group"]
    assert rule_on_meld(first, parse_groups("5 5 5 + W W W"), rules()).remarks
    assert rule_on_meld(first, parse_groups("5 5 5 + W W W"), strict).remarks
    # Without the plus the fives can be shared out.
    assert not rule_on_meld(first, parse_groups("5 5 5 W W W"), strict).remarks


def test_a_colour_group_without_colours_is_undecided():
    verdict = judge(8, "1 3 B3 7 9 10 W")
    assert (verdict.legal, verdict.undecided, verdict.problems[0].cards) == (False, True, (0, 1, 3, 4, 5))
    assert not judge(8, "1 3 7 9 10 W").undecided
    assert not judge(8, "R1 B3 3 7 9 10 W").undecided


def test_only_the_colour_group_needs_colours():
    verdict = judge("colorrun4+set3", "5 G4 5 G5 5 G6 W")
    assert verdict.legal
    assert [group.colour for group in verdict.groups] == [Colour.GREEN, None]


def test_a_meld_needs_its_numbers():
    assert codes(refusal(judge, 1, "low low low + 2 2 2")) == ["number_needed"]
