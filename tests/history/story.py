"""A small family history, played through the real actions."""

from datetime import UTC, datetime, timedelta

from scorekeeper.games.listing import delete_game
from scorekeeper.games.players import find_player
from scorekeeper.games.starting import start_game
from scorekeeper.rules.events import Totals
from scorekeeper.rules.options import read_rules
from scorekeeper.storage.transactions import writing
from tests.support.changes import abandon, correct_hand, make_change, record_hand, share_win
from tests.support.clients import results

THREE = {"phases": [1, 2, 3]}
#: Ann is two phases behind after hand 2, and wins on 160 points to Ben's 155 and Cy's 200.
COMEBACK = [(60, 0, 10), (100, 0, 55), (0, 50, 5), (0, 55, 60), (0, 50, 70)]


def entries(scores):
    return results(range(len(scores)), scores)


def deal(game, *hands):
    for scores in hands:
        record_hand(game, entries(scores))
    return game


def play(family, names, *hands, **rules):
    return deal(start_game(family, names.split(), read_rules({**THREE, **rules})).game, *hands)


def remember(family, names, totals, winners):
    game = play(family, names)
    make_change(game, Totals(totals=totals, seats=winners))
    return game


def date_at(game, moment, zoneless=False):
    with writing(game.family):
        game.started_at, game.zoneless = moment, zoneless
        game.family.history_changed()
    return game


def id_of(family, name):
    return find_player(family, name).id


def tell_story(family):
    """The games by name. The first three are of 2023, the rest of 2024."""
    games = {
        "comeback": play(family, "Ann Ben Cy", *COMEBACK),
        "tiebreak": play(family, "Ann Ben", (0, 10), (15, 0), (0, 5), (None, {"out": True})),
        "shared": share_win(play(family, "Ann Cy", (0, 20), (25, 0), (0, 5))).game,
        "abandoned": abandon(play(family, "Ann Ben Cy", (0, 200, 50))).game,
        "remembered": remember(family, "Ann Ben Cy", (100, 50, 300), winners=(2,)),
        "no winner": remember(family, "Ann Ben Cy", (10, 20, 30), winners=()),
        "corrected": play(family, "Ben Cy", (0, 50), (0, 50), (50, 0), (0, 150)),
        "other rules": play(family, "Ann Ben", (0, 120), phases=[1]),
        "under way": play(family, "Ann Ben Cy", (190, 0, 5)),
        "binned": play(family, "Ann Ben", (180, 0), (170, 0), (160, 0)),
    }
    # Ben now wins in hand 3, which leaves Cy's 150 points uncounted.
    correct_hand(games["corrected"], 3, entries((0, 50)))
    delete_game(games["binned"])
    for number, game in enumerate(games.values()):
        date_at(game, datetime(2023, 12, 10, 19, tzinfo=UTC) + timedelta(days=10 * number))
    return games
