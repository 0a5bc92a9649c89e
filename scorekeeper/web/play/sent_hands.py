"""Reads a hand that the pad's script sends, and shows it beside another phone's account of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from flask import g, render_template, url_for
from flask.typing import ResponseReturnValue

from ...games.record import ClientId, Disagreement
from ...games.table import load_table
from ...rules.problems import quote, refuse
from ...rules.shapes import Plain, as_object
from ...serving.problems import problems_json
from .hand_form import entries_of


def _by_seat(field: str, value: object) -> dict[int, object]:
    results = as_object(field, value)
    for seat in results.keys() - {str(seat.number) for seat in g.game.seats}:
        raise refuse("unknown_player", player=quote(seat))
    return {int(seat): entry for seat, entry in results.items()}


Results = Annotated[Mapping[int, object], Plain(_by_seat, {})]


@dataclass(frozen=True, kw_only=True)
class SentPlace:
    """Which hand is meant: the one `after` this id, in the game as it stood at this `revision`."""

    after: int
    revision: int | None = None
    id: ClientId | None = None
    force: bool = False


@dataclass(frozen=True, kw_only=True)
class SentHand(SentPlace):
    results: Results


@dataclass(frozen=True)
class SentCorrection:
    results: Results
    #: The game's version on the sender's screen.
    seen: int
    force: bool = False
    confirmed: bool = False


def both_versions(clash: Disagreement) -> ResponseReturnValue:
    """Answer 409 with the saved hand beside the one that was sent."""
    game, theirs = g.game, clash.theirs
    table = load_table(game)
    conflict = {
        "html": render_template("play/table/versions.html", table=table, clash=clash),
        "hand": theirs.id,
        "url": url_for("corrections.page", game_id=game.id, hand_id=theirs.id),
        "entries": entries_of(theirs),
        "version": game.version,
        "after": table.newest_hand,
    }
    return {"problems": problems_json(clash.problems), "conflict": conflict}, 409
