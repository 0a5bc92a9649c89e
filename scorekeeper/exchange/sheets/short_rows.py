"""A line of text that has lost a cell, so that the points after it stand under the wrong names."""

from collections.abc import Sequence

from ...games.names import name_key
from ..importing.reading import AnswerField, Reading
from .cells import read_score
from .columns import Columns
from .grid import GridLine
from .tables import ScoreTable


def mend_short_rows(table: ScoreTable, lines: Sequence[GridLine], columns: Columns, reading: Reading) -> None:
    """Ask whose cell a short line has lost, unless the file always drops trailing blanks."""
    if not table.grid.delimited or table.grid.turned:
        return
    positions = sorted(player.points for player in columns.players)
    full = min((line.width for line in lines if line.get(positions[-1])), default=0)
    open_ended = [line for line in lines if not line.get(positions[-1]) and any(map(line.get, positions))]
    # With a zero in it, a blank is asked about in any case.
    short = [line for line in open_ended if line.width < full and not _has_zero(line, positions)]
    if not short:
        return
    padded = any(line.width >= full for line in open_ended)
    doubted = padded or sum(_has_zero(line, positions) for line in lines) >= (len(lines) - len(short)) / 2
    if not doubted and len(open_ended) > 1:
        return
    mended = {}
    for line in short:
        at = table.grid.spot(line)
        blank = AnswerField(f"missing.{at.key}", options=columns.names)
        answer = name_key(reading.choices.get(blank.key) or "")
        player = next((player for player in columns.players if name_key(player.name) == answer), None)
        if doubted or answer:
            reading.put("row_short", at, [blank], answered=player is not None)
        else:
            reading.note("row_ends_early", at, name=max(columns.players, key=lambda p: p.points).name)
        if player:
            cells = [*line.cells[: player.points], "", *line.cells[player.points :]]
            mended[line.number] = line._replace(cells=cells)
    table.body = [mended.get(line.number, line) for line in table.body]


def _has_zero(line: GridLine, positions: Sequence[int]) -> bool:
    return any((score := read_score(line.get(position))) and score.points == 0 for position in positions)
