"""Puts the engine's values into the reader's language."""

# Each subject adds the messages of its problems as it is imported.
from . import cards, games, hands, history, imports, melds, referee, rulesets

__all__ = ["cards", "games", "hands", "history", "imports", "melds", "referee", "rulesets"]
