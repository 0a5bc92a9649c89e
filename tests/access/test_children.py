"""A player who is marked as a child: their head start, their own link, and what is not said of them."""

import re
from unittest.mock import Mock

import pytest

from scorekeeper.web.access import grants
from tests.importing.files import import_file
from tests.support.clients import Api, Visitor, column, words
from tests.support.forms import games, send
from tests.support.world import Page


def mark(member, name="Lily", **fields):
    path = re.search(rf'href="(/roster/\d+)[^"]*">(?:(?!</a>).)*{name}', member.get("/roster").text, re.S)[1]
    send(member, member.get(path), **{"is_child": "y", "start_phase": "3", **fields})
    return path


def link_of(member, path):
    return re.search(r'value="[^"]*(/join/[^"]+)"', member.get(f"{path}/link").text)[1]


@pytest.fixture
def game(api):
    return api.start("Mom", "Lily", phases=[1, 2, 3, 4])


@pytest.fixture
def page(member, game):
    return mark(member)


@pytest.fixture
def child(app, member, page):
    return Visitor(app, link_of(member, page))


def test_new_game_rematch_and_same_as_last_time_show_and_keep_the_head_start(api, member, game, page):
    game = api.play(game, *[(0, 60)] * 4)
    for path in "/", "/games/new", f"/games/{game['id']}":
        assert "Lily starts on Phase 3." in words(member.get(path))
    member.post(f"/games/{game['id']}/rematch")
    member.post(f"/games/{game['id']}/again")
    send(member, member.get("/games/new"), name=["Mom", "lily"])
    assert [column(each, "phase") for each in games(api)[:3]] == [[1, 3]] * 3


@pytest.mark.parametrize(
    ("sent", "phases", "totals"),
    [
        ({"phases": "even"}, [2, 6], [0, -20]),
        ({"phases": "first", "first": "2"}, [1, 2], [0, -20]),
        ({"progress": "everyone_advances"}, [1, 1], [0, -20]),
        ({"no_keep_points": "y"}, [1, 3], [0, 0]),
        ({"head_starts": "y", "start_phase": ["2", ""]}, [2, 3], [0, -20]),
        ({"head_starts": "y", "start_phase": ["", "1"]}, [1, 1], [0, 0]),
    ],
)
def test_the_head_start_fits_the_rules_and_gives_way_to_a_typed_one(api, member, game, sent, phases, totals):
    mark(member, start_bonus="20")
    send(member, member.get("/games/new"), name=["Mom", "Lily"], **sent)
    assert (column(games(api)[0], "phase"), column(games(api)[0], "total")) == (phases, totals)


def test_the_link_opens_each_game_at_the_childs_own_seat(api, child, game):
    later = api.start("Lily", "Dad")
    assert child.get("/").request.path == f"/games/{later['id']}"
    for each, own, other in (game, 1, 0), (later, 0, 1):
        draft = f"/games/{each['id']}/draft"
        assert child.send(draft, {"after": 0, "results": {own: {"points": 15}}}).status_code == 200
        assert child.send(draft, {"after": 0, "results": {other: {"points": 15}}}).status_code == 403


def test_a_child_looks_at_the_history_and_is_offered_nothing_that_it_would_be_refused(
    api, member, child, game
):
    api.play(game, *[(0, 60)] * 4)
    member.post(f"/games/{game['id']}/details", {"cup": "Summer"})
    seen, waiting = set(), ["/"]
    while waiting:
        page = child.get(waiting.pop())
        assert page.status_code == 200, page.request.url
        assert "/join/" not in page.text
        assert not re.search(r'<form[^>]*method="post"(?![^>]*(/referee|/my-seat|/language))', page.text)
        links = set(re.findall(r'<a[^>]*href="(/[^"#]*)', page.text))
        waiting += [link.replace("&amp;", "&") for link in links - seen]
        seen |= links
    assert {"/history/leaderboard", "/history/records"} <= {link.partition("?")[0] for link in seen}


