"""Brings games that an earlier release stored or exported in line with today's replay.

They hold everything: all the rules for a correction of one, and for someone who comes back a phase and a
total, whether those were typed or only copied from where the player stood.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import select, update

from ..models import Change, Game, Results, db
from ..rules.events import ChangeEvent, CorrectRules, Event, HandEvent, Join, Leave, TakeOver, write_change
from ..rules.options import changed_options
from ..rules.replay import replay_game
from ..rules.ruleset import Rules
from ..rules.shapes import STORED
from ..storage.transactions import writing
from .loading import load_game, replay_and_store
from .log import Action, log_of
from .summary import is_summarised

#: Each costs a replay of the game, and no table has more. Any further one keeps all its values.
MAX_RETURNS = 20


class LoggedStep(NamedTuple):
    action: str
    position: int
    before: Results | None


def upgrade_games() -> None:
    """Upgrade the stored games that a migration has marked. If that is cut short, the rest stay marked."""
    for game_id in db.session.scalars(select(Game.id).filter_by(upgrade_due=True)).all():
        with writing(db.session.get_one(Game, game_id).family):
            # Another server may have done it meanwhile.
            if game := db.session.scalar(select(Game).filter_by(id=game_id, upgrade_due=True)):
                _upgrade(game)
    db.session.rollback()


def _upgrade(game: Game) -> None:
    told = tell_choices(
        game.first_rules,
        game.first_seats,
        game.first_dealer,
        [row.event for row in game.timeline],
        undone={row.position for row in game.timeline if row.deleted},
        log=[LoggedStep(entry.action, entry.position, entry.before) for entry in reversed(log_of(game))],
        untold={row.position for row in game.changes if "given" not in row.details},
    )
    for position, change in told.items():
        # Through the ORM it would count as an edit, and the game's copies elsewhere as out of date.
        row = update(Change).filter_by(game_id=game.id, position=position)
        db.session.execute(row.values(details=write_change(change, STORED)))
    if not is_summarised(game, load_game(game).state):
        replay_and_store(game)
    game.upgrade_due = False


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
            earlier[event.id] = replace(event, results=step.before)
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
