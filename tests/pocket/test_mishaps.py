"""What can go wrong on a phone gets a clear message, and damages nothing."""

import json
import lzma
import re
import shutil

import pytest
from playwright.sync_api import expect

from scorekeeper.pocket.build import SERVICE_WORKERS, latest_schema, service_worker
from tests.support.pocket import HOLD_PYTHON_ONCE, ORIGIN, PATIENCE_MS, URL

BUNDLE = "runtime/app.bundle.xz"
_MIGRATION = """
from alembic import op
revision, down_revision = "9999", "{head:04}"
def upgrade():
    op.execute("UPDATE player SET name = 'Annie' WHERE name = 'Ann'")
"""
_NEWER = b'data-digest="newer" data-schema="9999"'
_CLOSE_CONNECTION = """() => {
  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (...given) {
    IDBDatabase.prototype.transaction = transaction;
    this.close();
    return this.transaction(...given);
  };
}"""
_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  while (!registration.installing && !registration.waiting) await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
  return worker.state;
}"""


def publish_newer_build(folder):
    """Turn the build in this folder into one with a migration that renames Ann."""
    migration = _MIGRATION.format(head=latest_schema()).encode()
    sizes, _, contents = lzma.decompress((folder / BUNDLE).read_bytes()).partition(b"\n")
    sizes = [*json.loads(sizes), ["scorekeeper/migrations/versions/9999_annie.py", len(migration)]]
    bundle = json.dumps(sizes).encode() + b"\n" + contents + migration
    (folder / BUNDLE).write_bytes(lzma.compress(bundle, preset=0))
    shell = folder / "index.html"
    shell.write_bytes(re.sub(rb'data-digest="\w+" data-schema="\d+"', _NEWER, shell.read_bytes()))
    files = [path for path in folder.rglob("*") if path.is_file() and path.name not in SERVICE_WORKERS]
    script = service_worker({path.relative_to(folder).as_posix(): path.read_bytes() for path in files}, 9999)
    for name in SERVICE_WORKERS:
        (folder / name).write_bytes(script)


def test_a_new_build_takes_over_only_when_whole_only_at_an_opening_and_for_good(pocket, host, build):
    pocket.open().wait_until_awake()
    publish_newer_build(host.files)
    whole = (host.files / BUNDLE).read_bytes()
    (host.files / BUNDLE).write_bytes(whole[:-1000])
    host.start()
    assert pocket.page.evaluate(_UPDATE) == "redundant"
    pocket.page.reload()
    pocket.play_hand(2, "Ben", 20)

    (host.files / BUNDLE).write_bytes(whole)
    pocket.wait_until(f"await ({_UPDATE})() === 'installed'")
    host.stop()
    pocket.play_hand(3, "Ann", 30)
    expect(pocket.page.locator("body")).not_to_have_attribute("data-digest", "newer")

    # As a poll can be: under way when the page goes, and so never answered.
    pocket.page.evaluate(
        "navigator.serviceWorker.onmessage = () => (window.asked = true); void fetch('app/')"
    )
    pocket.wait_until("window.asked")
    pocket.page.reload(wait_until="commit")
    expect(pocket.page.locator("body")).to_have_attribute("data-digest", "newer", timeout=PATIENCE_MS)
    pocket.wait_until_awake()
    pocket.go_to_sheet()
    pocket.expect_text("thead", "Annie")
    expect(pocket.app.locator("tfoot b")).to_have_text(["20", "45"])
    assert len(pocket.page.evaluate("caches.keys()")) == len(["the build", "the kept table"])

    shutil.copytree(build, host.files, dirs_exist_ok=True)
    host.start()
    assert pocket.page.evaluate(_UPDATE) == "redundant"
    pocket.close()
    pocket.launch().open().expect_text("thead", "Annie")


def test_an_upgraded_phone_keeps_its_build_when_one_that_checks_nothing_is_published(pocket, host):
    first, second = SERVICE_WORKERS
    pocket.open().wait_until_awake()
    host.start()
    # As a phone that has come from the first release of the edition. No file is fetched again.
    (host.files / BUNDLE).unlink()
    pocket.page.evaluate(f"navigator.serviceWorker.register('{first}').then(() => {{}})")
    waiting = "(await navigator.serviceWorker.ready).waiting?.scriptURL"
    pocket.wait_until(f"{waiting}?.endsWith('{first}')")
    pocket.close()
    pocket.launch().open().expect_text("h1", "Hand 2")
    pocket.wait_until(f"{waiting}?.endsWith('{second}')")

    (host.files / second).unlink()
    (host.files / first).write_text("addEventListener('install', () => skipWaiting())")
    update = "navigator.serviceWorker.ready.then((it) => it.update()).then(() => 'found', () => 'none')"
    assert pocket.page.evaluate(update) == "none"
    pocket.close()
    pocket.launch().open().play_hand(2, "Ben", 20)


def test_a_build_that_is_too_old_for_the_data_says_so(pocket):
    pocket.open().wait_until_awake()
    pocket.page.evaluate(
        """async () => {
          const shell = document.querySelector("script[type=module]").src;
          const { openDatabase } = await import(new URL("database.js", shell));
          await (await openDatabase(location.href)).write("notes", (store) => store.put(9999, "schema"));
        }"""
    )
    pocket.page.reload()
    pocket.expect_screen("newer")


def test_with_full_storage_a_hand_is_not_called_saved_and_games_can_still_be_sent_home(pocket):
    tools = pocket.context.new_cdp_session(pocket.page)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": ORIGIN, "quotaSize": 1})
    pocket.context.add_init_script(HOLD_PYTHON_ONCE)
    pocket.open().expect_text("h1", "Hand 2")
    pocket.pad.hand("Ben", 20)
    pocket.page.evaluate("releasePython()")
    pocket.expect_screen("full")
    pocket.expect_text("#banner", "Not saved yet")
    pocket.expect_saved(1)

    with pocket.page.expect_navigation():
        pocket.page.get_by_role("button", name="Go to the start page").click()
    pocket.expect_text("main", "not backed up")
    with pocket.page.expect_download() as download:
        pocket.app.get_by_role("link", name="Back up").click()
    assert len(json.loads(download.value.path().read_bytes())["games"]) == 1
    pocket.expect_screen("full")

    tools.send("Storage.overrideQuotaForOrigin", {"origin": ORIGIN})
    pocket.page.reload()
    pocket.expect_saved(2)
    pocket.pad.expect_totals(20, 15)


def test_saving_goes_on_after_the_browser_has_closed_or_emptied_its_database(pocket):
    pocket.open().wait_until_awake()
    for scope in (pocket.page, *pocket.page.workers):
        scope.evaluate(_CLOSE_CONNECTION)
    pocket.play_hand(2, "Ben", 20)

    tools = pocket.context.new_cdp_session(pocket.page)
    tools.send("Storage.clearDataForOrigin", {"origin": ORIGIN, "storageTypes": "indexeddb"})
    pocket.play_hand(3, "Ann", 30)
    pocket.go_to_sheet()
    pocket.wait_until_noted()
    pocket.page.reload()
    expect(pocket.app.locator("tfoot b")).to_have_text(["20", "45"], timeout=PATIENCE_MS)


def test_a_second_tab_waits_until_the_first_is_closed(pocket):
    pocket.open().wait_until_awake()
    second = pocket.context.new_page()
    second.goto(f"{URL}app/history")
    expect(second.get_by_role("alert")).to_contain_text("Already open in another tab", timeout=PATIENCE_MS)
    pocket.play_hand(2, "Ben", 20)

    pocket.page.close()
    expect(second.frame_locator("#app").locator(".score b")).to_have_text(["20", "15"], timeout=PATIENCE_MS)


@pytest.mark.parametrize(
    ("browser_lacks", "locale", "message"),
    [
        ("delete window.DecompressionStream", "de-AT", "Dieser Browser ist zu alt"),
        ("delete Navigator.prototype.serviceWorker", "es-MX", "Este navegador no guarda partidas"),
        (
            "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }",
            "nl",
            "This browser will not store games",
        ),
    ],
    ids=["too old", "private", "refused"],
)
def test_a_browser_that_will_not_do_is_told_why_in_its_language(
    new_phone, host, browser_lacks, locale, message
):
    page = new_phone(locale=locale)
    page.add_init_script(browser_lacks)
    page.goto(host.url)
    expect(page.get_by_role("alert")).to_contain_text(message)


def test_a_first_download_that_breaks_off_says_so(new_phone, host):
    (host.files / BUNDLE).write_bytes(b"<h1>Log in to the hotel's Wi-Fi</h1>")
    page = new_phone(host.url)
    expect(page.get_by_role("alert")).to_contain_text("The download did not finish", timeout=PATIENCE_MS)
    expect(page.locator("#amount")).to_have_text(re.compile(r"[1-9]\.\d of \d+\.\d MB"))
    assert page.evaluate("caches.keys()") == []
