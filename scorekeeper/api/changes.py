"""All that happens in a game besides hands: seats, rules, and endings."""

from collections.abc import Callable

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ..access import Role, needs
from ..games import changes, seats
from ..games.head_starts import STARTING_TOTALS, TOTALS, HeadStart, phases_behind
from ..games.table import Table, editing
from ..models import Game
from ..models.base import Json
from ..rules import options
from ..rules.hands import POINTS
from ..rules.problems import quote, refuse
from ..rules.ruleset import DECKS, MAX_PHASES
from ..serving.bodies import as_object, json_body
from .answers import game_json
from .fields import (
    PLAYERS,
    VERSION,
    Field,
    list_of,
    number,
    player_name,
    read_body,
    read_query,
    required,
    text,
)
from .schemas import described, ref

bp = Blueprint("api_changes", __name__)

_PLAYER = {"player": required(player_name())}
_PHASE = number(range(1, MAX_PHASES + 1))
_MISSED = number(TOTALS, "In ten hands, what the missed hands cost. Left out: the highest of each")
_JOIN = _PLAYER | {
    "phase": _PHASE,
    "completed": list_of(_PHASE),
    "total": number(STARTING_TOTALS, "Left out: level with the last player, or their own if they come back"),
    "missed": _MISSED,
    "after": player_name("Whom the newcomer sits after"),
    "decks": number(DECKS),
}
_SIT_OUT = _PLAYER | {"points": number(POINTS, "Left out: 0, or in ten hands the highest score of that hand")}
_TAKE_OVER = _PLAYER | {"from": required(player_name("Whose seat is taken over")), "missed": _MISSED}
_ADJUST = _PLAYER | {
    "points": required(number(seats.ADJUSTMENTS, "A penalty, or below zero a bonus")),
    "note": text("What it is for", maxLength=seats.MAX_ADJUSTMENT_NOTE),
}
_HEAD_START = _PLAYER | {"phase": _PHASE, "completed": list_of(_PHASE), "total": number(STARTING_TOTALS)}
_RULES = described(ref("Rules"), "Keys left out keep their values, unless another edition is named")


def _join(table: Table, body: Json) -> Table:
    completed = body.get("completed")
    if "phase" in body:
        completed = phases_behind(table.state.rules, body["phase"], completed)
    after = _seat(table, body["after"]) if "after" in body else None
    numbers = {key: body.get(key) for key in ("total", "decks", "missed")}
    return seats.join(table.game, body["player"], completed=completed, after=after, **numbers)


def _sit_out(table: Table, body: Json) -> Table:
    return seats.sit_out(table.game, _seat(table, body["player"]), body.get("points"))


def _leave(table: Table, body: Json) -> Table:
    return seats.leave(table.game, _seat(table, body["player"]))


def _take_over(table: Table, body: Json) -> Table:
    return seats.take_over(table.game, _seat(table, body["from"]), body["player"], body.get("missed"))


def _reseat(table: Table, body: Json) -> Table:
    return seats.reseat(table.game, [_seat(table, name) for name in body["players"]])


def _set_dealer(table: Table, body: Json) -> Table:
    return seats.set_dealer(table.game, _seat(table, body["player"]))


def _adjust(table: Table, body: Json) -> Table:
    return seats.adjust(table.game, _seat(table, body["player"]), body["points"], body.get("note", ""))


def _head_start(table: Table, body: Json) -> Table:
    start = HeadStart(body.get("phase"), body.get("completed"), body.get("total", 0))
    return seats.set_head_start(table.game, _seat(table, body["player"]), start)


def _correct_rules(table: Table, body: Json) -> Table:
    given = {key: value for key, value in body["rules"].items() if value is not None}
    kept = table.state.rules.to_dict()
    if given.get("edition", kept["edition"]) != kept["edition"]:
        kept = {"decks": kept["decks"]}
    if "phases" in given:
        kept.pop("numbers", None)
    if isinstance(given.get("values"), dict):
        given["values"] = kept.get("values", {}) | given["values"]
    return changes.correct_rules(table.game, options.read_rules(kept | given))


def _seat(table: Table, name: str) -> int:
    seat = table.seat_of(name)
    if seat is None:
        raise refuse("unknown_player", player=quote(name))
    return seat


#: Each kind's handler, and the fields that are its own.
KINDS: dict[str, tuple[Callable[[Table, Json], Table], dict[str, Field]]] = {
    "join": (_join, _JOIN),
    "sit_out": (_sit_out, _SIT_OUT),
    "leave": (_leave, _PLAYER),
    "take_over": (_take_over, _TAKE_OVER),
    "reseat": (_reseat, {"players": required(PLAYERS)}),
    "dealer": (_set_dealer, _PLAYER),
    "adjust": (_adjust, _ADJUST),
    "head_start": (_head_start, _HEAD_START),
    "rules": (_correct_rules, {"rules": required(Field(as_object, _RULES))}),
    "share": (lambda table, _: changes.share_win(table.game), {}),
    "end": (lambda table, _: changes.end_early(table.game), {}),
    "abandon": (lambda table, _: changes.abandon(table.game), {}),
}
BODIES = {
    kind: {"kind": required(Field(options.text, {"const": kind})), "version": VERSION, **own}
    for kind, (_, own) in KINDS.items()
}
UNDO = {"version": VERSION}


@bp.post("/games/<game_id>/changes")
@needs(Role.MEMBER)
def change(game: Game) -> ResponseReturnValue:
    kind = json_body().get("kind")
    if kind is None:
        raise refuse("field_missing", field="kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise refuse("unknown_choice", field="kind", text=quote(kind), known=", ".join(KINDS))
    handle, _ = KINDS[kind]
    body = read_body(BODIES[kind])
    with editing(game, body.get("version")) as table:
        version_before = game.version
        table = handle(table, body)
    return game_json(table), 200 if game.version == version_before else 201


@bp.delete("/games/<game_id>/changes/<int:change_id>")
@needs(Role.MEMBER)
def undo(game: Game, change_id: int) -> ResponseReturnValue:
    with editing(game, read_query(UNDO).get("version")):
        table = changes.undo_change(game, change_id)
    return game_json(table)
