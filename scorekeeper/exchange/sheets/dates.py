"""Finds the date in a cell or a title. dateutil reads it, with the month names of several languages."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from babel.dates import get_month_names
from dateutil import parser

from ...games.details import MIDDAY
from ..limits import MAX_GAMES

YEARS = range(1900, 2100)
MONTH_LANGUAGES = ("en", "de", "de_AT", "es", "fr", "it", "nl", "pt")
_SPREADSHEET_EPOCH = date(1899, 12, 30)

# dateutil's fuzzy mode would take any number in a title for a day, so these mark out the date for it.
_DAY = r"(?<!\d)(?P<day>[0-3]?\d)(?!\d)(?:st|nd|rd|th|er)?"
_MONTH = r"(?<![a-z])(?P<month>[a-z]{3,10})(?![a-z])"
#: Two digits may as well be a time, a count, or the end of "Dec 24-26, 2025".
_YEAR = (
    r"(?:\d{4}|\d\d(?![:.]\d|[, ]+(?:19|20)\d\d| ?(?:[ap]m|h|uhr)\b"
    r"| (?:players|hands|rounds|spieler|runden|jugadores|manos|rondas|joueurs|manches)))(?!\d)"
)
_WHOLE_DATES = (
    r"(?<!\d)\d{4}(?:[-/._年]|\. )\d\d?(?:[-/._月]|\. )\d\d?(?!\d)",
    r"(?<![\d./-])(?P<first>\d\d?)(?P<gap> ?)(?P<mark>[-/.]) ?\d\d?(?P=gap)(?P=mark) ?"
    r"(?:\d{4}|\d\d(?!:))(?!\d)",
    rf"{_DAY}(?:[-./ ]{{0,2}}| - (?=\w+ - ))(?:of |de )?{_MONTH}[-.,/ ']*(?:del? )?{_YEAR}",
    rf"{_MONTH}[-./ ]*{_DAY}[-,/ ']+{_YEAR}",
    rf"(?<!\d)\d{{4}}[-./ ]+{_MONTH}[-./ ]+{_DAY}",
)
_MONTHS_WITHOUT_DAY_OR_YEAR = (
    rf"{_MONTH}[-./ ]*{_DAY}",
    rf"{_DAY}\.? ?(?:of |de )?{_MONTH}",
    rf"{_MONTH}[-.,/ ]*(?:del? )?\d{{4}}",
    rf"\d{{4}}[-.,/ ]*{_MONTH}",
    r"^(?P<month>\d\d?)[-./]\d{4}$",
    r"^\d{4}[-./](?P<month>\d\d?)$",
)
#: Numbers that are never a day: the game's own name, "#2", and the 2 of "Game 2 Dec 24".
_NO_DAY = re.compile(
    r"(?<![a-z])(?:phase|fase|ph?)[-_ ]?10(?!\d)[-_]?|(?:#|\bn[or]\.) ?\d{1,3}(?![\d./-])"
    r"|\b(?:game|match|round|table|week|spiel|partie|runde|tisch|partida|juego|jeu) ?\d\d?(?= [a-z]+ \d\d?\b)"
)
_LONE_YEAR = re.compile(r"(?<![\d#])(?:19[89]\d|20\d\d)(?!\d| ?(?:p[ou]i?n|pts))")
_DATE_SHAPED = re.compile(r"(?<![\d.])\d\d?(?:\.\d\d?\.|([-/])\d\d?\1\d\d)|(?<!\d)\d\d/\d\d(?!\d)")
_CLOCK = re.compile(r"(?<![\d:+])\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?")


class ParsedDate(NamedTuple):
    """What a date can mean. Both readings are the same where its spelling leaves no doubt."""

    day_first: date | None
    month_first: date | None
    clock: time | None = None

    @property
    def ambiguous(self) -> bool:
        return bool(self.day_first and self.month_first) and self.day_first != self.month_first

    @property
    def order(self) -> str | None:
        """Return "dmy" or "mdy" if only that order makes this a date, and otherwise None."""
        return "dmy" if not self.month_first else "mdy" if not self.day_first else None

    def read(self, order: str | None = None) -> datetime:
        """Return the date in this order, at midday if it has no time."""
        day = (self.month_first if order == "mdy" else self.day_first) or self.day_first or self.month_first
        assert day
        return datetime.combine(day, self.clock or MIDDAY)


class PartialDate(NamedTuple):
    """What can be made of something that is meant as a date, but is incomplete or impossible."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    def fits(self, whole: date) -> bool:
        parts = zip(self, (whole.year, whole.month, whole.day), strict=True)
        return any(self) and all(own in (None, other) for own, other in parts)

    def earliest(self) -> datetime | None:
        """Return the first day that it can mean, or None without a year."""
        for day in (self.day or 1, 1):
            with suppress(ValueError):
                return datetime.combine(date(self.year or 0, self.month or 1, day), MIDDAY)
        return None


