"""An import is all or nothing, happens once, and can be undone."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from scorekeeper.games.loading import editing, replay_and_store
from scorekeeper.games.players import find_player, rename_player
from scorekeeper.importing.options import ImportContext
from scorekeeper.importing.read import read_file
from scorekeeper.importing.save import import_games
from scorekeeper.models import Family, Game, db
from tests.importing.files import SAMPLES, import_file, read, refusal, sample, send, stored
from tests.support import world
from tests.support.clients import Api, words

RESULTS = sample("results-only.csv")


def test_a_dry_run_saves_nothing(api, app):
    before = world.stored(app)
    assert [game["id"] for game in read(api, RESULTS)["games"]] == [None] * 3
    assert world.stored(app) == before


def test_the_api_and_the_command_say_when_they_date_a_game_today(api, run_command):
    def said(text, answers=()):
        answer = send(api, text, answers).json
        return answer["dated_today"], [note for note in answer["notes"] if "dated today" in note]

    sheet = sample("per-hand.csv")
    printed = run_command("import", SAMPLES / "per-hand.csv", "--dry-run").output
    assert "Note: One game has no date" in printed and "Give “--date”" in printed
    note = "One game has no date in the file, so it is dated today. Give “date” to change that."
    assert said(sheet) == (1, [note])
    assert said(sheet) == said(sample("running-totals.csv"), {"date": "2020-01-02"}) == (0, [])


def test_the_api_names_a_choice_that_had_no_effect(reader):
    notes = read(reader, sample("per-hand.csv"), {"winner.2": "Ann", "date.2": "2020-01-02"})["notes"]
    assert notes == ["“winner.2” applies to nothing in this file, and had no effect."]


def test_a_fault_in_the_last_row_saves_none_of_the_others(api):
    assert refusal(api, RESULTS + b"2025-02-02,?,200,300,Ben\n")[1].startswith("Row 5, column B")


@pytest.mark.both_databases
def test_a_database_that_fails_halfway_keeps_nothing(api, app):
    def fail(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO hand"):
            raise OperationalError(statement, None, OSError("gone"))

    before = world.stored(app)
    with app.app_context():
        engine = db.engine
    event.listen(engine, "before_cursor_execute", fail)
    assert send(api, sample("per-hand.csv")).status_code == 503
    event.remove(engine, "before_cursor_execute", fail)
    assert world.stored(app) == before


@pytest.mark.both_databases
def test_one_file_sent_four_times_at_once_is_saved_once(api):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: import_file(api, RESULTS), range(4)))
    assert sorted((len(a["games"]), a["duplicates"]) for a in answers) == [(0, 3)] * 3 + [(3, 0)]
    assert len(stored(api)["games"]) == 3


def test_a_longer_file_adds_only_what_is_new_and_families_do_not_mix(api, app):
    import_file(api, RESULTS)
    answer = import_file(api, RESULTS + b"2025-02-02,100,200,300,Ben\n")
    assert (len(answer["games"]), answer["duplicates"]) == (1, 3)
    assert import_file(Api(app), RESULTS)["duplicates"] == 0


def test_games_are_replayed_before_the_lock_is_taken(family):
    locked = {}
    context = ImportContext(
        progress=lambda stage, *_: locked.update({stage: bool(db.session.info.get("writing"))})
    )
    import_games(family, read_file(RESULTS, context), context, "old.csv")
    assert locked == {"reading": False, "checking": False, "saving": True}


def test_what_is_derived_is_what_a_replay_gives(api, app):
    import_file(api, sample("export-version-1.json"))
    import_file(api, sample("score-and-phase.csv"))

    def rows():
        tables = world.stored(app).values()
        return [{**row, "version": None, "revision": None} for table in tables for row in table]

    before = rows()
    with app.app_context():
        for game in db.session.query(Game).all():
            with editing(game):
                replay_and_store(game)
    assert rows() == before


@pytest.mark.both_databases
def test_undoing_removes_games_players_and_rules_and_lets_the_file_in_again(app):
    api = Api(app, "")
    api.start("Ann", "Zed")
    before, export = stored(api), sample("export-version-1.json")
    answer = import_file(api, export)
    count = len(answer["games"])
    assert [(b["id"], b["games"]) for b in api.call("GET", "/imports").json["imports"]] == [
        (answer["id"], count)
    ]
    assert Api(app).call("DELETE", f"/imports/{answer['id']}").status_code == 404
    assert api.call("DELETE", f"/imports/{answer['id']}").json == {"erased": count, "binned": 0}
    assert stored(api) == before
    assert api.call("DELETE", f"/imports/{answer['id']}").status_code == 404
    assert len(import_file(api, export)["games"]) == count


def test_undoing_keeps_a_game_that_was_played_on_in_the_bin(api, app):
    text = "Hand,Ann,Ben\n1,0,10\n2,5,0\n1,0,60"
    answer = import_file(api, text)
    api.play(answer["games"][0], (0, 5))
    with app.app_context():
        family = db.session.get(Family, api.id)
        rename_player(family, find_player(family, "Ben").id, "Benjamin")
    assert api.call("DELETE", f"/imports/{answer['id']}").json == {"erased": 1, "binned": 1}
    (kept,) = stored(api)["games"]
    assert ("deleted_at" in kept, len(kept["timeline"])) == (True, 3)
    assert "in the bin" in read(api, text)["notes"][0]


def test_the_history_sees_an_import_and_its_undoing(api, member):
    assert "Oma" not in words(member.get("/history"))
    answer = import_file(api, sample("excel-german.csv"))
    assert "Oma won" in words(member.get("/history"))
    api.call("DELETE", f"/imports/{answer['id']}")
    assert "Oma" not in words(member.get("/history"))


@pytest.mark.both_databases
@pytest.mark.parametrize("first", ["Ann", ""])
def test_a_duplicate_with_another_winner_is_asked_about(api, first):
    text = "Date,Ann,Ben,Winner\n2024-01-01,100,200,"
    import_file(api, text + first)
    assert import_file(api, text + first)["notes"] == []
    assert refusal(api, text + "Ben")[0] == "near_match"
    (game_id,) = import_file(api, text + "Ben", {"copy": "file"})["updated"]
    assert api.game({"id": game_id})["winners"] == ["Ben"]
