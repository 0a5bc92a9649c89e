"""Sheets that are easily misread give the right games, at most after a question that leads there."""

import json

import pytest

from tests.importing.files import SAMPLES, read, refusal, send

MISREAD = SAMPLES / "misread"
EXPECTED = json.loads((MISREAD / "expected.json").read_text(encoding="utf-8"))
#: All other files need no question.
ANSWERS = {"other-games.csv": {"titles": "skip"}, "two-score-columns.csv": {"column.E": "keep"}}


def described(game, undated):
    players = game["players"]
    totals = {player["name"]: player["total"] for player in players}
    return {
        "date": None if undated else game["started_at"][:10],
        "hands": len(game["hands"]) or None,
        "players": [*totals],
        "totals": None if set(totals.values()) == {None} else totals,
        "completed": {player["name"]: len(player["completed"]) for player in players},
        "winners": game["winners"],
    }


@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name]["games"]])
def test_each_file_gives_the_right_games(reader, name):
    data, answers, expected = (MISREAD / name).read_bytes(), ANSWERS.get(name, {}), EXPECTED[name]["games"]
    if answers:
        assert [problem["field"] for problem in send(reader, data).json["problems"]] == [*answers]
    answer = read(reader, data, answers)
    assert len(answer["games"]) == len(expected)
    assert answer["dated_today"] == sum(game["date"] is None for game in expected)
    for game, right in zip(answer["games"], expected, strict=True):
        found = described(game, undated=right["date"] is None)
        assert {key: found[key] for key in right} == right


def test_a_template_that_nobody_filled_in_says_so(reader):
    assert "holds no scores" in refusal(reader, (MISREAD / "unfilled-template.csv").read_bytes())[1]


def test_notes_of_one_kind_are_one_and_crowd_out_no_other(reader):
    dropped, winners = read(reader, (MISREAD / "notes-crowded-out.csv").read_bytes())["notes"]
    assert dropped.startswith("Row 109, column D: Wren has 0 points")
    assert winners.startswith("Row 2: No winner is named") and "Likewise: Row 3; Row 4;" in winners
