"""A game as JSON."""

from typing import Annotated, NotRequired, TypedDict

from ..games.entries import CardText
from ..games.loading import LoadedGame
from ..i18n.games import change_words
from ..rules.events import ChangeKind
from ..rules.hands import Result
from ..rules.options import RULES_SCHEMA
from ..rules.shapes import About
from ..rules.state import PlayedHand, Reason, Standing, Status
from ..web.http.errors import ProblemJson, problems_json

RulesJson = Annotated[object, About(RULES_SCHEMA)]


class ResultJson(TypedDict):
    out: bool
    laid: bool
    phase: int | None
    points: int
    cards: NotRequired[CardText]
    melds: NotRequired[CardText]


class HandJson(TypedDict):
    number: int
    counted: Annotated[bool, "False for a hand that a correction left beyond the end"]
    tiebreak: bool
    flags: list[ProblemJson]
    results: Annotated[dict[str, ResultJson], "By player's name"]


class PlayerJson(TypedDict):
    name: str
    phase: Annotated[int | None, "Null once finished, or when it is theirs to choose"]
    completed: list[int]
    #: None where a score sheet gave only the winner.
    total: int | None
    rank: int
    left: bool
    sitting_out: bool


class ChangeJson(TypedDict):
    id: int
    kind: ChangeKind
    player: str | None
    after_hand: int
    applied: bool
    text: str


class GameJson(TypedDict):
    id: Annotated[str | None, "Null only in the dry run of an import"]
    version: Annotated[int, "Changes with saved hands, seats and rules"]
    status: Status
    next_hand: int | None
    dealer: str | None
    starter: str | None
    winners: list[str]
    reason: Reason | None
    started_at: Annotated[str, "ISO 8601; without a zone if it came from a sheet or a calendar"]
    cup: str | None
    rules: RulesJson
    players: Annotated[list[PlayerJson], "In seat order"]
    hands: list[HandJson]
    changes: list[ChangeJson]


def game_json(loaded: LoadedGame) -> GameJson:
    game, state = loaded.game, loaded.state
    return {
        "id": game.id,
        "version": game.version,
        "status": state.status,
        "next_hand": state.next_hand,
        "dealer": loaded.names.get(state.dealer) if state.dealer is not None else None,
        "starter": loaded.names.get(state.starter) if state.starter is not None else None,
        "winners": [loaded.name(seat) for seat in state.winners],
        "reason": state.reason,
        "started_at": (
            game.started_at.replace(tzinfo=None) if game.zoneless else game.started_at
        ).isoformat(),
        "cup": game.cup_name or None,
        "rules": state.rules.to_dict(),
        "players": [_player_json(loaded, standing) for standing in state.standings],
        "hands": [_hand_json(loaded, hand) for hand in state.hands],
        "changes": _changes_json(loaded),
    }


def _player_json(loaded: LoadedGame, standing: Standing) -> PlayerJson:
    return {
        "name": loaded.name(standing.seat),
        "phase": loaded.state.rules.order.current_phase(standing.choices),
        "completed": list(standing.completed),
        "total": standing.total if standing.total_known else None,
        "rank": standing.rank,
        "left": standing.left,
        "sitting_out": standing.sitting_out,
    }


def _changes_json(loaded: LoadedGame) -> list[ChangeJson]:
    changes, hands = list[ChangeJson](), 0
    for item in loaded.state.timeline:
        if isinstance(item, PlayedHand):
            hands = item.number
            continue
        change = item.change
        changes.append(
            {
                "id": change.id,
                "kind": change.kind,
                "player": None if change.subject is None else loaded.name(change.subject),
                "after_hand": hands,
                "applied": item.applied,
                "text": change_words(change, loaded.names),
            }
        )
    return changes


def _hand_json(loaded: LoadedGame, hand: PlayedHand) -> HandJson:
    return {
        "number": hand.number,
        "counted": hand.counted,
        "tiebreak": hand.tiebreak,
        "flags": problems_json(hand.flags, loaded.names),
        "results": {loaded.name(seat): _result_json(result) for seat, result in hand.results.items()},
    }


def _result_json(result: Result) -> ResultJson:
    found = ResultJson(out=result.out, laid=result.laid, phase=result.phase, points=result.points)
    if result.cards:
        found["cards"] = result.cards
    if result.melds:
        found["melds"] = result.melds
    return found
