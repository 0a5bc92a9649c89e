"""Families, their games, and what happens in those."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Annotated, TypedDict

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import selectinload

from ..errors import Missing
from ..games.changes import make_change, undo_change
from ..games.cups import MAX_CUP_NAME
from ..games.entries import EntryJson
from ..games.families import MAX_FAMILY_NAME, create_family
from ..games.hands import ClientId, correct_hand, delete_hand, record_hand
from ..games.listing import games_of, page_of
from ..games.loading import NO_SUCH_HAND, LoadedGame, editing, load_game, require_version
from ..games.names import name_key
from ..games.seats import GameNames
from ..games.starting import start_game
from ..models import Game
from ..rules.editions import CLASSIC
from ..rules.events import CHANGES, SAME_PLAYER, UNKNOWN_PLAYER, ChangeEvent, ChangeKind, HeadStart, SeatShape
from ..rules.options import RulesField, patched
from ..rules.problems import Problem, Refused, quote
from ..rules.ruleset import MAX_PLAYERS, MIN_PLAYERS
from ..rules.shapes import (
    API,
    FIELD_MISSING,
    About,
    Context,
    Member,
    Plain,
    Record,
    choice,
    record_of,
    shape_of,
    text,
)
from ..web.access import Role, current_family, needs
from ..web.access.gate import require_may_make_family
from ..web.http.addresses import link_url
from ..web.http.bodies import json_body, read_body, read_query
from .answers import GameJson, game_json
from .openapi import Operation

bp = Blueprint("api_games", __name__)

PAGE_SIZE = 50
#: A page ends early where its games are very long, or it would take many seconds.
PAGE_SCORES = 10_000
_NAME = Plain(text, SeatShape().schema())
#: A player's name, with the fields of a head start.
_STARTER = Record(
    lambda name, **start: (name, HeadStart(seat=0, **start)),
    {"name": Member("name", _NAME, True)}
    | {k: m for k, m in record_of(HeadStart).members.items() if k != "player"},
)


def _read_starter(field: str, value: object) -> object:
    return _STARTER.read(field, value if isinstance(value, dict) else {"name": text(field, value)}, API)


Starter = Annotated[
    tuple[str, HeadStart], Plain(_read_starter, {"oneOf": [_NAME.schema(), _STARTER.schema()]})
]
#: The rules read each entry, since what it may hold depends on the game.
Entries = Annotated[
    Mapping[str, Annotated[object, About({"title": "Entry", **shape_of(EntryJson).schema()})]],
    "By player's name",
]
Force = Annotated[bool, "Save a doubted hand"]


@dataclass(frozen=True)
class NewFamily:
    name: Annotated[str, About({"maxLength": MAX_FAMILY_NAME})] = ""


@dataclass(frozen=True)
class NewGame:
    players: Annotated[
        tuple[Starter, ...], About({"minItems": MIN_PLAYERS, "maxItems": MAX_PLAYERS}), "In seat order"
    ]
    rules: RulesField = CLASSIC
    dealer: Annotated[str | None, _NAME] = None
    cup: Annotated[str, About({"maxLength": MAX_CUP_NAME}), "The name of the cup that it counts for"] = ""


@dataclass(frozen=True)
class PageQuery:
    before: Annotated[str | None, "As in `next`"] = None


@dataclass(frozen=True, kw_only=True)
class NewHand:
    id: ClientId | None = None
    number: Annotated[int | None, range(1, 10**9)] = None
    results: Entries
    force: Force = False


@dataclass(frozen=True)
class Correction:
    version: int
    results: Entries
    force: Force = False


@dataclass(frozen=True)
class AtVersion:
    version: int


@dataclass(frozen=True)
class AtAnyVersion:
    version: int | None = None


class FamilyJson(TypedDict):
    id: str
    key: str
    name: str
    link: str


class PageJson(TypedDict):
    games: Annotated[list[GameJson], About({"maxItems": PAGE_SIZE})]
    next: str | None


def _change_body(kind: ChangeKind) -> Record:
    """Return the shape of a body that holds this kind of change, which is read as its version and itself."""
    members = {
        "kind": Member("kind", Plain(lambda _, value: kind, {"const": kind}), True),
        **record_of(AtAnyVersion).members,
        **record_of(CHANGES[kind]).members,
    }
    return Record(lambda version=None, **fields: (version, ChangeEvent(**fields)), members)


_CHANGE_BODIES = {kind: _change_body(kind) for kind in CHANGES if kind is not ChangeKind.TOTALS}
_RESULTS = {
    "Ann": {"out": True, "melds": "7 7 7 + 11 11 W"},
    "Ben": {"points": 50, "laid": True},
    "Cy": {"cards": "2 5 9 10"},
}
_CHANGES: list[dict[str, object]] = [
    {"kind": "join", "player": "Eve", "phase": 2, "total": 60, "after": "Ann"},
    {"kind": "sit_out", "player": "Ben", "points": 50},
    {"kind": "take_over", "player": "Eve", "from": "Cy"},
    {"kind": "reseat", "players": ["Cy", "Ben", "Ann"]},
    {"kind": "rules", "rules": {"phases": [1, 2, 3], "values": {"skip": 20}}},
    {"kind": "adjust", "player": "Ben", "points": -25, "note": "Did the dishes"},
    {"kind": "end", "version": 2},
]
_ANY_CHANGE = {
    "schema": {"oneOf": [body.schema() for body in _CHANGE_BODIES.values()]},
    "examples": {example["kind"]: {"value": example} for example in _CHANGES},
}


@bp.post("/families")
@needs(Role.STRANGER)
@Operation(
    "createFamily",
    FamilyJson,
    {201: "Its key, and its link"},
    NewFamily,
    example={"name": "The Lees"},
    errors=[403, 429, 503],
)
def make_family() -> ResponseReturnValue:
    """Make a family."""
    require_may_make_family()
    family = create_family(read_body(NewFamily).name)
    return FamilyJson(id=family.id, key=family.key, name=family.name, link=link_url(family.key)), 201


@bp.post("/games")
@needs(Role.MEMBER)
@Operation(
    "startGame",
    GameJson,
    {201: "The new game"},
    NewGame,
    example={
        "players": ["Ann", "Ben", "Cy"],
        "dealer": "Cy",
        "rules": {"phases": [2, 4, "colorrun4+set3"], "decks": 1, "values": {"wild": 20}},
    },
)
def start() -> ResponseReturnValue:
    """Start a game."""
    body = read_body(NewGame)
    names = [name for name, _ in body.players]
    head_starts = [replace(start, seat=seat) for seat, (_, start) in enumerate(body.players)]
    dealer = 0 if body.dealer is None else _place_of(body.dealer, names)
    loaded = start_game(current_family(), names, body.rules, dealer, head_starts, body.cup)
    return game_json(loaded), 201, {"Location": url_for(".show", game_id=loaded.game.id)}


@bp.get("/games")
@needs(Role.MEMBER)
@Operation(
    "listGames",
    PageJson,
    {200: "A page"},
    query=PageQuery,
    example={"before": "29990101000000000000_k3v9xq7m2h8d"},
)
def index() -> PageJson:
    """List the family's games, newest first."""
    query, start = games_of(current_family()), read_query(PageQuery).before
    scores = accumulate(game.hand_count * len(game.seats) for game in page_of(query, PAGE_SIZE, start)[0])
    size = max(1, sum(count <= PAGE_SCORES for count in scores))
    games, before = page_of(query.options(selectinload(Game.hands), selectinload(Game.changes)), size, start)
    return {
        "games": [game_json(load_game(game)) for game in games],
        "next": before and url_for(".index", before=before, _external=True),
    }


