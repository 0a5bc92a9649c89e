"""The referee and the rules page speak each language, and understand what they suggest saying."""

import re

import pytest

from scorekeeper.i18n.cards import card_name, phase_words
from scorekeeper.i18n.translate import LANGUAGES, _
from scorekeeper.rules.cards import format_groups, parse_cards
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.referee import read_dictation
from tests.support.clients import words

each_language = pytest.mark.parametrize("code", LANGUAGES)


def speaking(app, code):
    return app.test_request_context(headers={"Accept-Language": code})


def heard(text, code):
    return format_groups(read_dictation(text, code))


@pytest.mark.parametrize(
    ("code", "phase", "cards", "says"),
    [
        ("de", 1, "7 7 7 9 9", "Noch nicht Der zweite Mehrling braucht noch eine 9."),
        ("es", 1, "7 7 7 9 9", "Aún no El segundo grupo necesita un 9 más."),
        ("fr", 1, "7 7 7 9 9", "Pas encore La deuxième série demande encore un 9."),
        ("de", 8, "B1 B2 B3 B4 B5 B6 R7", "Die Farbgruppe muss einfarbig sein. Das passt nicht: rote 7."),
        ("es", 8, "B1 B2 B3 B4 B5 B6 R7", "debe ser de un solo color. No encaja: 7 rojo."),
        ("fr", 8, "B1 B2 B3 B4 B5 B6 R7", "doit être d’une seule couleur, ce qui exclut : 7 rouge."),
        ("de", 1, "7 7 7 + 9 9 S 9", "Eine Aussetzen-Karte gehört nie zu einer Gruppe."),
        ("es", 1, "7 7 7 + 9 9 S 9", "Un Salto nunca forma parte de una combinación."),
        ("fr", 1, "7 7 7 + 9 9 S 9", "Une Passe n’entre jamais dans une combinaison."),
    ],
)
def test_the_referee_gives_its_reasons_in_the_language(stranger, code, phase, cards, says):
    page = stranger.post(
        "/referee", {"card": cards.split(), "phase": phase}, headers={"Accept-Language": code}
    )
    assert says in words(page)


@pytest.mark.parametrize(
    ("code", "phases"),
    [
        ("en", ["2 sets of 3", "Set of 4 + run of 4", "7 of one colour", "Set of 5 + set of 2"]),
        ("de", ["2 Drillinge", "Vierling + 4er-Folge", "7 einer Farbe", "Fünfling + Zwilling"]),
        ("es", ["2 tríos", "Cuarteto + escalera de 4", "7 de un color", "Quinteto + pareja"]),
        ("fr", ["2 brelans", "Carré + suite de 4", "7 d’une couleur", "Série de 5 + paire"]),
    ],
)
def test_phases_have_the_names_that_players_use(app, code, phases):
    with speaking(app, code):
        assert [phase_words(CLASSIC.phases[number - 1]) for number in (1, 3, 8, 9)] == phases


@each_language
def test_the_name_of_every_card_can_be_dictated(app, code):
    texts = [f"{colour}{number}" for colour in ("", *"RBGY") for number in range(1, 13)] + ["W", "S"]
    with speaking(app, code):
        assert [heard(card_name(parse_cards(text)[0]), code) for text in texts] == texts


@each_language
def test_the_examples_can_be_dictated(app, code):
    with speaking(app, code):
        hint, table = _("Type or say: three 7s, wild"), _("On the table: 7 7 7 + 4 W 6 7")
        advice = _("How many “%(text)s”? Put the count first, as in “three 7s”.", text="")
    assert heard(hint.partition(":")[2], code) == "7 7 7 W"
    assert heard(table.partition(":")[2], code) == "7 7 7 + 4 W 6 7"
    assert heard(re.search("[“„«]([^“„«]+)[”“»].$", advice)[1], code) == "7 7 7"


@pytest.mark.parametrize(
    ("code", "text", "cards"),
    [
        ("de", "Vierling 9 plus Folge 3 bis 6", "9 9 9 9 + 3 4 5 6"),
        ("es", "cuarteto de nueves más escalera del 3 al 6", "9 9 9 9 + 3 4 5 6"),
        ("es", "un quinteto de 2 más una pareja de 8", "2 2 2 2 2 + 8 8"),
        ("fr", "carré de 9 plus suite de 3 à 6", "9 9 9 9 + 3 4 5 6"),
        ("fr", "série de cinq 2 plus paire de 8", "2 2 2 2 2 + 8 8"),
    ],
)
def test_the_names_of_groups_can_be_dictated(code, text, cards):
    assert heard(text, code) == cards


def first_answer(visitor, code, query):
    page = visitor.get("/rules", query_string={"q": query}, headers={"Accept-Language": code})
    return re.search(r'<article[^>]* id="rule-([\w-]+)"', page.text)[1]


@each_language
def test_the_suggested_question_finds_its_rule(app, stranger, code):
    with speaking(app, code):
        suggested = _("Ask: can I swap a Wild?").partition(":")[2]
    assert first_answer(stranger, code, suggested) == "wild-swap"


@pytest.mark.parametrize(
    ("code", "query", "first"),
    [
        ("de", "Darf ich einen Joker austauschen?", "wild-swap"),
        ("de", "wie viel zählt ein Joker", "values"),
        ("de", "Stapel leer", "empty-pile"),
        ("es", "¿puedo reemplazar un comodin?", "wild-swap"),
        ("es", "cuánto vale un comodín", "values"),
        ("es", "se acaba el mazo", "empty-pile"),
        ("fr", "est-ce que je peux reprendre un joker ?", "wild-swap"),
        ("fr", "combien vaut un joker", "values"),
        ("fr", "la pioche est vide", "empty-pile"),
    ],
)
def test_the_rules_answer_questions_in_the_language(stranger, code, query, first):
    assert first_answer(stranger, code, query) == first
