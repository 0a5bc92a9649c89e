"""A game at the stated limits. Its rows are written directly, since saving each would take minutes."""

from dataclasses import replace
from random import Random

from scorekeeper.games.loading import MAX_HANDS, replay_and_store
from scorekeeper.games.log import Action, log_action
from scorekeeper.models import Change, Game, Hand, db
from scorekeeper.rules.events import Adjust
from scorekeeper.storage.transactions import writing
from tests.support.changes import make_change

NAMES = [f"Player {letter}" for letter in "ABCDEFGHIJKL"]


def long_game(api, hands=MAX_HANDS, penalties=0, corrections=0, names=NAMES):
    """Nobody goes out or lays, so every hand is doubted and the game goes on."""
    shown = api.play(api.start(*names, decks=3), [60] * len(names), force=True)
    rng = Random(0)
    with api.app.app_context():
        game = db.session.get(Game, shown["id"])
        make_change(game, Adjust(seat=0, points=5))
        with writing(game.family):
            [first], [penalty] = game.hands, game.changes

            def results():
                return {
                    seat: replace(row, points=rng.randrange(50, 150, 5))
                    for seat, row in first.results.items()
                }

            kinds = [Hand] * (hands - 1) + [Change] * (penalties - 1)
            rng.shuffle(kinds)
            for position, kind in enumerate(kinds, penalty.position + 1):
                if kind is Hand:
                    game.hands.append(Hand(position=position, results=results()))
                else:
                    game.changes.append(Change(position=position, event=penalty.event))
            for _ in range(corrections):
                log_action(game, Action.CORRECTED, first.position, 1, results(), results())
            replay_and_store(game)
    return shown
