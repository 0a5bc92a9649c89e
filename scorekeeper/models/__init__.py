"""What is stored."""

from .base import db, now
from .family import Family, Import, Player, RuleSet
from .game import Game, Seat
from .play import Change, DraftEntry, Hand, LogEntry, Receipt

__all__ = [
    "Change",
    "DraftEntry",
    "Family",
    "Game",
    "Hand",
    "Import",
    "LogEntry",
    "Player",
    "Receipt",
    "RuleSet",
    "Seat",
    "db",
    "now",
]
