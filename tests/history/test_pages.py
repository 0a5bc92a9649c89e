import html
import re
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from scorekeeper.games.cups import set_cup
from scorekeeper.history.sample import fill_family
from scorekeeper.models import Family, Game, db
from tests.history.story import THREE, date_at, deal, play
from tests.support import changes
from tests.support.clients import Api, Visitor, words

PAGES = ["/history", "/history/leaderboard", "/history/records", "/history/bin", "/roster"]


def listed(page):
    return re.findall(r'href="/games/(\w+)/sheet', page.text)


def names(page, told):
    return [name for game in listed(page) for name in told if told[name] == game]


def options(page, menu):
    select = re.search(rf'<select name="{menu}".*?</select>', page.text, re.S)[0]
    return {label: value for value, label in re.findall(r'<option value="(\w+)"[^>]*>([^<]*)', select)}


def figures(page, chart):
    body = re.search(rf'class="panel chart {chart}".*?<tbody>(.*?)</tbody>', page.text, re.S)[1]
    return [re.findall(r"<td>(.*?)</td>", html.unescape(row)) for row in body.split("</tr>")[:-1]]


@pytest.mark.both_databases
def test_games_are_newest_first_and_filter(member, told):
    page = member.get("/history")
    assert names(page, told)[:3] == ["under way", "other rules", "corrected"]
    assert len(listed(page)) == 9
    assert list(options(page, "year")) == ["2024", "2023"]
    rules = options(page, "rules")
    assert list(rules) == ["First 3 phases", "First phase"]
    assert names(member.get(f"/history?year=2023&player={told['Cy']}"), told) == ["shared", "comeback"]
    assert names(member.get(f"/history?rules={rules['First phase']}&year=&player="), told) == ["other rules"]
    assert "No game matches" in words(member.get("/history?year=1999"))


@pytest.mark.both_databases
def test_games_are_found_by_place_cup_and_note(app, member, told):
    with app.app_context():
        for name, place, cup, note in [
            ("comeback", "Cabin", "Winter", "ÄRGER with the dog"),
            ("shared", "cabin", "", "100% fun (a.b)"),
            ("tiebreak", "Home", "Winter", "The dog slept"),
        ]:
            game = db.session.get(Game, told[name])
            set_cup(game, cup)
            game.place, game.note = place, note
            db.session.commit()
    assert [place.lower() for place in options(member.get("/history"), "place")] == ["cabin", "home"]
    for query, found in [
        ({"place": "CABIN"}, ["shared", "comeback"]),
        ({"cup": "winter"}, ["tiebreak", "comeback"]),
        ({"cup": "Winter", "place": "Home"}, ["tiebreak"]),
        ({"q": "dog ärger"}, ["comeback"]),
        ({"q": "% (a."}, ["shared"]),
        ({"q": "d.g"}, []),
        ({"q": "\\"}, []),
    ]:
        assert names(member.get("/history", query_string=query), told) == found


@pytest.mark.parametrize(
    ("minutes", "shown"), [(85, "· 1 hr 25 min "), (60, "· 1 hr "), (3000, ""), (-5, "")]
)
def test_a_game_is_listed_with_its_scores_and_length(app, member, told, minutes, shown):
    with app.app_context():
        game = db.session.get(Game, told["comeback"])
        game.ended_at = game.started_at + timedelta(minutes=minutes)
        db.session.commit()
    row = f"Ann won Ann 160 Ben 155 Cy 200 Dec 10, 2023 · 5 hands {shown}Play"
    assert row in words(member.get("/history"))


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        *(("", "Émile Zed Ann"), ("-rating", "Zed Ann Émile"), ("name", "Ann Émile Zed")),
        *(("-name", "Zed Émile Ann"), ("games", "Ann Émile Zed"), ("rating", "Émile Ann Zed")),
        ("win_rate", "Zed Émile Ann"),
    ],
)
def test_the_leaderboard_sorts_by_any_column(api, member, sort, order):
    for players in [("Émile", "Ann")] * 2 + [("Ann", "Émile"), ("Zed", "Ann", "Émile"), ("Zed", "Ann")]:
        api.play(api.start(*players, phases=[1]), (0, 50, 60)[: len(players)])
    api.play(api.start("Émile", "Ann", phases=[1]), (0, 50))
    body = (
        member.get(f"/history/leaderboard?sort={sort}").text.partition("<tbody>")[2].partition("</tbody>")[0]
    )
    assert " ".join(re.findall(r"<bdi>(\w+)", body)) == order
    assert "sort cannot be “luck”" in words(member.get("/history/leaderboard?sort=luck"))


