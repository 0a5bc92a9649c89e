"""The reader's language and time zone, and how numbers are rounded and lists separated for them."""

import decimal
from datetime import tzinfo

import pytz
from babel import localedata
from babel.core import get_global
from babel.numbers import get_decimal_symbol
from flask import Flask, has_request_context, request, session
from flask_babel import Babel

from ..rules.problems import quote, refuse
from ..wording.catalogues import LANGUAGES, Catalogues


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
    wanted = [
        session.get("language"),
        *(
            tag.replace("_", "-").partition("-")[0].lower()
            for tag, quality in request.accept_languages
            if quality
        ),
    ]
    return next((code for code in wanted if code in LANGUAGES), None) or "en"


def csv_separator() -> str:
    """Return what Excel expects in the browser's region: semicolons where the decimal mark is a comma."""
    language, *rest = (request.accept_languages.best or "").lower().replace("_", "-").split("-")
    region = next((part.upper() for part in rest if len(part) == 2 or part.isdigit()), "")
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
        raise refuse("unknown_zone", field="zone", text=quote(asked))
    return pytz.utc
