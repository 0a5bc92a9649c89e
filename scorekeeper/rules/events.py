"""What can happen in a game. A game is its seats and a list of these, in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from .hands import Result
from .ruleset import Rules


@dataclass(frozen=True)
class HandEvent:
    id: int
    results: Mapping[int, Result]
    tiebreak: bool = False


class ChangeKind(StrEnum):
    JOIN = "join"  # `seat` sits down with `completed` phases and `points`, after seat `other` or last
    SIT_OUT = "sit_out"  # `seat` misses the next hand and takes `points` for it
    LEAVE = "leave"  # `seat` leaves
    TAKE_OVER = "take_over"  # `seat` carries on from where `other` stands
    RESEAT = "reseat"  # `seats` is the new order
    DEALER = "dealer"  # `seat` deals next
    RULES = "rules"  # the whole game is played under `rules`
    SHARE = "share"  # the tied `seats` share the win
    END = "end"  # ranked as it stands
    ABANDON = "abandon"
    TOTALS = "totals"  # known only by `totals`, in seat order, and its winners, `seats`


@dataclass(frozen=True)
class ChangeEvent:
    kind: ChangeKind
    id: int = 0
    seat: int | None = None
    other: int | None = None
    seats: tuple[int, ...] = ()
    completed: tuple[int, ...] = ()
    points: int = 0
    totals: tuple[int, ...] = ()
    rules: Rules | None = None


Event = HandEvent | ChangeEvent
