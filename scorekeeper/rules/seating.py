"""A game while it is replayed: who sits where, how far each has come, whose deal it is, and who has won."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from .phases import Phase
from .ruleset import Rules


class Status(StrEnum):
    PLAYING = "playing"
    TIEBREAK = "tiebreak"
    FINISHED = "finished"
    ABANDONED = "abandoned"


class Reason(StrEnum):
    """Why the winners won."""

    ONLY_FINISHER = "only_finisher"
    LOWEST_FINISHER = "lowest_finisher"
    TIEBREAK = "tiebreak"
    SHARED = "shared"
    LOWEST_TOTAL = "lowest_total"
    ENDED_EARLY = "ended_early"
    REMEMBERED = "remembered"


@dataclass
class SeatState:
    """One seat's phases and total. A take-over changes `seat` and keeps the rest."""

    seat: int
    completed: list[int] = field(default_factory=list)
    total: int = 0
    left: bool = False
    total_known: bool = True
    #: The points for missing the next hand; None for someone who plays it.
    sitting_out: int | None = None
    #: Missing it costs that hand's highest score instead.
    for_highest: bool = False
    #: In ten hands, the highest scores of the hands for which the seat has stood empty, added up.
    missed: int = 0
    #: The phases that a head start gave.
    began_with: tuple[int, ...] = ()
    #: The hands played since the player last laid or moved up. Statistics and house rules read it.
    stuck: int = 0

    def move_to(self, completed: list[int]) -> None:
        """Put just these phases behind the player."""
        if completed != self.completed:
            self.completed, self.stuck = completed, 0


class Seating:
    def __init__(self, rules: Rules, seats: Sequence[int], dealer: int) -> None:
        self.rules = rules
        self.seats = [SeatState(seat) for seat in seats]
        self.deals_next = self.find(dealer)
        self._dealt_last: SeatState | None = None
        self.status = Status.PLAYING
        #: Who plays the tie-break, once there is one.
        self.tied: list[SeatState] = []
        self.winners: tuple[int, ...] = ()
        self.reason: Reason | None = None

    @property
    def present(self) -> list[SeatState]:
        return [player for player in self.seats if not player.left]

    @property
    def playing(self) -> bool:
        """Whether another hand would add to the score."""
        return self.status is Status.PLAYING

    @property
    def ended(self) -> bool:
        return self.status in (Status.FINISHED, Status.ABANDONED)

    def find(self, seat: int | None) -> SeatState | None:
        return next((player for player in self.seats if player.seat == seat), None)

    def seated(self, seat: int) -> SeatState | None:
        """Return the seat, unless its player has left."""
        return next((player for player in self.present if player.seat == seat), None)

    def choices(self, player: SeatState) -> tuple[Phase, ...]:
        return self.rules.order.open_phases(self.rules.phases, player.completed)

    def dealer(self, playing: Container[int]) -> int | None:
        """Return the seat that deals next, of those that are playing."""
        if self.deals_next and self.deals_next.seat in playing:
            return self.deals_next.seat
        previous = self.deals_next or self._dealt_last
        return self.left_of(previous.seat if previous else None, playing)

    def left_of(self, seat: int | None, playing: Container[int]) -> int | None:
        """Return the next seat clockwise that is playing."""
        order = [player.seat for player in self.seats]
        start = order.index(seat) + 1 if seat in order else 0
        return next((other for other in order[start:] + order[:start] if other in playing), None)

    def pass_deal(self, dealer: int | None) -> None:
        self._dealt_last, self.deals_next = self.find(dealer), None

    def progress_key(self, player: SeatState) -> tuple[int, int]:
        """Return a key that sorts the leader first."""
        return self.rules.order.rank_key(len(player.completed), player.total)

    def rank_key(self, player: SeatState) -> tuple[bool, bool, bool, int, int]:
        return (
            player.left,
            player.seat not in self.winners,
            not player.total_known,
            *self.progress_key(player),
        )

    def fitted(self, completed: Sequence[int]) -> list[int]:
        """Return phases that were given to someone, fitted to the rules as they are now."""
        # Nobody begins as a finisher.
        return self.rules.order.fitted(self.rules.phases, completed)[: len(self.rules.phases) - 1]

    def place(self, player: SeatState, completed: Sequence[int]) -> None:
        """Put these phases behind someone who joins, as far as the order of play allows."""
        player.move_to(self._seated_with(self.fitted(completed)))

    def begin_with(self, player: SeatState, completed: tuple[int, ...]) -> None:
        """Give the player a head start of these phases, before the first hand."""
        player.began_with = completed
        given = [each.began_with for each in self.seats]
        for each in self.seats:
            each.completed = self.fitted(self.rules.order.seated_with(each.began_with, given))

    def reoccupy(self, empty: SeatState, missed: int | None) -> int:
        """Put an empty seat back in the game, and return what the hands that it missed cost."""
        cost = self.rules.order.missed_hand_cost([empty.missed if missed is None else missed])
        empty.completed = self._seated_with(empty.completed)
        empty.total, empty.left, empty.missed = empty.total + cost, False, 0
        return cost

    def _seated_with(self, own: Sequence[int]) -> list[int]:
        return [*self.rules.order.seated_with(own, (each.completed for each in self.present))]

    def look_for_winner(self) -> None:
        """Finish the game, or begin its tie-break, if someone has completed every phase."""
        finishers = [each for each in self.present if len(each.completed) == len(self.rules.phases)]
        if not finishers:
            return
        lowest = min(player.total for player in finishers)
        best = [player for player in finishers if player.total == lowest]
        if self.rules.order.ranks_by_points:
            self.finish(best, Reason.LOWEST_TOTAL)
        elif len(best) > 1:
            self.status, self.tied = Status.TIEBREAK, best
        else:
            self.finish(best, Reason.ONLY_FINISHER if len(finishers) == 1 else Reason.LOWEST_FINISHER)

    def end_early(self) -> None:
        best = min(map(self.rank_key, self.present))
        self.finish([each for each in self.present if self.rank_key(each) == best], Reason.ENDED_EARLY)

    def finish(self, winners: Iterable[SeatState], reason: Reason) -> None:
        self.status, self.reason = Status.FINISHED, reason
        self.winners = tuple(player.seat for player in winners)
