"""The dates of one file, which settle among themselves whether the day or the month comes first."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from ...games.details import MIDDAY
from ...rules.problems import quote
from ..importing.choices import OPTIONS
from ..importing.incoming import PartialDateText
from ..importing.locations import Location
from ..importing.reading import AnswerField, Reading
from .dates import ParsedDate, PartialDate, find_date, find_partial_date, fold_text, read_date
from .grid import GridLine
from .keywords import Keyword, keyword_of
from .tables import count_figures

#: Beside these, a date is that of the file and not of the game.
_ABOUT_THE_FILE = re.compile(r"export|print|generat|download|gedruckt|erstellt|imprim|genera|genere")
#: A year or a month by itself. Anything more in a date's cell is likelier a slip.
_PERIOD = re.compile(r"(?:\D*|\d\d?[-./])\d{4}(?:\D*|[-./]\d\d?|[.,]0)")


class GameDate(NamedTuple):
    moment: datetime | None = None
    #: Set where the moment is a stand-in.
    rough: PartialDateText | None = None


class DateReader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._orders = set[str | None]()

    def learn(self, texts: Iterable[str]) -> None:
        """Take note of whether these texts put the day or the month first."""
        self._orders.update(written.order for text in set(texts) if (written := find_date(text)))

    def of_cell(self, text: str, at: Location) -> datetime | None:
        """Return the cell's date. If it has none, ask, and return the answer or None."""
        if written := read_date(text):
            return self._resolve_order(written, text, at)
        key = f"date.{at.key}"
        self._reading.ask("date_unreadable", at, AnswerField(key), text=quote(text))
        day = self._reading.choices.day(key)
        return datetime.combine(day, MIDDAY) if day else None

    def of_row(self, text: str, at: Location) -> GameDate:
        """Return the cell's date as `of_cell` does, but accept a year or a month alone."""
        rough = find_partial_date(text) if _PERIOD.fullmatch(text) and not read_date(text) else None
        if rough and rough.year:
            return GameDate(rough.earliest(), PartialDateText(quote(text), at))
        return GameDate(self.of_cell(text, at))

    def of_titles(self, lines: Sequence[GridLine], sheet: Location) -> GameDate:
        """Return the last whole date in these lines, or else what their partial dates come to."""
        pieces = list[tuple[PartialDate, PartialDateText]]()
        for line in reversed(lines):
            text, at = " ".join(line.filled), sheet._replace(row=line.number, column=0)
            if _ABOUT_THE_FILE.search(fold_text(text)):
                continue
            labelled = keyword_of(line.filled[0]) is Keyword.DATE
            if written := (labelled and read_date(line.filled[-1])) or find_date(text):
                moment = self._resolve_order(written, text, at)
                return GameDate(
                    moment, next((where for rough, where in pieces if not rough.fits(moment)), None)
                )
            if count_figures(line) < 2 and (rough := find_partial_date(text)):
                pieces.append((rough, PartialDateText(quote(text), at)))
        if not pieces:
            return GameDate()
        year = next((rough.year for rough, _ in pieces if rough.year), None)
        rough, where = next((piece for piece in pieces if piece[0].month), pieces[0])
        return GameDate(rough._replace(year=rough.year or year).earliest(), where)

    def _resolve_order(self, written: ParsedDate, text: str, at: Location) -> datetime:
        orders = self._orders - {None}
        if not written.ambiguous:
            return written.read()
        if len(orders) == 1 and not self._reading.choices.get("dates"):
            return written.read(orders.pop())
        blanks = [AnswerField("dates", options=OPTIONS["dates"])]
        order = self._reading.choices.get("dates")
        # Whoever gives the date outright need not say how the file meant it.
        answered = bool(order or self._reading.choices.get("date"))
        readings = {"day_first": written.day_first, "month_first": written.month_first}
        self._reading.put("date_ambiguous", at, blanks, answered=answered, text=quote(text), **readings)
        return written.read(order)
