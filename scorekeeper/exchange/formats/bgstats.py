"""The BG Stats app's exports and .bgsplay files. It publishes no specification, so little is assumed."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, tzinfo
from functools import partial
from uuid import NAMESPACE_URL, uuid5

from ...games.loading import LoadedGame
from ...games.names import name_key
from ...models import Json
from ...rules.events import Totals
from ...rules.problems import quote, refuse
from ...rules.ruleset import MAX_PLAYERS, MIN_PLAYERS
from ...rules.state import Status
from ..importing.incoming import IncomingGame, fingerprint, totals_only_events
from ..importing.locations import Location
from ..importing.reading import AnswerField, Reading
from ..limits import MAX_NOTE, MAX_PLACE, SIGNED_TOTALS
from ..sheets.cells import read_whole
from ..sheets.date_reader import DateReader
from ..sheets.rows import read_answer
from .json_fields import compact_json, expect_list, expect_object, within
from .native.describe import start_time
from .seat_names import seat_names

PHASE_10 = 1258
_LOWEST_WINS = 2
_SUM = re.compile(r"[-+]?[0-9.,]{1,20}(?:[-+][0-9.,]{1,20}){0,500}\+?")
_MOMENT = "%Y-%m-%d %H:%M:%S"


def is_bgstats(data: Json) -> bool:
    return "plays" in data


def read_bgstats(data: Json, reading: Reading) -> None:
    reading.format = "bgstats"
    games, players, places = (_by_id(field, data.get(field)) for field in ("games", "players", "locations"))
    ours = {key for key, game in games.items() if _is_phase_10(game)}
    plays = [expect_object("plays", play) for play in expect_list("plays", data.get("plays"))]
    wanted = [(number, play) for number, play in enumerate(plays, 1) if _id(play.get("gameRefId")) in ours]
    if not wanted:
        raise refuse("no_phase_10_plays")
    if len(wanted) < len(plays):
        reading.note("other_games", count=len(plays) - len(wanted))
    calendar = DateReader(reading)
    for number, play in wanted:
        if _is_set(play.get("ignored")):
            reading.note("play_ignored", Location(game=number))
        else:
            reading.add(partial(_game, play, Location(game=number), players, places, calendar, reading))


def _by_id(field: str, items: object) -> dict[str, Json]:
    found = [expect_object(field, item) for item in expect_list(field, items)]
    return {key: item for item in found if (key := _id(item.get("id")))}


def _id(value: object) -> str:
    """Return the same text for 1, 1.0 and "1"."""
    return str(value).removesuffix(".0") if isinstance(value, int | float | str) else ""


def _is_phase_10(game: Json) -> bool:
    if game.get("bggId") not in (None, 0, "0", ""):
        return game["bggId"] in (PHASE_10, str(PHASE_10))
    return re.fullmatch(r"phase ?(10|ten)", name_key(_text(game.get("name")))) is not None


def _game(
    play: Json,
    at: Location,
    players: Mapping[str, Json],
    places: Mapping[str, Json],
    calendar: DateReader,
    reading: Reading,
) -> IncomingGame | None:
    with within(f"plays[{at.game - 1}]"):
        scores = [
            expect_object("playerScores", s) for s in expect_list("playerScores", play.get("playerScores"))
        ]
    if not MIN_PLAYERS <= len(scores) <= MAX_PLAYERS:
        reading.note("play_player_count", at, least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(scores))
        return None
    if all(isinstance(score.get("seatOrder"), int | float) and score["seatOrder"] > 0 for score in scores):
        scores.sort(key=lambda score: score["seatOrder"])
    seated = [players.get(_id(score.get("playerRefId")), {}) for score in scores]
    names = seat_names([_text(player.get("name")) for player in seated], at, reading)
    totals = [
        _total(score.get("score"), names[seat], at._replace(column=seat + 1), reading)
        for seat, score in enumerate(scores)
    ]
    known = [total or 0 for total in totals] if any(total is not None for total in totals) else []
    if None in totals:
        reading.note(
            "scores_missing", at, names=[n for n, total in zip(names, totals, strict=True) if total is None]
        )
    written = _text(play.get("playDate")) or _text(play.get("entryDate"))
    day = calendar.of_cell(written, at) if written else None
    uuid = _text(play.get("uuid")).lower()
    has_uuid = re.fullmatch(r"[\w-]{1,64}", uuid, re.ASCII)
    return IncomingGame(
        names,
        reading.choices.rules_for(len(names)),
        totals_only_events(
            known, [seat for seat, score in enumerate(scores) if _is_set(score.get("winner"))]
        ),
        at,
        day,
        place=reading.shortened(
            _text(places.get(_id(play.get("locationRefId")), {}).get("name")), MAX_PLACE, at
        ),
        note=reading.shortened(_text(play.get("comments")), MAX_NOTE, at),
        uuid=uuid if has_uuid else None,
        fingerprint=None if has_uuid else reading.numbered(fingerprint(names, [totals], day)),
        ended_at=_end(day, play.get("durationMin")),
    )


def _total(score: object, name: str, at: Location, reading: Reading) -> int | None:
    written = (
        "".join(str(score).split()) if isinstance(score, str | int | float) else "" if score is None else "?"
    )
    if not written:
        return None
    terms = re.findall(r"([-+]?)([^-+]+)", written) if _SUM.fullmatch(written) else []
    numbers = [(sign, read_whole(term)) for sign, term in terms]
    if numbers and all(number is not None for _, number in numbers):
        total = sum(-(number or 0) if sign == "-" else number or 0 for sign, number in numbers)
        if total in SIGNED_TOTALS:
            return total
    blank = AnswerField(f"cell.{at.key}", name)
    answer = read_answer(reading.choices.get(blank.key))
    reading.put("cell_unreadable", at, [blank], answered=answer is not None, text=quote(written))
    return answer.points if answer else None


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _is_set(value: object) -> bool:
    return value in (True, "true", "1")


def write_bgsplay(table: LoadedGame, zone: tzinfo, about: str, my_player_id: int | None = None) -> bytes:
    """Return the game as a play. Nobody is marked as "me" unless `my_player_id` is one of its players."""
    game, state = table.game, table.state
    start = start_time(game, zone)
    changed = {"modificationDate": start.strftime(_MOMENT)}
    unscored = any(isinstance(e, Totals) and not e.totals for e in table.events)

    def named(kind: str, key: object, number: int, name: str) -> Json:
        # The same in every export, so that the app can recognise whom it has seen before.
        uuid = uuid5(NAMESPACE_URL, f"scorekeeper:{kind}:{key}")
        return {"id": number, "uuid": str(uuid).upper(), "name": name, **changed}

    players = [table.players[standing.seat] for standing in state.standings]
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
                "score": None if unscored else str(standing.total),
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
            {**named("player", f"{game.family_id}:{player.id}", number, player.name), "isAnonymous": False}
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


def _end(start: datetime | None, minutes: object) -> datetime | None:
    """Return when a play ended. Like its start, that is a time on the wall, which is stored as UTC."""
    if start and isinstance(minutes, int) and 0 < minutes < 24 * 60:
        return start.replace(tzinfo=UTC) + timedelta(minutes=minutes)
    return None
