"""A table once it is understood: its rows of scores, and what the other cells say of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from ...games.names import name_key
from ..importing.incoming import SourceCell
from ..importing.locations import Location
from ..importing.reading import AnswerField, Reading
from .cells import BLANK, Score, is_figure, read_score, read_whole
from .columns import Columns
from .date_reader import DateReader, GameDate
from .dates import month_number, read_date
from .grid import GridLine
from .keywords import Keyword
from .tables import ScoreTable

_AND = re.compile(r"\s*[,;&+/]\s*|\s+(?:and|und|y|et)\s+", re.IGNORECASE)


@dataclass(slots=True)
class ScoreRow:
    line: GridLine
    #: In the order of the players.
    scores: list[Score]
    number: int | None = None
    #: Sums up the rows above, and is no hand.
    total: bool = False
    #: The lines of text just above.
    remarks: Sequence[GridLine] = ()
    #: By seat, what the user gave in place of a cell. It counts only once the layout is known.
    answers: dict[int, Score] | None = None
    #: Once it is a hand: the `scores` that it was made from.
    written: Sequence[Score] = ()
    #: Once it is a hand: the rows beside it that hold nothing but bonuses.
    bonuses: Sequence["ScoreRow"] = ()

    @property
    def corrected(self) -> list[Score]:
        """The scores, with the user's answers in their places."""
        if not self.answers:
            return self.scores
        pairs = ((self.answers.get(seat, score), score) for seat, score in enumerate(self.scores))
        return [new._replace(phase=new.phase or old.phase, starred=old.starred) for new, old in pairs]


@dataclass
class Sheet:
    """A table whose columns and rows are understood."""

    reading: Reading
    table: ScoreTable
    columns: Columns
    rows: list[ScoreRow] = field(default_factory=list)
    #: The lines of text below the last row.
    remarks: list[GridLine] = field(default_factory=list)

    @cached_property
    def numbers_its_games(self) -> bool:
        """Whether a column tells the games apart, rather than counting from 1 on each evening."""
        cells = [cell for row in self.rows if not row.total and (cell := self.cell(row, Keyword.GAME))]
        runs = [cell for cell, _ in groupby(cells)]
        return len(set(runs)) == len(runs) < len(cells) and (len(runs) > 1 or is_figure(runs[0]))

    def spot(self, row: ScoreRow, seat: int | None = None) -> Location:
        return self.table.grid.spot(row.line, None if seat is None else self.columns.players[seat].points)

    def cell(self, row: ScoreRow, word: Keyword) -> str:
        text = row.line.get(self.columns.others.get(word))
        return (
            self._with_year(row, text)
            if word is Keyword.DATE and Keyword.YEAR in self.columns.others
            else text
        )

    def _with_year(self, row: ScoreRow, text: str) -> str:
        """Return a date that is spread over columns for the year, the month and the day, as one text."""
        year, month = read_whole(self.cell(row, Keyword.YEAR)), self.cell(row, Keyword.MONTH)
        if not year or read_date(text):
            return text
        day = "" if text == self.cell(row, Keyword.YEAR) else text
        if (number := month_number(month)) and (not day or read_whole(day)):
            return f"{year}-{number:02}" + (f"-{read_whole(day):02}" if day else "")
        if numeric := re.fullmatch(r"(\d\d?([-./])\d\d?)\.?", day):
            return f"{numeric[1]}{numeric[2]}{year}"
        return " ".join(filter(None, [day, month, str(year)]))

    def text(self, row: ScoreRow, word: Keyword, limit: int) -> str:
        return self.reading.shortened(self.cell(row, word), limit, self.spot(row))

    def date(self, row: ScoreRow, calendar: DateReader) -> GameDate:
        at = self.table.grid.spot(row.line, self.columns.others.get(Keyword.DATE))
        return calendar.of_row(self.cell(row, Keyword.DATE), at)

    def totals_beside(self, row: ScoreRow) -> list[Score]:
        return [read_score(row.line.get(player.total)) or BLANK for player in self.columns.players]

    def check_totals(self, row: ScoreRow, totals: Sequence[int], so_far: Sequence[int] = ()) -> None:
        """Note each total in the row that is neither the final one nor that of the rows above."""
        for seat, score in enumerate(row.corrected):
            if score.points not in (None, totals[seat], *so_far[seat : seat + 1]):
                values = {"written": score.points, "counted": so_far[seat] if any(so_far) else totals[seat]}
                self.reading.note("total_differs", self.spot(row), name=self.columns.names[seat], **values)

    def lacks_value(self, row: ScoreRow, seat: int) -> bool:
        """Return whether the cell holds a formula that was saved without its value."""
        return bool(self.table.grid.unsaved) and self.spot(row, seat)[:2] in self.table.grid.unsaved

    def blank_for(self, row: ScoreRow, seat: int) -> AnswerField:
        return AnswerField(f"cell.{self.spot(row, seat).key}", self.columns.players[seat].name)

    def answer_for(self, row: ScoreRow, seat: int) -> Score | None:
        return row.answers.get(seat) if row.answers else None

    def source(self, row: ScoreRow, seat: int) -> SourceCell:
        readable = read_score(row.line.get(self.columns.players[seat].points))
        written = (row.written or row.scores)[seat].points if readable else None
        return SourceCell(self.blank_for(row, seat).key, written)

    def seats_named(self, text: str) -> list[int] | None:
        """Return the seats that a cell such as "Ann & Ben" names, or None if any is unclear."""
        if not text or ((score := read_score(text)) and score.dash):
            return []
        if (seat := self._seat(text)) is not None:
            return [seat]
        seats = [self._seat(part) for part in _AND.split(text[:500]) if part]
        return None if None in seats or not seats else sorted({seat or 0 for seat in seats})

    def _seat(self, text: str) -> int | None:
        names = self.columns.names
        if text in names:
            return names.index(text)
        for key in (name_key, _letters):
            seats = [seat for seat, name in enumerate(names) if key(name) == key(text) != ""]
            if len(seats) == 1:
                return seats[0]
        return None


def column_sums(rows: Sequence[ScoreRow]) -> list[int]:
    return [
        sum(score.points or 0 for score in column) for column in zip(*(r.scores for r in rows), strict=True)
    ]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, name_key(text)))
