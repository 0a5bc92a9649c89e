"""The largest and strangest input gets an answer or a refusal, never another error."""

from cProfile import Profile
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.rules.cards import format_groups, parse_cards, parse_groups
from scorekeeper.rules.hands import Entry, doubt_hand, settle
from scorekeeper.rules.options import read_phase, read_rules
from scorekeeper.rules.problems import Refused
from tests.rules.table import FACE, OUT, codes, deal, entries, judge, refusal, rules, seeds

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=len(seeds(100)))

STRANGE = {
    "many digits": "9" * 5000,
    "some digits": "9" * 500,
    "huge group": "set" + "9" * 5000,
    "many groups": "set2+" * 100_000,
    "Arabic digits": "١٣",
    "circled digits": "㊿",
    "half a surrogate pair": "\ud800",
    "control characters": "\0\u202e",
    "huge number": 10**5000,
    "infinity": float("inf"),
    "deep list": reduce(lambda inner, _: [inner], range(20_000), []),
}


@pytest.mark.parametrize("name", STRANGE)
def test_strange_values_are_refused_in_short_printable_words(name):
    value = STRANGE[name]
    problems = [
        *refusal(read_phase, value, rules()),
        *refusal(rules, edition=value, decks=value, phases=[value], values={"low": value}),
        *refusal(settle, deal(), entries(OUT, Entry(points=value))),
        *(refusal(parse_cards, value) if isinstance(value, str) else ()),
    ]
    quoted = [problem.params["text"] for problem in problems if "text" in problem.params]
    assert len(quoted) >= 6
    assert all(len(text) <= 41 and text.isprintable() for text in quoted)


WORDS = st.sampled_from(["7", "12", "r", "red", "w", "low", "+", ",", " ", " ", "²", "٧", "０"])


@seeded
@given(st.lists(WORDS | st.integers(0, 0xFFFF).map(chr)).map("".join))
def test_any_text_is_refused_or_reads_back_the_same(text):
    try:
        groups = parse_groups(text)
    except Refused as refused:
        assert set(codes(refused.problems)) in ({"unreadable_card"}, {"too_many_cards"})
    else:
        assert parse_groups(format_groups(groups)) == groups


KEYS = st.sampled_from([*rules().to_dict(), "low", "wild"])
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers(-1, 13)
    | st.floats()
    | st.sampled_from(["face", "flip", "run4", ""])
)
DATA = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2)
)


@seeded
@given(st.dictionaries(KEYS, DATA, max_size=2))
def test_any_data_is_refused_or_makes_rules_that_can_be_stored(data):
    try:
        played = read_rules(data)
    except Refused as refused:
        assert all({"field", "within"} & set(problem.params) for problem in refused.problems)
    else:
        assert read_rules(played.to_dict()) == played


@pytest.mark.parametrize(
    ("phase", "text"),
    [
        (
            "colorrun2+colorrun2+run3+colorrun2+colorrun3",
            "R12 B10 10 W 12 3 B10 1 B11 B11 B9 R10 4 W R9 6 R9 B11 R5 7 R5 3 W W B7 R8 4 W R3 B10",
        ),
        (
            "colorrun2+colorrun3+run2+run2+colorrun2",
            "G4 7 12 5 W R3 2 9 2 3 R12 Y7 W 9 R9 Y7 W G4 6 B5 W B6 B4 6 6 2 W 7 G8 4",
        ),
        ("set2+run2+color2+colorrun2+evenodd2", "W " * 29 + "S"),
    ],
)
def test_thirty_cards_in_five_groups_are_judged_without_trying_every_grouping(phase, text):
    with Profile() as profile:
        assert not judge(phase, text, hand_size=12, decks=3).legal
    # Calls, unlike seconds, are the same on every machine.
    assert sum(entry.callcount for entry in profile.getstats()) < 1_000_000


@pytest.mark.parametrize("values", [{"low": 497, "high": 498}, FACE])
def test_twelve_players_with_three_decks_and_the_highest_values_are_checked(values):
    dealt = deal(12, decks=3, hand_size=12, values={"skip": 499, "wild": 500, **values})

    def doubts(*said):
        return codes(doubt_hand(dealt, settle(dealt, entries(OUT, *said))))

    lows = "1 2 3 4 5 6 7 8 9 1 2 3"
    total = Entry(points=dealt.rules.values.total(parse_cards(lows)), laid=False)
    assert doubts(6000, 6000, *[total] * 9) == []
    assert doubts(6000, 6000, 6000, *[total] * 8) == ["totals_beyond_deck"]