@bp.get("/games/<game_id>")
@needs(Role.MEMBER)
@Operation("getGame", GameJson, {200: "The game"})
def show(game: Game) -> GameJson:
    """Read a game."""
    return game_json(load_game(game))


@bp.post("/games/<game_id>/hands")
@needs(Role.MEMBER)
@Operation(
    "saveHand",
    GameJson,
    {201: "Saved", 200: "The game had this id, or these results under this number"},
    NewHand,
    example={"id": "made-by-the-client", "results": _RESULTS, "force": True},
    errors=[409],
)
def record(game: Game) -> ResponseReturnValue:
    """Save a hand, once however often it is sent."""
    body = read_body(NewHand)
    with editing(game) as loaded:
        entries, problems = _entries_by_seat(loaded, body.results)
        saved = record_hand(
            loaded, entries, client_id=body.id, number=body.number, force=body.force, problems=problems
        )
    return game_json(saved.loaded), 201 if saved.new else 200


@bp.put("/games/<game_id>/hands/<int:number>")
@needs(Role.MEMBER)
@Operation(
    "correctHand",
    GameJson,
    {200: "The game, recomputed"},
    Correction,
    example={"version": 2, "results": _RESULTS},
    errors=[409],
)
def correct(game: Game, number: int) -> GameJson:
    """Correct a hand."""
    body = read_body(Correction)
    with editing(game, body.version) as loaded:
        entries, problems = _entries_by_seat(loaded, body.results)
        after = correct_hand(loaded, _hand_id(loaded, number), entries, force=body.force, problems=problems)
    return game_json(after)


