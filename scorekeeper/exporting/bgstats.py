"""Writes a game as a .bgsplay file, for the BG Stats app."""

from datetime import tzinfo
from uuid import NAMESPACE_URL, uuid5

from ..games.loading import LoadedGame
from ..rules.state import Status
from .document import compact_json

#: Its number at BoardGameGeek.
PHASE_10 = 1258
_LOWEST_WINS = 2
_MOMENT = "%Y-%m-%d %H:%M:%S"


def write_bgsplay(loaded: LoadedGame, zone: tzinfo, about: str, my_player_id: int | None = None) -> bytes:
    """Return the game as a play. Nobody is marked as "me" unless `my_player_id` is one of its players."""
    game, state = loaded.game, loaded.state
    start = game.start_in(zone)
    changed = {"modificationDate": start.strftime(_MOMENT)}

    def named(kind: str, key: object, number: int, name: str) -> dict[str, object]:
        # The same in every export, so that the app can recognise whom it has seen before.
        uuid = uuid5(NAMESPACE_URL, f"scorekeeper:{kind}:{key}")
        return {"id": number, "uuid": str(uuid).upper(), "name": name, **changed}

    players = [loaded.players[standing.seat] for standing in state.standings]
    ids = [player.id for player in players]
    play = {
        "uuid": game.uuid.upper(),
        "gameRefId": 1,
        **({"locationRefId": 1} if game.place else {}),
        **dict.fromkeys(("playDate", "entryDate", "modificationDate"), start.strftime(_MOMENT)),
        "durationMin": game.minutes,
        "rounds": game.hand_count,
        "ignored": state.status is Status.ABANDONED,
        "manualWinner": True,
        "usesTeams": False,
        "scoringSetting": _LOWEST_WINS,
        **({"comments": game.note} if game.note else {}),
        "playerScores": [
            {
                "playerRefId": number,
                "score": str(standing.total) if standing.total_known else None,
                "winner": standing.seat in state.winners,
                "rank": standing.rank,
                "seatOrder": number,
                "startPlayer": bool(state.hands) and state.standings[number - 2].seat == game.first_dealer,
                "newPlayer": False,
            }
            for number, standing in enumerate(state.standings, 1)
        ],
    }
    switches = dict.fromkeys(("highestWins", "noPoints", "cooperative", "usesTeams"), False)
    document = {
        "about": about,
        "players": [
            named("player", f"{game.family_id}:{player.id}", number, player.name)
            | {"isAnonymous": player.anonymous}
            for number, player in enumerate(players, 1)
        ],
        "locations": [named("place", f"{game.family_id}:{game.place}", 1, game.place)] if game.place else [],
        "games": [
            {**named("game", PHASE_10, 1, "Phase 10"), "bggId": PHASE_10, "bggName": "Phase 10", **switches}
        ],
        "plays": [play],
        "userInfo": {"meRefId": ids.index(my_player_id) + 1} if my_player_id in ids else {},
    }
    return compact_json(document).encode()
