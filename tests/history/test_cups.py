import json
import re
from datetime import timedelta

import pytest

from scorekeeper.models import Game, db, now
from tests.history.story import date_at
from tests.history.test_review import cards
from tests.importing.files import import_file
from tests.support.clients import Api, Visitor, words

LAKE = "Summer at the lake"
PAGE = f"/history/cups/cup?name={LAKE}"


def start(api, cup=LAKE, players=("Dad", "Mom", "Lily")):
    return api.call("POST", "/games", {"players": players, "rules": {"phases": [1]}, "cup": cup}).json


def standings(visitor, page=PAGE):
    return words(visitor.get(page)).partition("Players beaten ")[2].partition(" The most wins")[0]


def started(api, response):
    return api.game({"id": response.request.path.split("/")[2]})


@pytest.mark.both_databases
def test_wins_decide_and_then_who_finished_ahead_of_more(api, member):
    api.play(start(api), (0, 50, 60))
    second = api.play(start(api, " summer AT the lake"), (70, 0, 60))
    api.play(start(api, ""), (0, 50, 60))
    assert standings(member) == "1 M Mom 2 1 3 2 D Dad 2 1 2 3 L Lily 2 0 1"
    assert f"{LAKE} Mom leads · 2 games" in words(member.get("/history/cups"))
    assert f"{LAKE} · Mom leads" in words(member.get(f"/games/{second['id']}/records"))
    api.correct(second, 1, 60, 0, 70)
    assert "Dad and Mom share the lead" in words(member.get(PAGE))


def test_a_new_cup_begins_with_a_new_game_or_with_past_ones(api, member):
    form = member.post("/history/cups", {"name": LAKE})
    assert f'name="cup" value="{LAKE}" checked' in form.text
    game = started(api, member.post("/games/new", {"name": ["Dad", "Mom"], "cup": LAKE}))
    assert game["cup"] == LAKE

    past = api.play(start(api, ""), (0, 50, 60))
    offered = member.post("/history/cups", {"name": "Winter", "past": "1"})
    assert re.findall(r'name="game" value="(\w+)"', offered.text) == [past["id"]]
    assert "Dad leads" in words(member.post("/history/cups/games?name=Winter", {"game": past["id"]}))


def test_the_next_game_stays_in_the_cup_while_it_runs(app, api, member):
    game = api.play(start(api), (0, 50, 60))
    assert f'value="{LAKE}" checked' in member.get("/games/new").text
    again = started(api, member.post(f"/games/{game['id']}/again"))
    rematch = started(api, member.post(f"/games/{game['id']}/rematch"))
    assert again["cup"] == rematch["cup"] == LAKE
    with app.app_context():
        for each in (game, again, rematch):
            date_at(db.session.get(Game, each["id"]), now() - timedelta(days=61))
    assert 'name="cup"' not in member.get("/games/new").text


def test_awarding_waits_for_its_games_and_can_be_taken_back(api, member):
    game = start(api)
    assert "still under way" in words(member.post(f"/history/cups/award?name={LAKE}"))
    api.play(game, (50, 0, 60))
    assert "Mom won the cup" in words(member.post(f"/history/cups/award?name={LAKE}"))
    assert 'name="cup"' not in member.get("/games/new").text
    assert started(api, member.post(f"/games/{game['id']}/rematch"))["cup"] is None
    assert "Mom leads" in words(member.post(f"/history/cups/reopen?name={LAKE}"))


def test_renaming_reaches_the_bin_and_a_stale_page_says_so(api, member):
    binned, _, _ = start(api), start(api), start(api, "Winter")
    member.post(f"/games/{binned['id']}/delete")
    taken = member.post(PAGE, {"new_name": "winter"})
    assert taken.status_code == 422 and "already a cup called “winter”" in words(taken)
    assert member.post(PAGE, {"new_name": "Lake 2025"}).status_code == 200
    member.post(f"/games/{binned['id']}/restore")
    assert api.game(binned)["cup"] == "Lake 2025"
    assert "It may have been renamed" in words(member.post(f"/history/cups/award?name={LAKE}"))


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("/history/cups", {"name": " \u200b"}, "Give the cup a name"),
        ("/history/cups", {"name": "x" * 61}, "at most 60 characters"),
        ("/history/cups/games?name=New", {}, "Tick at least one game"),
    ],
)
def test_bad_input_is_named(api, member, path, fields, message):
    start(api, "")
    response = member.post(path, fields)
    assert response.status_code == 422 and message in words(response)


def test_another_familys_game_cannot_be_added(app, api, member):
    other = Api(app, "Others")
    theirs = start(other, "")
    assert member.post(f"/history/cups/games?name={LAKE}", {"game": theirs["id"]}).status_code == 422
    assert other.game(theirs)["cup"] is None