def fold_text(text: str) -> str:
    """Return the text in lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


@lru_cache(maxsize=4096)
def find_date(text: str) -> ParsedDate | None:
    """Return the first whole date anywhere in the text."""
    text = _searchable(text)
    for match in _matches(_WHOLE_DATES, text):
        written, parts = re.sub(r"[\W_年月]+", " ", match[1]), match.groupdict()
        day_first = month_first = _parse(written, dayfirst="first" in parts)
        if "first" in parts:
            # dateutil swaps the two where only that makes a date.
            day_first, month_first = (
                day if day and getattr(day, part) == int(parts["first"]) else None
                for day, part in ((day_first, "day"), (_parse(written), "month"))
            )
            # Nobody who writes dots puts the month first.
            month_first = day_first if parts["mark"] == "." and day_first else month_first
        if day_first or month_first:
            return ParsedDate(day_first, month_first, _clock(text))
    return None


@lru_cache(maxsize=4096)
def find_partial_date(text: str) -> PartialDate | None:
    """Return such as "2019", "December 2019", "Dec 24" or "31.02.2025", from a text with no whole date."""
    text = _searchable(text)
    years = set(_LONE_YEAR.findall(text))
    year = int(years.pop()) if len(years) == 1 else None
    if match := next(_matches(_MONTHS_WITHOUT_DAY_OR_YEAR, text), None):
        day = match.groupdict().get("day")
        return PartialDate(year, month_number(match["month"]), int(day) if day else None)
    return PartialDate(year) if year or _DATE_SHAPED.search(text) else None


def month_number(text: str) -> int | None:
    if re.fullmatch(r"0?[1-9]|1[0-2]", text):
        return int(text)
    return _vocabulary().month(fold_text(text).strip("."))


def read_date(text: str) -> ParsedDate | None:
    """Return the date in a cell that should hold one, which a spreadsheet may have left as a number."""
    if match := re.fullmatch(r"([2-7][0-9]{4})(?:[.,][0-9]+)?", text):
        serial = _SPREADSHEET_EPOCH + timedelta(int(match[1]))
        return ParsedDate(serial, serial)
    return find_date(re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", text))


def _searchable(text: str) -> str:
    return _NO_DAY.sub("; ", fold_text(text[:200]))


def _matches(patterns: tuple[str, ...], text: str) -> Iterator[re.Match[str]]:
    """Yield every match, overlapping or not, but for those whose word is no month."""
    for pattern in patterns:
        for match in re.finditer(f"(?=({pattern}))", text):
            if "month" not in match.groupdict() or month_number(match["month"]):
                yield match


@lru_cache(maxsize=MAX_GAMES)
def _parse(written: str, dayfirst: bool = False) -> date | None:
    with suppress(ValueError, OverflowError):
        day = parser.parse(written, _vocabulary(), dayfirst=dayfirst).date()
        return day if day.year in YEARS else None
    return None


def _clock(text: str) -> time | None:
    if match := _CLOCK.search(text):
        with suppress(ValueError):
            clock = parser.parse(match[0]).time()
            # A spreadsheet gives midnight to a date without a time.
            return clock if clock.hour or clock.minute else None
    return None


@cache
def _vocabulary() -> parser.parserinfo:
    months = {number: list[str]() for number in range(1, 13)} | {3: ["mrz", "maerz"], 9: ["sept"]}
    for language in MONTH_LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months[number].append(fold_text(name).strip("."))

    class Vocabulary(parser.parserinfo):
        MONTHS = [tuple(names) for names in months.values()]  # type: ignore[misc]  # noqa: RUF012
        JUMP = [*parser.parserinfo.JUMP, "de", "del", "er"]  # noqa: RUF012

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            # Phase 10 came out in 1982.
            return year if century_specified or year > 99 else year + (1900 if year >= 80 else 2000)

    return Vocabulary()
