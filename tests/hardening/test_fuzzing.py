"""No input gives a 500, turns into markup, or reaches another family."""

import inspect
import re
from collections import Counter, defaultdict
from copy import deepcopy
from io import BytesIO
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest
from wtforms.fields.core import UnboundField
from wtforms.form import FormMeta

from tests.hardening import fuzzing
from tests.hardening.test_pages import check_markup
from tests.support.clients import Visitor
from tests.support.openapi import check_answer, examples_of, operation_of, served_description
from tests.support.world import Form, Page, World, crawl, put_back, routes, stored

pytestmark = pytest.mark.both_databases

_ENTRIES = {
    "0": {"out": True, "melds": "4 4 4 4 + 5 6 7 8", "phase": 3},
    "1": {"cards": "3 11"},
    "2": {"points": 50, "laid": True},
    "3": {"points": 60},
}
#: What the pages' scripts send, which no form shows.
SCRIPTS_SEND = {
    "hands.save": {"id": "one", "after": 2, "results": _ENTRIES, "force": True},
    "hands.share": {"after": 2, "results": _ENTRIES},
    "hands.join": {"after": 0},
    "corrections.correct": {
        "seen": 5,
        "results": {"0": {"out": True}, "1": {"cards": "W"}, "2": {"points": 70}},
        "force": True,
        "confirmed": True,
    },
}
#: A route that never answers anything else has not been tried.
AT_THE_DOOR = {400, 401, 403, 404, 405}


