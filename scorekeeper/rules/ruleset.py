"""One game's rules, as an immutable value. `options.read_rules` makes one from plain data."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Literal

from .cards import Card
from .phases import Phase
from .problems import refuse

MIN_PLAYERS = 2
MAX_PLAYERS = 12
PLAYERS_PER_DECK = 6


class Progress(StrEnum):
    IN_ORDER = "in_order"
    ANY_ORDER = "any_order"
    EVERYONE_ADVANCES = "everyone_advances"


@dataclass(frozen=True)
class Values:
    low: int | Literal["face"] = 5
    high: int | Literal["face"] = 10
    skip: int = 15
    wild: int = 25

    @property
    def face(self) -> bool:
        return "face" in (self.low, self.high)

    def of(self, card: Card) -> int:
        value: int | Literal["face"] = getattr(self, card.kind)
        if value != "face":
            return value
        if card.number is None:
            raise refuse("number_needed", text=str(card))
        return card.number

    def total(self, cards: Iterable[Card]) -> int:
        return sum(map(self.of, cards))


@dataclass(frozen=True)
class Rules:
    edition: str
    phases: tuple[Phase, ...]
    progress: Progress = Progress.IN_ORDER
    decks: int = 1
    hand_size: int = 10
    values: Values = Values()
    natural_per_group: bool = False
    must_discard: bool = False
    floating: bool = False
    #: False where the edition's deck is not known, so counts, totals and copies raise no doubt.
    deck_known: bool = True

    def phase(self, number: int | None) -> Phase | None:
        return next((phase for phase in self.phases if phase.number == number), None)

    def to_dict(self) -> dict[str, Any]:
        """Spelled out in full, so that a later change to an edition cannot alter a stored game."""
        return {
            "edition": self.edition,
            "phases": [str(phase) for phase in self.phases],
            "numbers": [phase.number for phase in self.phases],
            "progress": self.progress.value,
            "decks": self.decks,
            "hand_size": self.hand_size,
            "values": asdict(self.values),
            "natural_per_group": self.natural_per_group,
            "must_discard": self.must_discard,
            "floating": self.floating,
        }
