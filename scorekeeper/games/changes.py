"""Everything on a game's timeline that is not a hand: making such a change, and undoing it."""

from sqlalchemy import select

from ..errors import Missing, Unconfirmed, conflict
from ..models import Change, DraftEntry, Game, LogEntry, db
from ..models.base import Json
from ..rules.amendments import changed_options
from ..rules.events import ChangeEvent, ChangeKind
from ..rules.problems import Problem, Refused, refuse
from ..rules.ruleset import MIN_PLAYERS, Rules
from ..rules.state import GameState, Status
from ..storage.codec import dump_details, load_change
from .consequences import require_confirmation
from .log import Action, log_action
from .start import check_players
from .table import Table, editing, replay_and_store

#: The changes that end a game, so that undoing one reopens it.
ENDINGS = (ChangeKind.SHARE, ChangeKind.END, ChangeKind.ABANDON)
#: Guests neither make these nor take them back.
MEMBERS_CHANGES = (ChangeKind.RULES, ChangeKind.END, ChangeKind.ABANDON)


def add_change(table: Table, change: ChangeEvent) -> Table:
    """Append a change to the game's timeline. Call it inside `editing`."""
    if table.state.ended and not change.after_end:
        raise conflict("game_over")
    row = Change(position=table.next_position(), kind=change.kind.value, details=dump_details(change))
    table.game.changes.append(row)
    log_action(table.game, Action.CHANGED, row.position)
    return replay_and_store(table.game)


def share_win(game: Game) -> Table:
    with editing(game) as table:
        if table.state.status is not Status.TIEBREAK or table.state.deal is None:
            raise conflict("no_tie_now")
        return add_change(table, ChangeEvent(ChangeKind.SHARE, seats=tuple(table.state.deal.choices)))


def end_early(game: Game) -> Table:
    with editing(game) as table:
        if not table.state.hands:
            raise refuse("nothing_to_rank")
        return add_change(table, ChangeEvent(ChangeKind.END))


def abandon(game: Game) -> Table:
    with editing(game) as table:
        return add_change(table, ChangeEvent(ChangeKind.ABANDON))


def correct_rules(game: Game, rules: Rules, *, confirmed: bool = True) -> Table:
    """Replay the whole game under these rules. Points entered as totals stay as they are."""
    with editing(game) as table:
        if rules == table.state.rules:
            return table
        if problems := check_players(sum(not s.left for s in table.state.standings), rules):
            raise Refused(*problems)
        given = changed_options(table.state.rules, rules)
        after = add_change(table, ChangeEvent(ChangeKind.RULES, rules=rules, given=given))
        if not confirmed:
            _confirm_rules(table.state, after.state)
        return after


def undo_change(game: Game, change_id: int, *, confirmed: bool = True) -> Table:
    with editing(game) as table:
        row = next((row for row in game.changes if row.position == change_id), None)
        if row is None or row.kind == ChangeKind.TOTALS:
            raise Missing(Problem("no_such_change"))
        if row.deleted:
            return table
        change = load_change(row)
        if change.kind is ChangeKind.TAKE_OVER:
            _hand_back(table, change)
        row.deleted = True
        log_action(game, Action.CHANGE_UNDONE, change_id)
        after = replay_and_store(game)
        if _can_deal(table.state) and not _can_deal(after.state) and change.kind not in ENDINGS:
            raise refuse("undo_leaves_no_game")
        if not confirmed and change.kind is ChangeKind.RULES:
            _confirm_rules(table.state, after.state)
        elif not confirmed and change.kind not in (*ENDINGS, ChangeKind.TAKE_OVER):
            require_confirmation(table.state, after.state)
        return after


def pass_on_draft(game: Game, giver: int | None, taker: int | None) -> None:
    """Move a seat's entry in the unfinished hand, and a Skip on it, to whoever takes the seat."""
    rows = {row.seat: row for row in game.draft}
    if giver in rows and taker is not None:
        rows.setdefault(taker, DraftEntry(seat=taker)).entry = rows.pop(giver).entry
        game.draft = list(rows.values())
    if giver in game.skipped and taker is not None:
        game.skipped = sorted({*game.skipped, taker} - {giver})


def _can_deal(state: GameState) -> bool:
    """Return whether there are neither too few players for the next hand nor too many for the decks."""
    present = sum(not standing.left for standing in state.standings)
    return not state.deal or (
        len(state.deal.choices) >= MIN_PLAYERS and not check_players(present, state.rules)
    )


def _confirm_rules(before: GameState, after: GameState) -> None:
    """Raise as `require_confirmation` does, and also if new card values change a total."""
    found = [
        Problem("would_total", {"now": now.total, "was": was.total}, now.seat)
        for now in after.standings
        if (was := before.standing(now.seat)) and was.total != now.total
    ]
    try:
        require_confirmation(before, after)
    except Unconfirmed as unconfirmed:
        found = [*unconfirmed.problems, *found]
    if found:
        raise Unconfirmed(*found)


def _hand_back(table: Table, change: ChangeEvent) -> None:
    """Give all that the newcomer did in a seat back to the player they took it from."""
    game, new, old = table.game, change.seat, change.other
    later = [row for row in game.changes if row.position > change.id]
    if any(not row.deleted and row.details.get("seat") == old for row in later):
        raise Refused(Problem("came_back", seat=old))
    pass_on_draft(game, new, old)

    def reseated(results: Json) -> Json:
        return {str(old) if seat == str(new) else seat: result for seat, result in results.items()}

    for hand in game.hands:
        if hand.position > change.id:
            hand.results = reseated(hand.results)
    logged = select(LogEntry).where(LogEntry.game_id == game.id, LogEntry.position > change.id)
    for entry in db.session.scalars(logged):
        entry.before, entry.after = (results and reseated(results) for results in (entry.before, entry.after))
    for row in later:
        details: Json = {
            key: old if key in ("seat", "other") and v == new else v for key, v in row.details.items()
        }
        if "seats" in details:
            details["seats"] = [old if seat == new else seat for seat in row.details["seats"]]
        row.details = details
