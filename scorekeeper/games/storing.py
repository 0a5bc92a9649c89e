"""Stores games, whether they are begun at the table, imported or simulated.

`game_rows` does the costly part and needs no lock. The other functions are for use inside `writing`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC
from functools import lru_cache
from itertools import chain, count
from uuid import uuid4

from sqlalchemy import delete, insert, select, update

from ..models import (
    Base,
    Change,
    DraftEntry,
    Family,
    Game,
    Hand,
    IdempotencyKey,
    Json,
    LogEntry,
    Seat,
    SyncStatus,
    db,
    new_edit_id,
    new_id,
    new_key,
    now,
)
from ..rules.events import CorrectRules, HandEvent
from ..rules.hands import Result
from ..rules.ruleset import Rules
from ..rules.state import GameState
from ..storage.codec import dump_details, dump_entered, dump_results
from .cups import CupRecord, take_in_cups
from .record import GameRecord, Rematch
from .summary import game_summary, seat_summary

_GAMES_PER_INSERT = 500
_PARTS = (Seat, Hand, Change, DraftEntry, LogEntry)
#: Thousands of games may wait for the insert, so those of equal rules share one dict of them.
_rules_dict = lru_cache(Rules.to_dict)


@dataclass(frozen=True, slots=True)
class GameRows:
    """The rows of one game. They lack the ids of the family, the cup, the series and the players."""

    id: str
    names: Sequence[str]
    game: Json
    parts: Mapping[type[Base], Sequence[Json]]
    cup: CupRecord | None
    rematch: Rematch

    @property
    def keys(self) -> list[str]:
        """Its uuid and any fingerprint, by which another copy of it is known."""
        return [key for key in (self.game["uuid"], self.game["fingerprint"]) if key]


def game_rows(record: GameRecord, state: GameState, game_id: str = "", **columns: object) -> GameRows:
    """Return the rows that will store the game, which replays to this `state`."""
    start = record.started_at or now()
    game = {
        "uuid": record.uuid or str(uuid4()),
        "fingerprint": record.fingerprint,
        "first_rules": _rules_dict(record.rules),
        "first_dealer": record.first_dealer or 0,
        "started_at": (zoned := start.replace(tzinfo=start.tzinfo or UTC)),
        "zoneless": start.tzinfo is None,
        "undated": record.undated,
        "ended_at": (record.ended_at or zoned) if state.ended else None,
        "deleted_at": record.deleted_at,
        "place": record.place,
        "note": record.note,
        "cup_id": None,
        "import_id": None,
        "skipped": list(record.skipped),
        "edit_ids": record.edit_ids or (new_edit_id(),),
        "sync_status": SyncStatus.ONLY_HERE,
        **game_summary(state),
        "rules": _rules_dict(state.rules),
        **columns,
    }
    hands, changes = _hand_rows(record, state), []
    for step in record.timeline:
        if not isinstance(change := step.event, HandEvent):
            details = {"kind": change.kind.value, "details": dump_details(change)}
            changes.append({"position": change.id, "deleted": step.undone, **details})

    def results(logged: Mapping[int, Result] | bool, position: int) -> Json | None:
        if isinstance(logged, bool):
            return hands[position]["results"] if logged else None
        return dump_results(logged)

    parts: dict[type[Base], list[Json]] = {
        Seat: [
            {"number": seat, "late": seat in record.joined_later, **seat_summary(state, seat)}
            for seat in range(len(record.players))
        ],
        Hand: list(hands.values()),
        Change: changes,
        DraftEntry: [{"seat": seat, "entry": entry} for seat, entry in record.unfinished_hand.items()],
        LogEntry: [
            {
                "at": entry.at,
                "action": entry.action.value,
                "position": entry.step,
                "number": entry.hand,
                "before": results(entry.before, entry.step),
                "after": results(entry.after, entry.step),
                "by_seat": entry.by,
            }
            for entry in record.log
        ],
    }
    filled = {model: rows for model, rows in parts.items() if rows}
    return GameRows(game_id or new_id(), record.players, game, filled, record.in_cup, record.rematch)


def _hand_rows(record: GameRecord, state: GameState) -> dict[int, Json]:
    """Return them by position, without the phases that nobody chose, which a correction would make stale."""
    corrected = [step.event.rules for step in record.timeline if isinstance(step.event, CorrectRules)]
    ever_chosen = any(rules.order.players_choose for rules in (record.rules, *corrected))
    played = {} if ever_chosen else {hand.id: hand for hand in state.hands if hand.counted}
    rows = {}
    for step in record.timeline:
        if isinstance(event := step.event, HandEvent):
            hand, results = played.get(event.id), event.results
            stored = (
                dump_entered(hand.deal, results)
                if hand and hand.results == results
                else dump_results(results)
            )
            place = {"position": event.id, "deleted": step.undone}
            rows[event.id] = {**place, "results": stored, "tiebreak": event.tiebreak}
    return rows


def add_games(
    family: Family,
    games: Sequence[GameRows],
    players: Mapping[str, int],
    progress: Callable[[int, int], None] = lambda done, of: None,
) -> None:
    """Insert the games, with the ids that `players` has for their names."""
    place_in_cups(family, games)
    _place_in_series(family, games)
    # In the order of their keys, the indexes grow at one place at a time.
    games = sorted(games, key=lambda rows: rows.id)
    for start in range(0, len(games), _GAMES_PER_INSERT):
        batch = games[start : start + _GAMES_PER_INSERT]
        shared = {"family_id": family.id, "version": 1, "revision": 1}
        _insert(Game, [{"id": rows.id, **shared, **rows.game} for rows in batch])
        parts = [_parts(rows, [players[name] for name in rows.names]) for rows in batch]
        for model in _PARTS:
            _insert(model, [row for own in parts for row in own.get(model, ())])
        progress(start + len(batch), len(games))


def overwrite_game(game: Game, rows: GameRows, player_ids: Sequence[int]) -> None:
    """Give a stored game these rows. It keeps its id, its uuid and its links.

    Its steps keep their ids too, so that a hand waiting on a phone finds its place.
    """
    old = sorted([row.position for row in game.hands] + [row.position for row in game.changes])
    highest = max([game.base_version, *old])
    steps = len(rows.parts.get(Hand, ())) + len(rows.parts.get(Change, ()))
    positions = dict(zip(range(1, steps + 1), chain(old, count(highest + 1)), strict=False))
    # The ids of dropped steps must never come again, so the numbers move as they do in a restore.
    shift = highest - game.base_version if steps < len(old) else 0
    numbers = {
        "base_version": game.base_version + shift,
        "version": game.version + shift + 1,
        "revision": game.revision + shift + 1,
    }
    parts = _parts(rows, player_ids)
    for model in _PARTS:
        db.session.execute(delete(model).where(model.game_id == game.id))
        for row in parts.get(model, ()):
            row |= {"position": positions[row["position"]]} if "position" in row else {}
            row |= {"version": numbers["version"]} if model is Hand else {}
        _insert(model, parts.get(model, ()))
    hands = select(Hand.position).where(Hand.game_id == game.id)
    db.session.execute(
        delete(IdempotencyKey).where(IdempotencyKey.game_id == game.id, IdempotencyKey.position.not_in(hands))
    )
    kept = {"uuid": game.uuid, "import_id": game.import_id}
    db.session.execute(update(Game).where(Game.id == game.id).values(rows.game | numbers | kept))
    db.session.expire(game)


def place_in_cups(family: Family, games: Sequence[GameRows]) -> None:
    """Give the games' rows the ids of their cups, which are added where new."""
    if records := dict.fromkeys(rows.cup for rows in games if rows.cup and not rows.game["cup_id"]):
        cups = take_in_cups(family, records)
        for rows in games:
            rows.game["cup_id"] = rows.game["cup_id"] or (rows.cup and cups[rows.cup].id)


