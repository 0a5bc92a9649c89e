"""A static host for the pocket edition, and a phone that keeps its data when its browser is closed."""

import shutil
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin, urlsplit

import psutil
from playwright.sync_api import expect

from tests.support.pad import Pad
from tests.support.serving import CHROMIUM_FLAGS, HOST, PHONE, find_chromium

#: A first start imports the whole app in WebAssembly, on a machine that is busy with other tests.
PATIENCE_MS = 180_000
SUB_PATH = "some/where"
#: Browsers treat it as they do HTTPS. It names no port, so a copy of a phone's profile works with any host.
ORIGIN = "http://pocket.localhost"
URL = f"{ORIGIN}/{SUB_PATH}/"
#: An init script. At the tab's first opening, Python hears nothing until `releasePython()`.
HOLD_PYTHON_ONCE = """if (window === top && !sessionStorage.released) {
  const post = Worker.prototype.postMessage;
  const released = new Promise((resolve) => (window.releasePython = resolve));
  released.then(() => (sessionStorage.released = true));
  Worker.prototype.postMessage = function (...message) { released.then(() => post.apply(this, message)); };
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_head(self):
        # WebKit and Firefox have it as their proxy, and then name the host too.
        self.path = urlsplit(self.path).path
        # Its times are in whole seconds, so a file that a test has just changed could pass for the old one.
        del self.headers["If-Modified-Since"]
        return super().send_head()


class Host:
    """Serves a copy of the build under a sub-path."""

    def __init__(self, build, folder):
        self.files, self._folder, self.port = folder / SUB_PATH, folder, 0
        shutil.copytree(build, self.files)
        self.start()
        self.url = f"http://127.0.0.1:{self.port}/{SUB_PATH}/"

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), partial(_Quiet, directory=self._folder))
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _Framed:
    """The app in the shell's frame, as `Pad` takes a page."""

    def __init__(self, page):
        self._frame, self.touchscreen = page.frame_locator("#app"), page.touchscreen

    def __getattr__(self, name):
        return getattr(self._frame, name)


class PocketPhone:
    """`page` is the shell, and `app` what its frame shows. `faults` gathers script errors."""

    def __init__(self, chromium, profile, host):
        self._chromium, self.profile, self.host = chromium, profile, host
        self.context, self.faults = None, []

    def launch(self, **options):
        names = f"MAP pocket.localhost 127.0.0.1:{self.host.port}, MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"
        self.context = self._chromium.launch_persistent_context(
            self.profile,
            executable_path=find_chromium(self._chromium),
            args=[*CHROMIUM_FLAGS, f"--host-resolver-rules={names}"],
            **{**PHONE, "locale": "en-US", **options},
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("weberror", lambda failure: self.faults.append(failure.error.stack))
        self.page = self.context.pages[0]
        self.app = _Framed(self.page)
        self.pad = Pad(self.app)
        return self

    def open(self):
        self.page.goto(URL, wait_until="commit")
        return self

    def wait_until_awake(self):
        """Return the milliseconds from opening until Python was awake."""
        self.wait_until("performance.getEntriesByName('awake').length")
        return self.page.evaluate("performance.getEntriesByName('awake')[0].startTime")

    def expect_screen(self, name):
        expect(self.page.locator(f"[data-screen={name}]")).to_be_visible(timeout=PATIENCE_MS)

    def expect_text(self, selector, text):
        expect(self.app.locator(selector).first).to_contain_text(text, timeout=PATIENCE_MS)

    def wait_until(self, script):
        """Playwright's own `wait_for_function` takes any promise for true."""
        self.page.evaluate(
            f"""async () => {{
              for (const end = Date.now() + {PATIENCE_MS}; !({script}); ) {{
                if (Date.now() > end) throw new Error("Waited in vain");
                await new Promise((resolve) => setTimeout(resolve, 50));
              }}
            }}"""
        )

    def wait_until_table_is_kept(self):
        self.wait_until("await caches.match(frames.app.location.href, { cacheName: 'game' })")
        self.wait_until_noted()

    def wait_until_noted(self):
        """Until the shell's database has finished the writes that have begun."""
        self.page.evaluate(
            """async () => {
              const shell = document.querySelector("script[type=module]").src;
              const { openDatabase } = await import(new URL("database.js", shell));
              await (await openDatabase(location.href)).read("notes", (store) => store.count());
            }"""
        )

    def visit_first(self):
        """Open the edition for the first time, as far as New game."""
        expect(self.open().page.locator("[data-stage=ready]")).to_be_visible(timeout=PATIENCE_MS)
        self.page.get_by_role("button", name="New game").click()

    def play_hand(self, number, out, *totals):
        """Enter the hand, and wait until Python has saved it."""
        self.expect_text("h1", f"Hand {number}")
        self.pad.hand(out, *totals)
        self.expect_saved(number)

    def expect_saved(self, count):
        game = "JSON.parse(frames.app.document.querySelector('#live')?.dataset.state ?? '{}')"
        self.wait_until(f"{game}.hands?.length === {count}")

    def go(self, path):
        expect(self.page.locator("#app")).to_be_visible(timeout=PATIENCE_MS)
        self.page.evaluate(
            """([url, patience]) => new Promise((resolve, reject) => {
              document.querySelector("#app").addEventListener("load", () => resolve());
              frames.app.location.assign(url);
              setTimeout(reject, patience, new Error(`${url} did not load`));
            })""",
            [urljoin(f"{URL}app/", path), PATIENCE_MS],
        )

    def go_to_sheet(self):
        """From the table. By address, since its link opens the pad's own sheet while Python is waking."""
        self.go(self.app.locator("a[href$='/sheet']").first.get_attribute("href"))

    def start_game(self, *names, five_phases=False):
        """From New game."""
        for row, name in enumerate(names):
            self.app.locator("#new-game [name=name]").nth(row).fill(name)
        if five_phases:
            self.app.locator("#change-rules > summary").click()
            self.app.locator("#variants label", has_text="First 5").click()
            expect(self.app.locator("#phase-rows li")).to_have_count(5, timeout=PATIENCE_MS)
        self.app.get_by_role("button", name="Start", exact=True).last.click()
        self.expect_text("h1", "Hand 1")

    def kill(self):
        """End the browser that this phone launched, as a flat battery would."""
        flag = f"--user-data-dir={self.profile}"
        children = psutil.Process().children(recursive=True)
        processes = []
        for child in children:
            with suppress(psutil.Error):
                if flag in " ".join(child.cmdline()):
                    processes += [child, *child.children(recursive=True)]
        assert processes
        with self.context.expect_event("close"):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.context = None

    def close(self):
        if self.context:
            self.context.close()
        self.context = None
