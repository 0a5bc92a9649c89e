import re
import struct
from itertools import pairwise
from random import Random

import pytest
from playwright.sync_api import expect

from scorekeeper.games.cups import set_cup
from scorekeeper.games.details import set_note, set_place
from scorekeeper.games.listing import delete_game
from scorekeeper.games.starting import start_game
from scorekeeper.history.sample import simulate_game
from scorekeeper.models import Family, Game, db
from scorekeeper.rules.options import read_rules
from tests.history.story import remember, tell_story
from tests.support.accessibility import faults
from tests.support.changes import record_hand

CROWD = ["W" * 40, "Maximiliane Hildegard von Hohenzollern", "山田太郎左衛門", "عبد الرحمن", *"ABCDEFGH"]
CUP = "W" * 60


def simulated(family, names, most_hands=400, **rules):
    rules = read_rules({"decks": 2, **rules})
    game = start_game(family, names, rules).game
    for hand in simulate_game(Random(1), rules, [1] * len(names), most_hands=most_hands)[0]:
        record_hand(game, {seat: result.to_dict() for seat, result in hand.results.items()})
    return game


@pytest.fixture
def crowded(app, api):
    with app.app_context():
        family = db.session.get(Family, api.id)
        game = simulated(family, CROWD, phases=[1, 2, 3, 4])
        set_place(game, "M" * 100)
        set_note(game, "N" * 200)
        set_cup(game, CUP)
        delete_game(simulated(family, CROWD, most_hands=1))
        totals = remember(family, " ".join(name.replace(" ", "") for name in CROWD[:3]), (1, 2, 3), ())
        return {"game": game.id, "totals": totals.id}


@pytest.fixture
def told(app, api):
    with app.app_context():
        return {name: game.id for name, game in tell_story(db.session.get(Family, api.id)).items()}


@pytest.mark.parametrize(
    "paths",
    [
        ["/history", "/history/leaderboard", "/history/records", "/history/players/1", "/history/bin"],
        ["/games/{game}/sheet", "/games/{game}/picture", "/games/{totals}/details", "/roster", "/roster/1"],
        ["/history/cups", f"/history/cups/cup?name={CUP}", "/history/cups/games?name=New"],
        ["/", "/games/new", "/history/review", "/history/add"],
    ],
    ids=["family", "game and roster", "cups", "others"],
)
def test_for_everyone_with_twelve_players_and_long_names(crowded, phone, paths):
    found = {}
    for path in paths:
        phone.goto(path.format(**crowded))
        phone.evaluate(
            "[...document.querySelectorAll('details')].slice(0, 1).forEach(d => { d.open = true })"
        )
        found[path] = faults(phone)
    assert found == {path: [] for path in paths}


def test_an_empty_history_is_for_everyone(phone):
    phone.get_by_role("link", name="History").tap()
    expect(phone.get_by_text("Your story starts with one game")).to_be_visible()
    assert faults(phone) == []


def test_chart_labels_stay_inside_and_apart(crowded, phone):
    phone.goto(f"/games/{crowded['game']}/sheet")
    charts = phone.locator(".chart > svg").all()
    assert len(charts) == 3
    for chart in charts:
        boxes = chart.locator(".series text").evaluate_all(
            "all => all.map(text => text.getBBox()).map(box => [box.y + box.height / 2, box.x + box.width])"
        )
        middles = sorted(middle for middle, _ in boxes)
        assert len(boxes) == 12 and max(right for _, right in boxes) <= 340
        assert min(below - above for above, below in pairwise(middles)) >= 12


def test_filter_open_a_game_pick_a_line_and_come_back(told, phone):
    phone.goto("/history")
    phone.get_by_text("Find a game").tap()
    phone.get_by_label("Year").select_option("2023")
    games = phone.locator("#found .list > a")
    expect(games).to_have_count(3)
    games.last.tap()
    phone.locator(".race .series text", has_text="Cy").tap()
    expect(phone.locator(".race .series", has_text="Ann")).to_have_css("opacity", "0.15")
    phone.get_by_role("link", name="Back").tap()
    expect(games).to_have_count(3)
    expect(phone.get_by_label("Year")).to_have_value("2023")


