"""Saving a hand exactly once, however often it is sent; correcting, deleting and bringing one back.

`seen` is the game's version on the sender's screen: the hand must not have changed since.
Unless `confirmed`, consequences are raised and nothing is saved.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated

from ..errors import Conflict, Missing, conflict
from ..models import Game, Hand, IdempotencyKey, LogEntry, db
from ..rules.events import Adjust
from ..rules.hands import Result, settle_each
from ..rules.problems import N_, Nn_, Problem, Refused
from ..rules.shapes import Plain, text
from ..rules.state import PlayedChange, PlayedHand
from .changes import move_after_new_hand, postpone_changes
from .consequences import require_confirmation
from .entries import judge_entries, read_entries
from .loading import (
    GAME_OVER,
    MAX_HANDS,
    NO_SUCH_HAND,
    TOO_MANY_HANDS,
    LoadedGame,
    LockedGame,
    replay_and_store,
)
from .log import Action, log_action
from .names import clean_text

MAX_CLIENT_ID = 100

_BONUS_STAYS = Nn_(
    "The bonus of %(num)s point for %(player)s stays. It has its own Undo on the score sheet.",
    "The bonus of %(num)s points for %(player)s stays. It has its own Undo on the score sheet.",
)
_PENALTY_STAYS = Nn_(
    "The penalty of %(num)s point for %(player)s stays. It has its own Undo on the score sheet.",
    "The penalty of %(num)s points for %(player)s stays. It has its own Undo on the score sheet.",
)


@dataclass(frozen=True)
class Saved:
    loaded: LoadedGame
    hand_id: int
    #: False if the game had this hand already.
    new: bool


class Disagreement(Conflict):
    """Somebody else's account of this hand got there first."""

    def __init__(self, loaded: LoadedGame, theirs: PlayedHand, mine: Mapping[int, Result] | None) -> None:
        message = N_("Hand %(number)s is already saved with different results.")
        super().__init__(Problem.of("hand_differs", message, number=theirs.number))
        self.loaded, self.theirs, self.mine = loaded, theirs, mine


def record_hand(
    loaded: LockedGame,
    given: Mapping[int, object],
    *,
    client_id: str | None = None,
    number: int | None = None,
    after: int | None = None,
    force: bool = False,
    problems: tuple[Problem, ...] = (),
) -> Saved:
    """Save the entries `given` for each seat as a hand, unless the game has that hand already.

    Which hand they are meant as is said by its `number`, or by the id of the hand it comes `after`,
    which survives renumbering; with neither, it is the next. `problems` are the caller's own refusals.

    Raises `Refused` for entries that the rules exclude, `Disagreement` if the hand was saved with other
    scores, and `Conflict` if no hand can be saved now.
    """
    game = loaded.game
    # This phone has sent it before.
    if client_id and (receipt := db.session.get(IdempotencyKey, (game.id, client_id))):
        return Saved(loaded, receipt.position, new=False)

    # Another phone has saved it.
    if theirs := _already_saved(loaded, number, after):
        mine = judge_entries(theirs.deal, given, force=True, problems=problems)
        if not same_scores(mine, theirs.results):
            raise Disagreement(loaded, theirs, mine)
        _keep_key(game, client_id, theirs.id)
        return Saved(loaded, theirs.id, new=False)

    deal = loaded.state.deal
    if deal is None:
        raise Conflict(GAME_OVER)
    if len(loaded.state.hands) >= MAX_HANDS:
        raise Refused(TOO_MANY_HANDS.adding(limit=MAX_HANDS))
    results = deal.as_stored(judge_entries(deal, given, force=force, problems=problems))

    hand_id = loaded.next_position()
    game.hands.append(
        Hand(position=hand_id, results=results, tiebreak=deal.tiebreak, version=game.version + 1)
    )
    move_after_new_hand(loaded, hand_id)
    game.draft.clear()
    game.skipped = []
    log_action(game, Action.SAVED, hand_id, loaded.state.next_hand, after=results)
    _keep_key(game, client_id, hand_id)
    return Saved(replay_and_store(game), hand_id, new=True)


def check_against_saved(loaded: LoadedGame, saved: PlayedHand, given: Mapping[int, object]) -> None:
    """Raise `Disagreement` if what was entered for some of the players differs from the saved hand."""
    entries, _ = read_entries(given, saved.deal.rules)
    results, _ = settle_each(saved.deal, entries, ask=False)
    mine = {seat: result for seat, result in results.items() if given.get(seat)}
    if not same_scores(mine, {seat: result for seat, result in saved.results.items() if seat in mine}):
        raise Disagreement(loaded, saved, mine)


def read_client_id(field: str, value: object) -> str:
    given = str(value) if isinstance(value, int) and not isinstance(value, bool) else text(field, value)
    return clean_text(field, given, MAX_CLIENT_ID)


ClientId = Annotated[str, Plain(read_client_id, {"type": ["string", "integer"], "maxLength": MAX_CLIENT_ID})]


def same_scores(one: Mapping[int, Result], other: Mapping[int, Result]) -> bool:
    return one.keys() == other.keys() and all(one[seat].score == other[seat].score for seat in one)


