"""The languages, their catalogues, and which of them the reader gets."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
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
#: Where a request's language and catalogue are kept once they have been chosen.
_CHOSEN = "scorekeeper.language"
_CATALOGUE = "scorekeeper.catalogue"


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


class _American(Translations):
    """The English texts in American spelling."""

    def gettext(self, message: str) -> str:
        return _respelled(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return _respelled(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return _respelled(message)


_AMERICAN = _American()


@lru_cache(maxsize=4096)
def _respelled(text: str) -> str:
    # Placeholders such as %(colour)s keep their names.
    return re.sub(r"(?i)(?<!%\()\b(colo|favo|neighbo)ur", r"\1r", text)


def translations() -> Translations:
    """Return the reader's catalogue. English is spelled as in the first English that the browser asks for."""
    if not has_request_context():
        return catalogue("en")
    if _CATALOGUE not in request.environ:
        region = next((region for code, region in browser_locales() if code == "en"), None)
        is_american = (language(), region) == ("en", "US")
        request.environ[_CATALOGUE] = _AMERICAN if is_american else catalogue(language())
    found: Translations = request.environ[_CATALOGUE]
    return found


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
