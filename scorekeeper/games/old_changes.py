"""Changes that do not say which of their values the table chose, as schema 0001 and its exports have them.

They hold everything: all the rules for a correction of one, and for someone who comes back a phase and a
total, whether those were typed or only copied from where the player stood.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..models.base import Json
from ..rules.amendments import changed_options
from ..rules.events import ChangeEvent, CorrectRules, Event, HandEvent, Join, Leave, TakeOver
from ..rules.replay import replay_game
from ..rules.ruleset import Rules
from ..storage.codec import load_results
from .log import Action

#: Each costs a replay of the game, and no table has more. Any further one keeps all its values.
MAX_RETURNS = 20


class LoggedStep(NamedTuple):
    action: str
    position: int
    before: Json | None


def tell_choices(
    rules: Rules,
    seats: Sequence[int],
    dealer: int,
    events: Sequence[Event],
    undone: Collection[int],
    log: Sequence[LoggedStep],
    untold: Collection[int],
) -> dict[int, ChangeEvent]:
    """Return by id the `untold` changes, which came without `given`, with only what was chosen.

    The `log` is oldest first.
    """
    told, current, gone, returns = dict[int, ChangeEvent](), rules, set[int](), 0
    for change in events:
        if isinstance(change, Leave):
            gone.add(change.seat)
        elif change.id in undone:
            continue
        elif isinstance(change, CorrectRules):
            if change.id in untold:
                told[change.id] = replace(change, given=changed_options(current, change.rules))
            current = change.rules
        elif isinstance(change, Join) and change.id in untold and change.seat in gone:
            returns += 1
            then = _events_before(change, events, undone, log) if returns <= MAX_RETURNS else []
            stood = replay_game(rules, seats, dealer, then).standing(change.seat)
            if stood and stood.left:
                completed = None if set(change.completed or ()) == set(stood.completed) else change.completed
                points = None if change.points == stood.total else change.points
                told[change.id] = replace(change, completed=completed, points=points)
    return told


def _events_before(
    change: ChangeEvent, events: Sequence[Event], undone: Collection[int], log: Sequence[LoggedStep]
) -> list[Event]:
    """Return the game as it stood when the change was made, by taking back what was logged since."""
    earlier, left_out = {event.id: event for event in events if event.id < change.id}, set(undone)
    made = next((at for at, step in enumerate(log) if step.position == change.id), len(log))
    for step in reversed(log[made:]):
        event = earlier.get(step.position)
        if isinstance(event, HandEvent) and step.before:
            earlier[event.id] = replace(event, results=load_results(step.before))
            left_out.discard(event.id)
        elif step.action == Action.RESTORED:
            left_out.add(step.position)
        # Undoing a take-over has rewritten the hands that followed it.
        elif isinstance(event, ChangeEvent) and not isinstance(event, TakeOver):
            left_out.discard(event.id)
    # The hands missed in an empty seat cost nothing then.
    return [
        replace(event, missed=event.missed or 0) if isinstance(event, Join | TakeOver) else event
        for event in earlier.values()
        if event.id not in left_out
    ]
