"""Turns checked games into database rows ahead of the lock, and inserts them in bulk."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from uuid import uuid4

from sqlalchemy import insert, select

from ...games.cups import CupRecord, take_in_cups
from ...games.summary import game_summary, seat_summary
from ...models import (
    Base,
    Change,
    DraftEntry,
    Family,
    Game,
    Hand,
    Json,
    LogEntry,
    Seat,
    SyncStatus,
    db,
    joined_marks,
    new_id,
    new_key,
    new_mark,
)
from ...rules.events import CorrectRules, HandEvent
from ...rules.ruleset import Rules
from ...storage.codec import dump_details, dump_entered, dump_results
from .plan import CheckedGame

#: The version and the revision of a game that nobody has touched since it was imported.
UNTOUCHED = 1
_GAMES_PER_INSERT = 500


@dataclass(frozen=True, slots=True)
class GameRows:
    """The rows of one game. They lack the ids of the import, the cup and the players."""

    id: str
    #: Its uuid and fingerprint, by which a duplicate is known.
    keys: Sequence[str]
    names: Sequence[str]
    game: Json
    seats: Sequence[Json]
    others: Mapping[type[Base], Sequence[Json]]
    cup: CupRecord | None
    #: The uuid of the game that began its series, if it is a rematch.
    rematch_of: str | None


class RowBuilder:
    def __init__(self, family_id: str) -> None:
        self._family_id = family_id
        self._series: dict[str, Json] = {}
        # Thousands of games wait for the insert, so those of equal rules share one dict of them.
        self._rules_dict = cache(Rules.to_dict)

    def pack(self, found: CheckedGame) -> GameRows:
        """Return the rows that will store this game."""
        record, state = found.record, found.state
        uuid = record.uuid or str(uuid4())
        # Links are not exported, so a series gets new ones.
        series = {"series": new_id(), "guest_secret": new_key(), "view_secret": new_key()}
        game = {
            "id": found.id,
            "family_id": self._family_id,
            "uuid": uuid,
            "fingerprint": record.fingerprint,
            "first_rules": self._rules_dict(record.rules),
            "first_dealer": record.dealer,
            "started_at": found.started_at,
            "zoneless": found.zoneless,
            "ended_at": (record.ended_at or found.started_at) if state.ended else None,
            "deleted_at": record.deleted_at,
            "place": record.place,
            "note": record.note,
            "undated": record.undated,
            "sync_status": SyncStatus.ELSEWHERE if record.stored_elsewhere else SyncStatus.ONLY_HERE,
            "version": UNTOUCHED,
            "revision": UNTOUCHED,
            "skipped": list(record.skipped),
            "round": record.round,
            "scorers_from": 1,
            "own_cards_only": False,
            **self._series.setdefault(record.rematch_of or uuid, series),
            **game_summary(state),
            "rules": self._rules_dict(state.rules),
        }
        seats = [
            {"number": seat, "late": seat in record.late, **seat_summary(state, seat)}
            for seat in range(len(found.names))
        ]
        hands, changes = list[Json](), list[Json]()
        for event in record.events:
            row = {"position": event.id, "deleted": event.id in record.undone}
            if isinstance(event, HandEvent):
                hands.append({**row, "results": dump_results(event.results), "tiebreak": event.tiebreak})
            else:
                changes.append({**row, "kind": event.kind.value, "details": dump_details(event)})
        game["marks"] = _marks(found, [game["rules_key"], hands, changes])
        log = _drop_derived_phases(found, hands) if record.marks else record.log
        draft = [{"seat": seat, "entry": entry} for seat, entry in record.draft.items()]
        tables = {Hand: hands, Change: changes, DraftEntry: draft, LogEntry: log}
        others = {model: rows for model, rows in tables.items() if rows}
        keys = [key for key in (record.uuid, record.fingerprint) if key]
        return GameRows(found.id, keys, found.names, game, seats, others, record.cup, record.rematch_of)

    def insert(
        self,
        games: Iterable[GameRows],
        import_id: int | None,
        players: Mapping[str, int],
        progress: Callable[[int, int], None] = lambda done, of: None,
    ) -> None:
        """Insert the games, with the ids that `players` has for their names. Call it inside `writing`."""
        # In the order of their keys, the indexes grow at one place at a time.
        games = sorted(games, key=lambda game: game.id)
        for start in range(0, len(games), _GAMES_PER_INSERT):
            batch = games[start : start + _GAMES_PER_INSERT]
            tables: dict[type[Base], list[Json]] = {Game: [], Seat: []}
            for game in batch:
                tables[Game].append({**game.game, "import_id": import_id})
                for seat, name in zip(game.seats, game.names, strict=True):
                    tables[Seat].append({**seat, "game_id": game.id, "player_id": players[name]})
                for model, rows in game.others.items():
                    tables.setdefault(model, []).extend({**row, "game_id": game.id} for row in rows)
            insert_rows(tables)
            progress(start + len(batch), len(games))


def _marks(found: CheckedGame, played: Sequence[object]) -> tuple[str, ...]:
    record = found.record
    if record.marks and record.stored_elsewhere:
        return record.marks
    if record.marks or not record.fingerprint:
        return joined_marks(record.marks, [new_mark()])
    # Places that read one sheet alike come to the same first mark, so an edit at either is a later copy.
    day = "" if record.undated else found.started_at.date().isoformat()
    content = json.dumps([record.fingerprint, day, record.place, record.note, played])
    return (sha256(content.encode()).hexdigest()[:8],)


def _drop_derived_phases(found: CheckedGame, hands: Sequence[Json]) -> Sequence[Json]:
    """Take the phases that nobody chose out of these rows, and return the game's log to match.

    The export writes them for people to read. Stored, they would go stale at the next correction.
    """
    record = found.record
    corrected = [event.rules for event in record.events if isinstance(event, CorrectRules)]
    if any(rules.progress.players_choose for rules in (record.rules, *corrected)):
        return record.log
    played = {hand.id: hand for hand in found.state.hands if hand.counted}
    written, entered = dict[int, Json](), dict[int, Json]()
    for row in hands:
        hand = played.get(row["position"])
        if hand and row["results"] == dump_results(hand.results):
            written[hand.id] = row["results"]
            entered[hand.id] = row["results"] = dump_entered(hand.deal, hand.results)

    def as_entered(entry: Json) -> Json:
        hand_id = entry["position"]
        same = [side for side in ("before", "after") if entry[side] and entry[side] == written.get(hand_id)]
        return entry | dict.fromkeys(same, entered.get(hand_id))

    return [as_entered(entry) for entry in record.log]


def place_in_cups(family: Family, games: Sequence[GameRows]) -> None:
    """Give the games' rows the ids of their cups, which are added where new. Call it inside `writing`."""
    cups = take_in_cups(family, dict.fromkeys(rows.cup for rows in games if rows.cup))
    for rows in games:
        rows.game["cup_id"] = rows.cup and cups[rows.cup].id


