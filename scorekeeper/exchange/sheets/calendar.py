"""The dates of one file, which settle among themselves whether the day or the month comes first."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time

from ...rules.problems import quote
from ..choices import OPTIONS
from ..dates import Written, find_date, plain, read_date
from ..grid import Line
from ..reading import Blank, Reading
from ..spots import Spot
from .words import Word, word_of

#: Beside these, a date is that of the file and not of the game.
_ABOUT_THE_FILE = re.compile(r"export|print|generat|download|gedruckt|erstellt|imprim|genera|genere")


class Calendar:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._orders = set[str | None]()

    def learn(self, texts: Iterable[str]) -> None:
        self._orders.update(written.order for text in set(texts) if (written := find_date(text)))

    def of_cell(self, text: str, at: Spot) -> datetime | None:
        if written := read_date(text):
            return self._settle(written, text, at)
        key = f"date.{at.key}"
        self._reading.ask("date_unreadable", at, Blank(key), text=quote(text))
        day = self._reading.choices.day(key)
        return datetime.combine(day, time(12)) if day else None

    def of_titles(self, lines: Sequence[Line], sheet: Spot) -> datetime | None:
        """The date nearest to the end of these lines."""
        for line in reversed(lines):
            text = " ".join(line.filled)
            labelled = word_of(line.filled[0]) is Word.DATE
            written = read_date(line.filled[-1]) if labelled else find_date(text)
            if written and not _ABOUT_THE_FILE.search(plain(text)):
                return self._settle(written, text, sheet._replace(row=line.number, column=0))
        return None

    def _settle(self, written: Written, text: str, at: Spot) -> datetime:
        orders = self._orders - {None}
        if not written.ambiguous:
            return written.read()
        if len(orders) == 1 and not self._reading.choices.get("dates"):
            return written.read(orders.pop())
        blanks = [Blank("dates", options=OPTIONS["dates"])]
        order = self._reading.choices.get("dates")
        # Whoever gives the date outright need not say how the file meant it.
        answered = bool(order or self._reading.choices.get("date"))
        readings = {"day_first": written.day_first, "month_first": written.month_first}
        self._reading.put("date_ambiguous", at, blanks, answered=answered, text=quote(text), **readings)
        return written.read(order)
