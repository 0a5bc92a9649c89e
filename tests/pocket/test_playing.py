"""The pocket edition in Chromium, with its host stopped."""

import re
import shutil
from io import BytesIO

from playwright.sync_api import expect

from tests.importing.files import SAMPLES
from tests.support.clients import column
from tests.support.forms import games
from tests.support.pocket import HOLD_PYTHON_ONCE, PATIENCE_MS


def download_export(pocket, label):
    pocket.go("export")
    with pocket.page.expect_download() as download:
        pocket.app.get_by_role("link", name=label).click()
    return download.value


def test_a_game_outlasts_a_killed_browser_and_arrives_home_with_the_same_sheet(pocket, api, phone):
    pocket.open().play_hand(2, "Ben", 20)
    pocket.kill()

    pocket.launch().open()
    for number in (3, 4, 5):
        pocket.play_hand(number, "Ann", 10 * number)
    pocket.expect_text("body", "Ann wins")
    pocket.go_to_sheet()
    expect(pocket.app.locator("tfoot b")).to_have_text(["20", "135"], timeout=PATIENCE_MS)
    sheet = pocket.app.locator("table").first.text_content()

    export = download_export(pocket, "Everything")
    upload = {"file": (BytesIO(export.path().read_bytes()), export.suggested_filename)}
    assert api.call("POST", "/imports", data=upload).status_code == 201
    [game] = games(api)
    assert (game["status"], column(game, "total")) == ("finished", [20, 135])
    phone.goto(f"/games/{game['id']}/sheet")
    expect(phone.locator("table").first).to_have_text(sheet)


def test_a_new_user_plays_backs_up_loses_everything_and_restores(new_pocket):
    phone, read = new_pocket.launch().open(), []

    def look():
        read.extend([phone.page.locator("body").inner_text(), phone.app.locator("body").inner_text()])

    # Typed while the app arrives.
    for number, name in enumerate(["Ann", "Ben"], 1):
        phone.page.get_by_label(f"Player {number}").fill(name)
    phone.page.get_by_role("button", name="New game").click()
    expect(phone.app.get_by_label("Player 2", exact=True)).to_have_value("Ben", timeout=PATIENCE_MS)
    phone.start_game(five_phases=True)
    for number in range(1, 6):
        phone.play_hand(number, "Ann", 15)
    look()
    with phone.page.expect_download() as backup:
        phone.app.get_by_role("link", name="Back up").click()
    file = {
        "name": backup.value.suggested_filename,
        "mimeType": "",
        "buffer": backup.value.path().read_bytes(),
    }
    phone.expect_text("body", "Backed up")

    phone.close()
    shutil.rmtree(phone.profile)
    phone.launch().open().page.get_by_role("button", name="Restore a backup").click()
    phone.app.locator("[type=file]").set_input_files(file)
    phone.expect_text("main", "Import 1 game")
    look()
    phone.app.get_by_role("button", name="Import 1 game").click()
    phone.expect_text("main", "1 game added")
    phone.go("")
    phone.expect_text("main", "Ann wears the crown")
    look()
    assert not re.search("server|not backed up", " ".join(read[2:]), re.IGNORECASE)
    assert "server" not in read[1]


def test_an_iphones_tab_leads_to_the_home_screen_and_lets_its_games_be_carried_over(pocket):
    pocket.context.add_init_script("navigator.standalone = false")
    pocket.open().expect_screen("home-screen")
    pocket.page.get_by_role("button", name="Back up").click()
    with pocket.page.expect_download() as backup:
        pocket.app.get_by_role("link", name="Back up").click()
    assert b"Ann" in backup.value.path().read_bytes()
    pocket.expect_text("main", "Backed up")


def test_games_leave_the_frame_by_the_share_sheet_and_by_the_link_home(pocket, api, server):
    pocket.context.add_init_script(
        "navigator.canShare = () => true; navigator.share = async ({ files }) => (top.shared = files[0])"
    )
    pocket.page.goto(server.url + api.link)
    pocket.open().expect_text("h1", "Hand 2")
    pocket.go("")
    pocket.app.get_by_role("link", name="Back up").click()
    pocket.wait_until("(await window.shared?.text())?.includes('Ann')")
    assert pocket.page.evaluate("shared.type") == "text/plain"
    pocket.expect_text("main", "Backed up")

    pocket.go("send-home")
    pocket.app.get_by_label("Address").fill(server.url)
    pocket.app.get_by_role("button", name="Save").click()
    with pocket.context.expect_page() as home:
        pocket.app.get_by_role("link", name="Open the preview at home").click()
    home.value.get_by_role("button", name="Import 1 game").click()
    expect(home.value.locator("main")).to_contain_text("1 game added")
    assert column(games(api)[0], "total") == [0, 15]


