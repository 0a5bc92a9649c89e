"""Reads our own exports: the JSON document, and the long table of CSV and XLSX."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..exporting.document import VERSION, Head
from ..games.loading import MAX_HANDS
from ..games.names import clean_name
from ..games.record import GameRecord, read_game, short_list, within
from ..models import Json
from ..rules.problems import N_, Refused, quote, refuse
from ..rules.shapes import Context, Dialect, as_list, as_object, read_json, whole_number
from .dates import Calendar, WrittenDate, read_date
from .findings import Findings, IncomingGame, Location
from .grid import HEADING_LINES, Grid, Line, is_export_heading
from .json_text import parse_json
from .limits import check_games
from .options import ImportOptions, Progress
from .sheets.cells import read_mark, read_whole

MAX_PLAYERS_LISTED, MAX_RULES_LISTED = 50_000, 1_000


def read_document(data: Mapping[str, object], progress: Progress) -> tuple[list[IncomingGame], Head]:
    _check_version(data.get("version"))
    listed = as_list("games", data.get("games") or ())
    check_games(len(listed))
    short_list("players", data.get("players") or (), MAX_PLAYERS_LISTED)
    short_list("identities", [*as_object("identities", data.get("identities") or {})], MAX_PLAYERS_LISTED)
    short_list("rule_sets", data.get("rule_sets") or (), MAX_RULES_LISTED)
    head, games = read_json(Head, data, "export", Context(Dialect.FILE)), []
    for index, given in enumerate(listed):
        progress("reading", index, len(listed))
        with within(f"games[{index}]"):
            game = as_object("games", given)
            record = read_game({**game, "rules": game.get("rules") or data.get("usual_rules")}, MAX_HANDS)
        games.append(IncomingGame(record, Location(game=index + 1)))
    return games, replace(head, identities={clean_name(name): own for name, own in head.identities.items()})


def _check_version(version: object) -> None:
    if whole_number("version", version, range(1, 10**9)) > VERSION:
        raise refuse(
            "newer_export",
            N_(
                "This export is in format version %(version)s, from a newer Scorekeeper. This one"
                " reads up to version %(known)s, so update it first."
            ),
            version=version,
            known=VERSION,
        )


def find_heading(grid: Grid) -> Line | None:
    """Return the heading of the long table, or None if the grid is something else."""
    return next((line for line in grid.lines[:HEADING_LINES] if is_export_heading(line.cells)), None)


def read_long_table(
    grid: Grid, heading: Line, options: ImportOptions, findings: Findings
) -> list[IncomingGame]:
    table, games = _LongTable(grid, heading), dict[int | None, list[Line]]()
    lines = [line for line in grid.lines if line.number > heading.number and table.cell(line, "event")]
    calendar = Calendar((table.cell(line, "date") for line in lines), options, findings)
    for line in lines:
        games.setdefault(table.number(line, "game"), []).append(line)
        check_games(len(games))
    return [table.game(own, calendar) for own in games.values()]


class _LongTable:
    """Puts each game's rows together as the JSON export has it, for `read_game`."""

    def __init__(self, grid: Grid, heading: Line) -> None:
        self._grid = grid
        self._columns = {cell.lower(): position for position, cell in enumerate(heading.cells)}
        if missing := [name for name in ("Laid", "Out", "Phase") if name.lower() not in self._columns]:
            raise refuse(
                "export_column_missing", N_("This export has lost its column “%(name)s”."), name=missing[0]
            )

    def cell(self, line: Line, column: str) -> str:
        return line.get(self._columns.get(column))

    def number(self, line: Line, column: str) -> int | None:
        text = self.cell(line, column)
        # Larger than any score, where someone joined with a head start.
        number = int(text) if re.fullmatch("-?[0-9]{1,8}", text) else read_whole(text)
        if text and number is None:
            raise self._unreadable(line, column)
        return number

    def game(self, lines: Sequence[Line], calendar: Calendar) -> IncomingGame:
        first = [line for line in lines if self.cell(line, "event").lower() == "game"]
        at = self._grid.at((first or lines)[-1].number)
        if len(first) != 1:
            raise refuse(
                "game_row_missing", N_("Each game needs exactly one row whose Event is “game”."), at=at
            )
        steps, totals = dict[int, Json](), {}
        for line in lines:
            kind = self.cell(line, "event").lower()
            if kind == "result":
                totals[self.cell(line, "player")] = self.number(line, "total")
            elif kind != "game":
                self._add(steps.setdefault(self.number(line, "step") or 0, {"type": kind}), kind, line)
        data, timeline = self._details(first[0]), [steps[step] for step in sorted(steps)]
        try:
            _check_version(data.get("version"))
            record = read_game({**data, "timeline": timeline, "outcome": {"totals": totals}}, MAX_HANDS)
        except Refused as refused:
            # A path within JSON means nothing in a spreadsheet.
            cause = refused.problems[0]
            cause = replace(cause, params={key: own for key, own in cause.params.items() if key != "within"})
            message = N_("In the game that starts here: %(cause)s")
            raise refuse("game_at_fault", message, at=at, cause=cause) from None
        return IncomingGame(self._dated(record, first[0], calendar), at)

    def _add(self, step: Json, kind: str, line: Line) -> None:
        player, points = self.cell(line, "player"), self.number(line, "points")
        is_hand = kind in ("hand", "tiebreak")
        if step["type"] != kind or (player in step.get("results", ()) if is_hand else len(step) > 1):
            raise refuse(
                "step_repeated", N_("This row repeats a step of its game."), at=self._grid.at(line.number)
            )
        if not is_hand:
            step |= self._details(line) if self.cell(line, "details") else {}
            step |= {"type": kind, "player": player, "points": points or 0}
            return
        step.setdefault("results", {})[player] = {
            "points": points,
            "phase": self.number(line, "phase"),
            **{column: self._switch(line, column) for column in ("laid", "out")},
            **{column: self.cell(line, column) for column in ("cards", "melds")},
        }

    def _details(self, line: Line) -> Mapping[str, object]:
        try:
            return as_object("Details", parse_json(self.cell(line, "details")))
        except Refused:
            raise refuse(
                "details_damaged",
                N_("These details are no longer as they were exported, and cannot be read."),
                at=self._at(line, "details"),
            ) from None

    def _switch(self, line: Line, column: str) -> bool:
        if (mark := read_mark(self.cell(line, column) or "0")) is None:
            raise self._unreadable(line, column)
        return mark

    def _dated(self, record: GameRecord, line: Line, calendar: Calendar) -> GameRecord:
        """Return the game on the date in its row, if someone has changed that since the export."""
        text = self.cell(line, "date")
        written = read_date(text)
        if not text or (written and record.started_at and record.started_at.date() in written[:2]):
            return record
        start = calendar.read(WrittenDate(text, self._at(line, "date"), strict=True))
        return replace(record, started_at=start, undated=False)

    def _unreadable(self, line: Line, column: str) -> Refused:
        return refuse(
            "not_a_number",
            N_("“%(text)s” is not one of the numbers that this column takes."),
            at=self._at(line, column),
            text=quote(self.cell(line, column)),
        )

    def _at(self, line: Line, column: str) -> Location:
        return self._grid.at(line.number, self._columns[column])
