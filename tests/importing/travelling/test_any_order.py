"""Two families play, correct and exchange files in any order, beside a model that knows every edit made."""

import json
from itertools import count
from random import Random

import pytest

from scorekeeper.games import details
from tests.importing.files import send
from tests.importing.travelling.places import Place

STEPS = 50


class Side(Place):
    """`edits` are those that its game has taken in or decided against; `last` made its present state."""

    def __init__(self, app):
        super().__init__(app)
        self.edits, self.last, self.undoable = frozenset(), 0, None

    def export(self):
        """Without the copies in the bin."""
        whole = json.loads(super().export())
        return whole | {"games": [game for game in whole["games"] if "deleted_at" not in game]}

    def roster(self):
        return [player["name"] for player in self.export()["players"]]

    def content(self):
        (game,) = self.export()["games"]
        points = [[result["points"] for result in hand["results"].values()] for hand in game["timeline"]]
        return points, [hand.get("undone") for hand in game["timeline"]], game.get("note")

    def state(self):
        return self.edits, self.last, self.content()

    def edit(self, random, number):
        game, before = self.only_game(), self.content()
        scores, hand = (0, random.choice([5, 60])), random.randint(1, len(game["hands"]))
        match random.choice(["play", "correct", "delete", "note", "rename"]):
            case "play" if game["status"] == "playing":
                self.play(game, scores)
            case "correct":
                self.correct(game, hand, *scores)
            case "delete" if game["hands"][1:]:
                self.delete(game, hand)
            case "note":
                # So few notes that a game often returns to an earlier content.
                self.act(game, details.set_note, random.choice(["", "Rain"]))
            case "rename":
                self.rename(random.choice(self.roster()), f"Name {number}")
        if self.content() != before:
            self.edits, self.last, self.undoable = self.edits | {number}, number, None

    def take_in(self, file, theirs, random, number):
        """Import the file, hold the outcome against the model, and return which case it was."""
        before, (edits, last, content) = self.state(), theirs
        has_ours, have_theirs = self.last in edits, last in self.edits
        known = last == self.last or (have_theirs and not has_ours)
        case = "known" if known else "later" if has_ours and not have_theirs else "diverged"
        response = send(self, file)
        if case == "diverged" and content == before[2]:
            case = "known"
        if case == "diverged":
            assert self.state() == before
            case = random.choice(["here", "file"])
            response = send(self, file, {response.json["problems"][0]["field"]: case})
        assert response.status_code == 201, response.json
        if case == "known":
            assert response.json["id"] is None
        else:
            self.undoable = response.json, before
            self.edits |= edits | ({number} if case == "here" else set())
            self.last = number if case == "here" else last
        assert self.content() == (content if case in ("later", "file") else before[2])
        assert len(self.roster()) == 2
        return case


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_no_edit_is_lost_unasked_and_both_end_with_one_game(shared_app, seed):
    random, numbers, cases = Random(seed), count(1), set()
    sides = home, away = Side(shared_app), Side(shared_app)
    home.play(home.start("Ann", "Ben"), (0, 5))
    away.receive(home.export())
    home.edits = away.edits = frozenset({0})
    files = [(home.export(), home.state())]
    for _ in range(STEPS):
        side, other = random.sample(sides, 2)
        step = random.random()
        if step < 0.5:
            side.edit(random, next(numbers))
            files.append((side.export(), side.state()))
        elif step < 0.6 and side.undoable:
            imported, before = side.undoable
            side.undo(imported)
            side.edits, side.last, side.undoable = *before[:2], None
            assert side.content() == before[2]
        else:
            file = random.choice(files) if step < 0.8 else (other.export(), other.state())
            cases.add(side.take_in(*file, random, next(numbers)))
    for side, other in (sides, sides[::-1]):
        side.take_in(other.export(), other.state(), random, next(numbers))
    assert home.content() == away.content()
    assert cases > {"known", "later"}
