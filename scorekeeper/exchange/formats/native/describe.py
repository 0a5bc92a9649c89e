"""A stored game as plain data, with names in place of ids. docs/export-format.md documents it."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, tzinfo

from ....games.loading import LoadedGame
from ....games.seats import GameNames
from ....models import Change, Cup, Game, Hand, Json, LogEntry
from ....rules.events import write_change
from ....rules.shapes import Context, Dialect
from ....rules.state import GameState, PlayedChange, PlayedHand
from ....storage.codec import load_change
from ...limits import MAX_IDENTITIES

Names = Mapping[int, str]


def describe_game(table: LoadedGame, zone: tzinfo = UTC, *, flagged: bool = True) -> Json:
    """Return all that is needed to replay the game. Adding flags, if `flagged`, doubles the time."""
    game, names = table.game, table.names
    hands = {hand.id: hand for hand in table.state.hands}
    changes = {line.change.id: line for line in table.state.changes}
    return _without_defaults(
        uuid=game.uuid,
        started_at=start_time(game, zone).isoformat(),
        undated=game.undated,
        ended_at=_iso(game.ended_at),
        deleted_at=_iso(game.deleted_at),
        place=game.place,
        note=game.note,
        **_cup(game.cup),
        fingerprint=game.fingerprint,
        rules=game.first_rules,
        players=list(names.values()),
        joined_later=[names[seat.number] for seat in game.seats if seat.late],
        first_dealer=names[game.first_dealer],
        timeline=[
            _hand(row, hands.get(row.position), names, flagged)
            if isinstance(row, Hand)
            else _change(row, changes.get(row.position), table)
            for row in _rows(game)
        ],
        outcome=_outcome(table.state, names),
    )


def describe_extras(
    table: LoadedGame, described: Json, log: Sequence[LogEntry], began_with: str | None
) -> Json:
    """Return what only the JSON export keeps: the log, the unfinished hand, skips, rematch and marks."""
    game, names = table.game, table.names
    steps = {row.position: (step, row) for step, row in enumerate(_rows(game), 1)}
    return _without_defaults(
        rematch=game.round > 1 and {"of": began_with or game.uuid, "round": game.round},
        skipped=[names[seat] for seat in game.skipped],
        unfinished_hand={names[row.seat]: row.entry for row in game.draft},
        # On PostgreSQL a hand may have been saved since the game was read.
        log=[_logged(entry, names, *steps[entry.position]) for entry in log if entry.position in steps],
        marks=" ".join(game.marks),
    )


def start_time(game: Game, zone: tzinfo) -> datetime:
    return game.started_at.replace(tzinfo=None) if game.zoneless else game.started_at.astimezone(zone)


def _cup(cup: Cup | None) -> Json:
    if cup is None:
        return {}
    return {
        "cup": cup.name,
        "ends_cup": cup.awarded,
        "cup_decisions": cup.decisions,
        "cup_identities": cup.identities[-MAX_IDENTITIES:],
    }


def _rows(game: Game) -> list[Hand | Change]:
    rows: list[Hand | Change] = [*game.hands, *game.changes]
    return sorted(rows, key=lambda row: row.position)


def _hand(row: Hand, played: PlayedHand | None, names: Names, flagged: bool) -> Json:
    results = row.results
    if played:
        results = {seat: {"phase": played.results[int(seat)].phase, **r} for seat, r in results.items()}
    return _without_defaults(
        type="tiebreak" if row.tiebreak else "hand",
        results=_results(results, names),
        flags=flagged and played and [flag.code for flag in played.flags],
        undone=row.deleted,
    )


def _change(row: Change, played: PlayedChange | None, table: LoadedGame) -> Json:
    written = write_change(
        load_change(row), Context(Dialect.FILE, GameNames(table)), played.change if played else None
    )
    return {"type": row.kind, **written, **_without_defaults(undone=row.deleted)}


def _results(stored: Json | None, names: Names) -> Json:
    return {
        names[int(seat)]: {"points": result["points"], **_without_defaults(**result)}
        for seat, result in (stored or {}).items()
    }


def _logged(entry: LogEntry, names: Names, step: int, row: Hand | Change) -> Json:
    """Return a log entry, in which `true` stands for the hand's results as the timeline has them."""
    standing = _results(row.results, names) if isinstance(row, Hand) else None
    before, after = _results(entry.before, names), _results(entry.after, names)
    return _without_defaults(
        at=_iso(entry.at),
        action=entry.action,
        step=step,
        hand=entry.number,
        before=before == standing or before,
        after=after == standing or after,
        by=None if entry.by_seat is None else names.get(entry.by_seat),
    )


def _outcome(state: GameState, names: Names) -> Json:
    return {
        "status": state.status.value,
        "winners": [names[seat] for seat in state.winners],
        "totals": {names[standing.seat]: standing.total for standing in state.ranking},
    }


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _without_defaults(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