def place_in_series(family: Family, games: Sequence[GameRows]) -> None:
    """Put the rematches of stored games into their series. Call it inside `writing`."""
    rematches = sorted((rows for rows in games if rows.rematch_of), key=lambda rows: rows.game["round"])
    if not rematches:
        return
    shared = (Game.series, Game.guest_secret, Game.view_secret, Game.own_cards_only)
    query = select(Game.uuid, Game.round, *shared).where(Game.family_id == family.id).order_by(Game.round)
    series_of, links, rounds = dict[str | None, str](), dict[str, Json](), dict[str, set[int]]()
    for game in db.session.execute(query):
        series_of[game.uuid] = game.series
        links[game.series] = {column.key: getattr(game, column.key) for column in shared}
        rounds.setdefault(game.series, set()).add(game.round)
    for rows in rematches:
        if series := series_of.get(rows.rematch_of):
            # Both places may have played a rematch.
            number = max(rounds[series]) + 1 if rows.game["round"] in rounds[series] else rows.game["round"]
            rounds[series].add(number)
            # Guests of the earlier games may watch it, as they may a rematch on another evening.
            rows.game.update(links[series], round=number, scorers_from=number)


def insert_rows(tables: Mapping[type[Base], Sequence[Json]]) -> None:
    for model, rows in tables.items():
        db.session.execute(insert(Base.metadata.tables[model.__tablename__]), rows)
