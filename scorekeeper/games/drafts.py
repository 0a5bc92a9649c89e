"""The unfinished hand, which every phone at the table shares. Nothing here affects the score.

An entry marked `out` may still hold the total entered before, which comes back if that mark was a slip.
"""

from collections.abc import Mapping
from dataclasses import replace

from ..errors import Conflict, Unconfirmed
from ..models import DraftEntry, Game
from ..rules.hands import TWO_OUT, Entry
from ..rules.problems import N_, Problem, Refused
from .entries import read_entries, respelled
from .hands import Saved, record_hand
from .loading import NOT_SEATED, LoadedGame, LockedGame

HAND_MOVED_ON = Problem.of("hand_moved_on", N_("That hand has already been saved."))


def draft_of(loaded: LoadedGame) -> dict[int, Entry]:
    deal = loaded.state.deal
    return {row.seat: row.entry for row in loaded.game.draft if deal and row.seat in deal.choices}


def enter_draft(
    loaded: LockedGame, given: Mapping[int, object], *, after: int, may_move_out: bool = True
) -> None:
    """Replace these seats' entries in the hand that comes `after` that one. An empty entry clears.

    Raises `Conflict` if that hand has been saved and, unless `may_move_out`, `Refused` for an Out while
    another player has it.
    """
    deal = loaded.state.deal
    if deal is None or loaded.hand_after(after):
        raise Conflict(HAND_MOVED_ON)
    entries, problems = read_entries(given, deal.rules)
    if problems:
        raise Refused(*problems)
    draft = draft_of(loaded)
    for seat in entries.keys() & deal.choices.keys():
        if entries[seat].out:
            if not may_move_out and any(entry.out for other, entry in draft.items() if other != seat):
                raise Refused(TWO_OUT.about(seat))
            # The latest word on who went out stands.
            draft = {other: replace(entry, out=None) for other, entry in draft.items()}
        draft[seat] = respelled(entries[seat])
    _store(loaded.game, {seat: entry for seat, entry in draft.items() if entry != Entry()})


def save_draft(loaded: LockedGame, *, after: int) -> Saved:
    """Save what the phones have entered between them, as `record_hand` does. No doubt is overruled."""
    if saved := loaded.hand_after(after):
        return Saved(loaded, saved.id, new=False)
    entries = draft_of(loaded).items()
    return record_hand(loaded, {seat: _uncovered(entry).to_dict() for seat, entry in entries})


def attach_melds(loaded: LockedGame, seat: int, melds: str, phase: int | None = None) -> None:
    """Record what a player laid, keeping whatever else was entered for them."""
    if loaded.state.deal is None or seat not in loaded.state.deal.choices:
        raise Conflict(NOT_SEATED)
    entry = replace(draft_of(loaded).get(seat, Entry()), melds=melds, laid=None)
    if len(loaded.state.deal.choices[seat]) > 1:
        entry = replace(entry, phase=phase)
    enter_draft(loaded, {seat: entry.to_dict()}, after=loaded.newest_hand)


def mark_skipped(loaded: LockedGame, seat: int, *, confirmed: bool = True) -> None:
    game = loaded.game
    if loaded.state.deal is None or seat not in loaded.state.deal.choices:
        raise Conflict(NOT_SEATED)
    if seat in game.skipped and not confirmed:
        message = N_("%(player)s must have a normal turn before being skipped again.")
        raise Unconfirmed(Problem.of("skipped_again", message, seat=seat))
    game.skipped = sorted({*game.skipped, seat})
    game.revision += 1


def clear_skipped(loaded: LockedGame, seat: int) -> None:
    """Record that the player has had a normal turn."""
    game = loaded.game
    game.skipped = [other for other in game.skipped if other != seat]
    game.revision += 1


def _uncovered(entry: Entry) -> Entry:
    """Return the entry without the total or cards that its Out has covered."""
    return replace(entry, points=None, cards=None, laid=None) if entry.out else entry


def _store(game: Game, draft: Mapping[int, Entry]) -> None:
    rows = {row.seat: row for row in game.draft}
    for seat, entry in draft.items():
        rows.setdefault(seat, DraftEntry(seat=seat)).entry = entry
    game.draft = [rows[seat] for seat in draft]
    game.revision += 1
