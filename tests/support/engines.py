"""WebKit and Firefox, driven through Selenium.

Each has the test's server as its proxy. So a made-up host name reaches that server as it would from a
phone, over plain HTTP and outside a secure context, and no request leaves this machine.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browsers import PATIENCE_MS
from tests.support.fingers import WAIT
from tests.support.serving import PHONE

_TEXTS = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.trim())"
_FIRST = "return [...document.querySelectorAll(arguments[0])].find(e => e.innerText.includes(arguments[1]))"


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


def _through(server, options):
    address = f"127.0.0.1:{server.port}"
    options.proxy = Proxy({"proxyType": "manual", "httpProxy": address, "sslProxy": address})
    return options


@contextmanager
def _display():
    command = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@contextmanager
def webkit(server, folder):
    program = _program("WebKitWebDriver")
    options = _through(server, webdriver.WebKitGTKOptions())
    options.binary_location = _program(
        "MiniBrowser", *map(str, Path("/usr/lib").glob("*/webkit2gtk-4.?/MiniBrowser"))
    )
    options.add_argument("--automation")
    # Otherwise its toolbar keeps the window wider than a phone.
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0" / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }")
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "CACHE", "DATA")}
    with _display() as display:
        env = {**os.environ, **homes, "DISPLAY": display, "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(program, env=env)
        with webdriver.WebKitGTK(options=options, service=service) as driver:
            driver.set_window_size(PHONE["viewport"]["width"], PHONE["viewport"]["height"] + 36)
            yield driver


@contextmanager
def firefox(server, folder):
    service = webdriver.FirefoxService(_program("geckodriver"), service_args=["--profile-root", str(folder)])
    options = _through(server, webdriver.FirefoxOptions())
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.proxy.failover_direct", False)
    options.enable_bidi = True
    with webdriver.Firefox(options=options, service=service) as driver:
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=PHONE["viewport"])
        yield driver


class Screen:
    """Each step waits for the page to be ready for it."""

    def __init__(self, driver, patience_ms=PATIENCE_MS):
        self.driver, self.patience_ms = driver, patience_ms

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, self.patience_ms / 1000, 0.05, [WebDriverException])
        try:
            return wait.until(lambda _: condition())
        except WebDriverException:
            pytest.fail(f"Waited in vain for {what} at {self.driver.current_url}: {self.texts('body')}")

    def texts(self, selector):
        """By script, because WebKit's driver gives no text for a name in <bdi>."""
        texts = self.driver.execute_script(_TEXTS, selector)
        if texts is None:
            # Firefox's answer when the page is left meanwhile. `until` then asks again.
            raise WebDriverException("The page was left")
        return texts

    def find(self, selector, text=""):
        """In one script, because the page may be replaced between two."""
        return self.until(lambda: self.driver.execute_script(_FIRST, selector, text), f"{selector} {text}")

    def tap(self, selector, text=""):
        def click():
            element = self.find(selector, text)
            self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
            time.sleep(self.driver.execute_script(f"return ({WAIT})(arguments[0])", element) or 0)
            element.click()
            return True

        self.until(click, f"a tap on {selector} {text}")

    def expect(self, selector, *texts):
        wanted = [str(text) for text in texts]
        self.until(lambda: self.texts(selector) == wanted, f"{selector} to be {wanted}")
