"""The catalogues are whole, and fit the source. `python -m tools.catalogues` brings them up to date."""

import ast
import re

import pytest
from babel.messages import Catalog, Message

from scorekeeper.i18n.translate import catalogue
from tools.catalogues import ROOT, TRANSLATED, forms, marked, read, unfinished, updated, write

each_language = pytest.mark.parametrize("code", TRANSLATED)
PLACEHOLDER = re.compile(r"%\((\w+)\)s")
MARKERS = {"_", "N_", "Nn_", "gettext", "ngettext", "pgettext"}


@pytest.fixture(scope="module")
def uses():
    return list(marked())


def keys(messages):
    return {(message.context, forms(message.id)) for message in messages if message.id}


@each_language
def test_no_string_is_missing_empty_fuzzy_or_obsolete(code, uses):
    found = read(code)
    assert keys(uses) - keys(found) == set(), "missing"
    assert keys(unfinished(found)) == set(), "empty or fuzzy"
    assert (keys(found) - keys(uses)) | keys(found.obsolete.values()) == set(), "obsolete"


@each_language
def test_placeholders_and_plural_forms_match(code):
    found = read(code)
    for message in list(found)[1:]:
        english = set(PLACEHOLDER.findall(" ".join(forms(message.id))))
        translations = forms(message.string)
        assert len(translations) == (found.num_plurals if message.pluralizable else 1), message.id
        for form, text in enumerate(translations):
            assert "%" not in PLACEHOLDER.sub("", text).replace("%%", ""), text
            # "One card" may spell its number out, where the English does.
            spelt = message.pluralizable and form == 0 and "%(num)s" not in message.id[0]
            assert english - ({"num"} if spelt else set()) <= set(PLACEHOLDER.findall(text)) <= english, text


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("de", ["Punkte", "Punkt", "Punkte", "Punkte"]),
        ("es", ["puntos", "punto", "puntos", "puntos"]),
        ("fr", ["point", "point", "points", "points"]),
    ],
)
def test_the_plural_follows_the_language(code, words):
    assert [catalogue(code).ngettext("point", "points", count) for count in (0, 1, 2, 10**6)] == words


def test_no_text_has_two_plurals(uses):
    """A catalogue knows a string by its singular, so one of the two would be lost."""
    assert len({(context, texts[0]) for context, texts in keys(uses)}) == len(keys(uses))


def test_extraction_finds_all_that_the_code_marks(uses):
    """Babel reads tokens: it misses a call inside an f-string, and garbles `_("a" if b else "c")`."""
    known = {text for context, texts in keys(uses) for text in (context, *texts)}
    calls = [
        node
        for path in (ROOT / "scorekeeper").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in MARKERS
    ]
    given = [
        text
        for call in calls
        for argument in call.args
        for text in ((argument.body, argument.orelse) if isinstance(argument, ast.IfExp) else (argument,))
    ]
    assert not any(isinstance(text, ast.JoinedStr) for text in given)
    texts = {text.value for text in given if isinstance(text, ast.Constant) and isinstance(text.value, str)}
    assert texts and texts - known == set()


def test_an_update_keeps_translations_drops_unused_ones_and_guesses_nothing(tmp_path):
    old = Catalog("de")
    old.add("Save hand", "Speichern", user_comments=["It must fit the pad."])
    old.add("Dealer", "Geber", flags=["fuzzy"])
    old.add("Gone", "Weg")
    old.add(("hand", "hands"), ("Runde", "Runden"))
    texts = ["Save hand", "Save hands", "Dealer", ("hand", "more hands")]
    uses = [*map(Message, texts), Message("Save hand", context="menu")]
    write(updated(old, uses), tmp_path)
    new = read("de", tmp_path)
    assert keys(new) == keys(uses) and not new.obsolete
    assert keys(unfinished(new)) == keys(uses[1:])
    assert (new["Save hand"].string, new["Save hand"].user_comments) == (
        "Speichern",
        ["It must fit the pad."],
    )
    before = (tmp_path / "de.po").read_bytes()
    write(updated(new, uses), tmp_path)
    assert (tmp_path / "de.po").read_bytes() == before
