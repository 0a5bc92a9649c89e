"""A family with something of everything, and every address there is, for tests that walk the URL map."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from sqlalchemy import select

from scorekeeper.games.cups import set_awarded, set_cup
from scorekeeper.models import Family, Game, Import, Player, RuleSet, db
from scorekeeper.rules.editions import CLASSIC
from tests.support import changes
from tests.support.changes import enter_draft
from tests.support.clients import Api


class Route(NamedTuple):
    endpoint: str
    method: str
    rule: object

    def __str__(self):
        return f"{self.method} {self.rule}"

    @property
    def converters(self):
        """Each argument's converter as the rule writes it, such as "int", or else ""."""
        return {name: kind for kind, name in re.findall(r"<(?:([^>]+):)?(\w+)>", self.rule.rule)}

    @property
    def is_api(self):
        return self.rule.rule.startswith("/api/")


def routes(app):
    return sorted(
        (
            Route(rule.endpoint, method, rule)
            for rule in app.url_map.iter_rules()
            for method in rule.methods - {"HEAD", "OPTIONS"}
        ),
        key=str,
    )


class World:
    """Everything that people type holds the `mark`, so that it can be looked for."""

    def __init__(self, app, mark=""):
        self.app, self.api = app, Api(app, f"Testers{mark}")
        api, names = self.api, [f"{name}{mark}" for name in ("Ann", "Ben", "Cy")]
        laid = {"out": True, "melds": "7 7 7 + 11 11 W"}
        playing = api.play(api.start(*names), (laid, "3 11", 60), (0, 400, 20), force=True)
        playing = api.correct(playing, 1, laid, "3 12", 65).json
        self.games = {
            "playing": playing,
            "finished": api.play(api.start(*names, phases=[1, 2]), (0, 15, 60), (0, 20, 10)),
            "tied": api.play(api.start(*names, phases=[1, 2]), (0, 15, 60), (15, 0, 60)),
            "any order": api.start(*names[:2], progress="any_order", floating=True, values={"low": "face"}),
        }
        with app.app_context():
            game = db.session.get(Game, playing["id"])
            changes.join(game, f"Dee{mark}")
            enter_draft(game, {1: {"cards": "2 5"}}, after=2)
            for name, cup in [("tied", "Summer"), ("finished", "Winter")]:
                set_cup(db.session.get(Game, self.games[name]["id"]), f"{cup}{mark}")
            set_awarded(game.family, f"Winter{mark}", True)
            for row in db.session.scalars(select(Game).filter_by(family_id=api.id)):
                row.place, row.note = f"Kitchen{mark}", f"Note{mark}"
            rule_set = RuleSet(family_id=api.id, name=f"Ours{mark}", rules=CLASSIC)
            batch = Import(family_id=api.id, filename=f"old{mark}.csv")
            db.session.add_all([rule_set, batch])
            db.session.get(Family, api.id).history_changed()
            db.session.commit()
            players = db.session.scalars(select(Player.id).filter_by(family_id=api.id).order_by("id")).all()
        self.arguments = {
            "player_id": players[0],
            "other_id": players[1],
            "rule_set_id": rule_set.id,
            "import_id": batch.id,
            "change_id": 3,
            "entry_id": 3,
            "filename": "icons/icon.svg",
            "name": "base.css",
        }

    def path(self, route, game="playing", **given):
        """An argument that this knows nothing of gets the first value that fits."""
        known = {**self.arguments, "game_id": self.games[game]["id"], **given}
        values = {}
        for name, converter in route.converters.items():
            is_choice = converter.startswith("any(")
            values[name] = min(re.findall(r"[\w.-]+", converter[3:])) if is_choice else known.get(name, 1)
        return route.rule.build(values, append_unknown=False)[1]

    def paths(self, route):
        """For a route about a game, one for each of them."""
        return list(dict.fromkeys(self.path(route, game) for game in self.games))


def stored(app):
    """Every row of every table."""
    with app.app_context():
        return {
            # By key, which an insert goes by, and which for a few columns is not their name.
            table: [
                dict(zip(table.c.keys(), row, strict=True))
                for row in db.session.execute(table.select().order_by(*table.primary_key))
            ]
            for table in db.metadata.sorted_tables
        }


def put_back(app, rows):
    with app.app_context():
        for table in reversed(rows):
            db.session.execute(table.delete())
        for table in filter(rows.get, rows):
            db.session.execute(table.insert(), rows[table])
        db.session.commit()


@dataclass
class Form:
    method: str
    action: str
    #: As a browser would send it untouched.
    data: dict = field(default_factory=lambda: defaultdict(list))
    #: All the values that the page offers for each field.
    offered: dict = field(default_factory=lambda: defaultdict(list))
    files: list = field(default_factory=list)


class Page(HTMLParser):
    """The elements, links and forms of a response."""

    def __init__(self, response):
        super().__init__()
        self.url = response.request.full_path.rstrip("?")
        self.method = response.request.method
        self.elements, self.links, self.forms = [], [], []
        self._form = self._select = self._textarea = None
        self._named = {}
        if response.mimetype in ("text/html", "image/svg+xml"):
            self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        has = {name: value or "" for name, value in attributes}
        self.elements.append((tag, has))
        for name in ("href", "src", "hx-get"):
            if name in has and not urlsplit(has[name]).scheme:
                self.links.append(self._address(has[name]))
        if tag == "form":
            self._form = Form(has.get("method", "get").upper(), self._address(has.get("action", "")))
            self.forms.append(self._form)
            self._named[has.get("id")] = self._form
        elif tag == "select":
            self._select = has.get("name")
        elif tag in ("input", "textarea", "button", "option"):
            self._add_field(tag, has)

    def handle_endtag(self, tag):
        self._textarea = None
        if tag == "form":
            self._form = None

    def handle_data(self, data):
        if self._textarea:
            self._textarea[-1] += data.removeprefix("\r\n")

    def _address(self, link):
        return urljoin(self.url, link).partition("#")[0]

    def _add_field(self, tag, has):
        form = self._named.get(has["form"]) if "form" in has else self._form
        name, kind = self._select if tag == "option" else has.get("name"), has.get("type")
        if form and has.get("formaction"):
            method = has.get("formmethod", form.method).upper()
            self.forms.append(Form(method, self._address(has["formaction"]), form.data, form.offered))
        if not (form and name):
            return
        if kind == "file":
            form.files.append(name)
            return
        value = has.get("value", "on" if kind == "checkbox" else "")
        form.offered[name].append(value)
        if tag == "option":
            if "selected" in has or name not in form.data:
                form.data[name] = [value]
        elif tag != "button" and (kind not in ("checkbox", "radio") or "checked" in has):
            form.data[name].append(value)
            self._textarea = form.data[name] if tag == "textarea" else None


def crawl(world, visitor, each=3):
    """The response to every GET route, and to `each` of the links to every route from those."""
    adapter, followed = world.app.url_map.bind("localhost"), defaultdict(int)
    pages = [route for route in routes(world.app) if route.method == "GET" and not route.is_api]
    queue = [path for route in pages for path in world.paths(route)]
    for path in queue:
        response = visitor.get(path, follow_redirects=False, buffered=True)
        yield response
        for link in Page(response).links:
            if link not in queue and adapter.test(urlsplit(link).path):
                endpoint = adapter.match(urlsplit(link).path)[0]
                followed[endpoint] += 1
                if followed[endpoint] <= each:
                    queue.append(link)