def test_a_child_can_change_nothing_else_even_with_the_code_on_the_table(app, api, child, game):
    game = api.play(game, (0, 60))
    child.get(api.game_link(game, "guest"))
    allowed = {"hands.share", "hands.join", "referee.attach", "referee.at_table", "table.choose_my_seat"}
    for rule in app.url_map.iter_rules():
        policy = getattr(app.view_functions[rule.endpoint], "policy", None)
        if "POST" in rule.methods and policy.role and not rule.rule.startswith("/api"):
            path = re.sub(r"<int:\w+>", "1", rule.rule.replace("<game_id>", game["id"]))
            if rule.endpoint not in allowed and rule.endpoint != "table.choose_chances":
                assert child.post(path, {"confirmed": 1}).status_code == 403, rule
    for path in "invite", "invite.png":
        assert child.get(f"/games/{game['id']}/{path}").status_code == 403


@pytest.mark.parametrize("how", ["replaced", "unmarked", "family's link replaced"])
def test_a_member_can_shut_the_link(app, api, member, page, game, how):
    link, code = link_of(member, page), api.game_link(game, "guest")
    # The code on the table, scanned before or after, must not outlast the child's own link.
    child = Visitor(app, code)
    child.get(link)
    child.get(code)
    if how == "unmarked":
        send(member, member.get(page), is_child=[])
        mark(member)
    else:
        member.post(f"{page}/link" if how == "replaced" else "/family/link/replace", {"confirmed": 1})
    assert (child.get(f"/games/{game['id']}").status_code, child.get("/history").status_code) == (404, 403)
    assert Visitor(app).get(link).status_code == 404


def test_a_members_phone_becomes_the_childs_only_when_told_to(member, page):
    question = member.get(link_of(member, page))
    assert "Is this Lily's phone?" in words(question)
    assert member.get("/family").status_code == 200
    (form,) = Page(question).forms
    member.post(form.action, form.data)
    assert (member.get("/family").status_code, member.get("/history").status_code) == (403, 200)


def test_no_screen_says_that_a_child_is_stuck_or_has_no_chance(api, member, game):
    api.play(game, *[(0, 60)] * 4)
    running = api.play(api.start("Mom", "Lily"), *[(0, 60)] * 9)
    member.post(f"/games/{running['id']}/board/chances", {"show": 1, "hide": 0})
    paths = f"/games/{game['id']}/sheet", "/history/records", f"/games/{running['id']}/board"

    def unkind():
        return [bool(re.search(r"(?i)stuck|\b1% to win", words(member.get(path)))) for path in paths]

    assert unkind() == [True, True, True]
    mark(member)
    assert unkind() == [False, False, False]
    chart = member.get(paths[0]).text.partition("Chance of winning")[2].partition("</table>")[0]
    assert ("Mom" in chart, "Lily" in chart) == (True, False)
    mark(member, "Mom")
    assert re.search("The race(?!.*Chance of winning)", words(member.get(paths[0])))


def test_a_child_and_the_familys_own_rules_travel_in_an_export_and_no_link_does(app, api, member, page):
    send(member, member.get("/rule-sets/new"), name="Sundays", own_rules="No phones", is_default="y")
    export, other = api.call("GET", "/export").data, Api(app)
    assert link_of(member, page).removeprefix("/join/").encode() not in export
    import_file(other, export)
    assert "Lily starts on Phase 3." in words(Visitor(app, other.link).get("/games/new"))
    assert "No phones" in words(Visitor(app, other.link).get("/rules"))


def test_a_request_looks_the_children_up_once(child, game, monkeypatch):
    lookups = Mock(wraps=grants.children_of)
    monkeypatch.setattr(grants, "children_of", lookups)
    assert child.get(f"/games/{game['id']}").status_code == 200
    assert lookups.call_count == 1
