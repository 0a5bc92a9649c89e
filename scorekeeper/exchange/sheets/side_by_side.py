"""Games that stand next to each other on one sheet."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from ...games.names import name_key
from ...rules.problems import refuse
from .cells import read_score
from .columns import lines_of_scores
from .grid import Grid, GridLine
from .keywords import Keyword, could_be_name, keyword_of, numbered, split_heading
from .tables import ScoreTable

_ROWS = 8
#: More than any sheet has next to each other.
_MAX_GAMES = 50


def split_side_by_side(table: ScoreTable) -> list[Grid]:
    """Return a grid for each game across the table, or none if it is all one.

    An empty column or one of hand numbers divides them. Raises `Refused` if the hands count on across it.
    """
    header, grid, lines = table.header, table.grid, lines_of_scores(table)[:_ROWS]
    # "Score" over one run of names and "Phase" over the next are one game.
    if grid.turned or grid.offset or (table.parts and table.parts.number < header.number):
        return []

    def divides(position: int) -> bool:
        return keyword_of(header.get(position)) in (Keyword.HAND, Keyword.COUNTER) or not any(
            line.get(position) for line in (header, *lines)
        )

    runs = (list(run) for gap, run in groupby(range(len(header.cells)), divides) if not gap)
    games = [run for run in runs if len({name for name, _ in _headings(header, run)}) > 1]
    if not 1 < len(games) <= _MAX_GAMES:
        return []
    headings = [heading for run in games for heading in _headings(header, run)]
    # With other players in each, it shows by someone going out on each side, or by a date or game of its own.
    strangers = len({name for name, _ in headings}) == len(headings)
    apart = all(_has_zeros(lines, run) for run in games) or all(_is_labelled(header, run) for run in games)
    if len(set(headings)) == len(headings) and not (strangers and apart):
        return []
    # A single row of numbers is likelier the totals of the game beside it.
    if any(sum(any(map(line.get, run)) for line in lines) < 2 for run in games):
        return []
    # What stands between two games, such as hand numbers, belongs to the second.
    starts = [0, *(_start(header, left[-1] + 1, right[0]) for left, right in pairwise(games))]
    for start in starts[1:]:
        first = keyword_of(header.get(start)) is Keyword.HAND and numbered(lines[0].get(start))
        if first and first[1] > 1 and all(numbered(line.get(start)) != (first[0], 1) for line in table.body):
            raise refuse("continued_beside", at=grid.spot(header, start))
    return [grid.between(start, stop) for start, stop in zip(starts, [*starts[1:], None], strict=True)]


def _headings(header: GridLine, run: Sequence[int]) -> set[tuple[str, Keyword | None]]:
    parts = (split_heading(text) for text in map(header.get, run) if could_be_name(text))
    return {(name_key(name), part) for name, part in parts}


def _is_labelled(header: GridLine, run: Sequence[int]) -> bool:
    return any(keyword_of(header.get(position)) in (Keyword.GAME, Keyword.DATE) for position in run)


def _start(header: GridLine, first: int, last: int) -> int:
    return next((position for position in range(first, last) if header.get(position)), last)


def _has_zeros(lines: Sequence[GridLine], run: Sequence[int]) -> bool:
    """Return whether somebody in these columns goes out in every row that they fill."""
    rows = [[read_score(line.get(p)) for p in run] for line in lines if any(map(line.get, run))]
    return len(rows) > 2 and all(any(score and score.points == 0 for score in row) for row in rows)
