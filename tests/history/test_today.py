"""What day it is depends on the user, and a game without a date belongs to no day."""

import time
from datetime import UTC, datetime

import pytest

from scorekeeper.models import Game, db
from tests.history.story import date_at
from tests.importing.files import import_file
from tests.support.clients import Api, Visitor, words

LOS_ANGELES = "America/Los_Angeles"
PAST_GAME = {"name": ["Zed", "Yan"], "total": ["100", "200"], "won": "0"}


@pytest.fixture
def tonight(app, api, member, monkeypatch):
    """A game begun at 21:00 on 9 March in Los Angeles, where it is now 22:30."""
    monkeypatch.setattr("scorekeeper.games.details.now", lambda: datetime(2024, 3, 10, 6, 30, tzinfo=UTC))
    member.client.set_cookie("zone", LOS_ANGELES)
    game = api.play(api.start("Ann", "Ben", phases=[1]), (0, 50))
    with app.app_context():
        date_at(db.session.get(Game, game["id"]), datetime(2024, 3, 10, 5, tzinfo=UTC))
    return game


def test_a_past_game_dated_today_comes_after_tonights(api, member, tonight):
    member.post("/history/add", {"date": "2024-03-09", **PAST_GAME})
    assert [game["winners"] for game in api.call("GET", "/games").json["games"]] == [["Zed"], ["Ann"]]
    assert words(member.get("/history")).count("Mar 9, 2024") == 2


def test_tomorrow_is_refused(member, tonight):
    assert member.post("/history/add", {"date": "2024-03-10", **PAST_GAME}).status_code == 422
    assert member.post(f"/games/{tonight['id']}/details", {"date": "2024-03-10"}).status_code == 422


@pytest.mark.parametrize("path", ["/export?format=csv", "/export?format=json", "/games/{id}/export?"])
def test_the_api_exports_in_the_zone_that_it_is_given(api, tonight, path):
    path = path.format(**tonight)
    assert "2024-03-09T21:00" in api.call("GET", f"{path}&zone={LOS_ANGELES}").text
    assert "2024-03-10T05:00" in api.call("GET", path).text
    refused = api.call("GET", f"{path}&zone=Mars/Olympus")
    assert refused.status_code == 422 and "not a time zone" in refused.text


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The zone cannot be set here")
def test_the_command_exports_in_the_machines_zone(run_command, tonight, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "PST8PDT")
        time.tzset()
        outcome = run_command("export", tmp_path / "games.csv")
    time.tzset()
    assert outcome.error is None and ",2024-03-09," in (tmp_path / "games.csv").read_text("utf-8")


@pytest.mark.parametrize("exported", [False, True])
def test_an_undated_sheet_joins_no_evening_and_moves_no_crown(app, api, exported):
    first = api.play(api.start("Ann", "Ben", phases=[1]), (0, 50))
    import_file(api, "Ann,Ben\n" + "60,0\n" * 10)
    if exported:
        api, data = Api(app), api.call("GET", "/export").data
        first = import_file(api, data)["games"][0]
    member = Visitor(app, api.link)
    assert "Game 2 · Wins so far: Ann 1" in words(member.get(f"/games/{api.start('Ann', 'Ben')['id']}"))
    assert "Ann takes the crown" in words(member.get(f"/games/{first['id']}/records"))


def test_the_preview_asks_for_a_missing_date(member):
    preview = member.post("/import/preview", {"pasted": "Ann,Ben\n60,0\n0,55\n"})
    assert "When was it played? Date Without a date" in words(preview)
