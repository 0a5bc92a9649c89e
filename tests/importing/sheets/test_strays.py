"""A row or a column of numbers that belongs to no game is asked about, or changes nothing."""

import csv
from itertools import accumulate, permutations, zip_longest
from random import Random
from statistics import fmean

import pytest

from scorekeeper.importing.options import ImportContext, ImportOptions
from scorekeeper.importing.read import read_file
from tests.importing.files import EXPECTED, as_csv, sample_rows
from tests.importing.sheets.shapes import rows_of
from tests.importing.sheets.test_misread import ANSWERS, MISREAD
from tests.importing.sheets.test_shapes import SHEETS as SHAPES

SHEETS = {
    **{name: sample_rows(name) for name in EXPECTED},
    **{name: rows_of(name) for name in SHAPES},
    **{
        path.name: list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
        for path in sorted(MISREAD.glob("*.csv"))
        if path.name != "unfilled-template.csv"
    },
}
WORDS = ("Average", "Pot", "Best", "Handicap", "Stake", "Bonus", "Einsatz", "Minutes")
#: For all that the importer knows, these are names.
UNKNOWN_WORDS = ("Krzyż", "Snacks", "Last year")
#: Each makes a stray from the numbers that stand across it.
KINDS = {
    "small": lambda random, across: [random.randint(1, 9) for _ in across],
    "any": lambda random, across: [random.choice([1, 2, 3, 4]) + 5 * random.randint(0, 90) for _ in across],
    "prices": lambda random, across: [f"{random.randint(1, 90)}.50" for _ in across],
    "constant": lambda random, across: [random.choice([5, 20, 50, 100])] * len(across),
    "counter": lambda random, across: [5 * (index + 1) for index in range(len(across))],
    "seldom": lambda random, across: [10 if index == 1 else "" for index in range(len(across))],
    "sum": lambda random, across: [sum(numbers) for numbers in across],
    "sum so far": lambda random, across: list(accumulate(map(sum, across))),
    "mean": lambda random, across: [round(fmean(numbers or [0])) for numbers in across],
    "most": lambda random, across: [max(numbers, default=0) for numbers in across],
    "scores": lambda random, across: [random.choice([n for n in each if n] or [5]) for each in across],
}


def games(rows, answers):
    """Each game's players and hands, or None if something is asked."""
    contents = read_file(as_csv(rows).encode(), ImportContext(ImportOptions(answers.items())))
    found = [(game.record.players, game.record.timeline) for game in contents.games]
    return None if contents.findings.open_questions else found


def is_scores(cells):
    """Whether they are points or marks, and not the numbers of hands or phases."""
    numbers = [int(cell) for cell in cells if cell.isdigit()]
    return sum(number % 5 == 0 or number == 1 for number in numbers) > 0.6 * len(numbers)


def with_stray_row(rows, random, top):
    """Return the rows with one more below the first `top`, and what it is."""
    kind = random.choice([*KINDS])
    columns = [*zip(*filter(is_scores, rows), strict=True)][1:] or [()] * len(rows[0][1:])
    cells = KINDS[kind](random, [[int(cell) for cell in own if cell.isdigit()] for own in columns])
    # With no label or under a name, these are another hand, game or player, even to a person.
    like_the_others = kind == "scores" or (kind == "constant" and len(rows[0]) < 5) or not any(cells)
    label = random.choice(WORDS if like_the_others else ("", *WORDS, *UNKNOWN_WORDS))
    place = random.randint(top, len(rows))
    return [*rows[:place], [label, *cells], *rows[place:]], (kind, label, place)


def with_stray(rows, random):
    width = max(map(len, rows))
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    top = next(index for index, row in enumerate(rows) if all(row[1:3]))
    if random.random() < 0.5:
        return with_stray_row(rows, random, top + 1)
    turned, stray = with_stray_row([*zip(*rows[top:], strict=True)], random, 1)
    return [*rows[:top], *zip(*turned, strict=True)], ("column", *stray)


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 100), marks=pytest.mark.slow)], ids=str)
@pytest.mark.parametrize("name", SHEETS)
def test_a_stray_is_never_scored_unasked(name, seeds):
    answers = ANSWERS.get(name, {})
    whole = games(SHEETS[name], answers)
    assert whole
    strays = (with_stray(SHEETS[name], Random(f"{name}{seed}")) for seed in seeds)
    assert [stray for rows, stray in strays if games(rows, answers) not in (None, whole)] == []


def results(rows, answers):
    """Each game's totals, in whatever order the players sit, or None if something is asked."""
    contents = read_file(as_csv(rows).encode(), ImportContext(ImportOptions(answers.items())))
    records = [game.record for game in contents.games]
    found = [{each.players[own.seat]: own.total for own in each.replay().standings} for each in records]
    return None if contents.findings.open_questions else found


@pytest.mark.parametrize("name", ["year-totals.csv", "footers.csv", "unlabelled-sums.csv", "sum-column.csv"])
def test_sums_stay_out_in_any_order_of_the_columns(name):
    whole, columns = results(SHEETS[name], {}), [*zip_longest(*SHEETS[name], fillvalue="")]
    assert whole
    for order in permutations(columns):
        assert results(zip(*order, strict=True), {}) in (None, whole), [column[0] for column in order]
