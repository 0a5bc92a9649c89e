"""A row or a column of numbers that belongs to no game is asked about, or changes nothing."""

from random import Random

import pytest

from scorekeeper.importing.options import ImportContext, ImportOptions
from scorekeeper.importing.read import read_file
from tests.importing.files import as_csv, sample_rows

SHEETS = (
    "per-hand.csv",
    "running-totals.csv",
    "players-in-rows.csv",
    "score-and-phase.csv",
    "results-only.csv",
)
LABELS = ("", "Average", "Pot", "Best", "Handicap", "Stake", "Krzyż", "Last year")


def games(rows):
    """Each game's players and hands, or None if something is asked."""
    contents = read_file(as_csv(rows).encode(), ImportContext(ImportOptions()))
    found = [(game.record.players, game.record.timeline) for game in contents.games]
    return None if contents.findings.open_questions else found


def with_stray(rows, random):
    label, top = random.choice(LABELS), random.choice([9, 99, 999])
    if random.random() < 0.5:
        place = random.randint(1, len(rows))
        return [*rows[:place], [label, *(random.randint(1, top) for _ in rows[0][1:])], *rows[place:]]
    place, cells = random.randint(1, len(rows[0])), [label, *(random.randint(1, top) for _ in rows[1:])]
    if all(number % 5 == 0 for number in cells[1:]):
        # Nothing tells a few such totals from those of another player.
        cells[1] += 1
    return [[*row[:place], cell, *row[place:]] for row, cell in zip(rows, cells, strict=True)]


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 400), marks=pytest.mark.slow)], ids=str)
@pytest.mark.parametrize("name", SHEETS)
def test_a_stray_is_never_scored_unasked(name, seeds):
    rows = sample_rows(name)
    whole = games(rows)
    assert whole
    assert [seed for seed in seeds if games(with_stray(rows, Random(seed))) not in (None, whole)] == []