def test_pages_hold_every_game_once_and_keep_the_filter(app, api, member):
    with app.app_context():
        fill_family(db.session.get(Family, api.id), 50, seed=1)
        anns = [g.id for g in db.session.query(Game) if "Ann" in [s.player.name for s in g.seats]]
    seen, path = [], "/history?player=1"
    while path:
        page = member.get(path)
        seen += listed(page)
        path = (older := re.search(r'rel="next" href="([^"]+)"', page.text)) and html.unescape(older[1])
    assert 20 < len(seen) < 50
    assert sorted(seen) == sorted(anns)


@pytest.mark.both_databases
def test_dates_and_years_are_the_viewers(app, api, member):
    with app.app_context():
        family = db.session.get(Family, api.id)
        late = date_at(play(family, "Ann Ben"), datetime(2024, 1, 1, 3, tzinfo=UTC)).id
        sheet = date_at(play(family, "Ann Ben"), datetime(2024, 1, 1, tzinfo=UTC), zoneless=True).id
        date_at(play(family, "Ann Ben"), datetime(1998, 6, 1, tzinfo=UTC))
    member.client.set_cookie("zone", "America/Chicago")
    page = member.get("/history?year=2023")
    assert listed(page) == [late] and "Dec 31, 2023" in words(page)
    assert list(options(page, "year")) == ["2024", "2023", "1998"]
    assert listed(member.get("/history?year=2024")) == [sheet]


def test_unlike_rules_of_one_name_are_told_apart(api, member):
    for phases in ([1, 5], [2, 5]):
        api.start(phases=phases)
    assert list(options(member.get("/history"), "rules")) == ["2 chosen phases", "2 chosen phases (2)"]


def test_the_pages_show_the_figures_and_the_games_behind_them(member, told):
    board = words(member.get("/history/leaderboard"))
    assert "Ann 5 3 60%" in board
    assert re.search(r"Cy provisional 4 2 50% \d+", board)
    assert "Ann provisional 3 2 67%" in words(member.get("/history/leaderboard?year=2023"))
    ben = words(member.get(f"/history/players/{told['Ben']}"))
    for figure in (
        "Average place 1.5 of 2.3, in 4 games",
        "Points per hand 24.2 12 hands · 4 games",
        "Goes out 50% 12 hands · 4 games",
        "Hardest: Phase 3",
        "3 games 2.5 family: 1.8",
        "Ann 1 ahead, 2 behind 33% 3 games",
    ):
        assert figure in ben
    records = member.get("/history/records")
    assert names(records, told) == ["corrected", "tiebreak", "comeback", "comeback", "comeback"]
    assert "3 hands on Phase 3" in words(records)


def test_each_chart_has_its_figures_as_text(member, told):
    page = member.get(f"/games/{told['comeback']}/sheet")
    assert ["".join(row) for row in figures(page, "race")] == ["011", "021", "122", "222", "322"]
    assert figures(page, "points")[-1] == ["160", "155", "200"]
    assert figures(page, "chances")[-1] == ["100%", "0%", "0%"]
    assert figures(member.get(f"/games/{told['tiebreak']}/sheet"), "chances")[2:] == [["100%", "0%"]]
    assert len(figures(member.get(f"/games/{told['corrected']}/sheet"), "points")) == 3
    board = member.get("/history/leaderboard?sort=rating")
    assert figures(board, "ratings")[-1] == re.findall(r'class="sorted">(\d+)', board.text)


def test_in_ten_hands_the_race_counts_each_players_own_lays(api, member):
    game = api.play(api.start("Ann", "Ben", "Cy", progress="everyone_advances"), (0, 10, 60), (0, 70, 80))
    assert figures(member.get(f"/games/{game['id']}/sheet"), "race") == [["1", "1", "0"], ["2", "1", "0"]]


def test_charts_follow_people_who_come_and_go(app, api, member):
    with app.app_context():
        game = play(db.session.get(Family, api.id), "Ann Ben Cy", (0, 10, 60))
        changes.leave(game, 1)
        changes.take_over(game, 2, "Dee")
        deal(game, (0, None, None, 70))
        changes.join(game, "Eve")
    page = member.get(f"/games/{game.id}/sheet")
    assert figures(page, "points") == [["0", "–", "–", "10", "60"], ["0", "130", "–", "–", "–"]]


