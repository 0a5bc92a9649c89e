"""A game as JSON."""

from typing import Any

from ..games.table import Table
from ..rules.state import PlayedHand, Standing
from ..serving.problems import problems_json
from ..wording.games import change_words


def game_json(table: Table) -> dict[str, Any]:
    """Return the game as the API answers with it: the `Game` of its OpenAPI description."""
    game, state = table.game, table.state
    return {
        "id": game.id,
        "version": game.version,
        "status": state.status,
        "next_hand": state.next_hand,
        "dealer": table.names.get(state.dealer) if state.dealer is not None else None,
        "starter": table.names.get(state.starter) if state.starter is not None else None,
        "winners": [table.name(seat) for seat in state.winners],
        "reason": state.reason,
        "started_at": (
            game.started_at.replace(tzinfo=None) if game.zoneless else game.started_at
        ).isoformat(),
        "cup": game.cup_name or None,
        "rules": state.rules.to_dict(),
        "players": [_player_json(table, standing) for standing in state.standings],
        "hands": [_hand_json(table, hand) for hand in state.hands],
        "changes": _changes_json(table),
    }


def _player_json(table: Table, standing: Standing) -> dict[str, Any]:
    players_choose = table.state.rules.progress.players_choose
    return {
        "name": table.name(standing.seat),
        "phase": standing.choices[0].number if standing.choices and not players_choose else None,
        "completed": list(standing.completed),
        "total": standing.total,
        "rank": standing.rank,
        "left": standing.left,
        "sitting_out": standing.sitting_out,
    }


def _changes_json(table: Table) -> list[dict[str, Any]]:
    changes, hands = [], 0
    for item in table.state.timeline:
        if isinstance(item, PlayedHand):
            hands = item.number
            continue
        change = item.change
        changes.append(
            {
                "id": change.id,
                "kind": change.kind,
                "player": None if change.seat is None else table.name(change.seat),
                "after_hand": hands,
                "applied": item.applied,
                "text": change_words(change, table.names),
            }
        )
    return changes


def _hand_json(table: Table, hand: PlayedHand) -> dict[str, Any]:
    return {
        "number": hand.number,
        "counted": hand.counted,
        "tiebreak": hand.tiebreak,
        "flags": problems_json(hand.flags, table.names),
        "results": {
            table.name(seat): {"out": r.out, "laid": r.laid, "phase": r.phase, "points": r.points}
            | {key: text for key, text in (("cards", r.cards), ("melds", r.melds)) if text}
            for seat, r in hand.results.items()
        },
    }
