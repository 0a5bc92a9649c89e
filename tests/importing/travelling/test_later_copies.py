"""A game that is carried on elsewhere comes back as that one game."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from sqlalchemy import update

from scorekeeper.errors import Conflict
from scorekeeper.games import details, listing
from scorekeeper.games.hands import Disagreement
from scorekeeper.games.merging import merge_players
from scorekeeper.games.players import find_player
from scorekeeper.games.starting import rematch
from scorekeeper.importing.options import ImportContext
from scorekeeper.importing.read import read_file
from scorekeeper.importing.save import import_games
from scorekeeper.models import Family, Game, db
from scorekeeper.rules.replay import Replay
from scorekeeper.storage.restoring import renumber
from scorekeeper.web.files.importing import Upload
from tests.importing.files import read, send, stored
from tests.support import changes, world
from tests.support.changes import record_hand
from tests.support.clients import Visitor, column, poll_of

EDITS = {
    "hand": lambda place, game: place.play(game, (0, 5, 5)),
    "correction": lambda place, game: place.correct(game, 1, 0, 10, 60),
    "deletion": lambda place, game: place.delete(game, 1),
    "join": lambda place, game: place.act(game, changes.join, "Eve"),
    "end": lambda place, game: place.act(game, changes.end_early),
    "date": lambda place, game: place.act(game, details.set_day, date(2020, 2, 2), UTC),
    "place": lambda place, game: place.act(game, details.set_place, "Cabin"),
    "note": lambda place, game: place.act(game, details.set_note, "Rain"),
    "bin": lambda place, game: place.act(game, listing.delete_game),
    "skip": lambda place, game: place.act(game, changes.mark_skipped, 1),
    "entry": lambda place, game: place.act(game, changes.enter_draft, {0: {"points": 5}}, after=2),
}


def restore(place, folder):
    with place.app.app_context(), db.engine.begin() as connection:
        renumber(connection, folder)


def test_every_kind_of_edit_arrives_once_and_can_be_undone(home, pocket):
    for name, edit in EDITS.items():
        game = home.play(home.start("Ann", "Ben", "Cy"), (0, 5, 60), (10, 0, 70))
        (there,) = pocket.receive(older := home.export())["games"]
        edit(pocket, there)
        before = stored(home)
        answers, outcome = ({"bin": "bin"}, "binned") if name == "bin" else ({}, "updated")
        assert read(home, pocket.export(), answers)[outcome] == [game["id"]], name
        home.undo(home.receive(pocket.export(), answers))
        assert stored(home) == before, name
        assert home.receive(pocket.export(), answers)[outcome] == [game["id"]], name
        assert stored(home) == stored(pocket), name
        rows = world.stored(home.app)
        assert [home.receive(file)["id"] for file in (pocket.export(), older)] == [None, None], name
        assert world.stored(home.app) == rows, name


def test_each_copy_is_replayed_once(home, pocket, taken, monkeypatch):
    pocket.play(taken[1], (0, 5, 5))
    later, replays, state = pocket.export(), [], Replay.state
    monkeypatch.setattr(Replay, "state", lambda replay: replays.append(replay) or state(replay))
    answer = home.receive(later)
    assert (answer["updated"], len(replays)) == ([taken[0]["id"]], 2)
    home.play(home.only_game(), (0, 10, 10))
    replays.clear()
    home.undo(answer)
    # The edited game for the bin, and the earlier one that comes back.
    assert len(replays) == 2


@pytest.mark.parametrize(("there", "asked"), [((0, 10, 10), True), ((0, 5, 5), False)])
def test_a_tap_on_import_that_saves_nothing_shows_the_plan_that_it_made(home, pocket, taken, there, asked):
    home.play(taken[0], (0, 5, 5))
    pocket.play(taken[1], there)
    form = {"carried": Upload("a.json", pocket.export()).carried(), "filename": "a.json", "do": "import"}
    before, page = stored(home), home.member().post("/import/preview", form)
    assert (page.status_code, page.request.path, stored(home)) == (200, "/import/preview", before)
    assert ('name="copy.' in page.text) is asked


def test_changing_an_entry_of_the_unfinished_hand_is_an_edit(home, pocket, taken):
    for points in (5, 10):
        pocket.act(taken[1], changes.enter_draft, {0: {"points": points}}, after=2)
        home.receive(pocket.export())
    assert stored(home)["games"][0]["unfinished_hand"] == {"Ann": {"points": 10}}


@pytest.mark.both_databases
def test_the_game_keeps_its_id_and_links_and_is_stale_for_those_who_watch(home, pocket, taken):
    game, there = taken
    guest = Visitor(home.app, home.game_link(game, "guest"))
    poll = poll_of(guest, game)
    assert guest.get(poll).status_code == 204
    pocket.play(there, (0, 20, 20))
    home.receive(pocket.export())
    assert (home.only_game()["id"], column(home.only_game(), "total")) == (game["id"], [10, 25, 150])
    assert guest.get(poll).status_code == 200
    assert home.correct(game, 1, 0, 10, 60).status_code == 409
    # A hand that waited on a phone at home meets the one that has arrived.
    with pytest.raises(Disagreement):
        home.act(game, record_hand, {0: {"out": True}, 1: {"points": 5}, 2: {"points": 5}}, after=2)


def test_a_game_that_has_travelled_is_corrected_like_one_that_has_not(home, pocket, taken):
    pocket.play(taken[1], (0, 20, 20))
    home.receive(pocket.export())
    stayed = home.play(home.start("Ann", "Ben", "Cy"), (0, 5, 60), (10, 0, 70), (0, 20, 20))
    for game in (home.game(taken[0]), stayed):
        assert home.correct(game, 1, 60, 0, 60).status_code == 200
    one, other = stored(home)["games"]
    assert one["timeline"] == other["timeline"]


def test_ids_of_hands_that_an_undo_dropped_are_not_used_again(home, pocket, taken):
    pocket.play(taken[1], (0, 20, 20))
    home.undo(home.receive(pocket.export()))
    home.play(taken[0], (0, 5, 5))
    with home.app.app_context():
        assert [hand.position for hand in db.session.get(Game, taken[0]["id"]).hands] == [1, 2, 4]


def test_a_restore_on_either_side_changes_nothing(home, pocket, taken, tmp_path):
    for place in (home, pocket):
        restore(place, tmp_path)
    pocket.play(pocket.only_game(), (0, 20, 20))
    assert home.receive(pocket.export())["updated"]
    home.play(home.only_game(), (0, 5, 5))
    assert pocket.receive(home.export())["updated"]
    assert stored(home) == stored(pocket)
    assert [entry["hand"] for entry in stored(home)["games"][0]["log"]] == [1, 2, 3, 4]


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("answer", "totals", "binned"), [("here", [135], [150]), ("file", [150], [135]), ("both", [135, 150], [])]
)
def test_a_game_changed_in_both_places_is_asked_about(home, pocket, taken, answer, totals, binned):
    home.play(taken[0], (0, 5, 5))
    pocket.play(taken[1], (0, 20, 20))
    before, file = stored(home)["games"], pocket.export()
    question = home.question(file)
    assert re.search("Here: .*Ann 10, Ben 10, Cy 135.*In the file: .*Ben 25, Cy 150", question["message"])
    assert re.search("Here: .*Cy 150.*In the file: .*Cy 135", pocket.question(home.export())["message"])
    imported = home.receive(file, {question["field"]: answer})
    assert (home.totals(), home.totals(binned=True)) == (totals, binned)
    assert home.receive(file)["id"] is None
    home.undo(imported)
    assert (stored(home)["games"][:1], home.totals(), home.question(file)) == (before, [135], question)
    # The phone learns of the decision without being asked again.
    home.receive(file, {question["field"]: answer})
    pocket.receive(home.export())
    for place in (home, pocket):
        assert (place.totals(), place.totals(binned=True)) == (totals, binned)


def test_the_phone_keeps_its_overruled_copy_even_if_home_has_erased_it(home, pocket, taken):
    home.play(taken[0], (0, 5, 5))
    pocket.play(taken[1], (0, 20, 20))
    home.receive(pocket.export(), {home.question(pocket.export())["field"]: "here"})
    file = json.loads(home.export())
    pocket.receive(file | {"games": [game for game in file["games"] if "deleted_at" not in game]})
    assert (pocket.totals(), pocket.totals(binned=True)) == ([135], [150])


@pytest.mark.parametrize("first_back", [True, False])
def test_playing_on_after_keeping_both_makes_no_third_copy(home, pocket, taken, first_back):
    home.play(taken[0], (0, 5, 5))
    pocket.play(taken[1], (0, 20, 20))
    home.receive(pocket.export(), {home.question(pocket.export())["field"]: "both"})
    pocket.play(pocket.game(taken[1]), (0, 20, 20))
    home.play(home.game(taken[0]), (0, 5, 5))
    for place, other in [(pocket, home), (home, pocket)][:: 1 if first_back else -1]:
        place.receive(other.export())
    assert (home.totals(), pocket.totals()) == ([140, 170], [140, 170])
    assert column(home.game(taken[0]), "total")[2] == 140


@pytest.mark.parametrize("how", ["bin", "undo"])
def test_a_game_binned_on_the_phone_stays_at_home_unless_told_otherwise(home, pocket, how):
    game = home.play(home.start("Ann", "Ben", "Cy"), (0, 5, 60))
    taken = pocket.receive(home.export())
    pocket.play(pocket.only_game(), (0, 5, 5))
    pocket.undo(taken) if how == "undo" else pocket.act(pocket.only_game(), listing.delete_game)
    file = pocket.member().get("/send-home/file").data
    answer = home.receive(file)
    assert (answer["id"], answer["updated"], home.totals()) == (None, [], [60])
    (note,) = answer["notes"]
    assert "in its bin" in note and "Ann 0, Ben 5, Cy 60" in note
    answer = home.receive(file, {re.search(r"bin\.[\w-]+", note)[0]: "bin"})
    assert (answer["updated"], answer["binned"], home.totals(binned=True)) == ([], [game["id"]], [65])


@pytest.mark.parametrize(
    "sheet", ["Hand,Ann,Ben\n1,0,15\n2,60,0", "2024-01-01\nHand,Ann,Ben\n1,0,15\n2,60,0"]
)
def test_a_correction_travels_between_two_imports_of_one_sheet(home, pocket, sheet):
    for place in (home, pocket):
        place.receive(sheet)
    assert pocket.correct(pocket.only_game(), 1, 0, 25).status_code == 200
    assert pocket.receive(home.export())["updated"] == []
    assert home.receive(pocket.export())["updated"] == [home.only_game()["id"]]
    assert (home.totals(), home.totals(binned=True), home.receive(sheet)["duplicates"]) == ([25], [], 1)


def test_imports_of_one_sheet_that_share_no_mark_are_asked_about_only_if_they_differ(home, pocket):
    for place in (home, pocket):
        place.receive("Hand,Ann,Ben\n1,0,15\n2,60,0")
    with home.app.app_context():
        db.session.execute(
            update(Game).values(edit_ids=("random",), started_at=datetime(2025, 1, 1, tzinfo=UTC))
        )
        db.session.commit()
    assert home.receive(pocket.export())["duplicates"] == 1
    pocket.correct(pocket.only_game(), 1, 0, 25)
    assert home.question(pocket.export())["code"] == "copies_differ"


def test_an_import_of_only_duplicates_learns_who_is_who(home, pocket):
    for place in (home, pocket):
        place.receive("Hand,Ann,Ben\n1,0,15\n2,60,0")
    assert home.receive(pocket.export())["duplicates"] == 1
    pocket.rename("Ann", "Annie")
    pocket.start("Annie", "Ben")
    home.receive(pocket.export())
    assert home.roster() == ["Ann", "Ben"]


@pytest.mark.both_databases
def test_undoing_two_updates_oldest_first_ends_before_both(home, pocket, taken):
    imports = []
    for _ in range(2):
        pocket.play(pocket.only_game(), (0, 20, 20))
        imports.append(home.receive(pocket.export()))
    for imported in imports:
        home.undo(imported)
    assert (home.totals(), home.totals(binned=True)) == ([130], [170])


def test_undoing_an_update_does_not_bring_back_a_game_whose_import_was_undone(home, pocket):
    game = home.play(home.start("Ann", "Ben"), (0, 5))
    imports = [pocket.receive(home.export())]
    home.play(game, (0, 5))
    for imported in [*imports, pocket.receive(home.export())]:
        pocket.undo(imported)
    assert (pocket.totals(), pocket.totals(binned=True)) == ([], [10])


@pytest.mark.both_databases
def test_a_rematch_keeps_its_link_on_the_way_home(home, pocket, taken):
    home.act(taken[0], changes.end_early)
    pocket.receive(home.export())
    for place, game in zip((home, pocket), taken, strict=True):
        place.act(game, rematch)
    home.receive(pocket.member().get("/send-home/file").data)
    games = stored(home)["games"]
    assert [game.get("rematch") for game in games[1:]] == [
        {"of": games[0]["uuid"], "round": n} for n in (2, 3)
    ]


def test_an_answer_does_not_cover_an_edit_made_since(home, pocket, taken):
    home.play(taken[0], (0, 5, 5))
    pocket.play(taken[1], (0, 20, 20))
    key = home.question(pocket.export())["field"]
    home.play(taken[0], (0, 5, 5))
    assert send(home, pocket.export(), {key: "file"}).status_code == 422


def test_a_hand_saved_while_the_file_is_checked_is_not_overwritten(home, pocket, taken):
    pocket.play(taken[1], (0, 20, 20))
    context = ImportContext()
    contents = read_file(pocket.export(), context)
    with home.app.app_context(), ThreadPoolExecutor(1) as pool, pytest.raises(Conflict):
        family = db.session.get(Family, home.id)
        import_games(
            family, contents, context, "", lambda found: pool.submit(home.play, taken[0], (0, 5, 5)).result()
        )
    assert column(home.only_game(), "total") == [10, 10, 135]


@pytest.mark.both_databases
def test_a_later_copy_sent_four_times_at_once_is_saved_once(home, pocket, taken):
    pocket.play(taken[1], (0, 20, 20))
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(home.receive, [pocket.export()] * 4))
    assert sorted((len(a["updated"]), a["duplicates"]) for a in answers) == [(0, 1)] * 3 + [(1, 0)]


def test_the_same_edit_in_both_places_is_no_question(home, pocket, taken):
    for place, game in zip((home, pocket), taken, strict=True):
        place.play(game, (0, 5, 5))
    assert home.receive(pocket.export())["duplicates"] == 1


def test_undoing_keeps_what_was_played_since_in_the_bin(home, pocket, taken):
    before = stored(home)["games"]
    pocket.play(taken[1], (0, 20, 20))
    imported = home.receive(pocket.export())
    home.play(taken[0], (0, 5, 5))
    assert home.undo(imported) == {"erased": 0, "binned": 1}
    game, copy = stored(home)["games"]
    assert ([game], "deleted_at" in copy, len(copy["timeline"])) == (before, True, 4)


def test_a_file_without_marks_updates_nothing(home, pocket, taken):
    pocket.play(taken[1], (0, 20, 20))
    file = json.loads(pocket.export())
    del file["games"][0]["marks"], file["identities"]
    answer = home.receive(file)
    assert (answer["id"], answer["duplicates"]) == (None, 1)
    assert "with fewer hands" in answer["notes"][0]


def test_players_are_known_after_renames_on_both_sides(home, pocket, taken):
    for old, new in (("Ann", "Swap"), ("Ben", "Ann"), ("Swap", "Ben")):
        home.rename(old, new)
    pocket.rename("Cy", "Cyrus")
    pocket.play(pocket.only_game(), (0, 20, 20))
    home.receive(pocket.export())
    assert (column(home.only_game(), "name"), home.roster()) == (["Ben", "Ann", "Cy"], ["Ann", "Ben", "Cy"])


def test_namesakes_added_in_both_places_are_one_person_from_then_on(home, pocket):
    home.start("Ann", "Ben")
    pocket.start("ann", "Benny")
    home.receive(pocket.export(), {"name.Benny": "Ben"})
    home.rename("Ann", "Anna")
    pocket.start("ann", "Benny")
    home.receive(pocket.export())
    pocket.receive(home.export())
    assert (home.roster(), pocket.roster()) == (["Anna", "Ben"], ["ann", "Benny"])


def test_a_newcomer_is_not_taken_for_someone_who_was_given_that_name(home, pocket, taken):
    home.rename("Ann", "Dee")
    pocket.start("Dee", "Ben")
    (game,) = home.receive(pocket.export())["games"]
    assert column(game, "name") == ["Dee (2)", "Ben"]


def test_players_merged_at_home_stay_merged(home, pocket, taken):
    home.start("Annie", "Ben")
    pocket.receive(home.export())
    with home.app.app_context():
        ann = find_player(db.session.get(Family, home.id), "Ann").id
    home.in_family(merge_players, "Annie", ann)
    pocket.start("Annie", "Cy")
    pocket.start("Annie", "Ann")
    games = home.receive(pocket.export())["games"]
    assert [column(game, "name") for game in games] == [["Ann", "Cy"], ["Annie", "Ann"]]
