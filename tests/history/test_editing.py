"""A game's details, the bin and the roster."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from scorekeeper.games.details import set_day
from scorekeeper.games.players import roster, set_look
from scorekeeper.models import Family, Game, Hand, db
from scorekeeper.rules.problems import Refused
from tests.history.story import date_at, id_of, play
from tests.support.clients import Api, Visitor, codes, column, words
from tests.support.world import Page


def revision(app, game_id):
    with app.app_context():
        return db.session.get(Game, game_id).revision


def test_date_place_and_note(member, told):
    fields = {"date": "2020-02-29", "place": " The  beach ", "note": "Windy.\r\nCards flew."}
    page = member.post(f"/games/{told['comeback']}/details", fields)
    assert "February 29, 2020 · The beach" in words(page)
    assert "Windy.\nCards flew." in page.text
    assert "Ann provisional 1 1 100%" in words(member.get("/history/leaderboard?year=2020"))


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("date", "2023-02-30", "is not a date"),
        ("date", "0001-01-01", "between the year 1900 and today"),
        ("date", "9999-12-31", "between the year 1900 and today"),
        ("note", "x" * 2001, "at most 2,000 characters"),
        ("note", "\0", "control character"),
    ],
    ids=["no day", "too early", "too late", "too long", "unstorable"],
)
def test_bad_details_save_nothing_and_keep_what_was_typed(api, member, field, value, cause):
    game = api.start()["id"]
    page = member.post(f"/games/{game}/details", {"date": "2020-01-01", "place": "The beach", field: value})
    assert page.status_code == 422 and cause in words(page) and "The beach" in page.text
    assert not {"beach", "2020"} & set(words(member.get(f"/games/{game}/sheet")).split())


@pytest.mark.parametrize(
    "zone", ["Pacific/Auckland", "America/Santiago", "America/Los_Angeles", "America/Nuuk"]
)
@pytest.mark.parametrize("clock", [(0, 10), (23, 50)])
def test_a_new_date_is_the_one_shown_whatever_the_clocks_do(family, zone, clock):
    zone = ZoneInfo(zone)
    game = play(family, "Ann Ben")
    days = ("2023-07-01", "2023-09-03", "2023-04-02", "2023-03-12", "2023-11-05", "2024-03-30")
    for day in map(date.fromisoformat, days):
        date_at(game, datetime(2025, 1, 15, *clock, tzinfo=zone))
        set_day(game, day, zone)
        assert game.started_at.astimezone(zone).date() == day


def test_a_date_from_a_sheet_stays_the_same_everywhere(family):
    game = date_at(play(family, "Ann Ben"), datetime(2020, 5, 5, tzinfo=UTC), zoneless=True)
    set_day(game, date(2020, 6, 6), ZoneInfo("America/Chicago"))
    assert game.started_at == datetime(2020, 6, 6, tzinfo=UTC)


def test_naming_the_winner_of_a_game_known_by_its_totals(api, member, told):
    game = told["no winner"]
    assert "Say who won" in words(member.get(f"/games/{game}/sheet"))
    assert member.post(f"/games/{game}/details", {"date": "2024-01-29", "winner": "7"}).status_code == 422
    member.post(f"/games/{game}/details", {"date": "2024-01-29", "winner": "1"})
    assert api.game({"id": game})["winners"] == ["Ben"]
    assert "Ben 6 3 50%" in words(member.get("/history/leaderboard"))


def test_a_game_goes_to_the_bin_and_comes_back_whole(app, api, member, told):
    game = api.game({"id": told["comeback"]})
    guest = Visitor(app, api.game_link(game, "view"))
    assert "Ann, Ben, and Cy" in words(member.post(f"/games/{game['id']}/delete"))
    assert game["id"] not in member.get("/history").text
    assert guest.get(f"/games/{game['id']}/sheet").status_code == 404
    assert "Ann provisional 4 2 50%" in words(member.get("/history/leaderboard"))
    member.post(f"/games/{game['id']}/restore")
    assert api.game(game) == game
    assert "Ann 5 3 60%" in words(member.get("/history/leaderboard"))


@pytest.mark.parametrize("page", ["", "/sheet", "/details"])
def test_going_back_to_a_binned_game_says_where_it_is(app, api, member, page):
    game = api.start()
    path, guest = f"/games/{game['id']}{page}", Visitor(app, api.game_link(game, "guest"))
    member.post(f"/games/{game['id']}/delete")
    back = member.get(path)
    assert "The game is in the bin" in words(back) and "link" not in words(back)
    assert "Restore" not in words(guest.get(path))
    assert codes(api.call("GET", f"/games/{game['id']}")) == ["not_found"]
    [restore] = Page(back).forms
    member.post(restore.action)
    assert member.get(path).status_code == 200


@pytest.mark.both_databases
def test_only_a_binned_game_is_erased_and_only_when_confirmed(app, member, told):
    assert member.post(f"/games/{told['comeback']}/erase", {"confirmed": "1"}).status_code == 409
    assert "cannot be undone" in words(member.post(f"/games/{told['binned']}/erase"))
    assert told["binned"] in member.get("/history/bin").text
    assert "The bin is empty" in words(member.post(f"/games/{told['binned']}/erase", {"confirmed": "1"}))
    with app.app_context():
        assert db.session.query(Hand).filter_by(game_id=told["binned"]).count() == 0


def test_a_new_name_and_look_reach_old_games_and_open_phones(app, api, member, told):
    before = revision(app, told["under way"])
    member.post(f"/roster/{told['Ann']}", {"name": "Annie", "colour": "7", "emoji": "🦊", "own_emoji": "🦕"})
    assert api.game({"id": told["comeback"]})["winners"] == ["Annie"]
    assert '<span class="avatar p7" aria-hidden="true">🦕' in member.get("/history").text
    assert revision(app, told["under way"]) > before


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "ben "}, "already a player called Ben"),
        ({"name": " "}, "cannot be empty"),
        ({"colour": "12"}, "Pick one of the colours"),
        ({"colour": "red"}, "Pick one of the colours"),
        ({"own_emoji": "fox"}, "not a single emoji"),
        ({"own_emoji": "🦊🦊"}, "not a single emoji"),
    ],
)
def test_a_refused_edit_changes_nothing(api, member, fields, cause):
    game = api.start()
    page = member.post("/roster/1", {"name": "Annie", "colour": "5", **fields})
    assert page.status_code == 422 and cause in words(page)
    assert column(api.game(game), "name")[0] == "Ann"
    assert "avatar p5" not in member.get("/roster").text


def test_emoji_of_several_characters_are_one(family):
    play(family, "Ann Ben")
    for emoji in ("👩🏽‍🚀", "👨‍👩‍👧‍👦", "🇩🇪", "❤️", "7️⃣", "🏳️‍🌈", "⭐"):
        set_look(family, id_of(family, "Ann"), 0, emoji)
        assert roster(family)[0].emoji == emoji
    with pytest.raises(Refused):
        set_look(family, id_of(family, "Ann"), 0, "🇩🇪🇫🇷")


def test_adding_a_player(member):
    assert "Oma is on the list" in words(member.post("/roster", {"name": "Oma"}))
    assert "already a player called Oma" in words(member.post("/roster", {"name": "OMA"}))


def test_a_retired_player_keeps_their_history(app, api, member, told):
    def active():
        with app.app_context():
            return [player.name for player in roster(db.session.get(Family, api.id))]

    member.post(f"/roster/{told['Ben']}/retire", {"retired": "1"})
    assert active() == ["Ann", "Cy"]
    assert "Ben Retired 5 2 40%" in words(member.get("/history/leaderboard"))
    member.post(f"/roster/{told['Ben']}/retire", {"retired": "0"})
    assert active() == ["Ann", "Ben", "Cy"]


@pytest.mark.both_databases
def test_merging_joins_two_histories(api, member, told):
    game = api.play(api.start("Anne", "Ben", phases=[1]), (0, 50))
    assert "Anne provisional 1 1 100%" in words(member.get("/history/leaderboard"))
    path = f"/roster/{told['Cy'] + 1}/merge"
    assert "All games of Anne will count for Ann" in words(member.post(path, {"into": told["Ann"]}))
    assert api.game(game)["winners"] == ["Anne"]
    assert "Anne" not in words(member.post(path, {"into": told["Ann"], "confirmed": "1"}))
    assert api.game(game)["winners"] == ["Ann"]
    assert "Ann 6 4 67%" in words(member.get("/history/leaderboard"))


def test_merging_is_refused_with_the_reason(app, api, member):
    game = api.start("Ann", "Ben")
    Api(app).start("Anne", "Benny")

    def merge(into):
        return words(member.post("/roster/1/merge", {"into": into, "confirmed": "1"}))

    assert "Ann and Ben sat in the same game" in merge(2)
    assert "Pick another player" in merge(1)
    assert "no such player" in merge(3)
    member.post(f"/games/{game['id']}/delete")
    assert "now in the bin" in merge(2)
