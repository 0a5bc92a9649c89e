"""The languages, their catalogues, and which of them the reader gets."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.core import parse_locale
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import has_request_context, request, session

#: Each under its own name.
LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français"}
FOLDER = Path(__file__).parent.parent / "translations"
#: Where a request's language is kept once it has been chosen.
_CHOSEN = "scorekeeper.language"


@cache
def catalogue(code: str) -> Translations:
    """Return a language's catalogue, compiled on first use so that there is no build step."""
    source = FOLDER / f"{code}.po"
    if not source.exists():
        return Translations()
    compiled = BytesIO()
    with source.open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return Translations(compiled)


def language() -> str:
    """Return the language chosen on this phone, or else its browser's. Outside a request it is English."""
    if not has_request_context():
        return "en"
    environ = request.environ
    if _CHOSEN not in environ:
        # Not `best_match`, which takes English from "de-AT,en;q=0.8".
        wanted = [session.get("language"), *(code for code, _region in browser_locales())]
        environ[_CHOSEN] = next((code for code in wanted if code in LANGUAGES), "en")
    return str(environ[_CHOSEN])


def browser_locales() -> Iterator[tuple[str, str | None]]:
    """Yield each language that the browser asks for with its region, the most wanted first."""
    for tag, quality in request.accept_languages:
        with suppress(ValueError):
            if quality:
                yield parse_locale(tag.replace("-", "_"))[:2]


def translations() -> Translations:
    return catalogue(language())


def _(text: str, /, **values: Any) -> str:
    return translations().gettext(text) % values


def ngettext(one: str, many: str, count: int, /, **values: Any) -> str:
    """Return the singular or plural, with `count` in place of `%(num)s`."""
    return translations().ngettext(one, many, count) % {"num": count, **values}


def pgettext(context: str, text: str, /, **values: Any) -> str:
    return str(translations().pgettext(context, text)) % values


def all_of(items: Iterable[object]) -> str:
    return format_list([str(item) for item in items], locale=language())


def one_of(items: Iterable[object]) -> str:
    return format_list([str(item) for item in items], "or", locale=language())


def labelled(label: str, text: str) -> str:
    """Return "label: text", with the colon as the language sets it."""
    return _("%(label)s: %(text)s", label=label, text=text)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
