from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from scorekeeper.history.charts import estimate_width, plot, round_ticks, shorten, spread_labels


def test_values_land_on_their_ticks():
    chart = plot([("Ann", [0, 50, 100])], {1: "1", 2: "2"}, {0: "0", 50: "50", 100: "100"})
    (x1, _), (x2, _) = chart.x_ticks
    (y0, _), (y50, _), (y100, _) = chart.y_ticks
    assert y0 > y50 > y100
    assert chart.lines[0].path == f"M{chart.left},{y0:g} {x1:g},{y50:g} {x2:g},{y100:g}h0"


def test_a_line_breaks_where_its_player_was_away():
    chart = plot([("Ann", [0, 1, None, 2]), ("Ben", [None] * 4)], {}, {0: "0", 2: "2"})
    assert chart.lines[0].path.count("M") == 2
    assert chart.lines[1] is None


def test_level_racers_do_not_hide_each_other():
    chart = plot([("Ann", [0, 1]), ("Ben", [0, 1])], {}, {0: "0", 10: "10"}, apart=True)
    assert chart.lines[1].end[1] - chart.lines[0].end[1] >= 2


@given(st.integers(-2000, 10**6), st.integers(0, 10**6))
def test_ticks_are_few_and_take_in_the_values(low, span):
    ticks = round_ticks(low, low + span)
    assert ticks[0] <= low and ticks[-1] >= low + span
    assert 2 <= len(ticks) <= 7


@given(st.lists(st.integers(0, 200), max_size=12))
def test_labels_never_overlap_or_leave_the_chart(wanted):
    placed = spread_labels(wanted, 0, 200, 15)
    in_order = [y for _, y in sorted(zip(wanted, placed, strict=True))]
    assert all(below - above >= 14.8 for above, below in pairwise(in_order))
    assert all(0 <= y <= 200 for y in placed)


def test_long_names_are_cut_by_width_not_by_count():
    assert shorten("Grandma", 6) == "Grandma"
    assert shorten("山田太郎左衛門", 6) == "山田太郎…"
    assert estimate_width(shorten("W" * 40, 6)) <= 6
