"""However people come and go, and whatever is corrected afterwards, a game has its pages and its figures."""

from contextlib import suppress
from random import Random

import pytest

from scorekeeper.games.loading import load_game
from scorekeeper.history.chances import win_chances
from scorekeeper.history.past_games import history_of
from scorekeeper.models import Family, db
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.problems import Refused
from scorekeeper.rules.ruleset import Progress
from tests.history.story import play
from tests.support import changes
from tests.support.changes import correct_rules, delete_hand, end_early, record_hand, undo_change

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eve"]


def any_hand(rng, game):
    if deal := load_game(game).state.deal:
        out = rng.choice(list(deal.choices))
        entries = {seat: {"points": rng.choice((5, 60))} for seat in deal.choices} | {out: {"out": True}}
        for seat, choices in deal.choices.items():
            entries[seat]["phase"] = rng.choice(choices).number
        record_hand(game, entries, force=True)


def anything_else(rng, game):
    seat, position = rng.randrange(len(game.seats)), rng.randrange(1, 12)
    rules = {
        "phases": rng.sample(range(1, 8), rng.randint(2, 5)),
        "progress": rng.choice(list(Progress)).value,
    }
    rng.choice(
        [
            lambda: changes.join(game, rng.choice(NAMES)),
            lambda: changes.leave(game, seat),
            lambda: changes.sit_out(game, seat, 50),
            lambda: changes.take_over(game, seat, rng.choice(NAMES)),
            lambda: delete_hand(game, position),
            lambda: undo_change(game, position),
            lambda: correct_rules(game, read_rules(rules)),
        ]
    )()


@pytest.mark.slow
@pytest.mark.parametrize("progress", list(Progress))
def test_eventful_games(app, api, member, progress):
    rng, paths = Random(progress.value), ["/history", "/history/leaderboard", "/history/records"]
    with app.app_context():
        family = db.session.get(Family, api.id)
        for _ in range(12):
            game = play(family, "Ann Ben Cy", phases=[1, 2, 3, 4], progress=progress.value)
            for _ in range(16):
                with suppress(Refused):
                    rng.choice((any_hand, anything_else))(rng, game)
            assert sum(win_chances(load_game(game)).values()) == pytest.approx(1)
            with suppress(Refused):
                end_early(game)
            paths += [f"/games/{game.id}/sheet", f"/games/{game.id}/picture.svg"]
        games = history_of(family).games
        assert len(games) >= 10
        # A hand that changed seats is still counted only once.
        assert all(sum(own.outs for own in game.players.values()) <= game.hand_count for game in games)
    paths += [f"/history/players/{number}" for number in range(1, 5)]
    assert [path for path in paths if member.get(path).status_code != 200] == []
