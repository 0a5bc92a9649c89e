"""Everything on a game's timeline that is not a hand: making such a change, undoing it, and having it wait.

Seat changes that followed a hand which was undone wait until it is saved again, so that it can be entered
with the players who played it.
"""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import select

from ..errors import Missing
from ..models import Change, DraftEntry, Game, LogEntry, Results, db
from ..rules.events import ChangeEvent, ChangeKind, CorrectRules, Ending, Join, SeatChange, TakeOver
from ..rules.problems import N_, refuse
from ..rules.ruleset import MIN_PLAYERS
from ..rules.state import GameState
from .consequences import confirm_change
from .loading import NO_SUCH_CHANGE, LoadedGame, LockedGame, replay_and_store
from .log import Action, log_action
from .seats import check_change, check_players


def make_change(loaded: LockedGame, change: ChangeEvent, *, confirmed: bool = True) -> LoadedGame:
    """Check a change and add it to the game's timeline, unless things are so already. Raises `Refused`.

    Unless `confirmed`, what it would do to the hands so far is raised as `Unconfirmed`.
    """
    game, steps = loaded.game, [change]
    if isinstance(change, Join) and change.decks:
        steps.insert(0, CorrectRules(rules=replace(loaded.state.rules, decks=change.decks)))
    checked = [each for step in steps if (each := check_change(step, loaded))]
    if not checked:
        return loaded
    for step in checked:
        if isinstance(step, TakeOver):
            _pass_on_draft(game, step.other, step.seat)
        game.changes.append(row := Change(position=loaded.next_position(), event=step))
        log_action(game, Action.CHANGED, row.position)
    after = replay_and_store(game)
    if not confirmed:
        confirm_change(change, loaded.state, after.state)
    return after


def undo_change(loaded: LockedGame, change_id: int, *, confirmed: bool = True) -> LoadedGame:
    game = loaded.game
    row = next((row for row in game.changes if row.position == change_id), None)
    if row is None or row.kind == ChangeKind.TOTALS:
        raise Missing(NO_SUCH_CHANGE)
    if row.deleted:
        return loaded
    change = row.event
    if isinstance(change, TakeOver):
        _hand_back(game, change)
    row.deleted = True
    log_action(game, Action.CHANGE_UNDONE, change_id)
    after = replay_and_store(game)
    if _can_deal(loaded.state) and not _can_deal(after.state) and not isinstance(change, Ending):
        raise refuse("undo_leaves_no_game", N_("The next hand could not be dealt if that were undone."))
    if not (confirmed or isinstance(change, Ending | TakeOver)):
        confirm_change(change, loaded.state, after.state)
    return after


def postpone_changes(game: Game, hand_id: int, hands: int) -> bool:
    """Make the seat changes after this hand wait for so many more hands. Return whether there are any."""
    later = [(row, change) for row, change in _seat_changes(game) if row.position > hand_id]
    for row, change in later:
        row.event = replace(change, waits=max(change.waits + hands, 0))
    return bool(later)


def move_after_new_hand(loaded: LoadedGame, hand_id: int) -> None:
    """Put the waiting changes behind the hand just added. A row keeps its position, so each is copied."""
    for row, change in _seat_changes(loaded.game):
        if change.waits:
            row.deleted = True
            loaded.game.changes.append(Change(position=loaded.next_position(), event=change))
    postpone_changes(loaded.game, hand_id, -1)


def stop_waiting(loaded: LockedGame) -> LoadedGame:
    """Make the waiting changes now: the hand that was undone will not be entered again."""
    for row, change in _seat_changes(loaded.game):
        row.event = replace(change, waits=0)
    return replay_and_store(loaded.game)


def renumber_seats(game: Game, new_seat: Callable[[int], int | None], after: int = 0) -> None:
    """Rewrite the seats in all that stands `after` this position. A seat that gets None is taken out."""

    def moved(results: Results) -> Results:
        return {new: result for seat, result in results.items() if (new := new_seat(seat)) is not None}

    for hand in game.hands:
        if hand.position > after:
            hand.results = moved(hand.results)
    dropped = set[int]()
    for row in [row for row in game.changes if row.position > after]:
        if change := row.event.reseated(new_seat):
            row.event = change
        else:
            game.changes.remove(row)
            dropped.add(row.position)
    logged = select(LogEntry).where(LogEntry.game_id == game.id, LogEntry.position > after)
    for entry in db.session.scalars(logged).all():
        entry.before, entry.after = entry.before and moved(entry.before), entry.after and moved(entry.after)
        if entry.by_seat is not None and new_seat(entry.by_seat) is None:
            entry.by_seat = None
        if entry.position in dropped:
            db.session.delete(entry)


def _seat_changes(game: Game) -> list[tuple[Change, SeatChange]]:
    changes = ((row, row.event) for row in game.changes if not row.deleted)
    return [(row, change) for row, change in changes if isinstance(change, SeatChange)]


def _pass_on_draft(game: Game, giver: int, taker: int) -> None:
    """Move a seat's entry in the unfinished hand, and a Skip on it, to whoever takes the seat."""
    rows = {row.seat: row for row in game.draft}
    if giver in rows:
        rows.setdefault(taker, DraftEntry(seat=taker)).entry = rows.pop(giver).entry
        game.draft = list(rows.values())
    if giver in game.skipped:
        game.skipped = sorted({*game.skipped, taker} - {giver})


def _hand_back(game: Game, change: TakeOver) -> None:
    """Give all that the newcomer did in a seat back to the player they took it from."""
    new, old = change.seat, change.other
    later = (row.event for row in game.changes if row.position > change.id and not row.deleted)
    if any(each.subject == old for each in later):
        raise refuse(
            "came_back", N_("%(player)s has come back to the table since. Undo that first."), seat=old
        )
    _pass_on_draft(game, new, old)
    renumber_seats(game, lambda seat: old if seat == new else seat, after=change.id)


def _can_deal(state: GameState) -> bool:
    """Return whether there are neither too few players for the next hand nor too many for the decks."""
    return not state.deal or (
        len(state.deal.choices) >= MIN_PLAYERS and not check_players(len(state.present), state.rules)
    )
