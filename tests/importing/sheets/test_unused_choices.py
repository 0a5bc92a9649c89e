"""Whatever was said about a file and had no effect is named."""

import pytest

from tests.importing.files import as_workbook, read, sample

HANDS = sample("per-hand.csv")
RESULTS = sample("results-only.csv")


def noted(reader, data, answers):
    return [note for note in read(reader, data, answers)["notes"] if "no effect" in note]


@pytest.mark.parametrize(
    ("data", "key", "value"),
    [
        (HANDS, "game.99", "new"),
        (RESULTS, "game.3", "new"),
        (HANDS, "cell.A3", "5"),
        (HANDS, "cell.2!B3", "5"),
        (HANDS, "line.99", "skip"),
        (HANDS, "column.Z", "skip"),
        (HANDS, "missing.99", "Ann"),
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
def test_a_choice_that_applies_to_nothing(reader, data, key, value):
    assert noted(reader, data, {key: value}) == [
        f"“{key}” applies to nothing in this file, and had no effect."
    ]


def test_choices_that_apply_are_not_noted(reader):
    text = "Played 03/04/2025\nAnn,Ben,Cy,Pot\n0,10,60,5\n5,0,,5\n1,1,1,1\n60,0,5,5"
    answers = {
        **{"dates": "dmy", "blanks": "absent", "unfinished": "end", "encoding": "utf-8", "rules": "classic"},
        **{"layout": "points", "players": "columns", "line.5": "skip", "cell.B3": "15", "game.6": "new"},
        **{"name.ann": "Anne", "player.pot": "skip"},
    }
    assert noted(reader, text, answers) == []
