"""Fixtures for tests in Chromium, at the size of a phone."""

import shutil

import pytest

from tests.support.serving import PHONE, Server, launch_chromium

PATIENCE_MS = 15_000


@pytest.fixture(scope="session")
def browser():
    # Imported late, because the quick tier runs without Playwright.
    from playwright.sync_api import expect, sync_playwright

    from tests.support.fingers import tap_like_people

    expect.set_options(timeout=PATIENCE_MS)
    tap_like_people()
    with sync_playwright() as playwright:
        # The same engine without a window around it, in which a new phone costs a third as much.
        shell = shutil.which("chromium-headless-shell")
        chromium = launch_chromium(playwright, shell) or pytest.skip("Chromium is not installed")
        yield chromium
        chromium.close()


@pytest.fixture
def server(app):
    running = Server(app)
    yield running
    running.stop()


@pytest.fixture
def new_phone(browser, server):
    """Opens a browser of its own on a link. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def watch(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_phone(link=None, **options):
        context = browser.new_context(**{**PHONE, "base_url": server.url, "timezone_id": "UTC", **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: faults.append(failure.error.stack or failure.error.message))
        context.on("console", watch)
        contexts.append(context)
        page = context.new_page()
        if link:
            page.goto(link)
        return page

    yield open_phone
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def phone(new_phone, api):
    """A member of the `api` fixture's family, on the home page."""
    return new_phone(api.link)
