import json
import sqlite3
from contextlib import closing
from random import Random

import pytest

from tests.importing.counter_backups import BACKUP, altered, many
from tests.importing.files import import_file, outcomes, read, refusal, sample, send, stored
from tests.support.clients import Api, words

EXPECTED = json.loads(sample("shapes/expected.json"))["phase10counter-backup.db"]["games"]
TOTALS = [game["totals"] for game in EXPECTED]
NO_ZEROS = "DELETE FROM PointHistory WHERE point = 0;"


def phases(answer):
    return [{p["name"]: len(p["completed"]) for p in game["players"]} for game in answer["games"]]


def ticks():
    query = "SELECT name, sum(NOT open) FROM Player JOIN Phases USING (player_id) WHERE Player.game_id = ?"
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(BACKUP)
        return [dict(connection.execute(f"{query} GROUP BY name", [game])) for game in (1, 2)]


def test_scores_that_line_up_become_hands_and_arrive_once(api):
    answer = import_file(api, BACKUP)
    assert [
        {"date": game["started_at"][:10], "hands": found["hands"], "totals": found["totals"]}
        for game, found in zip(answer["games"], outcomes(answer), strict=True)
    ] == EXPECTED
    assert (phases(answer), answer["read_as"]) == (ticks(), "Phase10Counter")
    assert [game["status"] for game in answer["games"]] == ["finished", "playing"]
    assert [game["note"] for game in stored(api)["games"]] == ["Porch", "Rainy Sunday"]
    assert (import_file(api, BACKUP)["duplicates"], len(stored(api)["games"])) == (2, 2)


@pytest.mark.parametrize(
    "script",
    [
        NO_ZEROS,
        "DELETE FROM PointHistory WHERE pointId IN (5, 50)",
        "INSERT INTO PointHistory SELECT 0, player_id, game_id, NULL, 1 FROM Player",
    ],
    ids=["no zeros typed", "one zero forgotten", "a hand in which all went out"],
)
def test_other_scores_keep_totals_and_phases_and_invent_no_hands(api, app, member, script):
    answer = import_file(api, altered(script))
    assert [(game["hands"], game["totals"]) for game in outcomes(answer)] == [(0, each) for each in TOTALS]
    assert phases(answer) == ticks()
    finished, unfinished = answer["games"]
    assert finished["winners"] == read(Api(app), BACKUP)["games"][0]["winners"] != []
    assert answer["notes"][0].startswith("The app's high scores")
    assert answer["notes"][1].startswith("Porch: The scores do not line up")
    assert "Milo" in words(member.get(f"/games/{unfinished['id']}/sheet"))
    assert phases(read(Api(app), api.call("GET", "/export").data)) == ticks()
    assert api.play(unfinished, (0, 5, 5, 5))["players"][1]["total"] == 145


def test_hands_that_contradict_the_phases_give_way_to_them(reader):
    answer = read(reader, altered("UPDATE Phases SET open = phase > 0 WHERE player_id = 5"))
    assert (outcomes(answer)[1]["hands"], phases(answer)[1]) == (0, {**ticks()[1], "Alba": 1})


@pytest.mark.parametrize("which", ["phase >= 0", "phase = 9"])
def test_phases_that_nobody_ticked_off_follow_from_the_hands(reader, which):
    data = altered(f"UPDATE Phases SET open = 1 WHERE {which}")
    assert outcomes(read(reader, data)) == outcomes(read(reader, BACKUP))


def test_with_neither_hands_nor_ticks_only_the_totals_are_known(reader):
    answer = read(reader, altered(NO_ZEROS + "UPDATE Phases SET open = 1"))
    assert [(game["status"], game["winners"]) for game in answer["games"]] == [("finished", [])] * 2


def test_finishers_with_equal_totals_leave_the_winner_to_pick(reader):
    data = altered(NO_ZEROS + "UPDATE Phases SET open = 0 WHERE game_id = 1")
    assert read(reader, data)["games"][0]["winners"] == []
    assert read(reader, data, {"winner.1": "Greer"})["games"][0]["winners"] == ["Greer"]


@pytest.mark.parametrize("script", ["", NO_ZEROS])
def test_an_unfinished_game_can_be_ranked_as_it_stands(reader, script):
    assert read(reader, altered(script), {"unfinished": "end"})["games"][1]["winners"] == ["Alba"]


def test_a_total_below_zero_is_kept(reader):
    answer = read(reader, altered("INSERT INTO PointHistory VALUES (-150, 5, 2, NULL, 1)"))
    assert (outcomes(answer)[1]["totals"]["Alba"], phases(answer)) == (-10, ticks())


SCHEMA_5 = "ALTER TABLE Player DROP order_index; ALTER TABLE Player DROP show_marker; PRAGMA user_version=5;"
SCHEMA_4 = SCHEMA_5 + "ALTER TABLE Game DROP gameType; PRAGMA user_version=4"