def test_the_last_table_takes_a_hand_before_python_is_awake(pocket):
    pocket.context.add_init_script(HOLD_PYTHON_ONCE)
    pocket.open().expect_text("h1", "Hand 2")
    pocket.pad.hand("Ben", 20)
    pocket.expect_text("#banner", "Not saved yet")

    pocket.page.evaluate("releasePython()")
    pocket.expect_saved(2)
    pocket.pad.expect_totals(20, 15)
    expect(pocket.app.locator("#banner")).to_be_hidden(timeout=PATIENCE_MS)


def test_back_reload_and_reopening_return_to_the_page_and_the_screen_stays_on(pocket):
    pocket.context.add_init_script("navigator.wakeLock.request = async (kind) => (top.keptAwake = kind)")
    pocket.open().wait_until_awake()
    pocket.wait_until("window.keptAwake === 'screen'")
    pocket.go_to_sheet()
    pocket.expect_text("tfoot", "15")
    pocket.app.locator(".tabs").get_by_text("Rules").click()
    pocket.expect_text("h1", "Rules")
    pocket.page.evaluate("history.back()")
    pocket.expect_text("tfoot", "15")
    pocket.wait_until("document.title.startsWith('Score sheet')")

    pocket.page.reload()
    pocket.expect_text("h1", "Score sheet")
    pocket.page.evaluate("history.back()")
    pocket.expect_text("h1", "Hand 2")
    pocket.go_to_sheet()
    pocket.wait_until("document.title.startsWith('Score sheet')")
    pocket.wait_until_noted()
    pocket.close()
    pocket.launch().open().expect_text("tfoot", "15")


def test_a_reload_keeps_a_correction_in_progress(pocket):
    pocket.open().wait_until_awake()
    pocket.go_to_sheet()
    pocket.app.locator("#hand-1 a[href$='seat=1']").click()
    pocket.pad.wait()
    pocket.pad.keys(30)
    pocket.wait_until_noted()
    pocket.page.reload()
    pocket.wait_until_awake()
    pocket.pad.wait()
    pocket.pad.save()
    expect(pocket.app.locator("tfoot b")).to_have_text(["0", "30"])


def test_a_sheets_back_arrow_returns_to_the_history_as_it_was_filtered(pocket):
    pocket.open().wait_until_awake()
    pocket.go("history?player=1")
    pocket.app.locator("main a[href*='/sheet']").click()
    pocket.wait_until("document.title.startsWith('Score sheet')")
    pocket.app.locator(".bar > .tool").first.click()
    pocket.expect_text("h1", "History")
    assert pocket.page.evaluate("frames.app.location.search") == "?player=1"


def test_corrections_files_the_referee_and_every_language_work_offline(pocket):
    pocket.open().wait_until_awake()
    pocket.go_to_sheet()
    pocket.app.locator("#hand-1 a[href$='seat=1']").click()
    pocket.pad.wait()
    pocket.pad.keys(30)
    pocket.pad.save()
    expect(pocket.app.locator("tfoot b")).to_have_text(["0", "30"], timeout=PATIENCE_MS)

    assert download_export(pocket, "Spreadsheet").path().read_bytes().startswith(b"PK")
    expect(pocket.app.get_by_role("progressbar")).to_have_count(0, timeout=PATIENCE_MS)
    pocket.go("import")
    pocket.app.locator("[type=file]").set_input_files(SAMPLES / "per-hand.csv")
    pocket.expect_text("main", "Ben won")
    pocket.go("import")
    found = {"per-hand.xls": "Arlo", "per-hand.ods": "Sable", "phase10counter-backup.db": "Milo"}
    for file, name in found.items():
        pocket.app.locator("[type=file]").set_input_files(SAMPLES / "shapes" / file)
        pocket.expect_text("main", name)
        pocket.go("import")
    pocket.app.locator("[type=file]").set_input_files(SAMPLES / "export-version-1.json")
    pocket.app.get_by_role("button", name="Import").last.click()
    pocket.expect_text("main", "added")

    pocket.go("referee")
    for card in "777999":
        pocket.app.locator(f"[data-key='{card}']").click()
    pocket.expect_text("#verdict", "Legal: Phase 1")

    for code, name in {"de": "Deutsch", "es": "Español", "fr": "Français", "en": "English"}.items():
        pocket.go("family")
        pocket.app.get_by_role("button", name=name).click()
        expect(pocket.page.locator("html")).to_have_attribute("lang", code, timeout=PATIENCE_MS)
        for path in (
            "rules?q=skip",
            "history",
            "history/leaderboard",
            "history/records",
            "history/review/card.svg",
        ):
            status = pocket.page.evaluate("async (path) => (await fetch(`app/${path}`)).status", path)
            assert status == 200, (code, path)
