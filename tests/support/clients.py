"""A script's and a plain browser's way of talking to the app."""

import html
import re

from scorekeeper.games.links import Link, link_key
from scorekeeper.models import Game, db

PLAYERS = ("Ann", "Ben", "Cy", "Dee")


def results(names, scores):
    """Shorthand for a hand, in seat order: a total (0 went out), cards as text, an entry, or None."""
    keys = {int: "points", str: "cards"}
    entries = [{keys[type(score)]: score} if type(score) in keys else score for score in scores]
    return {name: entry for name, entry in zip(names, entries, strict=True) if entry is not None}


def column(game, key):
    return [player[key] for player in game["players"]]


def codes(response):
    return [problem["code"] for problem in response.json["problems"]]


def words(response):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def csrf_token(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]


class Api:
    def __init__(self, app, name="Testers"):
        self.app, self.client = app, app.test_client(use_cookies=False)
        family = self.client.post("/api/v1/families", json={"name": name}).json
        self.id, self.key, self.link = family["id"], family["key"], f"/join/{family['key']}"

    def call(self, method, path, json=None, headers=(), **options):
        headers = {"Authorization": f"Bearer {self.key}", **dict(headers)}
        body = options if json is None else {"json": json, **options}
        return self.client.open(f"/api/v1{path}", method=method, headers=headers, **body)

    def start(self, *names, **rules):
        return self._expect(201, "POST", "/games", {"players": names or PLAYERS, "rules": rules})

    def game(self, game):
        return self._expect(200, "GET", f"/games/{game['id']}")

    def send_hand(self, game, *scores, **body):
        body = {"results": results(column(game, "name"), scores), **body}
        return self.call("POST", f"/games/{game['id']}/hands", body)

    def play(self, game, *hands, **body):
        """Save each hand, and return the game after the last."""
        for scores in hands:
            response = self.send_hand(game, *scores, **body)
            assert response.status_code == 201, response.json
            game = response.json
        return game

    def correct(self, game, number, *scores, **body):
        body = {"version": game["version"], "results": results(column(game, "name"), scores), **body}
        return self.call("PUT", f"/games/{game['id']}/hands/{number}", body)

    def delete(self, game, number):
        return self.call("DELETE", f"/games/{game['id']}/hands/{number}?version={game['version']}")

    def game_link(self, game, kind):
        """`kind` is "guest" or "view"."""
        with self.app.app_context():
            return f"/join/{link_key(db.session.get(Game, game['id']), Link(kind))}"

    def _expect(self, status, *request):
        response = self.call(*request)
        assert response.status_code == status, response.json
        return response.json


class Visitor:
    """Keeps cookies, follows redirects, and sends the CSRF token that a form would."""

    def __init__(self, app, link=None):
        self.client = app.test_client()
        if link:
            self.client.get(link)
        self.token = csrf_token(self.get("/welcome"))

    @property
    def cookie(self):
        return self.client.get_cookie(self.client.application.config["SESSION_COOKIE_NAME"])

    def get(self, path, **options):
        return self.client.get(path, **{"follow_redirects": True, **options})

    def post(self, path, data=(), **options):
        data = {"csrf_token": self.token, **dict(data)}
        return self.client.post(path, data=data, **{"follow_redirects": True, **options})

    def send(self, path, json):
        """As the pad's script does."""
        return self.client.post(
            path, json=json, headers={"X-CSRFToken": self.token, "Accept": "application/json"}
        )


def poll_of(visitor, game):
    """The address at which a phone that has just drawn the game asks for news."""
    live = f"/games/{game['id']}/live"
    page = visitor.get(live).text
    revision, history = (re.search(rf'"{key}": ?"?(\w+)', page)[1] for key in ("revision", "history"))
    return f"{live}?revision={revision}&history={history}"
