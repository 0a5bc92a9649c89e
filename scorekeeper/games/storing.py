"""Turns a `GameRecord` into rows and back, whether the game is begun at the table, imported or simulated.

`game_rows` does the costly part and needs no lock. The functions that write are for use inside `writing`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from itertools import chain, count
from typing import NamedTuple, TypedDict, TypeVar, Unpack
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
    LogEntry,
    Results,
    Seat,
    SyncStatus,
    db,
    new_edit_id,
    new_id,
    new_key,
    now,
)
from ..rules.events import HandEvent, write_change
from ..rules.replay import phases_were_chosen
from ..rules.ruleset import Rules
from ..rules.shapes import STORED
from ..rules.state import GameState
from .cups import CupRecord, take_in_cups
from .log import Action
from .record import MAX_IDENTITIES, GameRecord, Logged, Outcome, Rematch, Step
from .summary import GameSummary, game_summary, seat_summary

_GAMES_PER_INSERT = 500
_PARTS = (Seat, Hand, Change, DraftEntry, LogEntry)

T = TypeVar("T")
#: By column.
Row = dict[str, object]


class Circumstances(TypedDict, total=False):
    """The columns that depend on how a game came here."""

    started_at: datetime
    cup_id: str | None
    import_id: int | None
    edit_ids: tuple[str, ...]
    sync_status: str


class GameColumns(GameSummary, Circumstances):
    uuid: str
    fingerprint: str | None
    first_rules: Rules
    first_dealer: int
    zoneless: bool
    undated: bool
    ended_at: datetime | None
    deleted_at: datetime | None
    place: str
    note: str
    skipped: list[int]


@dataclass(frozen=True, slots=True)
class GameRows:
    """The rows of one game. They lack the ids of the family, the cup, the series and the players."""

    id: str
    names: Sequence[str]
    game: GameColumns
    parts: Mapping[type[Base], Sequence[Row]]
    cup: CupRecord | None
    rematch: Rematch

    @property
    def keys(self) -> list[str]:
        """Its uuid and any fingerprint, by which another copy of it is known."""
        return [key for key in (self.game["uuid"], self.game["fingerprint"]) if key]


def game_rows(
    record: GameRecord, state: GameState, game_id: str = "", **columns: Unpack[Circumstances]
) -> GameRows:
    """Return the rows that will store the game, which replays to this `state`."""
    start = record.started_at or now()
    game: GameColumns = {
        "uuid": record.uuid or str(uuid4()),
        "fingerprint": record.fingerprint,
        "first_rules": record.rules,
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
        **columns,
    }
    hands, changes = _stored_hands(record, state), list[Row]()
    for step in record.timeline:
        if not isinstance(change := step.event, HandEvent):
            details = {"kind": change.kind.value, "details": write_change(change, STORED)}
            changes.append({"position": change.id, "deleted": step.undone, **details})

    def results(logged: Results | bool, position: int) -> Results | None:
        return hands[position] if logged is True else None if logged is False else logged

    parts: dict[type[Base], list[Row]] = {
        Seat: [
            {"number": seat, "late": seat in record.joined_later, **seat_summary(state, seat)}
            for seat in range(len(record.players))
        ],
        Hand: [
            {
                "position": hand.id,
                "deleted": step.undone,
                "results": hands[hand.id],
                "tiebreak": hand.tiebreak,
            }
            for step in record.timeline
            if isinstance(hand := step.event, HandEvent)
        ],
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


def _stored_hands(record: GameRecord, state: GameState) -> dict[int, Results]:
    """Return results by position, without the phases that nobody chose, which a correction makes stale."""
    ever_chosen = phases_were_chosen(record.rules, [step.event for step in record.timeline])
    stored = {
        step.event.id: step.event.results for step in record.timeline if isinstance(step.event, HandEvent)
    }
    for hand in () if ever_chosen else state.hands:
        if hand.counted and hand.results == stored[hand.id]:
            stored[hand.id] = hand.deal.as_stored(hand.results)
    return stored


def add_games(
    family: Family,
    games: Sequence[GameRows],
    players: Mapping[str, int],
    progress: Callable[[int, int], None] = lambda done, of: None,
) -> None:
    """Insert the games, with the ids that `players` has for their names."""
    place_in_cups(family, games)
    series = _series_columns(family, games)
    # In the order of their keys, the indexes grow at one place at a time.
    games = sorted(games, key=lambda rows: rows.id)
    for start in range(0, len(games), _GAMES_PER_INSERT):
        batch = games[start : start + _GAMES_PER_INSERT]
        shared = {"family_id": family.id, "version": 1, "revision": 1}
        _insert(Game, [{"id": rows.id, **shared, **series[rows.id], **rows.game} for rows in batch])
        parts = [_parts(rows, [players[name] for name in rows.names]) for rows in batch]
        for model in _PARTS:
            _insert(model, [row for own in parts for row in own.get(model, ())])
        progress(start + len(batch), len(games))


def overwrite_game(game: Game, rows: GameRows, player_ids: Sequence[int]) -> None:
    """Give a stored game these rows. It keeps its id, its uuid and its links.

    Its steps keep their ids too, so that a hand waiting on a phone finds its place.
    """
    old = [row.position for row in game.timeline]
    highest = max([game.base_version, *old])
    steps = len(rows.parts.get(Hand, ())) + len(rows.parts.get(Change, ()))
    positions = dict[object, int](zip(range(1, steps + 1), chain(old, count(highest + 1)), strict=False))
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
    db.session.execute(update(Game).where(Game.id == game.id).values({**rows.game, **numbers, **kept}))
    db.session.expire(game)


def place_in_cups(family: Family, games: Sequence[GameRows]) -> None:
    """Give the games' rows the ids of their cups, which are added where new."""
    if records := dict.fromkeys(rows.cup for rows in games if rows.cup and not rows.game["cup_id"]):
        cups = take_in_cups(family, records)
        for rows in games:
            if rows.cup and not rows.game["cup_id"]:
                rows.game["cup_id"] = cups[rows.cup].id


