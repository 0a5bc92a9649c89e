"""Compares a game in a file with the stored copy of the same game."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from uuid import NAMESPACE_OID, uuid5

from ...games.log import log_of
from ...games.table import load_table
from ...models import Game
from ...models.base import Json
from ..formats.native.describe import describe_extras, describe_game
from ..formats.native.restore import restore_game
from .incoming import IncomingGame
from .locations import Location


class CopyAge(Enum):
    #: The stored state, or one that it has left behind.
    KNOWN = auto()
    LATER = auto()
    #: Each copy has an edit that the other lacks.
    DIVERGED = auto()


def age_of(given: Sequence[str], stored: Sequence[str]) -> CopyAge:
    """Return what a copy with the marks `given` is to the one with those `stored`."""
    if not given or given[-1:] == stored[-1:]:
        return CopyAge.KNOWN
    has_ours, have_theirs = bool(stored) and stored[-1] in given, given[-1] in stored
    # Both hold where each side has given up its own copy for the other's.
    if has_ours == have_theirs:
        return CopyAge.DIVERGED
    return CopyAge.LATER if has_ours else CopyAge.KNOWN


def describe_whole(game: Game) -> Json:
    """Return the game as the JSON export has it."""
    table = load_table(game)
    described = describe_game(table, flagged=False)
    return described | describe_extras(table, described, log_of(game)[::-1], None)


def stored_copy(game: Game) -> IncomingGame:
    """Return the game as it would arrive in a file."""
    return restore_game(describe_whole(game), None, Location())


def same_content(one: IncomingGame, other: IncomingGame) -> bool:
    """Return whether two copies say the same, whatever led to that and whatever their players are called."""

    def content(game: IncomingGame) -> tuple[object, ...]:
        return (
            *(len(game.names), game.late, game.dealer, game.rules, game.events, game.undone),
            *(game.started_at, game.place, game.note, bool(game.deleted_at), game.draft, game.skipped),
            *(game.undated, game.cup and (game.cup.name, game.cup.decisions)),
        )

    return content(one) == content(other)


def as_separate_game(record: IncomingGame) -> IncomingGame:
    """Return the copy as a game of its own, whose uuid is the same each time that this state is copied."""
    uuid = str(uuid5(NAMESPACE_OID, f"{record.uuid}{record.marks[-1:]}"))
    return replace(record, uuid=uuid, fingerprint=None, rematch_of=None, round=1, stored_elsewhere=False)
