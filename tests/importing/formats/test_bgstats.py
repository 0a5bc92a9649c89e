import copy
import json

import pytest

from tests.importing.files import import_file, outcomes, read, refusal, sample, stored
from tests.support.clients import column

EXPORT = json.loads(sample("bgstats.json"))


def with_play(**changes):
    export = copy.deepcopy(EXPORT)
    export["plays"] = [{**export["plays"][0], **changes}]
    return export


def scored(*scores):
    return with_play(playerScores=[{"playerRefId": n, "score": score} for n, score in enumerate(scores, 1)])


def test_only_plays_of_phase_10_are_taken(api):
    answer = import_file(api, sample("bgstats.json"))
    assert outcomes(answer) == [
        {"hands": 0, "totals": {"Ben": 120, "Ann": 147}, "winners": ["Ann"]},
        {
            "hands": 0,
            "totals": {"Ann": 300, "Anonymous player": 250, "Anonymous player (2)": None},
            "winners": [],
        },
    ]
    assert [player["name"] for player in answer["games"][0]["players"]] == ["Ben", "Ann"]
    assert [note[:34] for note in answer["notes"]] == [
        "One play of another game was left ",
        "Entry 4: BG Stats ignores this pla",
        "Entry 3: No winner is named, and t",
    ]
    first = stored(api)["games"][0]
    assert (first["started_at"], first["place"], first["note"]) == (
        "2023-07-08T20:15:00",
        "The lake",
        "Close!\nVery.",
    )
    assert "Cy" not in [player["name"] for player in stored(api)["players"]]


def test_a_play_is_known_by_its_uuid_or_else_by_its_scores(api):
    import_file(api, EXPORT)
    assert read(api, with_play(comments="Edited", playDate="2023-07-09 10:00:00"))["duplicates"] == 1
    assert import_file(api, with_play(uuid=None))["duplicates"] == 1


@pytest.mark.parametrize(
    ("score", "total"), [("72+75", 147), (" 50 + 25 - 5 ", 70), ("15.0", 15), (15, 15), ("5+", 5)]
)
def test_a_score_may_be_a_sum(reader, score, total):
    assert outcomes(read(reader, scored(score, "0")))[0]["totals"]["Ann"] == total


@pytest.mark.parametrize("score", ["2*3", "lots", "1e99", "5--5", [5], True])
def test_a_score_that_is_no_sum_is_asked_about(reader, score):
    assert refusal(reader, scored(score, "0"))[0] == "cell_unreadable"
    assert outcomes(read(reader, scored(score, "0"), {"cell.A1": "30"}))[0]["totals"]["Ann"] == 30


def test_ids_may_be_written_with_a_decimal_point(reader):
    rewritten = json.loads(sample("bgstats.json"), parse_int=float)
    assert outcomes(read(reader, rewritten)) == outcomes(read(reader, EXPORT))


def test_a_file_without_phase_10_says_so(reader):
    assert refusal(reader, with_play(gameRefId=2))[0] == "no_phase_10_plays"


def test_a_game_as_a_play(api):
    game = api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2]), (20, 0, 60), (0, 60, 70))
    response = api.call("GET", f"/games/{game['id']}/export?format=bgsplay")
    file = json.loads(response.data)
    (play,), (phase_10,) = file["plays"], file["games"]
    assert response.headers["Content-Disposition"].endswith(".bgsplay")
    assert set(file) == {"about", "players", "locations", "games", "plays", "userInfo"}
    assert (phase_10["bggId"], phase_10["highestWins"], play["gameRefId"]) == (1258, False, phase_10["id"])
    assert (play["manualWinner"], play["scoringSetting"], play["rounds"]) == (True, 2, 2)
    names = {player["id"]: player["name"] for player in file["players"]}
    assert [
        (names[s["playerRefId"]], s["score"], s["winner"], s["startPlayer"]) for s in play["playerScores"]
    ] == [
        ("Ann", "20", True, False),
        ("Ben", "60", False, True),
        ("Cy", "130", False, False),
    ]
    assert api.call("GET", f"/games/{game['id']}/export?format=bgsplay").data == response.data


def test_a_player_whom_the_file_does_not_list_is_noted(reader):
    scores = [{"playerRefId": 1, "score": "5", "winner": True}, {"playerRefId": 9, "score": "10"}]
    data = {
        "players": [{"id": 1, "name": "Ann"}],
        "games": [{"id": 1, "bggId": 1258}],
        "plays": [{"gameRefId": 1, "playerScores": scores}],
    }
    assert read(reader, data)["notes"][0].startswith("Entry 1: The file has no name for one of the players")
    assert [*outcomes(read(reader, data, {"name.?": "Ben"}))[0]["totals"]] == ["Ann", "Ben"]


@pytest.mark.parametrize(("given", "kept"), [(85, 85), (0, 0), (-5, 0), (10**30, 0), ("long", 0)])
def test_the_length_of_a_play_is_kept(api, given, kept):
    (game,) = import_file(api, with_play(durationMin=given))["games"]
    exported = json.loads(api.call("GET", f"/games/{game['id']}/export?format=bgsplay").data)
    assert exported["plays"][0]["durationMin"] == kept


def test_two_players_of_one_name_stay_two(api):
    plays = [
        {"gameRefId": 1, "playerScores": [{"playerRefId": n, "score": n * 50} for n in seats]}
        for seats in ((1, 3), (2, 3))
    ]
    players = [{"id": n, "name": name} for n, name in enumerate(("Sam", "Sam", "Ann"), 1)]
    import_file(api, {"players": players, "games": [{"id": 1, "bggId": 1258}], "plays": plays})
    assert {player["name"] for player in stored(api)["players"]} == {"Sam", "Sam (2)", "Ann"}


def test_the_anonymous_player_is_in_no_statistic(api, member):
    import_file(api, EXPORT, {"winner.3": "Anonymous player"})
    assert stored(api)["anonymous"] == ["Anonymous player", "Anonymous player (2)"]
    for path in ("/history/leaderboard", "/history/records"):
        page = member.get(path)
        assert (page.status_code, "Anonymous" in page.text) == (200, False)


def test_a_mended_play_that_is_in_the_file_twice_replaces_the_stored_one_once(api):
    import_file(api, scored("100", "200"))
    before, twice = stored(api), scored("105", "200")
    twice["plays"] += scored("110", "200")["plays"]
    answer = import_file(api, twice, {"copy": "file"})
    [game] = api.call("GET", "/games").json["games"]
    assert (answer["updated"], sorted(column(game, "total"))) == ([game["id"]], [105, 200])
    assert api.call("DELETE", f"/imports/{answer['id']}").status_code == 200
    assert stored(api)["games"][0]["outcome"] == before["games"][0]["outcome"]
