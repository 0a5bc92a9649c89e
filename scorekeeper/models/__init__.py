"""What is stored."""

from . import marking
from .base import db, now
from .family import Cup, Family, Import, Player, ReplacedGame, RuleSet
from .game import Game, Seat, SyncStatus
from .play import Change, DraftEntry, Hand, LogEntry, Receipt

__all__ = [
    "Change",
    "Cup",
    "DraftEntry",
    "Family",
    "Game",
    "Hand",
    "Import",
    "LogEntry",
    "Player",
    "Receipt",
    "ReplacedGame",
    "RuleSet",
    "Seat",
    "SyncStatus",
    "db",
    "marking",
    "now",
]
