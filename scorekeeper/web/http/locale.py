"""The reader's time zone, and how dates, numbers and lists are written for them."""

from datetime import UTC, date, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import dates, localedata, numbers, units
from babel.core import get_global
from flask import has_request_context, request

from ...history.past_games import PastGame
from ...i18n.translate import browser_locales, language
from ...models import Game
from ...rules.problems import N_, quote, refuse

_zone_names = cache(available_timezones)


def format_date(day: date, style: str = "medium") -> str:
    """Return a date in words. A moment counts by the viewer's clock."""
    local = day.astimezone(viewer_zone()) if isinstance(day, datetime) else day
    return dates.format_date(local, style, language())


def game_day(game: Game | PastGame) -> date:
    """Return the day on which the game began, by the viewer's clock."""
    return (game.started_at if game.zoneless else game.started_at.astimezone(viewer_zone())).date()


def game_date(game: Game | PastGame, style: str = "medium") -> str:
    return format_date(game_day(game), style)


def format_time(moment: datetime, style: str = "medium") -> str:
    return dates.format_time(moment, style, viewer_zone(), language())


def format_datetime(moment: datetime, style: str = "medium") -> str:
    return dates.format_datetime(moment, style, viewer_zone(), language())


def format_decimal(number: float, pattern: str | None = None) -> str:
    return numbers.format_decimal(number, pattern, language())


def format_percent(share: float) -> str:
    return numbers.format_percent(share, locale=language())


def duration(minutes: int) -> str:
    """Return a length of time such as "1 hr 25 min"."""
    parts = zip(divmod(minutes, 60), ("duration-hour", "duration-minute"), strict=True)
    words = (units.format_unit(count, unit, "short", locale=language()) for count, unit in parts if count)
    return " ".join(words).replace(" ", "\N{NO-BREAK SPACE}")


def csv_separator() -> str:
    """Return what Excel expects in the browser's region: semicolons where the decimal mark is a comma."""
    code, region = next(browser_locales(), ("en", None))
    # A phone names its region also with a language that is foreign there.
    spoken_there = get_global("likely_subtags").get(f"und_{region}", "en").partition("_")[0]
    names = (f"{code}_{region}", f"{spoken_there}_{region}", code)
    name = next((name for name in names if name in localedata.locale_identifiers()), "en")
    # The Swiss have a decimal point, and semicolons all the same.
    return ";" if numbers.get_decimal_symbol(name) == "," or region in ("CH", "LI") else ","


def viewer_zone() -> tzinfo:
    """Return the time zone that an API call names, or else the one that the pages' script noted, or UTC."""
    if not has_request_context():
        return UTC
    asked = request.args.get("zone") if request.path.startswith("/api/") else None
    name = asked or request.cookies.get("zone", "")
    if name in _zone_names():
        return ZoneInfo(name)
    if asked:
        raise refuse(
            "unknown_zone",
            N_("“%(text)s” is not a time zone. Write one as America/Los_Angeles."),
            field="zone",
            text=quote(asked),
        )
    return UTC