def _place_in_series(family: Family, games: Sequence[GameRows]) -> None:
    """Give each game its series: that of the game which it is a rematch of, or a new one with new links."""
    series_of, rounds = dict[str, Json](), dict[str, set[int]]()
    if any(rows.rematch.of for rows in games):
        shared = (Game.series, Game.guest_secret, Game.view_secret, Game.own_cards_only)
        query = select(Game.uuid, Game.round, *shared).where(Game.family_id == family.id).order_by(Game.round)
        latest = dict[str, Json]()
        for game in db.session.execute(query):
            series_of[game.uuid] = latest.setdefault(game.series, {})
            latest[game.series].update({column.key: getattr(game, column.key) for column in shared})
            rounds.setdefault(game.series, set()).add(game.round)
    for rows in sorted(games, key=lambda rows: rows.rematch.round):
        links = {"guest_secret": new_key(), "view_secret": new_key(), "own_cards_only": False}
        series = series_of.setdefault(rows.rematch.of or rows.game["uuid"], {"series": new_id(), **links})
        number = rows.rematch.round
        if taken := rounds.get(series["series"]):
            # Both places may have played a rematch.
            number = max(taken) + 1 if number in taken else number
            taken.add(number)
        # Guests of the stored games may watch it, as they may a rematch on another evening.
        rows.game.update(series, round=number, scorers_from=number if taken else 1)


def _parts(rows: GameRows, player_ids: Sequence[int]) -> dict[type[Base], list[Json]]:
    parts = {model: [{**row, "game_id": rows.id} for row in own] for model, own in rows.parts.items()}
    for seat, player_id in zip(parts[Seat], player_ids, strict=True):
        seat["player_id"] = player_id
    return parts


def _insert(model: type[Base], rows: Sequence[Json]) -> None:
    if rows:
        db.session.execute(insert(Base.metadata.tables[model.__tablename__]), rows)
