"""The languages, their catalogues, and Flask-Babel's functions with types."""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import flask_babel
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask_babel import Domain

#: Each under its own name.
LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français"}
FOLDER = Path(__file__).parent.parent / "translations"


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


class Catalogues(Domain):  # type: ignore[misc]
    def get_translations(self) -> Translations:
        return catalogue(language())


def _(text: str, /, **values: Any) -> str:
    return str(flask_babel.gettext(text)) % values


def ngettext(one: str, many: str, count: int, /, **values: Any) -> str:
    """Return the singular or plural, with `count` in place of `%(num)s`."""
    return str(flask_babel.ngettext(one, many, count, **values))


def pgettext(context: str, text: str, /, **values: Any) -> str:
    return str(flask_babel.pgettext(context, text)) % values


def language() -> str:
    locale = flask_babel.get_locale()
    return str(locale.language) if locale else "en"


def all_of(items: Iterable[object]) -> str:
    return format_list([str(item) for item in items], locale=language())


def one_of(items: Iterable[object]) -> str:
    return format_list([str(item) for item in items], "or", locale=language())


def labelled(label: str, text: str) -> str:
    """Return "label: text", with the colon as the language sets it."""
    return _("%(label)s: %(text)s", label=label, text=text)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
