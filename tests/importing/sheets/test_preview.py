"""The questions about the less common shapes can be answered on the page."""

import pytest

from tests.support.clients import words
from tests.web.files.test_importing import games, resend

LONG = "Round,Player,Score\n1,Ann,0\n1,Ben,15\n2,Ann,5\n2,Ben,0\n"


@pytest.mark.parametrize(
    ("text", "question", "answer", "totals"),
    [
        (LONG + "2,Ben,10", "Ben has another row for this hand", {"line.6": "skip"}, [5, 15]),
        (LONG + "2,,10", "What is “2 10”?", {"line.6": "skip"}, [5, 15]),
        (
            "Date,Ann,Ben,Cy,Winner\n2024-01-01,200,0,300,Ann",
            "Ben has 0 points",
            {"cell.C2": "0"},
            [200, 0, 300],
        ),
    ],
)
def test_a_question_is_shown_and_its_answer_counts(api, member, text, question, answer, totals):
    preview = member.post("/import", {"pasted": text})
    assert question in words(preview)
    assert f'name="{next(iter(answer))}"' in preview.text
    preview = resend(member, preview, "preview", **answer)
    assert "no effect" not in words(preview)
    resend(member, preview)
    (game,) = games(api)["games"]
    assert [player["total"] for player in api.game(game)["players"]] == totals
