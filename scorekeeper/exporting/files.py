"""Writes a family's games to files, cut into parts where one would be too large to import again."""

import codecs
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from itertools import chain
from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import selectinload

from ..games.loading import load_game
from ..games.storing import RecordedGame, record_game
from ..models import Family, Game, LogEntry, db, now
from . import document
from .bgstats import write_bgsplay
from .document import Head, family_head, game_line, write_document
from .tables import (
    HEADINGS,
    Cell,
    ExportWords,
    ListedGame,
    list_of_games,
    long_rows,
    score_sheet,
    summary_of,
    write_csv,
    write_workbook,
)

FAMILY_FORMATS = ("json", "xlsx", "csv")
GAME_FORMATS = ("xlsx", "csv", "bgsplay")
_BATCH = 200
#: For a file's heading.
_SPARE = 1000

Item = TypeVar("Item")


class ExportFile(NamedTuple):
    #: Never holds anything that a user typed.
    name: str
    data: bytes


@dataclass(frozen=True)
class ExportStyle:
    """What depends on who is reading."""

    words: ExportWords
    zone: tzinfo = UTC
    #: Excel expects semicolons wherever the decimal mark is a comma.
    separator: str = ","
    #: The player whose phone it is, if that is known.
    player_id: int | None = None


def export_family(family: Family, format: str, style: ExportStyle) -> list[ExportFile]:
    if format == "json":
        files = json_files(*json_parts(family, zone=style.zone))
    else:
        listed = chain.from_iterable(_batches(family, Game.deleted_at.is_(None)))
        games = (record_game(game, style.zone) for game in listed)
        files = list((_csv_parts if format == "csv" else _xlsx_parts)(games, style))
    return named_files(files, "scorekeeper", format, style.zone)


def json_files(head: Head, parts: Sequence[Sequence[bytes]]) -> list[bytes]:
    return [
        write_document(head, games, **({"part": number, "parts": len(parts)} if parts[1:] else {}))
        for number, games in enumerate(parts, 1)
    ]


def named_files(files: Sequence[bytes], stem: str, format: str, zone: tzinfo) -> list[ExportFile]:
    name = f"{stem}-{now().astimezone(zone):%Y-%m-%d}"
    return [
        ExportFile(f"{name}-part-{number}.{format}" if files[1:] else f"{name}.{format}", data)
        for number, data in enumerate(files, 1)
    ]


def export_game(game: Game, format: str, style: ExportStyle) -> ExportFile:
    day = game.start_in(style.zone).date()
    if format == "bgsplay":
        data = write_bgsplay(load_game(game), style.zone, style.words["about"], style.player_id)
    elif format == "csv":
        data = next(_csv_parts([record_game(game, style.zone)], style))
    else:
        recorded = record_game(game, style.zone)
        sheet = score_sheet(recorded, day, style.words)
        data = write_workbook(sheet, long_rows(recorded, 1, style.zone), style.words)
    return ExportFile(f"phase-10-{day}.{format}", data)


def json_parts(
    family: Family, *only: ColumnElement[bool], zone: tzinfo = UTC
) -> tuple[Head, list[list[bytes]]]:
    """Return the head that each part repeats, and each part's games: all, or `only` those that match."""
    series = select(Game.series, Game.uuid).where(Game.family_id == family.id).order_by(Game.round.desc())
    began_with = {row.series: row.uuid for row in db.session.execute(series)}
    games = []
    for batch in _batches(family, *only):
        logs = defaultdict[str, list[LogEntry]](list)
        logged = select(LogEntry).where(LogEntry.game_id.in_([game.id for game in batch]))
        for entry in db.session.scalars(logged.order_by(LogEntry.id)):
            logs[entry.game_id].append(entry)
        for game in batch:
            games.append(
                game_line(record_game(game, zone, logs[game.id], began_with.get(game.series)).record)
            )
    head = family_head(family)
    room = document.MAX_FILE - len(write_document(head, [])) - _SPARE
    return head, list(_parts(games, lambda game: len(game) + 2, room))


def _batches(family: Family, *only: ColumnElement[bool]) -> Iterator[Sequence[Game]]:
    """Yield the family's games a few at a time, oldest first."""
    wanted = select(Game.id).where(Game.family_id == family.id).order_by(Game.started_at, Game.id)
    ids = db.session.scalars(wanted.where(*only)).all()
    # Seats last: whoever a hand or a change names has one by then.
    loads = [selectinload(part) for part in (Game.hands, Game.changes, Game.draft, Game.seats)]
    for start in range(0, len(ids), _BATCH):
        query = select(Game).where(Game.id.in_(ids[start : start + _BATCH])).options(*loads)
        yield db.session.scalars(query.order_by(Game.started_at, Game.id)).all()


def _parts(games: Iterable[Item], size_of: Callable[[Item], int], room: int) -> Iterator[list[Item]]:
    """Yield the games in parts that fit `room` and `MAX_GAMES`: at least one, even if it is empty."""
    part, used = list[Item](), 0
    for game in games:
        size = size_of(game)
        if part and (used + size > room or len(part) == document.MAX_GAMES):
            yield part
            part, used = [], 0
        part.append(game)
        used += size
    yield part


def _csv_parts(recorded_games: Iterable[RecordedGame], style: ExportStyle) -> Iterator[bytes]:
    games = (
        write_csv(long_rows(recorded, n, style.zone), style.separator)
        for n, recorded in enumerate(recorded_games, 1)
    )
    for part in _parts(games, len, document.MAX_FILE - _SPARE):
        # Without the mark, Excel does not know that it is UTF-8.
        yield b"".join([codecs.BOM_UTF8, write_csv([HEADINGS], style.separator), *part])


def _xlsx_parts(recorded_games: Iterable[RecordedGame], style: ExportStyle) -> Iterator[bytes]:
    games = (
        (
            summary_of(recorded, n, recorded.game.start_in(style.zone).date(), style.words),
            long_rows(recorded, n, style.zone),
        )
        for n, recorded in enumerate(recorded_games, 1)
    )
    for part in _parts(games, _unpacked_size, document.MAX_UNPACKED * 9 // 10):
        first = list_of_games([summary for summary, _ in part], style.words)
        yield write_workbook(first, list(chain.from_iterable(rows for _, rows in part)), style.words)


def _unpacked_size(game: tuple[ListedGame, Sequence[Sequence[Cell]]]) -> int:
    """Return more than the game can take in a workbook, where text may be escaped and written twice."""
    cells = [cell for row in game[1] for cell in row if cell is not None]
    return 60 * len(cells) + 12 * sum(len(cell.encode()) for cell in cells if isinstance(cell, str))
