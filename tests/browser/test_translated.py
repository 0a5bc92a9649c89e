"""Translations are longer than the English, and must fit all the same."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import misfits
from tests.support.clients import Visitor
from tests.support.pad import Pad
from tests.support.world import World, crawl

pytestmark = pytest.mark.parametrize("language", ["de", "es", "fr"])


def test_every_page(app, new_phone, language):
    world = World(app)
    answers = crawl(world, Visitor(app, world.api.link), each=1)
    paths = [a.request.full_path for a in answers if a.status_code == 200 and b"<html" in a.data[:100]]
    if language != "de":
        # These repeat the other two games' pages. German, whose words are longest, has them all.
        repeats = [world.games[name]["id"] for name in ("tied", "any order")]
        paths = [path for path in paths if not any(f"/games/{game}/" in path for game in repeats)]
    phone, found = new_phone(world.api.link, locale=language), {}
    for path in paths:
        phone.goto(path)
        expect(phone.locator("html")).to_have_attribute("lang", language)
        found[path] = misfits(phone)
    assert len(found) > 50
    assert {path: faults for path, faults in found.items() if faults} == {}


def test_each_panel_of_the_pad_and_the_menu(api, new_phone, language):
    phone = new_phone(api.link, locale=language)
    pad = Pad(phone, api.start())
    pad.out("Ann")
    pad.keys(15)
    for control in (
        ".modes [value=cards]",
        ".modes [value=exact]",
        "#save",
        "#menu > summary",
        "#rare > summary",
    ):
        pad.tap(phone.locator(control))
        assert misfits(phone) == [], control
