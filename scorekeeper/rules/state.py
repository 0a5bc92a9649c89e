"""Where a game stands, as `replay_game` works it out."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from .events import ChangeEvent, Ending, HeadStart
from .hands import Deal, Result, doubt_hand
from .phases import Phase
from .problems import Problem
from .ruleset import Rules
from .seating import Reason as Reason
from .seating import Status as Status


@dataclass(frozen=True)
class Standing:
    """Where one player stands."""

    seat: int
    #: Phases behind the player, in the order they were passed.
    completed: tuple[int, ...]
    total: int
    rank: int
    #: The phases they may lay next: one, several in an any-order game, none once finished.
    choices: tuple[Phase, ...]
    left: bool = False
    sitting_out: bool = False
    #: What sitting the next hand out will add to the total.
    sit_out_points: int = 0
    #: Sitting out will add that hand's highest score instead.
    sits_out_for_highest: bool = False
    #: In ten hands, the highest scores of the hands played since they left, added up.
    missed_points: int = 0
    #: False in a game without hands for which no total was given. It then counts as 0.
    total_known: bool = True

    @property
    def total_shown(self) -> int | str:
        return self.total if self.total_known else "–"


@dataclass(frozen=True)
class PlayedHand:
    """A hand on the score sheet."""

    id: int
    number: int
    counted: bool
    dealer: int | None
    #: Who was dealt in and on which phase; what a correction of this hand is checked against.
    deal: Deal
    results: Mapping[int, Result]
    #: Each seat's total, and how many phases were behind them, after this hand.
    totals: Mapping[int, int]
    completed: Mapping[int, int]
    #: Where the hand no longer fits the game around it.
    misfits: tuple[Problem, ...] = ()
    #: The seats that it took past a phase, laid or not.
    moved_up: frozenset[int] = frozenset()

    def added(self, seat: int) -> int:
        """Return what the seat's result is worth: its points, and what a house rule adds or takes off."""
        result = self.results[seat]
        return 0 if self.tiebreak else self.deal.rules.added(result.points, laid=result.laid, out=result.out)

    @property
    def tiebreak(self) -> bool:
        return self.deal.tiebreak

    @cached_property
    def flags(self) -> tuple[Problem, ...]:
        """The misfits, and every doubt about a hand that counts."""
        if not self.counted:
            return self.misfits
        dealt_in = {seat: result for seat, result in self.results.items() if seat in self.deal.choices}
        return (*self.misfits, *doubt_hand(self.deal, dealt_in))


@dataclass(frozen=True)
class PlayedChange:
    """A change on the score sheet."""

    #: With the phases, points and rules that the replay worked out for it.
    change: ChangeEvent
    #: False if it has nothing to act on, was overtaken by a later change, or waits for a hand.
    applied: bool
    #: What it has added to its player's total.
    points: int = 0
    #: Takes effect with a hand that is still to be saved.
    pending: bool = False


@dataclass(frozen=True)
class GameState:
    """A game after its events: the standings, the score sheet, and the next deal or the winners."""

    rules: Rules
    status: Status
    #: In seat order. Someone whose seat was taken over has no standing.
    standings: tuple[Standing, ...]
    timeline: tuple[PlayedHand | PlayedChange, ...]
    #: The next hand, or None once the game has ended.
    deal: Deal | None
    dealer: int | None
    starter: int | None
    winners: tuple[int, ...]
    reason: Reason | None

    @cached_property
    def hands(self) -> tuple[PlayedHand, ...]:
        return tuple(item for item in self.timeline if isinstance(item, PlayedHand))

    @cached_property
    def changes(self) -> tuple[PlayedChange, ...]:
        return tuple(item for item in self.timeline if isinstance(item, PlayedChange))

    @property
    def head_starts(self) -> dict[int, HeadStart]:
        """Those that count, by seat."""
        applied = (line.change for line in self.changes if line.applied)
        return {change.seat: change for change in applied if isinstance(change, HeadStart)}

    @property
    def ending(self) -> Ending | None:
        """The change by which the table ended the game itself, if it did."""
        applied = (line.change for line in self.changes if line.applied)
        return next((change for change in applied if isinstance(change, Ending)), None)

    @property
    def present(self) -> list[Standing]:
        """Those who have not left."""
        return [standing for standing in self.standings if not standing.left]

    @property
    def ended(self) -> bool:
        return self.deal is None

    @property
    def next_hand(self) -> int | None:
        return None if self.ended else len(self.hands) + 1

    @property
    def phases_known(self) -> bool:
        """False for a game of which only the totals are known."""
        return self.reason is not Reason.REMEMBERED or any(each.completed for each in self.standings)

    @property
    def ranking(self) -> list[Standing]:
        return sorted(self.standings, key=lambda standing: standing.rank)

    def standing(self, seat: int | None) -> Standing | None:
        return next((standing for standing in self.standings if standing.seat == seat), None)
