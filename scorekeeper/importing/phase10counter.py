"""Reads backups of the Android app Phase10Counter: SQLite databases, which are trusted in nothing.

The app knows each player's scores and ticked phases, but no hands, and a zero only if one was typed.
"""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from ..games.loading import MAX_HANDS
from ..games.record import MAX_STORED_NOTE, GameRecord, timeline_of
from ..games.starting import checked_head_starts
from ..rules.editions import EDITIONS
from ..rules.events import End, Event, HandEvent, HeadStart, Totals
from ..rules.hands import POINTS, Result, infer_laid
from ..rules.phases import Phase
from ..rules.problems import N_, Refused, quote, refuse
from ..rules.replay import Replay
from ..rules.ruleset import Rules
from .findings import Findings, IncomingGame, Location
from .limits import check_games
from .matching import fingerprint
from .options import YEARS, ImportOptions
from .sheets.cells import TOTALS

#: Of all its tables together.
MAX_DATABASE_ROWS = 400_000

_EDITIONS = {"standard": "classic", "flip": "flip", "masters": "masters"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
#: Bytes of one value, and so also of one table's definition.
_MAX_VALUE = 20_000
#: Of SQLite's machine. It takes about seven to load a table's definition, or to read a row.
_STEPS_FOR_SCHEMA, _STEPS_FOR_ROWS = 3_000, 20 * MAX_DATABASE_ROWS
#: The columns that hold text. All others that are read hold whole numbers.
_TEXTS = ("name", "gameType")
#: What stands in for the columns that came with the schemas 5 and 6.
_BEFORE_IT_CAME = {"gameType": "'standard'", "order_index": "0"}
_ALTERED = N_(
    "This database is not laid out as Phase10Counter's backups are. It was altered, or"
    " comes from a version of that app which Scorekeeper does not know yet."
)
_DAMAGED = N_("This database is damaged or incomplete. Make a new backup, and import that.")


@dataclass(slots=True)
class CountedPlayer:
    name: str
    #: Each score that was typed, in order.
    points: list[int] = field(default_factory=list)
    #: The numbers of the phases ticked off, from 1.
    ticked: list[int] = field(default_factory=list)


@dataclass(slots=True)
class CountedGame:
    name: str
    kind: str
    #: In milliseconds since 1970: when it was made, which a reset does not change, and each score typed.
    created: int
    typed: list[int] = field(default_factory=list)
    #: By their ids, in the order of the app's screen.
    players: dict[int, CountedPlayer] = field(default_factory=dict)


def read_backup(data: bytes, options: ImportOptions, findings: Findings) -> list[IncomingGame]:
    """Return the backup's games, oldest first. Raises `Refused` if it is damaged or another database."""
    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            backup = _Backup(connection, data)
            counted = _games(backup)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # Only the limits on steps interrupt it.
        interrupted = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT
        raise (_too_large() if interrupted else refuse("database_damaged", _DAMAGED)) from error
    if not counted:
        raise refuse("counter_empty", N_("This backup of Phase10Counter has no games."))
    if backup.has_high_scores:
        message = N_("The app's high scores hold only a name and a total each, so they were left out.")
        findings.note(None, "high_scores_left_out", message)
    games = (_game(game, number, options, findings) for number, game in enumerate(counted, 1))
    return [game for game in games if game]


def _game(game: CountedGame, number: int, options: ImportOptions, findings: Findings) -> IncomingGame | None:
    """Return the game hand by hand where its scores line up, and otherwise by totals and phases."""
    title = findings.shortened(game.name, MAX_STORED_NOTE, Location(game=number))
    at, players = Location(game=number, title=quote(title)), game.players.values()
    if not findings.has_enough_players(len(players), at):
        return None
    totals = [sum(player.points) for player in players]
    if not all(abs(total) in TOTALS for total in totals):
        findings.note(
            at, "total_impossible", N_("A total in this game is too large to be real, so it was left out.")
        )
        return None
    rules = options.rules_for(len(players), EDITIONS[_EDITIONS.get(game.kind, "classic")])
    if game.kind not in _EDITIONS and not options.rules:
        findings.note(
            at,
            "game_type_unknown",
            N_("The game type “%(text)s” is not known, so the classic rules were used."),
            text=quote(game.kind),
        )
    # Under rules with fewer phases, the boxes of the others mean nothing.
    ticked = [{phase.number for phase in rules.phases}.intersection(player.ticked) for player in players]
    if not any(totals) and not any(ticked):
        findings.note(at, "game_not_begun", N_("Nothing was scored in this game, so it was left out."))
        return None
    events = _hands(rules, [player.points for player in players], ticked)
    if not events:
        findings.note(
            at,
            "scores_out_of_line",
            N_(
                "The scores do not line up into hands that fit the phases, so only totals and phases"
                " are kept."
            ),
        )
        events = _without_hands(rules, totals, ticked)
    names, created = findings.seat_names([player.name for player in players], at), _moment(game.created)
    typed = [moment for moment in map(_moment, game.typed) if moment]
    record = GameRecord(
        started_at=min(typed, default=created),
        ended_at=max(typed, default=None),
        note=title,
        fingerprint=fingerprint(names, [totals], created),
        rules=rules,
        players=names,
        timeline=timeline_of(events),
    )
    if not record.replay().ended and options.get("unfinished") == "end":
        record = replace(record, timeline=timeline_of([*events, End()]))
    return IncomingGame(record, at)


def _hands(rules: Rules, scores: Sequence[Sequence[int]], ticked: Sequence[Collection[int]]) -> list[Event]:
    """Return the hands that the scores make, or none unless they line up and fit the phases ticked."""
    if len(set(map(len, scores))) > 1 or not 0 < len(scores[0]) <= MAX_HANDS:
        return []
    hands, seats = list(zip(*scores, strict=True)), range(len(scores))
    if not all(hand.count(0) == 1 and all(points in POINTS for points in hand) for hand in hands):
        return []
    likely = [_likely_laid(rules, scores[seat], len(ticked[seat])) for seat in seats]
    replay, events, results = Replay(rules, seats, 0), list[Event](), dict[int, Result]()
    for index, hand in enumerate(hands):
        deal = replay.deal()
        if deal is None or deal.tiebreak:
            return []
        results = {
            seat: _result(rules, hand[seat], deal.choices[seat], ticked[seat], likely=index in likely[seat])
            for seat in seats
        }
        events.append(HandEvent(index + 1, results))
        replay.add(events[-1])
    # The last hand's phases are often not ticked off, least of all once the game is won.
    fits = all(
        len(standing.completed) - len(ticked[standing.seat]) in (0, results[standing.seat].laid)
        for standing in replay.state().standings
    )
    return events if fits or not any(ticked) else []


def _likely_laid(rules: Rules, scores: Sequence[int], phases: int) -> set[int]:
    """Return the hands in which someone most likely laid that many phases: those with the fewest points."""
    winning = len(scores) - 1 if phases == len(rules.phases) else None
    return set(sorted(range(len(scores)), key=lambda index: (index != winning, scores[index]))[:phases])


def _result(
    rules: Rules, points: int, choices: Sequence[Phase], ticked: Collection[int], *, likely: bool
) -> Result:
    certain = not points or infer_laid(rules, choices, points)
    laid = likely if certain is None else certain
    phase = min(choices, key=lambda p: (p.number not in ticked, infer_laid(rules, [p], points) is False))
    return Result(not points, laid, points, rules.order.phase_played(phase, laid=laid))


def _without_hands(rules: Rules, totals: Sequence[int], ticked: Sequence[Collection[int]]) -> list[Event]:
    """Return a finished game if someone has every phase, and otherwise one that carries on from here."""
    finishers = [seat for seat, done in enumerate(ticked) if len(done) == len(rules.phases)]
    if not any(ticked):
        # Someone has laid by now, so the boxes were not used, and only the totals are known.
        return [Totals.of(totals, [])]
    if not finishers:
        numbers = [phase.number for phase in rules.phases]
        behind = [sorted(done) if rules.order.chosen(1) else numbers[: len(done)] for done in ticked]
        starts = [
            HeadStart(seat=seat, completed=(*done,), points=totals[seat]) for seat, done in enumerate(behind)
        ]
        # In ten hands, for one, nobody can be ahead of the others.
        with suppress(Refused):
            return [*checked_head_starts(starts, [""] * len(starts), rules)]
    best = [seat for seat in finishers if totals[seat] == min(totals[other] for other in finishers)]
    # The app does not know who won a tie-break.
    return [Totals.of(totals, [] if best[1:] else best, [len(done) for done in ticked])]


def _moment(milliseconds: int) -> datetime | None:
    with suppress(OverflowError):
        moment = _EPOCH + timedelta(milliseconds=milliseconds)
        return moment if milliseconds > 0 and moment.year in YEARS else None
    return None


def _games(backup: "_Backup") -> list[CountedGame]:
    games = dict[int, CountedGame]()
    for game_id, *about in backup.rows("Game", "game_id", "name", "gameType", "timestampCreated"):
        games[game_id] = CountedGame(*about)
        check_games(len(games))
    players = backup.rows("Player", "order_index", "player_id", "game_id", "name")
    for _, player_id, game_id, name in sorted(players):
        if game := games.get(game_id):
            game.players[player_id] = CountedPlayer(name)
    scores = backup.rows("PointHistory", "pointId", "game_id", "player_id", "point", "timestampCreated")
    for _, game_id, player_id, points, typed in sorted(scores):
        if (game := games.get(game_id)) and player_id in game.players:
            game.players[player_id].points.append(points)
            game.typed.append(typed)
    for game_id, player_id, phase, is_open in backup.rows("Phases", "game_id", "player_id", "phase", "open"):
        if not is_open and (game := games.get(game_id)) and player_id in game.players:
            game.players[player_id].ticked.append(phase + 1)
    return sorted(games.values(), key=lambda game: game.created)


class _Backup:
    """A database that holds nothing but plain tables, so that reading it runs none of its code."""

    def __init__(self, connection: sqlite3.Connection, data: bytes) -> None:
        self._connection, self._rows_read = connection, count(1)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE)
        connection.text_factory = lambda text: text.decode(errors="replace")
        # These two bytes may ask for a write-ahead log, which a database in memory cannot have.
        connection.deserialize(data[:18] + b"\1\1" + data[20:])
        self._allow(_STEPS_FOR_SCHEMA)
        connection.executescript("PRAGMA query_only=1; PRAGMA trusted_schema=0; PRAGMA cell_size_check=1")
        schema = connection.execute("SELECT name, CAST(sql AS TEXT) FROM sqlite_master").fetchall()
        names = {name for name, _ in schema}
        if {"family", "game", "alembic_version"} <= names:
            raise refuse(
                "our_database",
                N_(
                    "This is a backup of Scorekeeper's own database. Whoever runs the server can bring it"
                    " back with “scorekeeper restore”. To add games to a family, import an export instead."
                ),
            )
        if "PlayerData" in names:
            raise refuse(
                "counter_too_old",
                N_(
                    "This backup is from an early version of Phase10Counter. Update that app, and make a"
                    " new backup."
                ),
            )
        if not {"Game", "Player", "PointHistory", "Phases"} <= names:
            raise refuse(
                "other_database",
                N_("This database is no backup of Phase10Counter, and no other kind can be imported."),
            )
        plain = ("CREATE TABLE ", "CREATE INDEX ", "CREATE UNIQUE INDEX ")
        if not all(sql is None or sql.startswith(plain) for _, sql in schema):
            raise refuse("counter_altered", _ALTERED)
        self._allow(_STEPS_FOR_ROWS)
        self.has_high_scores = "Highscore" in names and any(connection.execute("SELECT 1 FROM Highscore"))

    def _allow(self, steps: int) -> None:
        thousands = count(1)
        self._connection.set_progress_handler(lambda: next(thousands) * 1000 >= steps, 1000)

    def rows(self, table: str, *names: str) -> Iterator[tuple[Any, ...]]:
        """Yield these columns of each row. Raises `Refused` if one is missing or has another type."""
        columns = self._connection.execute(f"PRAGMA table_xinfo({table})").fetchall()
        values = _BEFORE_IT_CAME | {name: name for _, name, *_ in columns}
        if any(generated for *_, generated in columns) or not values.keys() >= set(names):
            raise refuse("counter_altered", _ALTERED)
        listed = ", ".join(f"substr({values[n]}, 1, 100)" if n in _TEXTS else values[n] for n in names)
        types = tuple(str if name in _TEXTS else int for name in names)
        for row in self._connection.execute(f"SELECT {listed} FROM {table} NOT INDEXED"):
            if tuple(map(type, row)) != types:
                raise refuse("database_damaged", _DAMAGED)
            if next(self._rows_read) > MAX_DATABASE_ROWS:
                raise _too_large()
            yield row


def _too_large() -> Refused:
    return refuse(
        "database_too_large",
        N_("A database may have at most %(rows)s rows, in a few hundred tables."),
        rows=MAX_DATABASE_ROWS,
    )
