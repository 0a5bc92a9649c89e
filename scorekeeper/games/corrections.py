"""Correcting, deleting and bringing back hands.

`seen` is the game's version on the sender's screen: the hand must not have changed since.
Unless `confirmed`, consequences are raised and nothing is saved.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from ..errors import Missing, conflict
from ..models import Game, Hand, LogEntry, db
from ..rules.events import Adjust
from ..rules.problems import Problem, refuse
from ..rules.state import PlayedChange, PlayedHand
from ..storage.codec import dump_entered
from .changes import postpone_changes
from .consequences import require_confirmation
from .entries import judge_entries
from .log import Action, log_action
from .record import Disagreement, same_scores
from .table import MAX_HANDS, Table, editing, replay_and_store


def correct_hand(
    game: Game,
    hand_id: int,
    given: Mapping[int, object],
    *,
    seen: int | None = None,
    force: bool = False,
    confirmed: bool = True,
    problems: tuple[Problem, ...] = (),
) -> Table:
    with editing(game) as table:
        row, hand = table.hand_row(hand_id), hand_on_sheet(table, hand_id)
        results = judge_entries(hand.deal, given, force=force, problems=problems)
        if _is_stale(seen, row, game) and not same_scores(results, hand.results):
            raise Disagreement(hand, results)
        if results == hand.results:
            return table
        stored = dump_entered(hand.deal, results)
        log_action(game, Action.CORRECTED, hand_id, hand.number, row.results, stored)
        row.results, row.version = stored, game.version + 1
        return _apply(table, confirmed)


def delete_hand(game: Game, hand_id: int, *, seen: int | None = None, confirmed: bool = True) -> Table:
    with editing(game) as table:
        row, hand = table.hand_row(hand_id), hand_on_sheet(table, hand_id)
        if _is_stale(seen, row, game):
            raise Disagreement(hand, None)
        log_action(game, Action.DELETED, hand_id, hand.number, before=row.results)
        row.deleted, row.version = True, game.version + 1
        also = _adjustments_after(table, hand)
        if hand is not table.state.hands[-1]:
            return _apply(table, confirmed, also=also)
        waiting = not table.state.ending and postpone_changes(game, hand_id, 1)
        also += [Problem("would_wait", {"number": hand.number})] if waiting else []
        # Going back a phase is the very point of undoing the last hand.
        return _apply(table, confirmed, phases=False, also=also)


def restore_hand(game: Game, log_id: int, *, confirmed: bool = True) -> Table:
    """Put a hand back as it was before the correction or deletion that this log entry records."""
    with editing(game) as table:
        entry = db.session.get(LogEntry, log_id)
        if entry is None or entry.game_id != game.id or entry.before is None:
            raise Missing(Problem("no_such_hand"))
        row = table.hand_row(entry.position)
        if not row.deleted and row.results == entry.before:
            return table
        if row.deleted and len(table.state.hands) >= MAX_HANDS:
            raise refuse("too_many_hands", limit=MAX_HANDS)
        number = 1 + sum(hand.id < row.position for hand in table.state.hands)
        log_action(
            game, Action.RESTORED, row.position, number, None if row.deleted else row.results, entry.before
        )
        was_last = row.deleted and table.hand_after(row.position) is None
        row.results, row.deleted, row.version = entry.before, False, game.version + 1
        if was_last:
            postpone_changes(game, row.position, -1)
        return _apply(table, confirmed, phases=not was_last)


def hand_on_sheet(table: Table, hand_id: int) -> PlayedHand:
    if hand := table.hand(table.hand_row(hand_id).position):
        return hand
    raise conflict("hand_deleted")


def _is_stale(seen: int | None, row: Hand, game: Game) -> bool:
    """Return whether the hand changed after version `seen`, or that version was lost in a restore."""
    return seen is not None and not row.version <= seen <= game.version


def _adjustments_after(table: Table, hand: PlayedHand) -> list[Problem]:
    """Return a note on each bonus or penalty that was given between this hand and the next."""
    following = table.state.timeline[table.state.timeline.index(hand) + 1 :]
    return [
        Problem("would_keep_adjustment", {"points": line.points}, line.change.seat)
        for line in takewhile(lambda line: isinstance(line, PlayedChange), following)
        if isinstance(line, PlayedChange) and line.applied and isinstance(line.change, Adjust)
    ]


def _apply(before: Table, confirmed: bool, *, phases: bool = True, also: Sequence[Problem] = ()) -> Table:
    after = replay_and_store(before.game)
    dropped = []
    # The unfinished hand was entered as the one after the last, and must not be taken for another.
    if before.game.draft and before.last_hand != after.last_hand:
        before.game.draft.clear()
        dropped = [Problem("would_clear_hand", {"number": len(before.state.hands) + 1})]
    if not confirmed:
        require_confirmation(before.state, after.state, phases=phases, also=[*dropped, *also])
    return after
