"""Undo erases only what the file could bring again."""

from datetime import UTC, date
from pathlib import Path
from runpy import run_path

import pytest
from sqlalchemy import select

from scorekeeper.games.details import name_winners, set_day, set_note, set_place
from scorekeeper.games.players import find_player, rename_player, set_look
from scorekeeper.models import Family, Game, Import, db
from tests.importing.files import import_file, stored
from tests.support.clients import Api

SHEET = "Date,Ann,Ben,Place,Note\n2024-01-01,100,200,,\n2024-01-02,150,250,Lake,Sun"
EDITS = {
    "date": lambda game: set_day(game, date(2023, 5, 6), UTC),
    "note": lambda game: set_note(game, "Hail"),
    "place": lambda game: set_place(game, "Lake"),
    "winner": lambda game: name_winners(game, [1]),
}


def undo(api, answer):
    return api.call("DELETE", f"/imports/{answer['id']}").json


def edit_first(app, answer, edit):
    with app.app_context():
        edit(db.session.get(Game, answer["games"][0]["id"]))


def restyle_ann(api):
    with api.app.app_context():
        family = db.session.get(Family, api.id)
        set_look(family, find_player(family, "Ann").id, 5, "🦊")
        rename_player(family, find_player(family, "Ben").id, "Benjamin")


@pytest.mark.both_databases
@pytest.mark.parametrize("edit", EDITS)
def test_a_game_edited_in_any_way_goes_to_the_bin(api, app, edit):
    answer = import_file(api, SHEET)
    edit_first(app, answer, EDITS[edit])
    assert undo(api, answer) == {"erased": 1, "binned": 1}
    assert ["deleted_at" in game for game in stored(api)["games"]] == [True]


def test_a_players_new_colour_or_name_changes_no_game(api):
    answer = import_file(api, SHEET)
    restyle_ann(api)
    assert undo(api, answer) == {"erased": 2, "binned": 0}
    assert len(import_file(api, SHEET)["games"]) == 2


def test_edits_that_a_game_arrived_with_are_no_changes(api, app):
    elsewhere = Api(app)
    for _ in range(2):
        elsewhere.play(elsewhere.start("Ann", "Ben"), (0, 5), (60, 0))
    answer = import_file(api, elsewhere.call("GET", "/export").data)
    edit_first(app, answer, EDITS["date"])
    restyle_ann(api)
    assert undo(api, answer) == {"erased": 1, "binned": 1}


def test_an_import_from_before_it_kept_edit_ids(api, app):
    answer = import_file(api, SHEET)
    edit_first(app, answer, EDITS["date"])
    with app.app_context():
        batch = db.session.scalars(select(Import)).one()
        batch.added = {key: batch.added[key] for key in ("players", "rule_sets", "family_name")}
        db.session.commit()
        (path,) = (Path(__file__).parents[2] / "migrations").rglob("*_what_imports_know.py")
        run_path(str(path))["name_edited_games"](db.session.connection())
        db.session.commit()
    assert undo(api, answer) == {"erased": 1, "binned": 1}