def test_every_kind_of_game_has_a_sheet_and_a_picture(member, told):
    for name, game in told.items():
        if isinstance(game, str):
            for path in ("sheet", "sheet?via=history", "picture", "picture.svg", "details"):
                assert member.get(f"/games/{game}/{path}").status_code == (404 if name == "binned" else 200)


def test_an_empty_family_is_told_what_to_do_and_one_game_fills_every_page(api, member):
    for path in PAGES[:3]:
        assert "New game" in words(member.get(path))
    game = api.start("Ann", "Ben", phases=[1])
    assert "No finished game yet" in words(member.get("/history/players/1"))
    api.play(game, (0, 65))
    assert "Ann provisional 1 1 100%" in words(member.get("/history/leaderboard"))
    assert "Worst hand Ben" in words(member.get("/history/records"))
    assert "Not laid yet, in 1 hand" in words(member.get("/history/players/2"))


@pytest.mark.parametrize("kind", ["guest", "view"])
def test_guests_see_their_game_and_nothing_of_the_family(app, api, told, kind):
    guest = Visitor(app, api.game_link({"id": told["corrected"]}, kind))
    page = guest.get(f"/games/{told['corrected']}/sheet?via=history")
    assert "The race" in words(page)
    # The token is random, and now and then spells "Ann".
    shown = re.sub(r'"/assets/[^"]*"|[\w-]{20,}\.[\w.-]{30,}', "", page.text)
    for secret in ("/history", "/roster", '/details"', "/export", "Move to the bin", "record", "Ann"):
        assert secret not in shown
    assert {guest.get(path).status_code for path in [*PAGES, f"/history/players/{told['Ben']}"]} == {403}


def test_another_familys_players_are_not_found(app, member, told):
    other = Visitor(app, Api(app).link)
    for path in ("/history/players/%d", "/roster/%d", "/history?player=%d"):
        assert [visitor.get(path % told["Ann"]).status_code for visitor in (member, other)] == [200, 404]


@pytest.mark.both_databases
def test_a_bad_address_gets_a_message(member, told):
    for path, status, cause in [
        ("/history?year=soon", 422, "year must be a whole number"),
        ("/history?year=9999", 422, "year must be a whole number"),
        ("/history?year=2", 200, "No game matches"),
        ("/history?player=99999999999", 404, "no such player"),
        ("/history?rules=%00", 422, "names none of the rules"),
        ("/history/records?rules=000000000000", 200, "No game was finished under these rules"),
        ("/history/leaderboard?year=1999", 200, "No game was finished in 1999"),
        ("/history/players/999", 404, "no such player"),
        ("/history/bin?page=0", 422, "page must be a whole number"),
    ]:
        page = member.get(path)
        assert (page.status_code, cause in words(page)) == (status, True), path


def test_names_stay_text_in_pages_and_drawings(api, member):
    game = api.play(api.start("<i>&", "</svg><u>", **THREE), (0, 10), (0, 10), (0, 10))
    member.post(f"/games/{game['id']}/details", {"date": "2024-01-05", "place": "<u>", "note": "<u>"})
    own = [f"/games/{game['id']}/{page}" for page in ("sheet", "picture", "details")]
    for path in [*PAGES, *own, "/history/players/1", "/roster/2"]:
        assert not re.search("<u>|<i>&", member.get(path).text), path
    drawing = ElementTree.fromstring(member.get(f"/games/{game['id']}/picture.svg").text)
    assert {"<i>& wins", "</svg><u>", "30"} <= set(drawing.itertext())


def test_a_half_is_rounded_up(api, member):
    for scores in [(0, 50)] * 5 + [(50, 0)] * 3:
        api.play(api.start("Ann", "Ben", phases=[1]), scores)
    leaderboard, ann = (words(member.get(f"/history/{page}")) for page in ("leaderboard", "players/1"))
    assert "8 5 63%" in leaderboard and "8 3 38%" in leaderboard
    # The win rate, going out, and head to head.
    assert (ann.count("63%"), "62%" in ann) == (3, False)


def test_lists_number_the_next_hand_as_the_table_does(api, member):
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (0, 5), (5, 0), ({"out": True}, {}))
    # Without the tie, the tie-break stays on the sheet as a hand that does not count.
    game = api.correct(game, 1, 0, 60, force=True).json
    game = api.correct(game, 2, 60, 0, force=True).json
    assert (game["status"], game["next_hand"]) == ("playing", 4)
    for path in ("/", "/history", f"/games/{game['id']}"):
        assert "hand 4" in words(member.get(path)).lower(), path