class Fuzzer:
    def __init__(self, app):
        self.app, self.world = app, World(app)
        self.neighbours, ours = World(app, mark=" Private"), self.world.api
        self.member = Visitor(app, ours.link)
        self.member.get(f"/games/{self.world.games['playing']['id']}")
        self.rows, self.cookie = stored(app), self.member.cookie.value
        self.theirs, self.failures, self.statuses = self.neighbours_rows(), {}, Counter()
        self.answers = defaultdict(set)

    def finish(self):
        assert not self.failures, "\n".join(self.failures.values())
        # Input that is always refused at the door would test nothing.
        assert self.statuses[True, 2] > self.statuses[True, 4] / 20, self.statuses
        assert {route: seen for route, seen in self.answers.items() if seen <= AT_THE_DOOR} == {}

    def start_again(self, route):
        if route.method != "GET":
            assert self.neighbours_rows() == self.theirs, route
            put_back(self.app, self.rows)
            self.member.client.set_cookie(self.app.config["SESSION_COOKIE_NAME"], self.cookie)

    def send_unspoilt(self, route, path, **request):
        """Return the status of the request that the spoilt ones are made from."""
        headers = {"X-CSRFToken": self.member.token, "Authorization": f"Bearer {self.world.api.key}"}
        with self.member.client.open(path, method=route.method, headers=headers, **request) as response:
            self.answers[str(route)].add(response.status_code)
        self.start_again(route)
        return response.status_code

    def neighbours_rows(self):
        owners = {self.neighbours.api.id, *(game["id"] for game in self.neighbours.games.values())}
        rows = [row for table in stored(self.app).values() for row in table]
        return [row for row in rows if owners & {row.get(key) for key in ("id", "family_id", "game_id")}]

    def rounds(self, route, count):
        """A random source for each request. Changes pile up for a few of them, and are then undone."""
        for number in range(count):
            yield Random(f"{route} {number}")
            if number % 6 == 5 or number == count - 1:
                self.start_again(route)

    def path(self, rng, route):
        game = rng.choice(["playing", "playing", *self.world.games])
        numbers = [name for name, kind in route.converters.items() if kind.startswith("int")]
        odd = {name: rng.choice([0, 2, 4, 5, 10**9 - 1]) for name in numbers if rng.random() < 0.25}
        theirs = {name: value for name, value in self.neighbours.arguments.items() if rng.random() < 0.2}
        return self.world.path(route, game, **odd | theirs)

    def version_at(self, path):
        return self.world.api.game({"id": path.split("/")[4]})["version"]

    def send(self, rng, route, path, **request):
        headers = {"X-CSRFToken": self.member.token, "Authorization": f"Bearer {self.world.api.key}"}
        self.member.client.set_cookie("zone", rng.choice(fuzzing.ZONES))
        try:
            response = self.member.client.open(
                path,
                method=route.method,
                headers=headers | fuzzing.any_headers(rng),
                follow_redirects=True,
                buffered=True,
                **request,
            )
            assert response.status_code < 500 and b"Private" not in response.data
            self.statuses[route.method != "GET", response.status_code // 100] += 1
            self.answers[str(route)].add(response.status_code)
            if route.is_api:
                check_answer(route, response)
            else:
                check_markup(response)
        except Exception as error:
            sent = re.sub(r"(.)\1{20,}", r"\1…", f"{path} {request}")
            self.failures.setdefault((route.endpoint, type(error)), f"{error!r:.200} from {sent:.600}")

    def forms(self):
        """By endpoint and method: the pages' forms, and their links with a query."""
        adapter, found = self.app.url_map.bind("localhost"), defaultdict(list)
        sheet = (BytesIO(b"Date,Ann,Bem\n03/04/2025,120,95\n"), "old.csv")
        for response in [*crawl(self.world, self.member), self.member.post("/import", {"file": sheet})]:
            page = Page(response)
            queries = [(link, parse_qs(urlsplit(link).query)) for link in page.links]
            for form in [*page.forms, *(Form("GET", link, data, data) for link, data in queries if data)]:
                if form.method in ("GET", "POST"):
                    endpoint = adapter.match(urlsplit(form.action).path, form.method)[0]
                    found[endpoint, form.method].append(form)
        unshown = {
            "family.switch": {"family": [self.world.api.id]},
            "links.by_pasted_link": {"link": [self.world.api.link]},
            "referee.attach": {"after": ["2"], "seat": ["0"], "melds": ["4 4 4 4 + 5 6 7 8"]},
            "seats.change_by_kind": {
                "kind": ["leave", "join", "sit_out", "take_over", "come_back", "reseat", "dealer"],
                "seat": ["0"],
                "name": ["Eve"],
            },
        }
        for route in routes(self.app):
            if offered := unshown.get(route.endpoint):
                data = {name: values[:1] for name, values in offered.items()}
                found[route.endpoint, "POST"] = [Form("POST", self.world.path(route), data, offered)]
        return found


def fields_read_by(app, route):
    """Return the fields that the view's module or its forms name, whether or not a page offers them."""
    module = inspect.getmodule(app.view_functions[route.endpoint])
    names = re.findall(r'\.(?:args|form|values)(?:\.get\w*\(|\[)"(\w+)"', inspect.getsource(module))
    for form in (value for value in vars(module).values() if isinstance(value, FormMeta)):
        names += [name for name in dir(form) if isinstance(getattr(form, name), UnboundField)]
    return {name: ["1"] for name in names}


@pytest.mark.slow
def test_the_pages(app):
    fuzzer = Fuzzer(app)
    forms = fuzzer.forms()
    addresses = {
        "GET /join/-": fuzzer.world.api.link,
        "GET /assets/<digest>/<folder>/<name>": "/assets/1/pad/reducer.js",
    }
    assert all(forms[name, "POST"] for name in ("new_game.page", "hands.save_form", "importing.preview"))
    for route in (route for route in routes(app) if not route.is_api):
        known, unseen = forms[route.endpoint, route.method], fields_read_by(app, route)
        fields = {name for form in known for name in form.offered} - {"csrf_token"}
        effort = 3 if len(fields) > 5 or route.endpoint in SCRIPTS_SEND else 1 if fields or unseen else 0.25
        if route.endpoint in SCRIPTS_SEND:
            good = SCRIPTS_SEND[route.endpoint]
            assert fuzzer.send_unspoilt(route, fuzzer.world.path(route), json=good) in (200, 201), route
        elif known and route.method == "POST":
            fuzzer.send_unspoilt(route, known[0].action, data=known[0].data)
        else:
            fuzzer.send_unspoilt(route, addresses.get(str(route), fuzzer.world.path(route)))
        for rng in fuzzer.rounds(route, int(fuzzing.ROUNDS * effort)):
            form = rng.choice(known) if known else Form(route.method, "")
            path = form.action if known and rng.random() < 0.8 else fuzzer.path(rng, route)
            data = fuzzing.spoil_fields(rng, form.data, unseen | form.offered)
            if route.endpoint in SCRIPTS_SEND:
                body = fuzzing.spoil_json(rng, SCRIPTS_SEND[route.endpoint])
                fuzzer.send(rng, route, path, data=body, content_type="application/json")
            elif route.method == "GET":
                fuzzer.send(rng, route, path.partition("?")[0], query_string=data)
            else:
                data["confirmed"] = rng.choice(["1", "1", ""])
                data |= {name: some_file(rng) for name in form.files if rng.random() < 0.8}
                fuzzer.send(rng, route, path, data=data)
    fuzzer.finish()


@pytest.mark.slow
def test_the_api(app):
    fuzzer, description = Fuzzer(app), served_description()
    for route in (route for route in routes(app) if route.is_api):
        examples = examples_of(operation_of(description, route))
        effort = 6 if "json" in examples[0] else 2
        for rng in fuzzer.rounds(route, fuzzing.ROUNDS * effort):
            good, path = deepcopy(rng.choice(examples)), fuzzer.path(rng, route)
            for part in (good["query_string"], good.get("json", {})):
                if "version" in part:
                    part["version"] = fuzzer.version_at(path)
            query = {name: [str(value)] for name, value in good["query_string"].items()}
            request = {"query_string": fuzzing.spoil_fields(rng, query, query)}
            if "json" in good:
                request["data"] = fuzzing.spoil_json(rng, good["json"])
            elif "data" in good:
                request["data"] = {rng.choice(["file"] * 5 + ["other"]): some_file(rng)}
            fuzzer.send(rng, route, path, **request)
    fuzzer.finish()


def some_file(rng):
    name = rng.choice(["a.csv", "a.xlsx", "a.json", "", "a\x00.csv", "é" * 300, "<x-x>.csv"])
    return BytesIO(rng.choice(fuzzing.FILES)), name


@pytest.mark.parametrize("host", ["", "[", "a:b", "a:99999", "[::1]:80", "a b", "é", "localhost:0", "a/b@c"])
def test_a_strange_host_is_no_server_error(app, api, member, host):
    cookie = f"{member.cookie.key}={member.cookie.value}"
    client, strange = app.test_client(use_cookies=False), {"environ_overrides": {"HTTP_HOST": host}}
    assert client.get("/family/link", headers={"Cookie": cookie}, **strange).status_code < 500
    assert client.post("/api/v1/families", **strange).status_code < 500
