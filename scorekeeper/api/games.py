"""Games and their hands."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import selectinload

from ..access import Role, current_family, needs
from ..errors import Missing
from ..families.names import name_key
from ..games.corrections import correct_hand, delete_hand
from ..games.cups import MAX_CUP_NAME
from ..games.head_starts import STARTING_TOTALS, HeadStart
from ..games.listing import games_of, page_of
from ..games.record import MAX_CLIENT_ID, read_client_id, record_hand
from ..games.start import start_game
from ..games.table import Table, editing, load_table
from ..models import Game
from ..rules.editions import CLASSIC
from ..rules.problems import Problem, quote, refuse
from ..rules.ruleset import MAX_PHASES, MAX_PLAYERS, MIN_PLAYERS
from ..serving.bodies import as_object
from . import fields
from .answers import game_json
from .fields import RULES, VERSION, Field, read_body, read_query, required
from .schemas import by_player, ref

bp = Blueprint("api_games", __name__)

PAGE_SIZE = 50
#: A page ends early where its games are very long, or it would take many seconds.
PAGE_SCORES = 10_000
# The rules read each entry, since what it may hold depends on the game.
_RESULTS = required(Field(as_object, by_player(ref("Entry"))))
_FORCE = fields.switch("Save a doubted hand")

_PHASE = fields.number(range(1, MAX_PHASES + 1))
_STARTER = {
    "name": required(fields.player_name()),
    "phase": _PHASE,
    "completed": fields.list_of(_PHASE, "In any order, in place of `phase`"),
    "total": fields.number(STARTING_TOTALS),
}


def _read_starter(name: str, value: object) -> tuple[str, HeadStart]:
    """Return a player's name and head start, from an object with both or from a name alone."""
    if not isinstance(value, dict):
        return fields.player_name().read(name, value), HeadStart()
    given = fields.read_fields(value, _STARTER, name)
    return given.pop("name"), HeadStart(**given)


_PLAYER = Field(_read_starter, {"oneOf": [fields.player_name().schema, fields.schema_of(_STARTER)]})
_PLAYERS = fields.list_of(_PLAYER, "In seat order", minItems=MIN_PLAYERS, maxItems=MAX_PLAYERS)
_CUP = fields.text("The name of the cup that it counts for", maxLength=MAX_CUP_NAME)

NEW_GAME = {"players": required(_PLAYERS), "rules": RULES, "dealer": fields.player_name(), "cup": _CUP}
PAGE = {"before": fields.text("As in `next`")}
NEW_HAND = {
    "id": Field(read_client_id, {"type": ["string", "integer"], "maxLength": MAX_CLIENT_ID}),
    "number": fields.number(range(1, 10**9)),
    "results": _RESULTS,
    "force": _FORCE,
}
CORRECTION = {"version": required(VERSION), "results": _RESULTS, "force": _FORCE}
DELETION = {"version": required(VERSION)}


@bp.post("/games")
@needs(Role.MEMBER)
def start() -> ResponseReturnValue:
    body = read_body(NEW_GAME)
    names, head_starts = ([player[part] for player in body["players"]] for part in (0, 1))
    dealer = _place_of(body["dealer"], names) if "dealer" in body else 0
    rules, cup = body.get("rules", CLASSIC), body.get("cup", "")
    table = start_game(current_family(), names, rules, dealer, head_starts, cup)
    return game_json(table), 201, {"Location": url_for(".show", game_id=table.game.id)}


@bp.get("/games")
@needs(Role.MEMBER)
def index() -> ResponseReturnValue:
    query, start = games_of(current_family()), read_query(PAGE).get("before")
    scores = accumulate(game.hand_count * len(game.seats) for game in page_of(query, PAGE_SIZE, start)[0])
    size = max(1, sum(count <= PAGE_SCORES for count in scores))
    games, before = page_of(query.options(selectinload(Game.hands), selectinload(Game.changes)), size, start)
    return {
        "games": [game_json(load_table(game)) for game in games],
        "next": before and url_for(".index", before=before, _external=True),
    }


@bp.get("/games/<game_id>")
@needs(Role.MEMBER)
def show(game: Game) -> ResponseReturnValue:
    return game_json(load_table(game))


@bp.post("/games/<game_id>/hands")
@needs(Role.MEMBER)
def record(game: Game) -> ResponseReturnValue:
    body = read_body(NEW_HAND)
    with editing(game) as table:
        entries, problems = _entries_by_seat(table, body["results"])
        saved = record_hand(
            game,
            entries,
            client_id=body.get("id"),
            number=body.get("number"),
            force=body.get("force", False),
            problems=problems,
        )
    return game_json(saved.table), 201 if saved.new else 200


@bp.put("/games/<game_id>/hands/<int:number>")
@needs(Role.MEMBER)
def correct(game: Game, number: int) -> ResponseReturnValue:
    body = read_body(CORRECTION)
    with editing(game, body["version"]) as table:
        entries, problems = _entries_by_seat(table, body["results"])
        force = body.get("force", False)
        table = correct_hand(game, _hand_id(table, number), entries, force=force, problems=problems)
    return game_json(table)


@bp.delete("/games/<game_id>/hands/<int:number>")
@needs(Role.MEMBER)
def delete(game: Game, number: int) -> ResponseReturnValue:
    with editing(game, read_query(DELETION)["version"]) as table:
        table = delete_hand(game, _hand_id(table, number))
    return game_json(table)


def _place_of(name: str, players: list[str]) -> int:
    keys = [name_key(player) for player in players]
    if name_key(name) not in keys:
        raise refuse("unknown_player", player=quote(name))
    return keys.index(name_key(name))


def _entries_by_seat(
    table: Table, results: Mapping[str, Any]
) -> tuple[dict[int, object], tuple[Problem, ...]]:
    """Return the entries by seat, and a problem for each name that is unknown or repeated."""
    entries, problems = dict[int, object](), []
    for name, entry in results.items():
        seat = table.seat_of(name)
        if seat is None or seat in entries:
            code = "unknown_player" if seat is None else "same_player"
            problems.append(Problem(code, {"player": quote(name)}))
        else:
            entries[seat] = entry
    return entries, tuple(problems)


def _hand_id(table: Table, number: int) -> int:
    if not 1 <= number <= len(table.state.hands):
        raise Missing(Problem("no_such_hand"))
    return table.state.hands[number - 1].id
