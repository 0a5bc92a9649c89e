import pytest

from tests.importing.files import import_file
from tests.support.clients import Api, column, words

GAME = {"date": "2019-07-04", "name": ["Dad", "Mom", "Lily"], "total": ["90", "215", "60"]}


def added(api, member, **fields):
    assert "1 game added" in words(member.post("/history/add", {**GAME, **fields}))
    return api.game(api.call("GET", "/games").json["games"][0])


def outcome(game):
    return game["winners"], column(game, "rank"), [len(done) for done in column(game, "completed")]


@pytest.mark.parametrize(
    "fields",
    [
        {"phase": ["9", "finished", "4"]},
        {"phase": ["9", "10", "4"], "won": "1"},
        {"phase": ["9", "", "4"], "won": "1"},
    ],
)
def test_phases_give_everyone_a_place(api, member, fields):
    assert outcome(added(api, member, **fields)) == (["Mom"], [2, 1, 3], [8, 10, 3])
    assert "Average place 2.0" in words(member.get("/history/players/1"))


def test_of_two_finishers_the_lower_total_wins(api, member):
    assert added(api, member, phase=["finished", "finished", "10"])["winners"] == ["Dad"]


def test_a_total_may_be_below_zero(api, member):
    assert column(added(api, member, total=["-5", "0", "60"]), "total") == [-5, 0, 60]


def test_without_phases_the_losers_have_no_place(api, member):
    assert outcome(added(api, member, phase=["", "", ""], won="1"))[::2] == (["Mom"], [0, 0, 0])
    assert "Average place" not in words(member.get("/history/players/1"))


@pytest.mark.parametrize("kind", ["json", "csv", "xlsx"])
def test_phases_place_and_note_are_shown_and_exported(app, api, member, kind):
    game = added(api, member, phase=["9", "finished", "4"], place="Cabin", note="It rained")
    sheet = words(member.get(f"/games/{game['id']}/sheet"))
    assert "Cabin" in sheet and "It rained" in sheet and "Phase 9 90 2nd Phase 10 ✓ 215" in sheet
    (copy,) = import_file(Api(app, "Others"), api.call("GET", f"/export?format={kind}").data)["games"]
    assert outcome(copy) == outcome(game)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"phase": ["9", "finished", ""]}, "Choose the phase that Lily reached"),
        ({"phase": ["9", "finished", "11"]}, "Choose the phase that Lily reached"),
        ({"phase": ["4", "finished", "4"], "won": "0"}, "Dad is ticked as the winner, but someone else"),
        ({"phase": ["9", "finished", "4", ""], "won": "3"}, "A name cannot be empty"),
        ({"phase": ["9", "finished", "4"], "place": "x" * 101}, "at most 100 characters"),
    ],
)
def test_a_refusal_keeps_what_was_typed(api, member, fields, message):
    response = member.post("/history/add", {**GAME, "note": "It rained", **fields})
    assert response.status_code == 422 and message in words(response)
    assert 'value="finished" selected' in response.text and "It rained" in response.text
    assert api.call("GET", "/games").json["games"] == []
