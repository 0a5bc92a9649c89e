"""Games as one long table, a row per player and hand: what our CSV is, and what our XLSX is read from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from ....games.loading import MAX_HANDS, LoadedGame
from ....models import Json
from ....rules.problems import Problem, Refused, quote, refuse
from ...importing.incoming import IncomingGame
from ...importing.reading import Reading
from ...sheets.cells import read_whole
from ...sheets.date_reader import DateReader
from ...sheets.dates import read_date
from ...sheets.grid import HEADING_LINES, Grid, GridLine, is_export_heading
from ..json_fields import compact_json, expect_object, parse_json
from . import VERSION
from .document import check_version
from .restore import restore_game

HEADINGS = (
    *("Game", "Date", "Step", "Event", "Hand", "Player", "Points", "Phase"),
    *("Laid", "Out", "Total", "Rank", "Won", "Cards", "Melds", "Details"),
)
_YES, _NO = ("1", "1.0", "1,0", "yes", "true"), ("0", "0.0", "0,0", "no", "false", "")

Cell = str | int | date | None


def flat_rows(table: LoadedGame, described: Json, number: int) -> list[list[Cell]]:
    """Return the game's rows, without what was undone."""
    day = datetime.fromisoformat(described["started_at"]).date()

    def row(step: int, event: str, **cells: Cell) -> list[Cell]:
        cells |= {"game": number, "date": day, "step": step, "event": event}
        return [cells.get(heading.lower()) for heading in HEADINGS]

    details = {key: value for key, value in described.items() if key not in ("timeline", "outcome")}
    rows = [row(0, "game", details=compact_json({"version": VERSION, **details}))]
    hands = iter(table.state.hands)
    events = [event for event in described.get("timeline", ()) if not event.get("undone")]
    for step, event in enumerate(events, 1):
        if event["type"] not in ("hand", "tiebreak"):
            rest = {key: value for key, value in event.items() if key not in ("type", "player", "points")}
            cells = {"player": event.get("player"), "points": event.get("points")}
            rows.append(row(step, event["type"], **cells, details=compact_json(rest) if rest else None))
            continue
        hand = next(hands)
        for seat, result in hand.results.items():
            cells = {**vars(result), "laid": int(result.laid), "out": int(result.out)}
            total = hand.totals.get(seat)
            rows.append(
                row(step, event["type"], hand=hand.number, player=table.name(seat), total=total, **cells)
            )
    for standing in table.state.ranking:
        cells = {
            "total": standing.total,
            "rank": standing.rank,
            "won": int(standing.seat in table.state.winners),
        }
        rows.append(row(len(events) + 1, "result", player=table.name(standing.seat), **cells))
    return rows


def find_heading(grid: Grid) -> GridLine | None:
    """Return the heading of the long table, or None if the grid is something else."""
    return next((line for line in grid.lines[:HEADING_LINES] if is_export_heading(line.cells)), None)


def read_flat(grid: Grid, heading: GridLine, reading: Reading) -> None:
    flat, games = _FlatReader(grid, heading, reading), dict[int | None, list[GridLine]]()
    lines = [line for line in grid.lines if line.number > heading.number and flat.cell(line, "event")]
    flat.calendar.learn(flat.cell(line, "date") for line in lines)
    for line in lines:
        number = flat.number(line, "game")
        if number not in games:
            games[number] = []
            reading.add(partial(flat.game, games[number]))
        games[number].append(line)


class _FlatReader:
    def __init__(self, grid: Grid, heading: GridLine, reading: Reading) -> None:
        self._grid, self.calendar = grid, DateReader(reading)
        self._columns = {cell.lower(): position for position, cell in enumerate(heading.cells)}
        if missing := [name for name in ("Laid", "Out", "Phase") if name.lower() not in self._columns]:
            raise refuse("export_column_missing", name=missing[0])

    def cell(self, line: GridLine, column: str) -> str:
        return line.get(self._columns.get(column))

    def number(self, line: GridLine, column: str) -> int | None:
        text = self.cell(line, column)
        # Larger than any score, where someone joined with a head start.
        number = int(text) if re.fullmatch("-?[0-9]{1,8}", text) else read_whole(text)
        if text and number is None:
            raise refuse("not_a_number", at=self._grid.spot(line, self._columns[column]), text=quote(text))
        return number

    def game(self, lines: Sequence[GridLine]) -> IncomingGame:
        first = [line for line in lines if self.cell(line, "event").lower() == "game"]
        at = self._grid.spot((first or lines)[-1])
        if len(first) != 1:
            raise refuse("game_row_missing", at=at)
        steps, totals = dict[int, Json](), {}
        for line in lines:
            kind = self.cell(line, "event").lower()
            if kind == "result":
                totals[self.cell(line, "player")] = self.number(line, "total")
            elif kind != "game":
                self._add(steps.setdefault(self.number(line, "step") or 0, {"type": kind}), kind, line)
        data = self._details(first[0])
        try:
            check_version(data.get("version"))
            data |= {"timeline": [steps[step] for step in sorted(steps)], "outcome": {"totals": totals}}
            record = restore_game(data, None, at, MAX_HANDS)
        except Refused as refused:
            # A path within JSON means nothing in a spreadsheet.
            causes = [
                replace(p, params={k: v for k, v in p.params.items() if k != "within"})
                for p in refused.problems
            ]
            raise Refused(
                *(Problem("game_at_fault", {"at": at, "cause": cause}) for cause in causes)
            ) from None
        self._follow_date(record, first[0])
        return record

    def _add(self, event: Json, kind: str, line: GridLine) -> None:
        player, points = self.cell(line, "player"), self.number(line, "points")
        is_hand = kind in ("hand", "tiebreak")
        if event["type"] != kind or (player in event.get("results", ()) if is_hand else len(event) > 1):
            raise refuse("step_repeated", at=self._grid.spot(line))
        if not is_hand:
            event |= self._details(line) if self.cell(line, "details") else {}
            event |= {"type": kind, "player": player, "points": points or 0}
            return
        event.setdefault("results", {})[player] = {
            "points": points,
            "phase": self.number(line, "phase"),
            **{column: self._switch(line, column) for column in ("laid", "out")},
            **{column: self.cell(line, column) for column in ("cards", "melds")},
        }

    def _details(self, line: GridLine) -> Json:
        try:
            return expect_object("Details", parse_json(self.cell(line, "details")))
        except Refused:
            raise refuse("details_damaged", at=self._grid.spot(line, self._columns["details"])) from None

    def _switch(self, line: GridLine, column: str) -> bool:
        text = self.cell(line, column).lower()
        if text not in _YES + _NO:
            raise refuse("not_a_number", at=self._grid.spot(line, self._columns[column]), text=quote(text))
        return text in _YES

    def _follow_date(self, record: IncomingGame, line: GridLine) -> None:
        """Move the game to the date in its row, if someone has changed that since the export."""
        text = self.cell(line, "date")
        written = read_date(text)
        if text and not (written and record.started_at and record.started_at.date() in written[:2]):
            record.undated = False
            record.started_at = self.calendar.of_cell(text, self._grid.spot(line, self._columns["date"]))