def test_notes_are_searched_while_typing(app, told, phone):
    with app.app_context():
        set_note(db.session.get(Game, told["shared"]), "The dog ate a Wild")
    phone.goto("/history")
    phone.get_by_text("Find a game").tap()
    phone.get_by_label("Search notes").press_sequentially("dog")
    expect(phone.locator("#found .list > a")).to_have_count(1)
    expect(phone.get_by_label("Search notes")).to_be_focused()
    expect(phone).to_have_url(re.compile("q=dog"))


def test_sorting_outlasts_a_change_of_year(told, phone):
    phone.goto("/history/leaderboard")
    phone.get_by_role("link", name="Player", exact=True).tap()
    phone.locator("[aria-sort=ascending] a").tap()
    expect(phone).to_have_url(re.compile("sort=-name"))
    phone.get_by_label("Year").select_option("2023")
    expect(phone.locator("#ranks")).to_contain_text("2023")
    expect(phone.locator(".ranks tbody bdi")).to_have_text(["Cy", "Ben", "Ann"])


def test_a_cup_from_its_name_to_its_winner(told, phone):
    phone.goto("/history/cups")
    phone.get_by_label("Name").fill("Winter")
    phone.get_by_role("button", name="Add games already played").tap()
    phone.locator("label.choice").last.tap()
    phone.get_by_role("button", name="Add to the cup").tap()
    phone.get_by_role("button", name="Award the cup").tap()
    expect(phone.get_by_role("heading", name="Ann won the cup")).to_be_visible()


def test_a_table_follows_a_correction_of_the_game_before(api, phone):
    first = api.play(api.start("Dad", "Mom", phases=[1]), (0, 50))
    phone.goto(f"/games/{api.start('Dad', 'Mom')['id']}")
    expect(phone.get_by_text("Game 2 · Wins so far: Dad 1")).to_be_visible()
    api.correct(first, 1, 50, 0)
    expect(phone.get_by_text("Game 2 · Wins so far: Mom 1")).to_be_visible()


def test_the_last_card_of_the_year_is_saved_as_a_png(told, phone):
    phone.goto("/history/review")
    save = phone.get_by_role("link", name="Save the picture").last
    save.scroll_into_view_if_needed()
    expect(save).to_have_attribute("download", re.compile(r"2024-\d\.png"))
    with phone.expect_download() as download:
        save.tap()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_filters_work_without_scripts(told, new_phone, api):
    phone = new_phone(api.link, java_script_enabled=False)
    phone.goto("/history")
    phone.get_by_text("Find a game").tap()
    phone.get_by_label("Year").select_option("2023")
    phone.get_by_role("button", name="Show").click()
    expect(phone.locator("#found .list > a")).to_have_count(3)


def test_the_picture_is_saved_as_a_png_over_plain_http(crowded, phone):
    phone.goto(f"/games/{crowded['game']}/picture")
    phone.wait_for_selector("img[src^='data:image/png']")
    with phone.expect_download() as saving:
        phone.get_by_role("link", name="Save the picture").tap()
    png = saving.value.path().read_bytes()
    assert re.fullmatch(r"phase-10-\d{4}-\d\d-\d\d\.png", saving.value.suggested_filename)
    assert png[1:4] == b"PNG" and struct.unpack(">II", png[16:24]) == (1080, 2 * (330 + 64 * 12))
    # A blank picture of this size packs into far less.
    assert len(png) > 100_000


@pytest.mark.parametrize(
    ("players", "most_hands", "phases"), [(4, 20, 10), (7, 30, 30), (12, 28, 30), (3, 70, 30)]
)
def test_the_sheet_prints_on_one_page(app, api, phone, players, most_hands, phases):
    with app.app_context():
        family = db.session.get(Family, api.id)
        game = simulated(family, CROWD[:players], most_hands, phases=["run9"] * phases)
    phone.goto(f"/games/{game.id}/sheet")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", phone.pdf(format=paper))) == 1
    # Nothing is cut off at the side of A4 either.
    phone.emulate_media(media="print")
    phone.set_viewport_size({"width": 703, "height": 1000})
    assert phone.locator(".sheet table").bounding_box()["width"] <= 704
