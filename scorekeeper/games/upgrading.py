"""Brings games that an earlier release stored or exported in line with today's replay.

They hold everything: all the rules for a correction of one, and for someone who comes back a phase and a
total, whether those were typed or only copied from where the player stood.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import select

from ..models import Change, Game, Json, db
from ..rules.events import ChangeEvent, ChangeKind, CorrectRules, Event, HandEvent, Join, Leave, TakeOver
from ..rules.options import changed_options, load_rules
from ..rules.replay import replay_game
from ..rules.ruleset import Progress, Rules
from ..storage.codec import load_results
from .loading import LoadedGame, editing, load_game, replay_and_store
from .log import Action
from .summary import game_summary, seat_summary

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


#: Only games with such a change, or in any order, have had their summary worked out in another way.
_KINDS = (ChangeKind.JOIN, ChangeKind.TAKE_OVER, ChangeKind.RULES, ChangeKind.ADJUST)


def refresh_summaries() -> None:
    """After an upgrade, rewrite the winners, totals and figures that lists show, where they are stale."""
    any_order = Game.rules["progress"].as_string() == Progress.ANY_ORDER.value
    ids = db.session.scalars(
        select(Game.id).where(any_order | Game.changes.any(Change.kind.in_(_KINDS)))
    ).all()
    for game in (db.session.get_one(Game, game_id) for game_id in ids):
        if _is_stale(load_game(game)):
            with editing(game):
                replay_and_store(game)
    db.session.rollback()


def _is_stale(table: LoadedGame) -> bool:
    game, state = table.game, table.state
    # Stored rules lack the options that are newer than they are, and mean the same.
    summary = game_summary(state) | ({"rules": game.rules} if load_rules(game.rules) == state.rules else {})
    rows = [(game, summary), *((seat, seat_summary(state, seat.number)) for seat in game.seats)]
    return any(getattr(row, column) != value for row, values in rows for column, value in values.items())
