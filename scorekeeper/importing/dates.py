"""Finds the date in a cell or a title, and settles the dates of one file among themselves."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from babel.dates import get_month_names
from dateutil import parser
from dateutil.relativedelta import relativedelta

from ..exporting.document import MAX_GAMES
from ..games.details import MIDDAY
from ..rules.problems import N_, quote
from .findings import AnswerField, Findings, Location
from .options import NOBODY, OPTIONS, YEARS, ImportOptions

MONTH_LANGUAGES = ("en", "de", "de_AT", "es", "fr", "it", "nl", "pt")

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
_DAY_AND_MONTH = re.compile(r"^[^\d#]{0,12}(\d\d?([-./])\d\d?)\.?$")
#: A year or a month by itself. Anything more in a date's cell is likelier a slip.
_PERIOD = re.compile(r"(?:\D*|\d\d?[-./])\d{4}(?:\D*|[-./]\d\d?|[.,]0)")
_NOT_KNOWN = re.compile(r"\W*|n/?a|unknown|unbekannt|desconocid[oa]|inconnue?")
_LEAP_YEAR = 2000
#: A day that is out of order by no more than this is not in another year.
_SLIP = timedelta(days=31)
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


@lru_cache(maxsize=4096)
def read_date(text: str) -> ParsedDate | None:
    """Return the date in a cell that should hold one, which a spreadsheet may have left as a number."""
    if match := re.fullmatch(r"([2-7][0-9]{4})(?:[.,][0-9]+)?", text):
        from openpyxl.utils.datetime import from_excel

        text = str(from_excel(int(match[1])))
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text)).year in YEARS:
            clock = moment.time().replace(microsecond=0)
            return ParsedDate(moment.date(), moment.date(), clock if clock != time() else None)
    return find_date(text)


def read_day_and_month(text: str) -> ParsedDate | None:
    """Return a date that lacks its year, such as "Nov 28" or "28.11.", as one in `_LEAP_YEAR`."""
    if numeric := _DAY_AND_MONTH.search(text):
        return find_date(f"{numeric[1]}{numeric[2]}{_LEAP_YEAR}")
    rough = find_partial_date(text)
    if rough and rough.day and not rough.year:
        return find_date(f"{_LEAP_YEAR}-{rough.month}-{rough.day}")
    return None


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


class WrittenDate(NamedTuple):
    """Where a file says when a game was played."""

    text: str = ""
    at: Location = Location()
    #: The year that the nearest heading names.
    year: int | None = None
    #: It has to be a date, as a title need not.
    strict: bool = False
    #: The answer that takes its whole column for something else.
    for_all: AnswerField | None = None


class Calendar:
    """Reads the dates of one file, which tell each other their years and whether the day comes first."""

    def __init__(self, texts: Iterable[str], options: ImportOptions, findings: Findings) -> None:
        self._options, self._findings = options, findings
        parsed = (read_date(text) or read_day_and_month(text) for text in set(texts))
        self._orders = {each.order for each in parsed if each} - {None}

    def read_all(self, written: Sequence[WrittenDate]) -> list[datetime | None]:
        """Return when each of these games was played, in the order of the file."""
        yearless = {
            index: self._in_order(parsed, each)
            for index, each in enumerate(written)
            if not read_date(each.text) and (parsed := read_day_and_month(each.text))
        }
        days = [None if index in yearless else self.read(each) for index, each in enumerate(written)]
        if yearless:
            self._add_years(written, days, yearless)
        return days

    def read(self, written: WrittenDate) -> datetime | None:
        """Return a whole date, or the first day of a month or a year. Asks about a cell that has neither."""
        text, at = written.text, written.at
        if not text:
            return None
        if parsed := read_date(text):
            return self._in_order(parsed, written)
        rough = find_partial_date(text) if not written.strict or _PERIOD.fullmatch(text) else None
        if day := rough._replace(year=rough.year or written.year).earliest() if rough else None:
            if not self._options.given.get("date"):
                self._findings.note(
                    at,
                    "date_rough",
                    N_("“%(text)s” does not give a whole date, so %(day)s was used."),
                    text=quote(text),
                    day=day.date(),
                )
            return day
        if not written.strict or _NOT_KNOWN.fullmatch(fold_text(text)):
            self._note_unusable(written)
            return None
        field = AnswerField(f"date.{at.key}", [NOBODY])
        answered = bool(self._options.get(field.key))
        self._findings.ask(
            at,
            "date_unreadable",
            N_("“%(text)s” is not a date."),
            [field],
            answered=answered,
            for_all=written.for_all,
            text=quote(text),
        )
        return datetime.combine(chosen, MIDDAY) if (chosen := self._options.day(field.key)) else None

    def _note_unusable(self, written: WrittenDate) -> None:
        if not self._options.given.get("date"):
            self._findings.note(
                written.at,
                "date_unusable",
                N_("“%(text)s” does not give a whole date, so today's was used."),
                text=quote(written.text),
            )

    def _in_order(self, parsed: ParsedDate, written: WrittenDate) -> datetime:
        if not parsed.ambiguous:
            return parsed.read()
        order = self._options.get("dates")
        if len(self._orders) == 1 and not order:
            return parsed.read(next(iter(self._orders)))
        # Whoever gives the date outright need not say how the file meant it.
        answered = bool(order or self._options.get("date"))
        year = None if read_date(written.text) else written.year
        first, second = (parsed.read(each).date() + relativedelta(year=year) for each in OPTIONS["dates"])
        fields, text = [AnswerField("dates", OPTIONS["dates"])], quote(written.text)
        self._findings.ask(
            written.at,
            "date_ambiguous",
            N_("The date “%(text)s” is ambiguous: it could be %(day_first)s or %(month_first)s."),
            fields,
            answered=answered,
            text=text,
            day_first=first,
            month_first=second,
        )
        return parsed.read(order)

    def _add_years(
        self, written: Sequence[WrittenDate], days: list[datetime | None], yearless: dict[int, datetime]
    ) -> None:
        """Fill in the `days` that lack a year: from a new heading, or else from the game before or after."""
        known = [(index, day) for index, each in enumerate(days) if (day := each or yearless.get(index))]
        steps = [
            (b.month - a.month) % 12 or (1 if b.day >= a.day else 11) for (_, a), (_, b) in pairwise(known)
        ]
        oldest_first = sum(step > 6 for step in steps) <= len(steps) / 2
        first, years = written[min(yearless)], [each.year for each in written]
        if not any(days) and not any(years) and first.strict:
            answer = self._options.get("year")
            message = N_("“%(text)s” has no year, and neither has any other date. In which year was that?")
            fields = [AnswerField("year")]
            self._findings.ask(
                first.at, "year_missing", message, fields, answered=bool(answer), text=quote(first.text)
            )
            years = [int(answer) if answer else None] * len(written)
        for order, rising in ((known, oldest_first), (known[::-1], not oldest_first)):
            last, heading = None, None
            for index, day in order:
                if not days[index] and (year := years[index]) and year != heading:
                    days[index] = day + relativedelta(year=year)
                elif not days[index] and last:
                    near = day + relativedelta(year=last.year)
                    beyond = last - near > _SLIP if rising else near - last > _SLIP
                    days[index] = day + relativedelta(year=last.year + beyond * (1 if rising else -1))
                last, heading = days[index] or last, years[index]
        if self._options.day("date") and len(written) == 1:
            return
        if found := days[min(yearless)]:
            message = N_("Dates without a year took it from the others or a heading: “%(text)s” is %(day)s.")
            self._findings.note(first.at, "year_taken", message, text=quote(first.text), day=found.date())
        elif not first.strict:
            self._note_unusable(first)