@pytest.mark.parametrize(
    "data",
    [altered(SCHEMA_5), altered(SCHEMA_4), BACKUP[:18] + b"\2\2" + BACKUP[20:]],
    ids=["schema 5", "schema 4", "write-ahead log"],
)
def test_other_backups_of_the_same_games(reader, data):
    assert outcomes(read(reader, data)) == outcomes(read(reader, BACKUP))


@pytest.mark.parametrize(("kind", "edition"), [("flip", "flip"), ("masters", "masters"), ("new", "classic")])
def test_the_game_type_gives_the_rules(reader, kind, edition):
    data = altered(f"UPDATE Game SET gameType = '{kind}'")
    answer = read(reader, data)
    assert (answer["games"][0]["rules"]["edition"], phases(answer)) == (edition, ticks())
    assert ("“new” is not known" in str(answer["notes"])) == (kind == "new")
    assert read(reader, data, {"rules": "ravensburger"})["games"][0]["rules"]["edition"] == "ravensburger"


def test_masters_keeps_which_phases_were_ticked(reader):
    data = altered(
        "UPDATE Game SET gameType = 'masters';"
        "UPDATE Phases SET phase = 19 - phase; UPDATE Phases SET phase = phase - 10"
    )
    done = ticks()[1]["Greer"]
    assert sorted(read(reader, data)["games"][1]["players"][0]["completed"]) == list(range(11 - done, 11))


def test_seats_follow_the_apps_order_and_namesakes_stay_apart(reader):
    data = altered("UPDATE Player SET order_index = -order_index, name = replace(name, 'Milo', 'alba')")
    assert list(outcomes(read(reader, data))[1]["totals"]) == ["Fenn", "Alba", "Alba (2)", "Greer"]


@pytest.mark.parametrize(
    ("script", "note"),
    [
        ("DELETE FROM Player WHERE player_id > 4", "This has 1, and was left out"),
        (
            "DELETE FROM PointHistory WHERE game_id = 2; DELETE FROM Phases",
            "Nothing was scored",
        ),
        ("UPDATE PointHistory SET point = 9e18 WHERE game_id = 2", "too large to be real"),
    ],
)
def test_a_game_that_is_none_is_left_out_with_a_note(reader, script, note):
    answer = read(reader, altered(script))
    assert (len(answer["games"]), note in answer["notes"][-1]) == (1, True)


def test_a_game_is_dated_by_its_first_score(reader):
    answer = read(reader, altered("UPDATE Game SET timestampCreated = 9e18"))
    assert [game["started_at"][:10] for game in answer["games"]] == ["2025-06-14", "2025-07-20"]


REFUSED = {
    "an endless view": (
        f"DROP TABLE Phases; CREATE VIEW Phases AS SELECT 1 game_id, 1 player_id, n phase, 0 open {many(-1)}",
        "counter_altered",
    ),
    "a trigger": ("CREATE TRIGGER t AFTER DELETE ON Game BEGIN SELECT 1; END", "counter_altered"),
    "a virtual table": (
        "DROP TABLE Phases; CREATE VIRTUAL TABLE Phases USING fts5(game_id, player_id, phase, open)",
        "counter_altered",
    ),
    "a generated column": (
        "ALTER TABLE Player DROP name; ALTER TABLE Player ADD name AS (hex(zeroblob(9999)))",
        "counter_altered",
    ),
    "a missing column": ("ALTER TABLE Phases DROP open", "counter_altered"),
    "text for a number": ("UPDATE PointHistory SET point = 'x'", "database_damaged"),
    "bytes for a name": ("UPDATE Player SET name = x'ff00'", "database_damaged"),
    "a huge text": ("UPDATE Game SET name = hex(zeroblob(4000000))", "database_damaged"),
    "schema 3": ("DROP TABLE Game; CREATE TABLE PlayerData (id); PRAGMA user_version=3", "counter_too_old"),
    "another app's": ("DROP TABLE Phases", "other_database"),
    "no games": ("DELETE FROM Game", "counter_empty"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_any_other_database_gets_a_message_with_the_cause(reader, name):
    script, code = REFUSED[name]
    assert refusal(reader, altered(script))[0] == code


def test_our_own_database_is_pointed_to_restore(reader):
    assert "scorekeeper restore" in refusal(reader, sample("../../storage/released/0005.db"))[1]


def test_damage_anywhere_ends_in_games_or_a_refusal(reader):
    assert refusal(reader, BACKUP[:9000])[0] == refusal(reader, BACKUP[:16])[0] == "database_damaged"
    used, statuses = [at for at, byte in enumerate(BACKUP) if byte], set()
    for seed in range(200):
        rng, data = Random(seed), bytearray(BACKUP)
        for at in rng.sample(used[16:], 3):
            data[at] = rng.randrange(256)
        statuses.add(send(reader, bytes(data), dry_run=True).status_code)
    assert statuses == {200, 422}
