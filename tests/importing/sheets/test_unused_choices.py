"""Whatever was said about a file and had no effect is named."""

import pytest

from scorekeeper.exchange.formats.readers import read_file
from scorekeeper.exchange.importing.choices import Choices
from scorekeeper.exchange.importing.reading import Reading
from tests.importing.files import as_workbook, sample

HANDS = sample("per-hand.csv")
RESULTS = sample("results-only.csv")


def noted(data, answers, **options):
    reading = Reading(Choices(answers.items(), **options))
    read_file(data if isinstance(data, bytes) else data.encode(), reading)
    for build in reading.games:
        for name in build().names:
            reading.choices.name_for(name)
    reading.note_unused_choices()
    return [(note.code, note.params["key"]) for note in reading.notes if "key" in note.params]


@pytest.mark.parametrize(
    ("data", "key", "value"),
    [
        (HANDS, "game.99", "new"),
        (RESULTS, "game.3", "new"),
        (HANDS, "cell.A3", "5"),
        (HANDS, "cell.2!B3", "5"),
        (HANDS, "line.99", "skip"),
        (HANDS, "column.Z", "skip"),
        (HANDS, "missing.3", "Ann"),
        (HANDS, "layout.2", "points"),
        (HANDS, "blanks", "absent"),
        (HANDS, "unfinished", "end"),
        (RESULTS, "dates", "dmy"),
        (RESULTS, "date.A2", "2020-01-01"),
        (as_workbook(One=[["Ann", "Ben"], ["0", 5]]), "encoding", "cp1252"),
        (sample("bgstats.json"), "players", "rows"),
        (HANDS, "layuot", "points"),
        (HANDS, "rules.1", "classic"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_choice_that_applies_to_nothing(data, key, value):
    assert noted(data, {key: value}) == [("choice_unused", key)]


def test_choices_that_apply_are_not_noted():
    text = "Played 03/04/2025\nAnn,Ben,Cy,Pot\n0,10,60,5\n5,0,,5\n1,1,1,1\n60,0,5,5"
    answers = {
        **{"dates": "dmy", "blanks": "absent", "unfinished": "end", "encoding": "utf-8", "rules": "classic"},
        **{"layout": "points", "players": "columns", "line.5": "skip", "cell.B3": "15", "game.6": "new"},
        **{"name.ann": "Anne", "player.pot": "skip"},
    }
    assert noted(text, answers) == []


def test_a_choice_that_another_overrules():
    assert noted(HANDS, {"layout": "running", "layout.1": "points"}) == [("choice_unused", "layout")]
    answers = {"name.ann": "Anne", "name.Ann": "Annie", "name.Zed": "Al"}
    assert noted(HANDS, answers) == [("choice_unused", "name.ann"), ("name_unused", "name.Zed")]


def test_the_preview_may_send_its_own_fields_and_answers_that_became_needless():
    answers = {"do": "preview", "winner.2": "Ann", "name.Zed": "Zed", "cell.2!B3": "5", "dates": ""}
    assert noted(HANDS, answers, from_preview=True) == []
    assert noted(HANDS, {**answers, "dates": "dmy"}, from_preview=True) == [("choice_unused", "dates")]
