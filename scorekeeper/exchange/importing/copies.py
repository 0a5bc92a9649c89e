"""Compares a game in a file with the stored copy of the same game."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from enum import Enum, auto
from uuid import NAMESPACE_OID, uuid5

from ...games.loading import load_game
from ...games.log import log_of
from ...models import Game, Json, now
from ...rules.events import HandEvent
from ...storage.codec import load_results
from ..formats.native.describe import describe_extras, describe_game
from ..formats.native.restore import restore_game
from .incoming import IncomingGame
from .locations import Location

#: Less than any change of date, and more than `StartTimes` moves a game to give it a time of its own.
SAME_START = timedelta(minutes=10)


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
    table = load_game(game)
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
            *(game.place, game.note, bool(game.deleted_at), game.draft, game.skipped),
            game.cup and (game.cup.name, game.cup.decisions),
        )

    first, second = (
        start.replace(tzinfo=start.tzinfo or UTC)
        for start in (one.started_at or now(), other.started_at or now())
    )
    # Two imports of one sheet that has no date are each dated when they were made.
    unedited = len(one.marks) == len(other.marks) == 1
    return content(one) == content(other) and (unedited or abs(first - second) < SAME_START)


def has_hands_of(game: IncomingGame, other: IncomingGame) -> bool:
    """Return whether each hand of `other` is in the game too, if only as undone or before a correction."""

    def scores(copy: IncomingGame) -> set[tuple[object, ...]]:
        hands = [(event.id, event.results) for event in copy.events if isinstance(event, HandEvent)]
        hands += [(entry["position"], load_results(entry["before"])) for entry in copy.log if entry["before"]]
        return {(step, *sorted((seat, r.points) for seat, r in results.items())) for step, results in hands}

    return scores(game) >= scores(other)


def uuid_of_copy(key: str, marks: Sequence[str]) -> str:
    """Return a uuid for one state of the game with this key. Every place comes to the same one."""
    return str(uuid5(NAMESPACE_OID, f"{key}{marks[-1:]}"))


def binned_copy(record: IncomingGame) -> IncomingGame:
    """Return the copy as a game of its own, in the bin."""
    uuid = uuid_of_copy(record.fingerprint or record.uuid or "", record.marks)
    separate = replace(record, uuid=uuid, fingerprint=None, rematch_of=None, round=1)
    return replace(separate, deleted_at=now(), stored_elsewhere=False)
