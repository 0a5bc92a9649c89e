"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from babel.dates import get_month_names

YEARS = range(1900, 2100)
_LANGUAGES = ("en", "de", "de_AT", "es", "fr", "it", "nl", "pt")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_YEAR = r"(?P<year>\d{4}|\d{2}(?!:))(?!\d)"
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})(?:[-/._年]|\. )(\d{1,2})(?:[-/._月]|\. )(\d{1,2})(?!\d)")
_YEAR_LAST = re.compile(rf"(?<![\d./-])(\d{{1,2}}) ?([-/.]) ?(\d{{1,2}}) ?\2 ?{_YEAR}")
_DAY = r"(?<!\d)(?P<day>\d{1,2})(?:st|nd|rd|th|er)?"
_MONTH = r"(?<![a-z])(?P<month>[a-z]{3,10})"
_WORDED = (
    re.compile(rf"(?={_DAY}[-./ ]*(?:of |de )?{_MONTH}[-.,/ ']*(?:del? )?{_YEAR})"),
    re.compile(rf"(?={_MONTH}[-./ ]*{_DAY}[-,/ ']+{_YEAR})"),
    re.compile(rf"(?=(?<!\d)(?P<year>\d{{4}})[-./ ]+{_MONTH}[-./ ]+{_DAY}(?!\d))"),
)
_CLOCK = re.compile(r"(?<![\d:+])(\d{1,2}):(\d{2})(?::(\d{2}))?(?:\.\d+)? ?([ap]m)?")


class Written(NamedTuple):
    """What a date can mean. Both readings are the same where its spelling leaves no doubt."""

    day_first: date | None
    month_first: date | None
    clock: time | None = None

    @property
    def ambiguous(self) -> bool:
        return bool(self.day_first and self.month_first) and self.day_first != self.month_first

    @property
    def order(self) -> str | None:
        """What this date proves about the others in its file."""
        return "dmy" if not self.month_first else "mdy" if not self.day_first else None

    def read(self, order: str | None = None) -> datetime:
        """Midday stands in for an unknown time."""
        day = (self.month_first if order == "mdy" else self.day_first) or self.day_first or self.month_first
        assert day
        return datetime.combine(day, self.clock or time(12))


def plain(text: str) -> str:
    """Lower case, without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


@lru_cache(maxsize=4096)
def find_date(text: str) -> Written | None:
    """The first date anywhere in the text."""
    text = plain(text[:200])
    for day_first, month_first in _readings(text):
        if day_first or month_first:
            return Written(day_first, month_first, _clock(text))
    return None


def read_date(text: str) -> Written | None:
    """A cell that should be a date, which a spreadsheet may have left as its serial number."""
    if match := re.fullmatch(r"([2-7][0-9]{4})(?:[.,][0-9]+)?", text):
        serial = _SPREADSHEET_EPOCH + timedelta(int(match[1]))
        return Written(serial, serial)
    if re.fullmatch(r"[0-9]{8}", text) and (day := _day(text[:4], text[4:6], text[6:])):
        return Written(day, day)
    return find_date(text)


def _readings(text: str) -> Iterator[tuple[date | None, date | None]]:
    for match in _YEAR_FIRST.finditer(text):
        day = _day(*match.groups())
        yield day, day
    for match in _YEAR_LAST.finditer(text):
        one, mark, two, year = match.groups()
        day_first, month_first = _day(year, two, one), _day(year, one, two)
        # Nobody who writes dots puts the month first.
        yield day_first, day_first if mark == "." and day_first else month_first
    for pattern in _WORDED:
        for match in pattern.finditer(text):
            if month := _months().get(match["month"]):
                day = _day(match["year"], month, match["day"])
                yield day, day


def _day(year: str, month: str | int, day: str) -> date | None:
    # Phase 10 came out in 1982.
    full = int(year) + (0 if len(year) == 4 else 1900 if int(year) >= 80 else 2000)
    with suppress(ValueError):
        return date(full, int(month), int(day)) if full in YEARS else None
    return None


def _clock(text: str) -> time | None:
    match = _CLOCK.search(text)
    if not match:
        return None
    hour = int(match[1]) % 12 + 12 * (match[4] == "pm") if match[4] else int(match[1])
    with suppress(ValueError):
        # A spreadsheet gives midnight to a date without a time.
        return time(hour, int(match[2]), int(match[3] or 0)) if hour or int(match[2]) else None
    return None


@cache
def _months() -> dict[str, int]:
    months = {"sept": 9, "mrz": 3, "maerz": 3}
    for language in _LANGUAGES:
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        ):
            months |= {plain(name).strip("."): number for number, name in names.items()}
    return months
