"""Home and a phone edit, bin, send, answer and undo at random. No hand is lost, and no game goes unasked."""

import json
import os
from itertools import product
from random import Random

import pytest
from sqlalchemy import select

from scorekeeper.games import listing
from scorekeeper.models import Game, db
from tests.importing.files import send
from tests.importing.travelling.places import Place

STEPS = 60
SEEDS = range(int(os.environ.get("TRAVEL_SEEDS", "4")))


class Side(Place):
    def __init__(self, app, random, scores):
        super().__init__(app)
        self.random, self.scores = random, scores
        #: The hands that were entered here. No two have the same scores.
        self.entered = set()
        self.imports, self.files = [], []

    def hands(self):
        """Those of any game, in the bin or not, with what they were before each correction."""
        games = json.loads(self.export())["games"]
        found = [hand["results"] for game in games for hand in game.get("timeline", ())]
        found += [entry.get("before") for game in games for entry in game.get("log", ())]
        return {tuple(r["points"] for r in hand.values()) for hand in found if isinstance(hand, dict)}

    def ids(self, *, binned=False):
        query = select(Game.id).where(Game.family_id == self.id, Game.deleted_at.is_not(None) == binned)
        with self.app.app_context():
            return db.session.scalars(query.order_by(Game.started_at)).all()

    def edit(self):
        games, binned = self.games(), self.ids(binned=True)
        game = self.random.choice(games) if games else self.start("Ann", "Ben", "Cy")
        hands, scores = len(game["hands"]), (0, *self.scores.pop())
        match self.random.choice(["play", "play", "play", "correct", "delete", "bin", "restore"]):
            case "play" if game["status"] == "playing":
                self.play(game, scores)
                self.entered.add(scores)
            case "correct" if hands:
                assert self.correct(game, self.random.randint(1, hands), *scores).status_code == 200
                self.entered.add(scores)
            case "delete" if hands:
                self.delete(game, self.random.randint(1, hands))
            case "bin":
                self.act(game, listing.delete_game)
            case "restore" if binned:
                self.act({"id": self.random.choice(binned)}, listing.restore_game)

    def take_in(self, file, copies=("here", "file", "both"), deletions=("keep", "bin")):
        hands, listed = self.hands(), set(self.ids())
        answers = {"bin": self.random.choice(deletions)}
        while (response := send(self, file, answers)).status_code == 422:
            answers |= {asked["field"]: self.random.choice(copies) for asked in response.json["problems"]}
        assert response.status_code == 201, response.json
        assert self.hands() >= hands
        assert listed <= set(self.ids()) or answers["bin"] == "bin"
        self.imports += [response.json] * bool(response.json["id"])

    def live_content(self):
        games = [game for game in json.loads(self.export())["games"] if "deleted_at" not in game]
        return {game["uuid"]: game.get("timeline") for game in games}


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_no_order_of_steps_destroys_a_hand(app, pocket, seed):
    random, scores = Random(seed), list(product(range(50, 125, 5), repeat=2))
    sides = home, phone = Side(app, random, scores), Side(pocket.app, random, scores)
    paths = {home: (home.member(), "/take-along/file"), phone: (phone.member(), "/send-home/file")}
    home.start("Ann", "Ben", "Cy")
    phone.take_in(home.export())
    for _ in range(STEPS):
        side, other = random.sample(sides, 2)
        match random.choices(["edit", "send", "send late", "arrived", "undo"], [10, 5, 2, 1, 2])[0]:
            case "edit":
                side.edit()
            case "send":
                member, path = paths[side]
                side.files.append(member.get(path).data)
                if random.random() < 0.8:
                    other.take_in(side.files[-1])
            case "send late" if side.files:
                random.choice(sides).take_in(random.choice(side.files))
            case "arrived":
                member = paths[phone][0]
                member.post("/send-home/sent", {"digest": digest_of(member)})
                member.post("/send-home/arrived")
            case "undo" if side.imports:
                side.undo(side.imports.pop(random.randrange(len(side.imports))))
        assert side.hands() >= side.entered and other.hands() >= other.entered
    # Whatever has happened, sending everything there and back brings the two together.
    for side, other in (sides, sides[::-1]) * 2:
        side.take_in(other.export(), copies=["file"], deletions=["bin"])
    assert home.live_content() == phone.live_content()


def digest_of(member):
    return member.get("/send-home").text.partition('name="digest" value="')[2].partition('"')[0]
