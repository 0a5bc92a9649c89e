"""A home server's family and a phone's, and what people do in each."""

import json
import re

from scorekeeper.games.players import find_player, rename_player
from scorekeeper.models import Family, Game, db
from tests.importing.files import import_file, send
from tests.support.clients import Api, Visitor


class Place(Api):
    def member(self):
        return Visitor(self.app, self.link)

    def export(self):
        return self.call("GET", "/export").data

    def games(self):
        return self.call("GET", "/games").json["games"]

    def totals(self, *, binned=False):
        """The last seat's total in each game that is, or is not, in the bin."""
        games = [game for game in json.loads(self.export())["games"] if ("deleted_at" in game) == binned]
        return sorted(game["outcome"]["totals"][game["players"][-1]] for game in games)

    def only_game(self):
        (game,) = self.games()
        return game

    def receive(self, data, answers=()):
        return import_file(self, data, answers)

    def question(self, data):
        """The one question that the file raises."""
        response = send(self, data)
        assert response.status_code == 422, response.json
        (problem,) = response.json["problems"]
        return problem

    def act(self, game, action, *arguments, **options):
        with self.app.app_context():
            action(db.session.get(Game, game["id"]), *arguments, **options)

    def in_family(self, action, name, *arguments):
        """Call an action of the roster on the player of this name."""
        with self.app.app_context():
            family = db.session.get(Family, self.id)
            action(family, find_player(family, name).id, *arguments)

    def rename(self, old, new):
        self.in_family(rename_player, old, new)

    def roster(self):
        return [player["name"] for player in self.call("GET", "/export").json["players"]]

    def undo(self, answer):
        response = self.call("DELETE", f"/imports/{answer['id']}")
        assert response.status_code == 200
        return response.json


def link_home(phone):
    """The address behind "Open the preview at home", or None."""
    found = re.search(r'href="(http[^"]+#[^"]+)"', phone.get("/send-home").text)
    return found and found[1]
