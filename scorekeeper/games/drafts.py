"""The unfinished hand, which every phone at the table shares. Nothing here affects the score.

An entry marked `out` may still hold the total entered before, which comes back if that mark was a slip.
"""

from collections.abc import Mapping

from ..errors import Unconfirmed, conflict
from ..models import DraftEntry, Game, Json
from ..rules.cards import format_cards, format_groups, parse_cards, parse_groups, require_numbers
from ..rules.problems import N_, Problem, Refused
from ..rules.state import PlayedHand
from .entries import dump_entry, read_entries
from .hands import Saved, check_against_saved, record_hand
from .loading import LoadedGame, editing


def draft_of(table: LoadedGame) -> dict[int, Json]:
    deal = table.state.deal
    return {row.seat: row.entry for row in table.game.draft if deal and row.seat in deal.choices}


def enter_draft(game: Game, given: Mapping[int, object], *, after: int) -> LoadedGame:
    """Replace these seats' entries in the hand that comes `after` that one. An empty entry clears.

    Raises `Conflict` if that hand has been saved.
    """
    with editing(game) as table:
        _enter(table, given, after)
        return table


def share_entries(
    game: Game, given: Mapping[int, object], *, after: int, revision: int | None, may_move_out: bool = True
) -> tuple[LoadedGame, PlayedHand | None]:
    """Enter these as `enter_draft` does or, if the hand was saved meanwhile and agrees, return it too.

    Raises `Disagreement` if the saved hand differs, and `Outdated` if the game is past that `revision`.
    Unless `may_move_out`, raises `Refused` for an Out while another player has it.
    """
    with editing(game, revision=revision) as table:
        if saved := table.hand_after(after):
            check_against_saved(saved, given)
        else:
            _enter(table, given, after, may_move_out=may_move_out)
        return table, saved


def save_draft(game: Game, *, after: int, revision: int | None) -> Saved:
    """Save what the phones have entered between them, as `record_hand` does. No doubt is overruled."""
    with editing(game, revision=revision) as table:
        if saved := table.hand_after(after):
            return Saved(table, saved.id, new=False)
        return record_hand(game, {seat: _uncovered(entry) for seat, entry in draft_of(table).items()})


def attach_melds(game: Game, seat: int, melds: str, phase: int | None = None) -> None:
    """Record what a player laid, keeping whatever else was entered for them."""
    with editing(game) as table:
        if table.state.deal is None or seat not in table.state.deal.choices:
            raise conflict("not_seated")
        entry = {**draft_of(table).get(seat, {}), "melds": melds, "laid": None}
        if len(table.state.deal.choices[seat]) > 1:
            entry["phase"] = phase
        _enter(table, {seat: entry}, table.newest_hand)


def mark_skipped(game: Game, seat: int, *, confirmed: bool = True) -> None:
    with editing(game) as table:
        if table.state.deal is None or seat not in table.state.deal.choices:
            raise conflict("not_seated")
        if seat in game.skipped and not confirmed:
            raise Unconfirmed(
                Problem(
                    "skipped_again",
                    seat=seat,
                    message=N_("%(player)s must have a normal turn before being skipped again."),
                )
            )
        game.skipped = sorted({*game.skipped, seat})
        game.revision += 1


def clear_skipped(game: Game, seat: int) -> None:
    """Record that the player has had a normal turn."""
    with editing(game):
        game.skipped = [other for other in game.skipped if other != seat]
        game.revision += 1


def _enter(table: LoadedGame, given: Mapping[int, object], after: int, *, may_move_out: bool = True) -> None:
    deal = table.state.deal
    if deal is None or table.hand_after(after):
        raise conflict("hand_moved_on")
    entries, problems = read_entries(given, deal.rules)
    if problems:
        raise Refused(*problems)
    draft = draft_of(table)
    for seat in entries.keys() & deal.choices.keys():
        if entries[seat].out:
            if not may_move_out and any(entry.get("out") for other, entry in draft.items() if other != seat):
                raise Refused(Problem("two_out", seat=seat))
            # The latest word on who went out stands.
            draft = {other: _not_out(entry) for other, entry in draft.items()}
        draft[seat] = _normalised(dump_entry(entries[seat]))
    _store(table.game, draft)


def _not_out(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if key != "out"}


def _uncovered(entry: Json) -> Json:
    """Return the entry without the total or cards that its Out has covered."""
    covered = ("points", "cards", "laid") if entry.get("out") else ()
    return {key: value for key, value in entry.items() if key not in covered}


def _normalised(entry: Json) -> Json:
    """Return the entry with its cards in the one spelling that other phones read."""
    if "cards" in entry:
        entry["cards"] = format_cards(parse_cards(entry["cards"]))
    if "melds" in entry:
        melds = parse_groups(entry["melds"])
        require_numbers(card for group in melds for card in group)
        entry["melds"] = format_groups(melds)
    return entry


def _store(game: Game, draft: Mapping[int, Json]) -> None:
    rows = {row.seat: row for row in game.draft}
    for seat, entry in draft.items():
        rows.setdefault(seat, DraftEntry(seat=seat)).entry = entry
    game.draft = [row for seat, row in rows.items() if draft.get(seat)]
    game.revision += 1
