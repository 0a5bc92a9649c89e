"""Games that version 1.0.0 stored give the results that it gave, unless those were wrong."""

import json
import shutil
from pathlib import Path

import pytest
from sqlalchemy import select

from scorekeeper.models import Family, Game, db
from tests.importing.files import import_file
from tests.support.clients import Api, column
from tests.support.forms import games, undo

KEPT = Path(__file__).parent / "version_1_0"


def by_first_player(listed):
    return {game["players"][0]["name"]: game for game in listed}


THEN = by_first_player(json.loads((KEPT / "games.json").read_bytes()))


@pytest.fixture
def upgraded(make_app, tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(KEPT / "scorekeeper.db", tmp_path / "old")
    app = make_app(data_dir=tmp_path / "old")
    with app.app_context():
        key = db.session.scalars(select(Family.key)).one()
    api = Api(app)
    api.key = key
    return api


@pytest.mark.parametrize("source", ["database", "export.json", "export.csv"])
def test_only_the_wrong_results_change(upgraded, source):
    api = upgraded
    if source != "database":
        api = Api(upgraded.app)
        import_file(api, (KEPT / source).read_bytes())
    now = by_first_player(games(api))
    for game in now.values():
        # Options that are newer than these games are at their defaults.
        assert game["rules"].pop("check_counts") and game["rules"].pop("keep_points")
        assert game["rules"].pop("out_bonus") == game["rules"].pop("max_tries") == 0
    keys = ("status", "winners", "dealer", "rules", "players", "hands")
    differing = {name for name, then in THEN.items() if any(now[name][key] != then[key] for key in keys)}
    if source == "export.csv":
        # Without the log, nothing says that a hand was corrected, so the stored total counts as chosen.
        assert differing == {"Lost", "Away"}
    else:
        assert differing == {"Frozen", "Lost", "Away"}
        assert (now["Frozen"]["winners"], column(now["Frozen"], "total")) == (["Frozen"], [25, 40, 210])
    assert [now[name]["winners"] for name in ("Total", "Phase", "Both")] == [["Total"], ["Ben"], ["Both"]]
    assert column(now["Lost"], "completed") == [[1, 2], [1, 2]]
    assert (now["Away"]["winners"], column(now["Away"], "total")) == (["Away"], [20, 30, 120])


def test_the_first_of_two_corrections_of_the_rules_can_be_undone(upgraded):
    rules = undo(upgraded, THEN["Twice"], 0).json["rules"]
    assert (len(rules["phases"]), rules["must_discard"]) == (10, True)


def test_the_winners_kept_for_lists_are_refreshed_and_other_games_left_alone(upgraded):
    with upgraded.app.app_context():
        now = {name: db.session.get(Game, game["id"]) for name, game in THEN.items()}
        assert [seat.won for seat in now["Frozen"].seats] == [True, False, False]
        rewritten = {name for name, game in now.items() if game.version != THEN[name]["version"]}
        assert rewritten == {"Frozen", "Lost", "Away"}


def test_upgrading_is_no_edit_and_is_done_once(upgraded):
    with upgraded.app.app_context():
        stored = db.session.scalars(select(Game)).all()
        assert not any(game.upgrade_due or game.edit_ids[1:] for game in stored)


def test_a_start_that_was_cut_short_leaves_its_games_to_the_next(make_app, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    shutil.copy(KEPT / "scorekeeper.db", tmp_path / "data")
    with monkeypatch.context() as patch:
        patch.setattr("scorekeeper.startup.upgrade_games", lambda: None)
        make_app()
    with make_app().app_context():
        assert [seat.won for seat in db.session.get(Game, THEN["Frozen"]["id"]).seats] == [True, False, False]
