"""Phase 10 in pure Python, with no Flask, database or clock. `__all__` has what a program needs.

A game is its rules, its seats and a list of events. Everything else is worked out by replaying them:

>>> rules = read_rules({"phases": [1, 2]})
>>> events = []
>>> game = replay_game(rules, seats=[0, 1], dealer=0, events=events)
>>> while game.deal:
...     results = settle(game.deal, {0: Entry(out=True), 1: Entry(cards="7 12 W")})
...     events.append(HandEvent(len(events) + 1, results))
...     game = replay_game(rules, [0, 1], 0, events)
>>> [(standing.completed, standing.total) for standing in game.standings]
[((1, 2), 0), ((1, 2), 80)]
>>> game.winners
(0,)

Input that cannot be used raises `Refused`. Checks return a `Problem` for each fault that they find.
`scorekeeper.rules.referee` answers questions about the cards in a hand.
"""

from .cards import Card, parse_cards, parse_groups
from .editions import CLASSIC, EDITIONS
from .events import ChangeEvent, ChangeKind, HandEvent
from .hands import Entry, Result, doubt_hand, settle
from .melds import check_meld
from .options import read_phase, read_rules
from .phases import Phase
from .problems import Problem, Refused
from .replay import replay_game
from .ruleset import Rules
from .state import GameState

__all__ = [
    "CLASSIC",
    "EDITIONS",
    "Card",
    "ChangeEvent",
    "ChangeKind",
    "Entry",
    "GameState",
    "HandEvent",
    "Phase",
    "Problem",
    "Refused",
    "Result",
    "Rules",
    "check_meld",
    "doubt_hand",
    "parse_cards",
    "parse_groups",
    "read_phase",
    "read_rules",
    "replay_game",
    "settle",
]
