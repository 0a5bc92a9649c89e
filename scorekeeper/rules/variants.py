"""What differs between the orders of play, and between games with and without points.

The first class of each kind is the classic game, and the others override what they do differently. Other
code asks `rules.order` and `rules.scoring`. How the variants are shown is in `i18n.variants`.
"""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass

from .phases import Phase
from .problems import N_, refuse


class InOrder:
    """Each player lays the phases as they are listed, and moves up only by laying."""

    #: Each player picks a phase, and so has to say which one they laid.
    players_choose = False
    #: Laying is what moves a player up. If not, the whole table is always on one phase.
    must_lay = True
    #: The total alone ranks the players, and a tie is shared.
    ranks_by_points = False

    def open_phases(self, phases: Iterable[Phase], completed: Container[int]) -> tuple[Phase, ...]:
        """Return the phases that a player may lay next, given the numbers of those they have completed."""
        return tuple(phase for phase in phases if phase.number not in completed)[:1]

    def assigned(self, number: int | None) -> int | None:
        """Return the number of a phase that was played, unless it was the player's to choose."""
        return None if self.players_choose else number

    def chosen(self, number: int | None) -> int | None:
        """Return the number of a phase that was played, if it was the player's to choose."""
        return number if self.players_choose else None

    def current_phase(self, choices: Sequence[Phase]) -> int | None:
        """Return the number of the phase that a player with these open phases has to lay, if there is one."""
        return self.assigned(choices[0].number) if choices else None

    def phase_played(self, phase: Phase, *, laid: bool) -> int | None:
        """Return the number to record for a hand on this phase. A chosen phase counts only once laid."""
        return phase.number if laid else self.assigned(phase.number)

    def moves_up(self, *, laid: bool) -> bool:
        return laid or not self.must_lay

    def moves_up_anyway(self, *, stuck: int, last_phase: bool) -> bool:
        """Return whether a player moves up without laying, after being `stuck` for so many hands."""
        return not self.must_lay

    def rank_key(self, completed: int, total: int) -> tuple[int, int]:
        """Return a key that sorts the leader first, from a count of completed phases and a total."""
        return -completed, total

    def gap_mark(self, completed: int, total: int) -> int:
        """Return where a player stands, in phases or in points. The leader's mark is the lowest."""
        return -completed

    def missed_hand_cost(self, scores: Iterable[int]) -> int:
        """Return what missing a hand with these scores costs, unless the table agrees on a number."""
        return 0

    def charges_highest(self, agreed: int | None) -> bool:
        """Return whether sitting out costs the hand's highest score, given the points agreed on, if any."""
        return False

    def check_missed_points(self, *, seat_was_left: bool) -> None:
        """Raise `Refused` unless the table may say what a seat's missed hands cost."""
        raise refuse(
            "nothing_missed", N_("Missed hands cost points only in ten hands, for a seat that was left.")
        )

    def phases_before(self, phases: Sequence[Phase], start: Phase) -> list[int]:
        """Return the numbers of the phases behind someone who starts on this one. May raise `Refused`."""
        return [phase.number for phase in phases[: phases.index(start)]]

    def fitted(self, phases: Sequence[Phase], completed: Iterable[int]) -> list[int]:
        """Return the phases that were given to someone, as numbers of a list that may have changed since."""
        # As many steps along the list as before, like everyone else.
        return [phase.number for phase in phases[: len(set(completed))]]

    def seated_with(self, own: Sequence[int], others: Iterable[Sequence[int]]) -> Sequence[int]:
        """Return the phases behind someone who brings their `own` to a table that has these `others`."""
        return own

    def check_completed(self, phases: Sequence[Phase], completed: Collection[int]) -> None:
        """Raise `Refused` unless a player can have completed just these."""
        if set(completed) != {phase.number for phase in phases[: len(completed)]}:
            raise refuse(
                "completed_out_of_order",
                N_("The phases are played in order, so only the first ones can count as completed."),
                field="completed",
            )

    def check_head_starts(self, completed: Iterable[Collection[int]]) -> None:
        """Raise `Refused` unless the players of one game can begin with these phases behind them."""

    def changed_head_start(self, had: tuple[int, ...], asked: tuple[int, ...]) -> tuple[int, ...]:
        """Return the phases of one player's head start, once it is changed. May raise `Refused`."""
        return asked


@dataclass(frozen=True)
class LimitedTries(InOrder):
    """Nobody is stuck on a phase for long, but the last one must be laid."""

    limit: int

    def moves_up_anyway(self, *, stuck: int, last_phase: bool) -> bool:
        return stuck >= self.limit and not last_phase


class AnyOrder(InOrder):
    """Each player goes for any phase that they have not completed."""

    players_choose = True

    def open_phases(self, phases: Iterable[Phase], completed: Container[int]) -> tuple[Phase, ...]:
        return tuple(phase for phase in phases if phase.number not in completed)

    def phases_before(self, phases: Sequence[Phase], start: Phase) -> list[int]:
        raise refuse(
            "phase_or_completed",
            N_("In any order there is no phase to start on. Say which phases count as completed."),
            field="phase",
        )

    def fitted(self, phases: Sequence[Phase], completed: Iterable[int]) -> list[int]:
        numbers = {phase.number for phase in phases}
        return [number for number in dict.fromkeys(completed) if number in numbers]

    def check_completed(self, phases: Sequence[Phase], completed: Collection[int]) -> None:
        pass


class EveryoneAdvances(InOrder):
    """The whole table is always on one phase, and the total alone ranks the players."""

    must_lay = False
    ranks_by_points = True

    def rank_key(self, completed: int, total: int) -> tuple[int, int]:
        return 0, total

    def gap_mark(self, completed: int, total: int) -> int:
        return total

    def missed_hand_cost(self, scores: Iterable[int]) -> int:
        return max(scores, default=0)

    def charges_highest(self, agreed: int | None) -> bool:
        return agreed is None

    def check_missed_points(self, *, seat_was_left: bool) -> None:
        if not seat_was_left:
            super().check_missed_points(seat_was_left=False)

    def seated_with(self, own: Sequence[int], others: Iterable[Sequence[int]]) -> Sequence[int]:
        return min(others, key=len)

    def check_head_starts(self, completed: Iterable[Collection[int]]) -> None:
        if len(set(map(len, completed))) > 1:
            message = N_("With one hand per phase, everyone must start on the same phase.")
            raise refuse("one_phase_for_all", message)

    def changed_head_start(self, had: tuple[int, ...], asked: tuple[int, ...]) -> tuple[int, ...]:
        self.check_head_starts([had, asked or had])
        return had


class Points:
    """The cards left in a hand cost points."""

    def counted(self, points: int) -> int:
        """Return what these points add to a total."""
        return points

    def recorded(self, points: int) -> int | None:
        """Return the points, or None where there are none to speak of."""
        return points

    def is_entered(self, points: int | None, *, laid_known: bool) -> bool:
        """Return whether enough is known of the hand of a player who did not go out."""
        return points is not None

    def check(self, points: int) -> None:
        """Raise `Refused` unless a player can be given these points."""


class PhasesOnly(Points):
    """All that is kept is who went out, and who else laid."""

    def counted(self, points: int) -> int:
        return 0

    def recorded(self, points: int) -> None:
        return None

    def is_entered(self, points: int | None, *, laid_known: bool) -> bool:
        return points is not None or laid_known

    def check(self, points: int) -> None:
        if points:
            raise refuse("points_not_kept", N_("This game keeps no points."))
