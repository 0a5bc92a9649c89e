"""One browser in two families: a page acts on the family that it was drawn for, whatever other tabs do."""

from functools import wraps
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from flask import g

from scorekeeper.web.access import Role
from tests.support.clients import Api, Visitor, words
from tests.support.world import Page, World, crawl, routes

SHEET = b"Date,Kim,Lou,Winner\n2019-12-24,95,120,Kim\n"


def form_to(page, path):
    return next(form for form in Page(page).forms if urlsplit(form.action).path == path)


def send(visitor, form, **changes):
    return visitor.client.post(form.action, data={**form.data, **changes}, follow_redirects=True)


@pytest.fixture
def smiths(app):
    return Api(app, "Smiths")


@pytest.mark.own_app
def test_every_form_and_link_reaches_the_family_it_was_drawn_for(app, make_app, smiths):
    world = World(app)
    visitor, adapter = Visitor(app, smiths.link), app.url_map.bind("localhost")
    visitor.get(world.api.link)
    visitor.post(f"/games/{world.api.start()['id']}/delete")
    pages = [Page(response) for response in crawl(world, visitor)]
    # Only a player without games can be removed.
    newcomer = [link for link in Page(visitor.post("/roster", {"name": "Zed"})).links if "/roster/" in link][
        -1
    ]
    visitor.post(newcomer, {"name": "Zed", "colour": 0, "is_child": "y", "start_phase": 1})
    pages += [Page(visitor.get(newcomer)), Page(visitor.get(newcomer.replace("?", "/link?")))]
    visitor.post("/send-home", {"address": "192.168.1.20:8010"})
    pages.append(Page(visitor.post("/import", {"pasted": SHEET.decode()})))
    pages.append(Page(Visitor(make_app(reachable=False), world.api.link).get("/family")))
    pages[-1].forms.clear()  # They hold another browser's token.
    pages.append(Page(visitor.post("/family/delete")))
    pages.append(Page(visitor.post("/family/delete", {"confirmed": "1"})))
    visitor.post("/family/restore")

    def for_members(endpoint):
        policy = getattr(app.view_functions[endpoint], "policy", None)
        is_history = endpoint.partition(".")[0] in ("history", "figures", "review", "cups")
        return policy and (policy.role is Role.MEMBER or is_history)

    # The pages that are open to all show no family, so their tabs lead to the current one.
    pages = [
        page
        for page in pages
        if page.url == "/" or for_members(adapter.match(urlsplit(page.url).path, page.method)[0])
    ]
    requests = {("GET", link): None for page in pages for link in page.links}
    for form in (form for page in pages for form in page.forms):
        address = form.action if form.method == "POST" else urlsplit(form.action).path
        requests[form.method, address, str(form.data)] = form.data

    wanted = {
        (route.endpoint, route.method)
        for route in routes(app)
        if for_members(route.endpoint) and not route.is_api and "game_id" not in route.rule.arguments
    }
    for endpoint, _ in wanted:
        app.view_functions[endpoint] = wraps(app.view_functions[endpoint])(lambda **_: g.family.id)
    reached, strayed = set(), []
    for (method, address, *_), data in requests.items():
        target = adapter.match(urlsplit(address).path, method)[0], method
        if target in wanted:
            visitor.client.get(smiths.link)
            fields = {"data" if method == "POST" else "query_string": data}
            reached.add(target)
            if visitor.client.open(address, method=method, **fields).text != world.api.id:
                strayed.append((method, address))
    assert strayed == []
    # Only a redirect leads to the first, and only the pocket edition, with its one family, to the second.
    assert wanted - reached == {("family.deleted", "GET"), ("travelling.arrived", "POST")}


def test_deleting_names_the_family_and_deletes_that_one(api, member, smiths):
    page = member.get("/family")
    member.get(smiths.link)
    question = send(member, form_to(page, "/family/delete"))
    assert "Testers" in words(question) and "Smiths" not in words(question)
    member.get(smiths.link)
    assert "Testers" in words(send(member, form_to(question, "/family/delete"), confirmed="1"))
    assert [family.call("GET", "/games").status_code for family in (api, smiths)] == [401, 200]


def test_a_family_without_a_name_is_named_by_its_date(app):
    question = Visitor(app, Api(app, "").link).post("/family/delete")
    assert "The family started on" in words(question)


def test_an_import_and_a_download_stay_with_their_family(api, member, smiths):
    start, export = member.get("/import"), member.get("/export")
    member.get(smiths.link)
    preview = send(member, form_to(start, "/import"), file=(BytesIO(SHEET), "old.csv"))
    member.get(smiths.link)
    send(member, form_to(preview, "/import/preview"), do="import")
    assert [len(family.call("GET", "/games").json["games"]) for family in (api, smiths)] == [1, 0]
    member.get(smiths.link)
    [link] = [link for link in Page(export).links if "format=json" in link]
    assert member.get(link).json["family"]["name"] == "Testers"


def test_a_page_of_a_family_that_was_forgotten_is_refused(api, member, smiths):
    form = form_to(member.get("/family"), "/family/delete")
    member.post("/family/leave", {"confirmed": "1"})
    member.get(smiths.link)
    refused = send(member, form, confirmed="1")
    assert refused.status_code == 403 and "Open the family's link" in words(refused)
    assert [family.call("GET", "/games").status_code for family in (api, smiths)] == [200, 200]


def test_a_request_that_names_two_families_is_refused(api, member, smiths):
    member.get(smiths.link)
    assert member.post(f"/family/delete?family_id={api.id}", {"family_id": smiths.id}).status_code == 403


def test_an_address_that_names_no_family_means_the_one_used_last(api, member, smiths):
    member.get(smiths.link)
    assert member.get("/export?format=json").json["family"]["name"] == "Smiths"
    member.get(f"/history?family_id={api.id}")
    assert member.get("/export?format=json").json["family"]["name"] == "Testers"
