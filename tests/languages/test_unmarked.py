"""Every page under a catalogue that has no Latin letters: a word that is left was never marked."""

import re
from html.parser import HTMLParser

import pytest
from babel.dates import get_day_names, get_month_names
from babel.support import NullTranslations

from scorekeeper.i18n import translate
from tests.support.clients import Visitor
from tests.support.world import World, crawl
from tools.catalogues import ROOT

SHOWN = ("alt", "aria-label", "placeholder", "title", "label")
#: What the `World` typed, proper names, and what Babel words by itself.
THE_SAME = {
    *("Ann", "Ben", "Cy", "Dee", "Testers", "Kitchen", "Note", "Ours", "old", "csv"),
    *("Summer", "Winter"),
    *("Scorekeeper", "SCOREKEEPER", "BG", "Stats", "CSV", "XLSX", "JSON"),
    *translate.LANGUAGES.values(),
    *("and", "or", "AM", "PM"),
    *(name for width in ("wide", "abbreviated") for name in get_month_names(width, locale="en").values()),
    *(name for width in ("wide", "abbreviated") for name in get_day_names(width, locale="en").values()),
}


class Blanked(NullTranslations):
    def gettext(self, text):
        return re.sub(r"(%\(\w+\)s)|[A-Za-z]", lambda found: found[1] or "·", text)

    def ngettext(self, one, many, count):
        return self.gettext(many)

    def pgettext(self, context, text):
        return self.gettext(text)


class Words(HTMLParser):
    """What a page shows or reads out."""

    def __init__(self, page):
        super().__init__()
        self.found = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name in SHOWN:
                self.handle_data(value or "")

    def handle_data(self, text):
        self.found |= set(re.findall(r"[A-Za-zñç]{2,}", re.sub(r"http://\S+", "", text)))


@pytest.fixture
def blanked(monkeypatch):
    monkeypatch.setattr("scorekeeper.i18n.translate.catalogue", lambda code: Blanked())


def unmarked(responses):
    pages = {
        response.request.full_path: Words(response.text).found - THE_SAME
        for response in responses
        if response.mimetype in ("text/html", "image/svg+xml") and not response.location
    }
    assert pages
    return {path: found for path, found in pages.items() if found}


@pytest.mark.parametrize("who", ["member", "guest"])
def test_no_page_has_unmarked_words(app, blanked, who):
    world = World(app)
    link = world.api.link if who == "member" else world.api.game_link(world.games["playing"], who)
    assert unmarked(crawl(world, Visitor(app, link))) == {}


def test_no_verdict_has_unmarked_words(stranger, blanked):
    hands = ["", "7 7 7 9 9 9", "7 7 7 9 S", "1 2 3 4 5 6 W 8 8 8 12", "B1 B2 3", "8 9", "5"]
    for question in ("meld", "hit", "hand"):
        for cards in hands:
            asked = {"ask": question, "card": cards.split(), "phase": 2, "groups_said": "7 7 7 + 4 W 6 7"}
            answer = stranger.post("/referee", asked)
            assert (answer.status_code, unmarked([answer])) == (200, {}), asked


@pytest.mark.parametrize(
    "cells",
    [
        "1,Ann,Ben\n1,0,15\n2,60,0",
        ",Ann,Ben,Cy\n1,0,,\n2,Kitchen,0,5\n4,0,5,400",
        "03/04/2024\nAnn,Ben\n0,15\n5,15",
        "Kitchen",
    ],
)
def test_no_preview_of_an_import_has_unmarked_words(member, blanked, cells):
    assert unmarked([member.post("/import/preview", {"pasted": cells})]) == {}


def test_scripts_and_stylesheets_hold_no_sentences():
    for path in [*(ROOT / "static/js").rglob("*.js"), *(ROOT / "static/css").glob("*.css")]:
        code = re.sub(r"(?s)/\*.*?\*/|(?<!:)//[^\n]*", "", path.read_text(encoding="utf-8"))
        assert re.findall(r"""["'`][A-Z][a-z]+(?: [a-z]+|[.…!?]["'`])|content: *"[A-Za-z]""", code) == [], (
            path.name
        )
