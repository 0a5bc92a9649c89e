"""Who sits where, how far each has come, and whose deal it is."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from .events import ChangeEvent, ChangeKind
from .phases import Phase
from .ruleset import Rules
from .state import PlayedChange


@dataclass
class Chair:
    """One seat's phases and total. A take-over changes `seat` and keeps the rest."""

    seat: int
    completed: list[int] = field(default_factory=list)
    total: int = 0
    left: bool = False
    #: The points for missing the next hand; None for someone who plays it.
    sitting_out: int | None = None
    #: Missing it costs that hand's highest score instead.
    for_highest: bool = False
    #: In ten hands, the highest scores of the hands for which the chair has stood empty, added up.
    missed: int = 0
    #: The phases that a head start gave.
    began_with: tuple[int, ...] = ()


class Seating:
    def __init__(self, rules: Rules, seats: Sequence[int], dealer: int) -> None:
        self.rules = rules
        self.chairs = [Chair(seat) for seat in seats]
        self._dealt_last: Chair | None = None
        self._deals_next = self.chair(dealer)

    @property
    def present(self) -> list[Chair]:
        return [chair for chair in self.chairs if not chair.left]

    def chair(self, seat: int | None) -> Chair | None:
        return next((chair for chair in self.chairs if chair.seat == seat), None)

    def choices(self, chair: Chair) -> tuple[Phase, ...]:
        return self.rules.progress.open_phases(self.rules.phases, chair.completed)

    def dealer(self, playing: Container[int]) -> int | None:
        """Return the seat that deals next, of those that are playing."""
        if self._deals_next and self._deals_next.seat in playing:
            return self._deals_next.seat
        previous = self._deals_next or self._dealt_last
        return self.left_of(previous.seat if previous else None, playing)

    def left_of(self, seat: int | None, playing: Container[int]) -> int | None:
        """Return the next seat clockwise that is playing."""
        order = [chair.seat for chair in self.chairs]
        start = order.index(seat) + 1 if seat in order else 0
        return next((other for other in order[start:] + order[:start] if other in playing), None)

    def pass_deal(self, dealer: int | None) -> None:
        self._dealt_last, self._deals_next = self.chair(dealer), None

    def progress_key(self, chair: Chair) -> tuple[int, int]:
        """Return a key that sorts the leader first."""
        return self.rules.progress.rank_key(len(chair.completed), chair.total)

    def apply(self, change: ChangeEvent) -> bool:
        """Make a change of seats, and return whether it still had something to act on."""
        return self.play(change).applied

    def play(self, change: ChangeEvent) -> PlayedChange:
        """Make a change of seats, and return it as its line on the sheet."""
        chair = self.chair(change.seat)
        seated = chair if chair and not chair.left else None
        match change.kind:
            case ChangeKind.JOIN if change.seat is not None and not seated:
                return self._join(chair or Chair(change.seat), change)
            case ChangeKind.TAKE_OVER if change.seat is not None and not chair:
                if not (taken := self.chair(change.other)):
                    return PlayedChange(change, False)
                cost = self._reoccupy(taken, change) if taken.left else 0
                taken.seat, taken.sitting_out = change.seat, None
                return PlayedChange(replace(change, missed=cost), True, cost)
            case ChangeKind.SIT_OUT if seated:
                seated.sitting_out = change.points
                seated.for_highest = self.rules.progress.ranks_by_points and not change.gives("points")
            case ChangeKind.LEAVE if seated and len(self.present) > 1:
                seated.left, seated.sitting_out = True, None
            case ChangeKind.DEALER if seated:
                self._deals_next = seated
            case ChangeKind.RESEAT:
                place = {seat: index for index, seat in enumerate(change.seats)}
                self.chairs.sort(key=lambda chair: place.get(chair.seat, len(place)))
            case _:
                return PlayedChange(change, False)
        return PlayedChange(change, True)

    def credit(self, change: ChangeEvent) -> PlayedChange:
        """Give a seat a head start, a bonus or a penalty, and return that as its line on the sheet."""
        if not (chair := self.chair(change.seat)):
            return PlayedChange(change, False)
        chair.total += change.points
        if change.kind is ChangeKind.HEAD_START:
            chair.began_with = change.completed
            if self.rules.progress.must_lay:
                chair.completed = self._fitted(change.completed)
            else:
                # The whole table is on one phase, so only what everybody was given counts.
                shared = min((each.began_with for each in self.chairs), key=len)
                for each in self.chairs:
                    each.completed = self._fitted(shared)
        return PlayedChange(change, True, change.points)

    def _head_start(self, completed: Sequence[int]) -> list[int]:
        """Return the phases that someone who joins has completed, fitted to the rules as they are now."""
        if not self.rules.progress.must_lay:
            return list(self.present[0].completed)
        return self._fitted(completed)

    def _fitted(self, completed: Sequence[int]) -> list[int]:
        if self.rules.progress.players_choose:
            behind = [number for number in dict.fromkeys(completed) if self.rules.phase(number)]
        else:
            # As many steps along the list as before, like everyone else.
            behind = [phase.number for phase in self.rules.phases[: len(set(completed))]]
        # Nobody joins as a finisher.
        return behind[: len(self.rules.phases) - 1]

    def _reoccupy(self, chair: Chair, change: ChangeEvent) -> int:
        """Put an empty chair back in the game, and return what the hands that it missed cost."""
        cost = 0
        if self.rules.progress.ranks_by_points:
            cost = chair.missed if change.missed is None else change.missed
        if not self.rules.progress.must_lay:
            chair.completed = list(self.present[0].completed)
        chair.total, chair.left, chair.missed = chair.total + cost, False, 0
        return cost

    def _join(self, chair: Chair, change: ChangeEvent) -> PlayedChange:
        had, cost = chair.total, None
        if chair.left:
            cost = self._reoccupy(chair, change)
        else:
            last = max(self.present, key=self.progress_key)
            chair.completed, chair.total = list(last.completed), last.total
        if change.gives("completed"):
            chair.completed = self._head_start(change.completed)
        if change.gives("points"):
            chair.total, cost = change.points, None
        neighbour = self.chair(change.other)
        if neighbour is not chair and (neighbour or chair not in self.chairs):
            self.chairs = [other for other in self.chairs if other is not chair]
            self.chairs.insert(self.chairs.index(neighbour) + 1 if neighbour else len(self.chairs), chair)
        played = replace(change, completed=(*chair.completed,), points=chair.total, missed=cost, given=None)
        return PlayedChange(played, True, chair.total - had)