def _already_saved(loaded: LoadedGame, number: int | None, after: int | None) -> PlayedHand | None:
    hands = loaded.state.hands
    if number is None:
        return None if after is None else loaded.hand_after(after)
    if number > len(hands) + 1 and not loaded.state.ended:
        raise conflict(
            "hand_ahead",
            N_("Hand %(number)s cannot be saved yet: the next is hand %(next)s."),
            number=number,
            next=len(hands) + 1,
        )
    return hands[number - 1] if number <= len(hands) else None


def _keep_key(game: Game, client_id: str | None, hand_id: int) -> None:
    if client_id:
        db.session.add(IdempotencyKey(game_id=game.id, client_id=client_id, position=hand_id))


def correct_hand(
    loaded: LockedGame,
    hand_id: int,
    given: Mapping[int, object],
    *,
    seen: int | None = None,
    force: bool = False,
    confirmed: bool = True,
    problems: tuple[Problem, ...] = (),
) -> LoadedGame:
    game = loaded.game
    row, hand = loaded.hand_row(hand_id), hand_on_sheet(loaded, hand_id)
    results = judge_entries(hand.deal, given, force=force, problems=problems)
    if _is_stale(seen, row, game) and not same_scores(results, hand.results):
        raise Disagreement(loaded, hand, results)
    if results == hand.results:
        return loaded
    stored = hand.deal.as_stored(results)
    log_action(game, Action.CORRECTED, hand_id, hand.number, row.results, stored)
    row.results, row.version = stored, game.version + 1
    return _apply(loaded, confirmed)


def delete_hand(
    loaded: LockedGame, hand_id: int, *, seen: int | None = None, confirmed: bool = True
) -> LoadedGame:
    game = loaded.game
    row, hand = loaded.hand_row(hand_id), hand_on_sheet(loaded, hand_id)
    if _is_stale(seen, row, game):
        raise Disagreement(loaded, hand, None)
    log_action(game, Action.DELETED, hand_id, hand.number, before=row.results)
    row.deleted, row.version = True, game.version + 1
    also = _adjustments_after(loaded, hand)
    if hand is not loaded.state.hands[-1]:
        return _apply(loaded, confirmed, also=also)
    if not loaded.state.ending and postpone_changes(game, hand_id, 1):
        message = N_("The seat changes made since would wait until hand %(number)s is saved again.")
        also.append(Problem.of("would_wait", message, number=hand.number))
    # Going back a phase is the very point of undoing the last hand.
    return _apply(loaded, confirmed, phases=False, also=also)


def restore_hand(loaded: LockedGame, log_id: int, *, confirmed: bool = True) -> LoadedGame:
    """Put a hand back as it was before the correction or deletion that this log entry records."""
    game = loaded.game
    entry = db.session.get(LogEntry, log_id)
    if entry is None or entry.game_id != game.id or entry.before is None:
        raise Missing(NO_SUCH_HAND)
    row = loaded.hand_row(entry.position)
    if not row.deleted and row.results == entry.before:
        return loaded
    if row.deleted and len(loaded.state.hands) >= MAX_HANDS:
        raise Refused(TOO_MANY_HANDS.adding(limit=MAX_HANDS))
    number = 1 + sum(hand.id < row.position for hand in loaded.state.hands)
    log_action(
        game, Action.RESTORED, row.position, number, None if row.deleted else row.results, entry.before
    )
    was_last = row.deleted and loaded.hand_after(row.position) is None
    row.results, row.deleted, row.version = entry.before, False, game.version + 1
    if was_last:
        postpone_changes(game, row.position, -1)
    return _apply(loaded, confirmed, phases=not was_last)


def hand_on_sheet(loaded: LoadedGame, hand_id: int) -> PlayedHand:
    if hand := loaded.hand(loaded.hand_row(hand_id).position):
        return hand
    raise conflict("hand_deleted", N_("That hand has been deleted. The game's log can bring it back."))


def _is_stale(seen: int | None, row: Hand, game: Game) -> bool:
    """Return whether the hand changed after version `seen`, or that version was lost in a restore."""
    return seen is not None and not row.version <= seen <= game.version


def _adjustments_after(loaded: LoadedGame, hand: PlayedHand) -> list[Problem]:
    """Return a note on each bonus or penalty that was given between this hand and the next."""
    following = loaded.state.timeline[loaded.state.timeline.index(hand) + 1 :]
    return [
        Problem.of(
            "would_keep_adjustment",
            _BONUS_STAYS if line.points < 0 else _PENALTY_STAYS,
            seat=line.change.seat,
            count=abs(line.points),
        )
        for line in takewhile(lambda line: isinstance(line, PlayedChange), following)
        if isinstance(line, PlayedChange) and line.applied and isinstance(line.change, Adjust)
    ]


def _apply(
    before: LoadedGame, confirmed: bool, *, phases: bool = True, also: Sequence[Problem] = ()
) -> LoadedGame:
    after = replay_and_store(before.game)
    # The unfinished hand was entered as the one after the last, and must not be taken for another.
    if before.game.draft and before.last_hand != after.last_hand:
        before.game.draft.clear()
        message = N_("What is entered for hand %(number)s would be cleared.")
        also = [Problem.of("would_clear_hand", message, number=len(before.state.hands) + 1), *also]
    if not confirmed:
        require_confirmation(before.state, after.state, phases=phases, also=also)
    return after