def _series_columns(family: Family, games: Sequence[GameRows]) -> dict[str, Row]:
    """Return by id each game's series: that of the game which it is a rematch of, or a new one."""
    found, series_of, rounds = dict[str, Row](), dict[str, Row](), dict[object, set[int]]()
    if any(rows.rematch.of for rows in games):
        shared = (Game.series, Game.guest_secret, Game.view_secret, Game.own_cards_only)
        query = select(Game.uuid, Game.round, *shared).where(Game.family_id == family.id).order_by(Game.round)
        latest = dict[str, Row]()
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
        found[rows.id] = {**series, "round": number, "scorers_from": number if taken else 1}
    return found


def _parts(rows: GameRows, player_ids: Sequence[int]) -> dict[type[Base], list[Row]]:
    parts = {model: [{**row, "game_id": rows.id} for row in own] for model, own in rows.parts.items()}
    for seat, player_id in zip(parts[Seat], player_ids, strict=True):
        seat["player_id"] = player_id
    return parts


def _insert(model: type[Base], rows: Sequence[Row]) -> None:
    if rows:
        db.session.execute(insert(Base.metadata.tables[model.__tablename__]), rows)


class RecordedGame(NamedTuple):
    """A stored game as files have it, with its state. Both number its seats and steps anew."""

    game: Game
    record: GameRecord
    state: GameState

    def name(self, seat: int) -> str:
        return self.record.players[seat]


def record_game(
    game: Game, zone: tzinfo = UTC, log: Sequence[LogEntry] = (), began_with: str | None = None
) -> RecordedGame:
    """Return a stored game with this `log`, oldest first. `began_with` is the uuid of its series' first."""
    record = _stored_record(game, zone, log, began_with)
    state = record.replay()
    hands, changes = {hand.id: hand for hand in state.hands}, {c.change.id: c.change for c in state.changes}

    def as_played(step: Step) -> Step:
        event = step.event
        if not (isinstance(event, HandEvent) and (hand := hands.get(event.id))):
            return replace(step, played=changes.get(event.id))
        results = {s: replace(r, phase=r.phase or hand.results[s].phase) for s, r in event.results.items()}
        return Step(replace(event, results=results), flags=[flag.code for flag in hand.flags])

    totals = {standing.seat: standing.total for standing in state.ranking}
    outcome = Outcome(state.status.value, state.winners, totals)
    return RecordedGame(
        game, replace(record, timeline=(*map(as_played, record.timeline),), outcome=outcome), state
    )


def _stored_record(game: Game, zone: tzinfo, log: Sequence[LogEntry], began_with: str | None) -> GameRecord:
    """Return what the rows say, without what only a replay can tell."""
    rows, cup = game.timeline, game.cup
    # Seat numbers have gaps where an unused seat was forgotten.
    seats = {seat.number: index for index, seat in enumerate(game.seats)}
    places = {row.position: place for place, row in enumerate(rows, 1)}

    def by_seat(values: Mapping[int, T]) -> dict[int, T]:
        return {seats[seat]: value for seat, value in values.items()}

    def step(row: Hand | Change) -> Step:
        if isinstance(row, Change):
            change = replace(row.event, id=places[row.position])
            return Step(change.reseated(seats.get) or change, row.deleted)
        return Step(HandEvent(places[row.position], by_seat(row.results), row.tiebreak), row.deleted)

    def logged(entry: LogEntry) -> Logged:
        row = rows[places[entry.position] - 1]
        standing = row.results if isinstance(row, Hand) else None
        before, after = (
            (results == standing or by_seat(results)) if results else False
            for results in (entry.before, entry.after)
        )
        by = None if entry.by_seat is None else seats.get(entry.by_seat)
        return Logged(entry.at, Action(entry.action), places[entry.position], entry.number, before, after, by)

    return GameRecord(
        uuid=game.uuid,
        started_at=game.start_in(zone),
        undated=game.undated,
        ended_at=game.ended_at,
        deleted_at=game.deleted_at,
        place=game.place,
        note=game.note,
        cup=game.cup_name,
        ends_cup=cup.awarded if cup else False,
        cup_decisions=cup.decisions if cup else 0,
        cup_identities=cup.identities[-MAX_IDENTITIES:] if cup else (),
        fingerprint=game.fingerprint,
        rules=game.first_rules,
        players=tuple(seat.player.name for seat in game.seats),
        joined_later=tuple(seats[seat.number] for seat in game.seats if seat.late),
        first_dealer=seats[game.first_dealer],
        timeline=(*map(step, rows),),
        rematch=Rematch(began_with or game.uuid, game.round) if game.round > 1 else Rematch(),
        skipped=tuple(seats[seat] for seat in game.skipped),
        unfinished_hand=by_seat({row.seat: row.entry for row in game.draft}),
        # On PostgreSQL a hand may have been saved since the game was read.
        log=tuple(logged(entry) for entry in log if entry.position in places),
        edit_ids=game.edit_ids,
    )
