"""A file that was mended or played on since it was imported does not double its games."""

import json

import pytest

from tests.importing.files import as_csv, import_file, outcomes, refusal, sample, sample_rows, stored
from tests.importing.formats.test_phase10counter import BACKUP, altered

HANDS, RESULTS = sample_rows("per-hand.csv"), sample("results-only.csv").decode()
PLAYS = json.loads(sample("bgstats.json"))
MENDED = {
    "a cell": (as_csv(HANDS), as_csv([*HANDS[:3], [*HANDS[3][:-1], "115"], *HANDS[4:]])),
    "a name": (as_csv(HANDS), as_csv(HANDS).replace("Dee", "Dea")),
    "more hands": (as_csv(HANDS[:9]), as_csv(HANDS)),
    "a total": (RESULTS, RESULTS.replace(sample_rows("results-only.csv")[1][1], "995", 1)),
    "a play's score": (PLAYS, json.loads(json.dumps(PLAYS).replace("72+75", "150"))),
    "a later backup": (
        altered("DELETE FROM PointHistory WHERE pointId > (SELECT max(pointId) - 4 FROM PointHistory)"),
        BACKUP,
    ),
}


def games(api):
    return api.call("GET", "/games").json["games"]


@pytest.mark.parametrize("change", MENDED)
def test_a_mended_game_is_asked_about_replaced_and_put_back(api, change):
    first, second = MENDED[change]
    import_file(api, first)
    before = games(api)
    assert refusal(api, second)[0] == "near_match"
    answer = import_file(api, second, {"copy": "file"})
    assert (answer["games"], len(answer["updated"])) == ([], 1)
    assert [game["id"] for game in games(api)] == [game["id"] for game in before]
    assert import_file(api, second)["duplicates"] == len(before)
    api.call("DELETE", f"/imports/{answer['id']}")
    assert outcomes({"games": [*map(api.game, games(api))]}) == outcomes({"games": [*map(api.game, before)]})
    assert [game["winners"] for game in games(api)] == [game["winners"] for game in before]


@pytest.mark.parametrize(("answer", "count"), [("here", 1), ("both", 2)])
def test_the_answer_is_remembered(api, answer, count):
    first, second = MENDED["a cell"]
    import_file(api, first)
    import_file(api, second, {"copy": answer})
    assert (import_file(api, second)["duplicates"], len(stored(api)["games"])) == (1, count)
