"""Starting on a later phase, or with points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..rules.events import ChangeEvent, ChangeKind
from ..rules.hands import POINTS
from ..rules.options import read_phase, whole_number
from ..rules.problems import Problem, Refused, refuse
from ..rules.ruleset import Rules
from ..rules.state import GameState, PlayedChange

TOTALS = range(100 * POINTS.stop)
#: What someone may start with. Fewer is better, so a help for a child is below zero.
STARTING_TOTALS = range(1 - TOTALS.stop, TOTALS.stop)


@dataclass(frozen=True)
class HeadStart:
    """Where one player starts: on a `phase`, or with some `completed`, and with a `total`."""

    phase: int | None = None
    completed: Sequence[int] | None = None
    total: int = 0


def phases_before(rules: Rules, number: int) -> list[int]:
    """Return the phases that count as completed for someone who starts on this one."""
    return [phase.number for phase in rules.phases[: rules.phases.index(read_phase(number, rules))]]


def phases_behind(rules: Rules, phase: int | None, completed: Sequence[int] | None) -> tuple[int, ...]:
    """Return the phases that count as completed, given either way. Raises `Refused` if they cannot be."""
    if phase is not None:
        if completed is not None or rules.progress.players_choose:
            raise refuse("phase_or_completed", field="phase")
        completed = phases_before(rules, phase)
    behind = tuple(read_phase(number, rules).number for number in dict.fromkeys(completed or ()))
    if len(behind) == len(rules.phases):
        raise refuse("nothing_left_to_play")
    if not rules.progress.players_choose and set(behind) != {p.number for p in rules.phases[: len(behind)]}:
        raise refuse("completed_out_of_order", field="completed")
    return behind


def head_start_change(rules: Rules, seat: int, start: HeadStart) -> ChangeEvent:
    """Return the change that gives a seat this head start. Raises `Refused`."""
    behind = phases_behind(rules, start.phase, start.completed)
    total = whole_number("total", start.total, STARTING_TOTALS)
    if total and not rules.keep_points:
        raise refuse("points_not_kept")
    return ChangeEvent(ChangeKind.HEAD_START, seat=seat, completed=behind, points=total)


def head_starts_in(state: GameState) -> dict[int | None, ChangeEvent]:
    """Return the head starts that count, by seat."""
    lines = (line for line in state.timeline if isinstance(line, PlayedChange) and line.applied)
    return {line.change.seat: line.change for line in lines if line.change.kind is ChangeKind.HEAD_START}


def head_start_changes(rules: Rules, names: Sequence[str], starts: Sequence[HeadStart]) -> list[ChangeEvent]:
    """Return a change for each seat that has a head start. Raises `Refused`, naming the players."""
    changes, problems = [], list[Problem]()
    for seat, (name, start) in enumerate(zip(names, starts, strict=False)):
        try:
            changes.append(head_start_change(rules, seat, start))
        except Refused as refused:
            problems += [replace(each, params={**each.params, "player": name}) for each in refused.problems]
    if not rules.progress.must_lay and len({len(change.completed) for change in changes}) > 1:
        problems.append(Problem("one_phase_for_all"))
    if problems:
        raise Refused(*problems)
    return [change for change in changes if change.completed or change.points]