@bp.delete("/games/<game_id>/hands/<int:number>")
@needs(Role.MEMBER)
@Operation(
    "deleteHand",
    GameJson,
    {200: "The game, with later hands renumbered"},
    query=AtVersion,
    example={"version": 2},
    errors=[409],
)
def delete(game: Game, number: int) -> GameJson:
    """Delete a hand."""
    with editing(game, read_query(AtVersion).version) as loaded:
        after = delete_hand(loaded, _hand_id(loaded, number))
    return game_json(after)


@bp.post("/games/<game_id>/changes")
@needs(Role.MEMBER)
@Operation(
    "changeGame",
    GameJson,
    {201: "Changed", 200: "It was so already"},
    {"application/json": _ANY_CHANGE},
    errors=[409],
)
def change(game: Game) -> ResponseReturnValue:
    """Change seats or rules, or end the game."""
    data = dict(json_body())
    if data.get("kind") is None:
        raise Refused(FIELD_MISSING.adding(field="kind"))
    body = _CHANGE_BODIES[choice("kind", data["kind"], _CHANGE_BODIES)]
    with editing(game) as loaded:
        if isinstance(rules := data.get("rules"), dict):
            data["rules"] = patched(loaded.state.rules, rules)
        version, asked = body.read("body", data, Context(names=GameNames(loaded)))
        require_version(game, version)
        after = make_change(loaded, asked)
    return game_json(after), 200 if after is loaded else 201


@bp.delete("/games/<game_id>/changes/<int:change_id>")
@needs(Role.MEMBER)
@Operation(
    "undoChange",
    GameJson,
    {200: "The game, recomputed"},
    query=AtAnyVersion,
    example={"version": 3},
    errors=[409],
)
def undo(game: Game, change_id: int) -> GameJson:
    """Undo a change."""
    with editing(game, read_query(AtAnyVersion).version) as loaded:
        after = undo_change(loaded, change_id)
    return game_json(after)


def _place_of(name: str, players: list[str]) -> int:
    keys = [name_key(player) for player in players]
    if name_key(name) not in keys:
        raise Refused(UNKNOWN_PLAYER.adding(player=quote(name)))
    return keys.index(name_key(name))


def _entries_by_seat(
    loaded: LoadedGame, results: Mapping[str, object]
) -> tuple[dict[int, object], tuple[Problem, ...]]:
    """Return the entries by seat, and a problem for each name that is unknown or repeated."""
    entries, problems = dict[int, object](), []
    for name, entry in results.items():
        seat = loaded.seat_of(name)
        if seat is None or seat in entries:
            problems.append((UNKNOWN_PLAYER if seat is None else SAME_PLAYER).adding(player=quote(name)))
        else:
            entries[seat] = entry
    return entries, tuple(problems)


def _hand_id(loaded: LoadedGame, number: int) -> int:
    if not 1 <= number <= len(loaded.state.hands):
        raise Missing(NO_SUCH_HAND)
    return loaded.state.hands[number - 1].id
