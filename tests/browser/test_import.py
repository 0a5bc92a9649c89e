"""Importing and exporting, by tapping."""

import re
from threading import Event

import pytest
from playwright.sync_api import expect

from scorekeeper.web.files import exporting
from scorekeeper.web.files import importing as views
from tests.importing.files import SAMPLES, as_csv, outcomes
from tests.importing.travelling.places import Place
from tests.support.accessibility import faults
from tests.support.serving import Server

CROWD = [f"Bartholomew-Maximilian Featherstoneh. {letter}" for letter in "ABCDEFGHIJKL"]


def paste(page, text):
    page.goto("/import")
    page.get_by_label("Or paste cells").fill(text)
    page.get_by_role("button", name="Show a preview").tap()
    expect(page.get_by_role("heading", name="Preview")).to_be_visible()


def test_a_file_is_previewed_corrected_imported_and_undone(phone, api):
    phone.goto("/import")
    assert faults(phone) == []
    phone.get_by_label("Choose a file").set_input_files(SAMPLES / "per-hand.csv")
    expect(phone.get_by_role("heading", name="Ben won")).to_be_visible()
    phone.get_by_label("Who is “Ben”?").fill("Benjamin")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading", name="Benjamin won")).to_be_visible()
    assert api.call("GET", "/games").json["games"] == []
    phone.get_by_role("group", name="When was it played?").get_by_label("Date").fill("2011-12-13")
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("heading", name="1 game added")).to_be_visible()
    (game,) = api.call("GET", "/games").json["games"]
    assert (game["winners"], game["started_at"][:10]) == (["Benjamin"], "2011-12-13")
    phone.get_by_role("button", name="Undo this import").tap()
    phone.get_by_role("button", name="Yes, go ahead").tap()
    expect(phone.get_by_text("The import was undone.")).to_be_visible()
    assert api.call("GET", "/games").json["games"] == []


def test_twelve_long_names_through_questions_preview_and_export(phone, api):
    rows = [["03/04/2025"], ["Hand", *CROWD], [1, 0, *range(93, 148, 5)], [2, "", "", *range(95, 45, -5)]]
    paste(phone, as_csv(rows, "\t"))
    assert faults(phone) == []
    phone.get_by_label("April 3, 2025").tap()
    expect(phone.locator(".question.answered")).to_have_count(1)
    phone.get_by_role("button", name="Did not play").first.tap()
    expect(phone.get_by_role("button", name="Import 1 game")).to_be_enabled()
    phone.get_by_text("Options", exact=True).tap()
    assert faults(phone) == []
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("heading", name="1 game added")).to_be_visible()
    assert faults(phone) == []
    (game,) = api.call("GET", "/games").json["games"]
    assert (game["started_at"][:10], len(game["hands"][1]["results"])) == ("2025-04-03", 11)
    for path in (f"/games/{game['id']}/export", "/export"):
        phone.goto(path)
        assert faults(phone) == []
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Spreadsheet").tap()
    assert download.value.suggested_filename.endswith(".xlsx")


def test_a_column_that_is_no_player_is_left_out(phone, api):
    paste(phone, "Date,Ann,Ben,Snacks,Winner\n2024-12-24,100,200,85,Ann")
    phone.get_by_role("combobox", name="Column D").select_option("skip")
    expect(phone.get_by_label("Who is “Snacks”?")).to_have_count(0)
    expect(phone.get_by_role("combobox", name="Column D")).to_have_value("skip")
    assert faults(phone) == []
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("heading", name="1 game added")).to_be_visible()
    assert outcomes(api.call("GET", "/games").json)[0]["totals"] == {"Ann": 100, "Ben": 200}


@pytest.mark.parametrize("by", ["the page", "the phone"])
def test_going_back_keeps_the_pasted_cells_and_the_corrections(phone, by):
    paste(phone, "Ann,Ben\n0,60")
    phone.get_by_label("Who is “Ben”?").fill("Benjamin")
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("In the file: Ben")).to_be_visible()
    phone.get_by_role("button", name="Back").tap() if by == "the page" else phone.evaluate("history.back()")
    expect(phone.get_by_label("Or paste cells")).to_have_value("Ann,Ben\n0,60")
    assert faults(phone) == []
    phone.get_by_label("Or paste cells").fill("Ann,Ben\n0,65")
    phone.get_by_role("button", name="Show a preview").tap()
    expect(phone.locator(".standings li").last).to_have_text(re.compile(r"Benjamin\s+65"))


def test_a_wrong_number_is_changed_in_the_preview(phone, api):
    paste(phone, "Hand,Ann,Ben\n1,0,60\n2,15,0\nTotal,15,65")
    expect(phone.get_by_text("is given as 65")).to_be_visible()
    phone.get_by_label("Row 2, column C").fill("65")
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("is given as 65")).to_be_hidden()
    assert faults(phone) == []
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("heading", name="1 game added")).to_be_visible()
    assert outcomes(api.call("GET", "/games").json)[0]["totals"] == {"Ann": 15, "Ben": 65}


