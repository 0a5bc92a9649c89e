"""Reads a hand that the pad's script sends, and shows it beside another phone's account of it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from flask import g, render_template, url_for
from flask.typing import ResponseReturnValue

from ...games.record import Disagreement, read_client_id
from ...games.table import load_table
from ...models import Game
from ...rules.options import switch, whole_number
from ...rules.problems import quote, refuse
from ...serving.bodies import Reader, as_object, read_body
from ...serving.problems import problems_json
from ..fields import ANY_COUNT
from .hand_form import entries_of

COUNT = partial(whole_number, allowed=ANY_COUNT)


def read_hand(game: Game, *required: str) -> dict[str, Any]:
    """Return the JSON body's fields, with `results` by seat number. Raises `Refused`."""
    seats = {str(seat.number) for seat in game.seats}

    def by_seat(field: str, value: object) -> dict[int, object]:
        results = as_object(field, value)
        for seat in results.keys() - seats:
            raise refuse("unknown_player", player=quote(seat))
        return {int(seat): entry for seat, entry in results.items()}

    readers: Mapping[str, Reader] = {
        "id": read_client_id,
        "after": COUNT,
        "revision": COUNT,
        "seen": COUNT,
        "results": by_seat,
        "force": switch,
        "confirmed": switch,
    }
    return {"force": False, "confirmed": False} | read_body(readers, required)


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
