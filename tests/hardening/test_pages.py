"""What holds for every page, with names and notes that try to be something other than text."""

from urllib.parse import urlsplit

import pytest
from defusedxml import ElementTree

from tests.support.clients import Visitor, words
from tests.support.world import Page, World, crawl

#: Breaks out of elements, both kinds of quotes, scripts, format strings and templates.
HOSTILE = "'\"></script><x-x x-x=%s{{7}}&lt;\\"


def check_markup(response):
    where = response.request.full_path
    for tag, has in Page(response).elements:
        assert "x-x" not in (tag, *has), where
        if response.mimetype == "text/html":
            assert tag != "style" and "style" not in has, where
            assert tag != "script" or "src" in has or has.get("type") == "application/json", where
        assert not [name for name in has if name.startswith(("on", "hx-on"))], where
        assert "//" not in has.get("src", ""), where
    if response.mimetype == "image/svg+xml" and response.status_code == 200:
        ElementTree.fromstring(response.data)


def check_headers(response):
    if response.mimetype in ("text/html", "image/svg+xml"):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["Referrer-Policy"] in ("same-origin", "no-referrer")
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    if b"x-x" in response.data:
        assert "no-store" in response.headers["Cache-Control"], response.request.path
    for name, value in response.headers:
        assert value.isascii() and "<" not in value, (response.request.path, name)


@pytest.fixture(scope="module")
def crawled(borrow_app):
    with borrow_app() as app:
        world = World(app, mark=HOSTILE)
        return world, list(crawl(world, Visitor(app, world.api.link), each=6))


@pytest.fixture(scope="module")
def pages(crawled):
    return [Page(response) for response in crawled[1]]


def test_what_people_type_stays_text_on_every_page(crawled, pages):
    world, responses = crawled
    showing = set()
    for response, page in zip(responses, pages, strict=True):
        assert response.status_code < 500, response.request.path
        if response.status_code != 204:
            check_headers(response)
        check_markup(response)
        for form in page.forms:
            assert form.method != "POST" or form.data["csrf_token"], (response.request.path, form.action)
        if response.mimetype == "text/html" and f"Ann{HOSTILE}" in words(response):
            showing.add(response.request.path)
    assert {"/", f"/games/{world.games['playing']['id']}/sheet"} <= showing


def test_no_link_or_form_leads_nowhere(app, pages):
    adapter = app.url_map.bind("localhost")
    targets = {(link, "GET") for page in pages for link in page.links}
    targets |= {
        (form.action, form.method) for page in pages for form in page.forms if form.method != "DIALOG"
    }
    assert [url for url, method in targets if not adapter.test(urlsplit(url).path, method)] == []


def test_the_security_page_lists_every_kind_of_link(stranger):
    page = words(stranger.get("/security"))
    assert [kind for kind in ("Family", "Child's", "Guest", "View") if f"{kind} link" not in page] == []


def test_the_security_page_tells_the_truth_about_the_connection(member, stranger):
    assert "/security" in Page(member.get("/family")).links
    assert "It uses plain HTTP" in words(stranger.get("/security"))
    assert "It uses HTTPS" in words(stranger.get("/security", base_url="https://localhost"))


def test_our_scripts_are_modules(pages):
    """Before Safari 17, a function in a block of a classic script cannot see that block's constants."""
    scripts = {
        (has["src"].split("/", 3)[3], has.get("type"))
        for page in pages
        for tag, has in page.elements
        if tag == "script" and "src" in has
    }
    assert ("referee/main.js", "module") in scripts
    # A module would run too late to guard the first tap on a page, so that one keeps its names in a function.
    assert {name for name, kind in scripts if kind != "module"} == {"htmx.js", "double-taps.js"}


def test_every_htmx_request_that_can_repeat_gives_way_to_the_latest(pages):
    """Left to itself, htmx drops a request while two others are under way."""
    ways = {
        has.get("hx-sync")
        for page in pages
        for _, has in page.elements
        if {"hx-get", "hx-post"} & has.keys() and has.get("hx-trigger") not in ("load", "intersect once")
    }
    assert ways == {"this:replace", "this:queue last"}