def test_a_preview_with_more_numbers_than_a_multipart_form_may_have(phone):
    hands = [[hand, 0, 50 + 5 * game, 60] for game in range(30) for hand in range(1, 13)]
    paste(phone, as_csv([["Hand", "Ann", "Ben", "Cy"], *hands]))
    phone.get_by_role("button", name="Import 30 games").tap()
    expect(phone.get_by_role("heading", name="30 games added")).to_be_visible()


def test_a_long_import_shows_that_it_is_working(phone, monkeypatch):
    seen, import_games = Event(), views.import_games

    def slowly(*arguments):
        seen.wait(15)
        return import_games(*arguments)

    monkeypatch.setattr(views, "import_games", slowly)
    paste(phone, "Ann,Ben\n0,60")
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("progressbar", name="Checking the games…")).to_be_visible()
    seen.set()
    expect(phone.get_by_role("heading", name="1 game added")).to_be_visible()


def test_a_long_export_shows_that_it_is_working_until_the_file_arrives(phone, monkeypatch):
    seen, export_family = Event(), exporting.export_family

    def slowly(*arguments):
        seen.wait(15)
        return export_family(*arguments)

    monkeypatch.setattr(exporting, "export_family", slowly)
    phone.goto("/export")
    link, working = phone.get_by_role("link", name="Plain table"), phone.get_by_role("progressbar")
    with phone.expect_download() as download:
        link.tap()
        expect(working).to_be_visible()
        assert faults(phone) == []
        seen.set()
    expect(working).to_be_hidden()
    assert download.value.suggested_filename.endswith(".csv")
    assert download.value.path().read_text("utf-8-sig").startswith("Game,Date")
    phone.context.set_offline(True)
    link.tap()
    expect(phone.get_by_role("alert")).to_contain_text("did not answer")
    expect(working).to_be_hidden()


def test_a_lost_connection_keeps_the_preview(phone):
    paste(phone, "Ann,Ben\n0,60")
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("alert")).to_contain_text("The connection was lost")
    phone.context.set_offline(False)
    phone.get_by_role("button", name="Import 1 game").tap()
    expect(phone.get_by_role("heading", name="1 game added")).to_be_visible()


def test_a_file_over_the_limit_is_refused_before_it_is_sent(phone, tmp_path):
    path = tmp_path / "film.csv"
    path.write_bytes(bytes(20 * 1024 * 1024 + 1))
    phone.goto("/import")
    phone.context.set_offline(True)
    phone.get_by_label("Choose a file").set_input_files(path)
    expect(phone.get_by_role("alert")).to_contain_text("at most 20 MB")


def test_a_game_from_memory(phone, api):
    phone.goto("/history/add")
    phone.get_by_label("Date").fill("1998-12-25")
    phone.get_by_text("More players").tap()
    for seat, name, total in ((0, CROWD[0], "180"), (11, "Gran", "215")):
        phone.get_by_label("Name").nth(seat).fill(name)
        phone.get_by_label("Total").nth(seat).fill(total)
    phone.get_by_label("Won").last.tap()
    assert faults(phone) == []
    phone.get_by_role("button", name="Add to the history").tap()
    expect(phone.get_by_text("Gran won")).to_be_visible()
    assert outcomes(api.call("GET", "/games").json)[0]["totals"] == {CROWD[0]: 180, "Gran": 215}


def test_a_game_goes_home_from_another_site_in_three_taps(phone, api, make_app, tmp_path, request):
    pocket = Place(make_app(data_dir=tmp_path / "pocket", reachable=False))
    site = Server(pocket.app)
    request.addfinalizer(site.stop)
    game = api.play(api.start("Ann", "Ben"), (0, 5))
    phone.goto("/take-along")
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download the file").tap()
    pocket.receive(download.value.path().read_bytes())
    pocket.play(pocket.only_game(), (60, 0))

    phone.goto(site.secure_url + pocket.link)
    phone.get_by_role("link", name="Send home").tap()
    expect(phone.get_by_role("heading", name="On the home network")).to_be_visible()
    assert faults(phone) == []
    with phone.context.expect_page() as opened, phone.expect_response(lambda answer: answer.status == 303):
        phone.get_by_role("link", name="Open the preview at home").tap()
    opened.value.get_by_role("button", name="Import 1 game").tap()
    expect(opened.value.get_by_role("heading", name="1 game updated")).to_be_visible()
    assert len(api.game(game)["hands"]) == 2

    phone.get_by_role("link", name="Back").tap()
    expect(phone.get_by_role("heading", name="1 game was sent home")).to_be_visible()
