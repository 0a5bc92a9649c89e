"""One game's rules, and the table of options. A new house rule is one more annotated field of `Rules`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from typing import Annotated, Literal

from .cards import NUMBER_NEEDED, Card
from .option_kinds import ChoiceWords, HouseNumber, Number, Numbers, OneOf, Switch, options_of
from .phases import Phase
from .problems import N_, Refused, refuse
from .shapes import STORED
from .variants import AnyOrder, EveryoneAdvances, InOrder, LimitedTries, PhasesOnly, Points


class Progress(StrEnum):
    """The stored name of an order of play. What each means is asked of `Rules.order`."""

    IN_ORDER = "in_order"
    ANY_ORDER = "any_order"
    #: Printed as "ten hands".
    EVERYONE_ADVANCES = "everyone_advances"


_ORDER_OF = {
    Progress.IN_ORDER: InOrder(),
    Progress.ANY_ORDER: AnyOrder(),
    Progress.EVERYONE_ADVANCES: EveryoneAdvances(),
}

MIN_PLAYERS = 2
MAX_PLAYERS = 12
PLAYERS_PER_DECK = 6
MAX_PHASES = 30
DECKS = range(1, 4)
HAND_SIZES = range(7, 13)
CARD_VALUES = range(501)
ORDERS: Mapping[str, ChoiceWords] = {
    Progress.IN_ORDER: ChoiceWords(N_("In order")),
    Progress.ANY_ORDER: ChoiceWords(
        N_("Any order"), N_("Each player picks any phase they have not completed yet.")
    ),
    Progress.EVERYONE_ADVANCES: ChoiceWords(
        N_("Ten hands"), N_("One hand per phase, and everyone moves on. The lowest total wins.")
    ),
}


@dataclass(frozen=True)
class Values:
    """What each kind of card costs when it is left in a hand."""

    low: Annotated[int | Literal["face"], Number(N_("1–9"), CARD_VALUES, or_face=True)] = 5
    high: Annotated[int | Literal["face"], Number(N_("10–12"), CARD_VALUES, or_face=True)] = 10
    skip: Annotated[int, Number(N_("Skip"), CARD_VALUES)] = 15
    wild: Annotated[int, Number(N_("Wild"), CARD_VALUES)] = 25

    @property
    def face(self) -> bool:
        """Whether any card costs its own number."""
        return "face" in (self.low, self.high)

    def of(self, card: Card) -> int:
        """Return what the card costs. Raises `Refused` if that is its number, and the number is unknown."""
        value: int | Literal["face"] = getattr(self, card.kind)
        if value != "face":
            return value
        if card.number is None:
            raise Refused(NUMBER_NEEDED.adding(text=str(card)))
        return card.number

    def total(self, cards: Iterable[Card]) -> int:
        """Return what the cards cost together. Raises `Refused` as `of` does."""
        return sum(map(self.of, cards))


@dataclass(frozen=True)
class Rules:
    """The rules of one game. The constructor checks nothing, so make them with `read_rules`.

    >>> str(CLASSIC.phase(2)), CLASSIC.values.total(parse_cards("11 12 S W 3"))
    ('set3+run4', 65)
    """

    edition: str
    phases: tuple[Phase, ...]
    progress: Annotated[Progress, OneOf(N_("Order of play"), ORDERS)] = Progress.IN_ORDER
    decks: Annotated[int, Number(N_("Decks"), DECKS, N_("%(count)s decks"))] = 1
    hand_size: Annotated[int, Number(N_("Cards dealt"), HAND_SIZES, N_("%(count)s cards each"))] = 10
    values: Annotated[Values, Numbers(N_("Card values"), options_of(Values))] = Values()
    natural_per_group: Annotated[
        bool, Switch(N_("A natural card in every group"), N_("No group of Wilds alone."))
    ] = False
    must_discard: Annotated[bool, Switch(N_("Must discard"), N_("You go out only by a discard."))] = False
    floating: Annotated[
        bool,
        Switch(
            N_("Floating"),
            N_("Hit your last card and you score 0, but are not out. Includes “Must discard”."),
            includes="must_discard",
        ),
    ] = False
    #: False where the edition's deck is not known.
    deck_known: bool = True
    check_counts: Annotated[
        bool,
        Switch(
            N_("Another deck, or our own way of laying"),
            N_("Any score is accepted, even one that the usual deck could not make."),
        ),
    ] = True
    keep_points: Annotated[
        bool, Switch(N_("Phases only"), N_("No points are kept: only who went out, and who else laid."))
    ] = True
    out_bonus: Annotated[
        int,
        HouseNumber(
            N_("Bonus for going out"),
            range(501),
            N_("%(count)s off for going out"),
            meaning=N_(
                "Whoever goes out has %(count)s points taken off their total, but not in a tie-break."
            ),
            hint=N_("Points off, or 0 for none"),
        ),
    ] = 0
    max_tries: Annotated[
        int,
        HouseNumber(
            N_("Tries at a phase"),
            range(11),
            N_("Move up after try %(count)s"),
            meaning=N_(
                "After try %(count)s at a phase you move up, laid or not. The last phase must be laid."
            ),
            hint=N_("Then you move up anyway, or 0 for no limit"),
            article="missed",
        ),
    ] = 0

    def check_combination(self) -> None:
        """Raise `Refused` if one option needs what another takes away."""
        if self.order.ranks_by_points and not self.keep_points:
            message = N_("With one hand per phase only points decide, so they must be kept.")
            raise refuse("points_decide", message, within="keep_points")
        if self.out_bonus and not self.keep_points:
            message = N_("A bonus for going out needs points to be kept.")
            raise refuse("bonus_needs_points", message, within="out_bonus")
        if self.max_tries and self.progress is not Progress.IN_ORDER:
            message = N_("A limit on tries is only for phases that are played in order.")
            raise refuse("tries_need_order", message, within="max_tries")

    @property
    def order(self) -> InOrder:
        return LimitedTries(self.max_tries) if self.max_tries else _ORDER_OF[self.progress]

    @property
    def scoring(self) -> Points:
        return Points() if self.keep_points else PhasesOnly()

    @property
    def doubts_counts(self) -> bool:
        """Whether counts of cards, totals and copies that the deck excludes are questioned."""
        return self.deck_known and self.check_counts

    def added(self, points: int, *, laid: bool, out: bool) -> int:
        """Return what a hand adds to the total of a player who is left with these points."""
        return points - (self.out_bonus if out else 0)

    def is_last(self, choices: Sequence[Phase]) -> bool:
        """Return whether a player with these open phases has only one left to complete."""
        return len(choices) == 1 and (self.order.players_choose or choices[0] == self.phases[-1])

    def phase(self, number: int | None) -> Phase | None:
        """Return the phase with this number, or None if the list has none."""
        return next((phase for phase in self.phases if phase.number == number), None)

    def to_dict(self) -> dict[str, object]:
        """Return the rules as plain data for `read_rules`.

        Every option is spelled out, so that a later change to an edition cannot alter a stored game.
        """
        return {
            "edition": self.edition,
            "phases": [str(phase) for phase in self.phases],
            "numbers": [phase.number for phase in self.phases],
            **{name: option.write(getattr(self, name), STORED) for name, option in OPTIONS.items()},
        }


OPTIONS: Mapping[str, Switch | Number | OneOf | Numbers] = options_of(Rules)
SWITCHES = {name: option for name, option in OPTIONS.items() if isinstance(option, Switch)}
HOUSE_NUMBERS = {name: option for name, option in OPTIONS.items() if isinstance(option, HouseNumber)}
#: The numbers of the deal, in the order in which pages show them.
NUMBER_OPTIONS = {name: option for name, option in reversed([*OPTIONS.items()]) if type(option) is Number}

#: The options that are in the key even at their defaults. Adding one would change every stored key.
_ALWAYS_IN_KEY = ("progress", "hand_size", "values", "natural_per_group", "must_discard", "floating")


@lru_cache(maxsize=256)
def rules_key(rules: Rules) -> str:
    """Return the key by which games under the same rules are grouped.

    The number of decks follows the size of the table, so it does not count. An option that is newer than
    the key counts only away from its default, so that adding one changes no stored game's key.
    """
    unused = {name for name, option in OPTIONS.items() if getattr(rules, name) == option.default}
    keyed = {name: v for name, v in rules.to_dict().items() if name in _ALWAYS_IN_KEY or name not in unused}
    return sha256(json.dumps({**keyed, "decks": 0}, sort_keys=True).encode()).hexdigest()[:12]