def test_the_details_move_a_game_and_a_page_without_the_field_does_not(api, member):
    game = start(api)
    path, day = f"/games/{game['id']}/details", game["started_at"][:10]
    member.post(path, {"date": day, "place": "Jetty"})
    assert api.game(game)["cup"] == LAKE
    shown = re.search(r'name="shown"[^>]* value="([^"]*)"', member.get(path).text)[1]
    member.post(path, {"date": day, "cup": "", "shown": shown})
    assert api.game(game)["cup"] is None


@pytest.mark.parametrize("kind", ["json", "csv", "xlsx"])
def test_a_cup_travels_in_the_export(app, api, member, kind):
    api.play(start(api), (0, 50, 60))
    member.post(f"/history/cups/award?name={LAKE}")
    other = Api(app, "Others")
    import_file(other, api.call("GET", f"/export?format={kind}").data)
    there = Visitor(app, other.link)
    assert "Dad won the cup" in words(there.get(PAGE))
    assert standings(there) == standings(member)


def test_ticks_outlast_a_look_at_older_games(api, member, monkeypatch):
    monkeypatch.setattr("scorekeeper.web.history.cups.PAGE_SIZE", 1)
    older, newer = start(api, ""), start(api, "")
    path = f"/history/cups/games?name={LAKE}"
    before = re.search(r'name="before" value="(\w+)"', member.get(path).text)[1]
    second = member.post(path, {"game": newer["id"], "before": before})
    offered = re.findall(r'name="game" value="(\w+)"', second.text)
    assert offered == [older["id"], newer["id"]] and api.game(newer)["cup"] is None
    assert "2 games" in words(member.post(path, {"game": offered}))


def export_of(api):
    return api.call("GET", "/export").data


def test_binning_its_last_game_leaves_the_award(api, member):
    api.play(start(api), (0, 50, 60))
    last = api.play(start(api), (0, 50, 60))
    member.post(f"/history/cups/award?name={LAKE}")
    member.post(f"/games/{last['id']}/delete")
    assert "Dad won the cup" in words(member.get(PAGE))


def test_two_spellings_stay_one_cup_after_the_bin_and_an_import(app, api, member):
    binned = api.play(start(api, "Summer Cup"), (0, 50, 60))
    member.post(f"/games/{binned['id']}/delete")
    api.play(start(api, "summer cup"), (0, 50, 60))
    member.post(f"/games/{binned['id']}/restore")
    other = Api(app, "Others")
    other.play(start(other, "SUMMER CUP"), (0, 50, 60))
    import_file(api, export_of(other))
    assert "Summer Cup Dad leads · 3 games D New cup" in words(member.get("/history/cups"))


def test_a_renamed_cup_is_known_and_takes_an_award_that_undoing_takes_back(app, api, member):
    api.play(start(api), (0, 50, 60))
    other = Api(app, "Others")
    import_file(other, export_of(api))
    member.post(PAGE, {"new_name": "Lake"})
    other.play(start(other), (0, 50, 60))
    Visitor(app, other.link).post(f"/history/cups/award?name={LAKE}")
    imported = import_file(api, export_of(other))
    assert "Lake Dad won the cup · 2 games D New cup" in words(member.get("/history/cups"))
    api.call("DELETE", f"/imports/{imported['id']}")
    assert "Lake Dad leads · 1 game D New cup" in words(member.get("/history/cups"))


def test_an_export_that_has_only_names_keeps_its_award(app, api, member):
    for _ in range(2):
        api.play(start(api), (0, 50, 60))
    document = api.call("GET", "/export").json
    for game in document["games"]:
        del game["cup_identities"]
    document["games"][1] |= {"cup": LAKE.upper(), "ends_cup": True}
    other = Api(app, "Others")
    import_file(other, json.dumps(document))
    assert f"{LAKE} Dad won the cup · 2 games" in words(Visitor(app, other.link).get("/history/cups"))


def test_the_name_of_a_cup_without_games_is_free_again(api, member):
    game = api.play(start(api), (0, 50, 60))
    member.post(f"/history/cups/award?name={LAKE}")
    member.post(f"/games/{game['id']}/details", {"date": game["started_at"][:10], "cup": ""})
    api.play(start(api), (0, 50, 60))
    assert "Dad leads" in words(member.get(PAGE))


def test_an_abandoned_game_is_in_no_line_of_a_cup_or_a_year(api, member):
    api.play(start(api), (0, 50, 60))
    pages = [PAGE, "/history/cups", "/history/review"]
    before = [words(member.get(page)) + str(cards(member.get(page))) for page in pages]
    member.post(f"/games/{start(api)['id']}/abandon", {"confirmed": "1"})
    assert api.call("GET", "/games").json["games"][0]["status"] == "abandoned"
    assert [words(member.get(page)) + str(cards(member.get(page))) for page in pages] == before
