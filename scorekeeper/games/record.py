"""Saving a hand exactly once, however often and from however many phones it is sent."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from ..errors import Conflict, conflict
from ..families.names import clean_text
from ..models import Game, Hand, Receipt, db
from ..rules.hands import Result, settle_each
from ..rules.problems import Problem, refuse
from ..rules.shapes import Plain, text
from ..rules.state import PlayedHand
from ..storage.codec import dump_entered
from .changes import move_after_new_hand
from .entries import judge_entries, read_entries
from .log import Action, log_action
from .table import MAX_HANDS, Table, editing, replay_and_store

MAX_CLIENT_ID = 100


@dataclass(frozen=True)
class Saved:
    table: Table
    hand_id: int
    #: False if the game had this hand already.
    new: bool


class Disagreement(Conflict):
    """Somebody else's account of this hand got there first."""

    def __init__(self, theirs: PlayedHand, mine: Mapping[int, Result] | None) -> None:
        super().__init__(Problem("hand_differs", {"number": theirs.number}))
        self.theirs, self.mine = theirs, mine


def record_hand(
    game: Game,
    given: Mapping[int, object],
    *,
    client_id: str | None = None,
    number: int | None = None,
    after: int | None = None,
    force: bool = False,
    problems: tuple[Problem, ...] = (),
    revision: int | None = None,
) -> Saved:
    """Save the entries `given` for each seat as a hand, unless the game has that hand already.

    Which hand they are meant as is said by its `number`, or by the id of the hand it comes `after`,
    which survives renumbering; with neither, it is the next. `problems` are the caller's own refusals.

    Raises `Refused` for entries that the rules exclude, `Disagreement` if the hand was saved with other
    scores, `Conflict` if no hand can be saved now, and `Outdated` if the game is past that `revision`.
    """
    with editing(game, revision=revision) as table:
        # This phone has sent it before.
        if client_id and (receipt := db.session.get(Receipt, (game.id, client_id))):
            return Saved(table, receipt.position, new=False)

        # Another phone has saved it.
        if theirs := _already_saved(table, number, after):
            mine = judge_entries(theirs.deal, given, force=True, problems=problems)
            if not same_scores(mine, theirs.results):
                raise Disagreement(theirs, mine)
            _keep_receipt(game, client_id, theirs.id)
            return Saved(table, theirs.id, new=False)

        deal = table.state.deal
        if deal is None:
            raise conflict("game_over")
        if len(table.state.hands) >= MAX_HANDS:
            raise refuse("too_many_hands", limit=MAX_HANDS)
        results = dump_entered(deal, judge_entries(deal, given, force=force, problems=problems))

        hand_id = table.next_position()
        game.hands.append(
            Hand(position=hand_id, results=results, tiebreak=deal.tiebreak, version=game.version + 1)
        )
        move_after_new_hand(table, hand_id)
        game.draft.clear()
        game.skipped = []
        log_action(game, Action.SAVED, hand_id, table.state.next_hand, after=results)
        _keep_receipt(game, client_id, hand_id)
        return Saved(replay_and_store(game), hand_id, new=True)


def check_against_saved(saved: PlayedHand, given: Mapping[int, object]) -> None:
    """Raise `Disagreement` if what was entered for some of the players differs from the saved hand."""
    entries, _ = read_entries(given, saved.deal.rules)
    results, _ = settle_each(saved.deal, entries, ask=False)
    mine = {seat: result for seat, result in results.items() if given.get(seat)}
    if not same_scores(mine, {seat: result for seat, result in saved.results.items() if seat in mine}):
        raise Disagreement(saved, mine)


def read_client_id(field: str, value: object) -> str:
    given = str(value) if isinstance(value, int) and not isinstance(value, bool) else text(field, value)
    return clean_text(field, given, MAX_CLIENT_ID)


ClientId = Annotated[str, Plain(read_client_id, {"type": ["string", "integer"], "maxLength": MAX_CLIENT_ID})]


def same_scores(one: Mapping[int, Result], other: Mapping[int, Result]) -> bool:
    return one.keys() == other.keys() and all(one[seat].score == other[seat].score for seat in one)


def _already_saved(table: Table, number: int | None, after: int | None) -> PlayedHand | None:
    hands = table.state.hands
    if number is None:
        return None if after is None else table.hand_after(after)
    if number > len(hands) + 1 and not table.state.ended:
        raise conflict("hand_ahead", number=number, next=len(hands) + 1)
    return hands[number - 1] if number <= len(hands) else None


def _keep_receipt(game: Game, client_id: str | None, hand_id: int) -> None:
    if client_id:
        db.session.add(Receipt(game_id=game.id, client_id=client_id, position=hand_id))
