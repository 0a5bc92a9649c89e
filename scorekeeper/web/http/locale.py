"""The reader's language and time zone, and how numbers are rounded and lists separated for them."""

import decimal
from collections.abc import Iterator
from contextlib import suppress
from datetime import tzinfo

import pytz
from babel import localedata
from babel.core import get_global, parse_locale
from babel.numbers import get_decimal_symbol
from flask import Flask, has_request_context, request, session
from flask_babel import Babel

from ...i18n.translate import LANGUAGES, Catalogues
from ...rules.problems import N_, quote, refuse


class _Babel(Babel):  # type: ignore[misc]
    domain_instance = Catalogues()


def install(app: Flask) -> None:
    _Babel(app, locale_selector=_language, timezone_selector=viewer_zone)
    app.before_request(_round_halves_up)


def _round_halves_up() -> None:
    """Make Babel round halves up. The thread's default decimal context would show 5 of 8 as 62%."""
    decimal.getcontext().rounding = decimal.ROUND_HALF_UP


def _language() -> str:
    if not has_request_context():
        return "en"
    # Not `best_match`, which takes English from "de-AT,en;q=0.8".
    wanted = [session.get("language"), *(language for language, _region in _browser_locales())]
    return next((code for code in wanted if code in LANGUAGES), None) or "en"


def _browser_locales() -> Iterator[tuple[str, str | None]]:
    """Yield each language that the browser asks for with its region, the most wanted first."""
    for tag, quality in request.accept_languages:
        with suppress(ValueError):
            if quality:
                yield parse_locale(tag.replace("-", "_"))[:2]


def csv_separator() -> str:
    """Return what Excel expects in the browser's region: semicolons where the decimal mark is a comma."""
    language, region = next(_browser_locales(), ("en", None))
    # A phone names its region also with a language that is foreign there.
    spoken_there = get_global("likely_subtags").get(f"und_{region}", "en").partition("_")[0]
    names = (f"{language}_{region}", f"{spoken_there}_{region}", language)
    name = next((name for name in names if name in localedata.locale_identifiers()), "en")
    # The Swiss have a decimal point, and semicolons all the same.
    return ";" if get_decimal_symbol(name) == "," or region in ("CH", "LI") else ","


def viewer_zone() -> tzinfo:
    """Return the time zone that an API call names, or else the one that the pages' script noted, or UTC."""
    if not has_request_context():
        return pytz.utc
    asked = request.args.get("zone") if request.path.startswith("/api/") else None
    name = asked or request.cookies.get("zone", "")
    if name in pytz.all_timezones_set:
        return pytz.timezone(name)
    if asked:
        raise refuse(
            "unknown_zone",
            N_("“%(text)s” is not a time zone. Write one as America/Los_Angeles."),
            field="zone",
            text=quote(asked),
        )
    return pytz.utc
