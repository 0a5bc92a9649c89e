"""Games of one date keep the order in which they were entered, also through export and import."""

import json
import re
from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from scorekeeper.games.details import StartTimes
from scorekeeper.history.sample import fill_family
from scorekeeper.models import Family, Game, Player, db
from tests.importing.files import import_file
from tests.support.clients import Api, Visitor, words

DAY = "2024-03-09"


def remember(member, number, day=DAY):
    """Ann's total is 35 times the game's number. Ben wins every third."""
    fields = {
        "date": day,
        "name": ["Ann", "Ben"],
        "total": [35 * number, 500 + 5 * number],
        "won": 0 if number % 3 else 1,
    }
    assert "1 game added" in words(member.post("/history/add", fields))


def sheet(*numbers, day=DAY):
    return "Date,Ann,Ben,Winner\n" + "".join(
        f"{day},{35 * number},{500 + 5 * number},Ann\n" for number in numbers
    )


def games(api):
    """Oldest first."""
    return api.call("GET", "/games").json["games"][::-1]


def order(api):
    return [game["players"][0]["total"] // 35 for game in games(api)]


def figures(api):
    """The words of every page of figures."""
    member = Visitor(api.app, api.link)
    with api.app.app_context():
        players = db.session.scalars(select(Player.id).filter_by(family_id=api.id).order_by("name")).all()
        rules = db.session.scalars(select(Game.rules_key).filter_by(family_id=api.id)).all()
    paths = [
        *("/history", "/history/leaderboard"),
        *(f"/history/records?rules={key}" for key in sorted(set(rules))),
        *(f"/history/players/{player}" for player in players),
    ]
    pages = [member.get(path) for path in paths]
    assert {page.status_code for page in pages} == {200}
    return [words(page) for page in pages]


@pytest.mark.both_databases
def test_from_memory_and_from_several_files(api, member):
    for number in (1, 2, 3):
        remember(member, number)
    import_file(api, sheet(4, 5, 6))
    import_file(api, sheet(4, 5, 6, 7, 8))
    remember(member, 9)
    assert order(api) == [1, 2, 3, 4, 5, 6, 7, 8, 9]
    listed = re.findall(r'href="/games/(\w+)/sheet', member.get("/history").text)
    assert listed == [game["id"] for game in reversed(games(api))]


def test_a_new_game_does_not_take_the_place_of_an_erased_one(api, member):
    import_file(api, sheet(1, 2, 3))
    first = games(api)[0]["id"]
    for action in ("delete", "erase"):
        member.post(f"/games/{first}/{action}", {"confirmed": "1"})
    remember(member, 4)
    assert order(api) == [2, 3, 4]


@pytest.mark.parametrize("clock", ["00:00", "19:30", "23:59:58"])
def test_games_with_the_same_time_keep_the_order_of_the_file_and_their_date(api, clock):
    import_file(api, sheet(*range(1, 9), day=f"{DAY} {clock}"))
    assert order(api) == list(range(1, 9))
    assert {game["started_at"][:10] for game in games(api)} == {DAY}


def test_games_moved_to_a_date_follow_those_that_were_there(api, member):
    for number in range(1, 8):
        remember(member, number, f"2024-03-{8 + number:02}")
    for game in games(api):
        member.post(f"/games/{game['id']}/details", {"date": DAY, "winner": "0"})
    assert order(api) == list(range(1, 8))
    assert {game["started_at"][:10] for game in games(api)} == {DAY}


@pytest.mark.parametrize("start", [f"{DAY}T12:00:00", f"{DAY}T19:00:00+01:00"])
def test_an_export_with_equal_times_is_read_in_the_order_of_the_file(app, api, start):
    import_file(api, sheet(*range(1, 9)))
    export, target = api.call("GET", "/export").json, Api(app)
    export["games"] = [{**game, "started_at": start} for game in export["games"]]
    import_file(target, json.dumps(export))
    assert order(target) == list(range(1, 9))


@pytest.mark.parametrize("format", ["csv", "xlsx", "bgsplay"])
def test_games_exported_one_by_one_find_their_order_again(app, api, member, format):
    for number in range(1, 6):
        remember(member, number)
    target = Api(app)
    for game in reversed(games(api)):
        import_file(target, api.call("GET", f"/games/{game['id']}/export?format={format}").data)
    assert order(target) == [1, 2, 3, 4, 5]


@pytest.mark.both_databases
def test_all_figures_are_equal_after_export_and_import(app, api, member):
    with app.app_context():
        fill_family(db.session.get(Family, api.id), 12)
        # However equal times came about, an export must list those games as the history does.
        db.session.execute(update(Game).values(started_at=datetime(2023, 5, 5, 18, tzinfo=UTC)))
        db.session.commit()
    for number in range(1, 7):
        remember(member, number)
    # Two with equal ratings, whose ids are in another order after the import.
    import_file(api, "Date,Zed,Yan,Abe,Winner\n2024-04-01,10,20,30,Zed\n")
    before = figures(api)
    for format in ("json", "csv", "xlsx"):
        target = Api(app)
        import_file(target, api.call("GET", f"/export?format={format}").data)
        assert figures(target) == before, format


def test_thousands_of_games_fit_in_the_last_second_of_a_day(family):
    times, late = StartTimes(family.id), datetime(2024, 3, 9, 23, 59, 59, tzinfo=UTC)
    starts = [times.at(late, zoneless=True) for _ in range(20_000)]
    assert starts == sorted(set(starts)) and starts[-1].date() == late.date()
