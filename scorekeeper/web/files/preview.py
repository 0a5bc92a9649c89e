"""What the preview shows: the sheet with the role of each row and column, and the games that result."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from flask import render_template

from ...games.names import name_key
from ...games.players import PLAYER_COLOURS, roster
from ...games.rule_sets import rule_sets
from ...i18n.imports import COLUMN_ROLES, LAYOUTS, ROW_ROLES, how_read
from ...i18n.problems import describe_with_key, location_words
from ...i18n.rulesets import rules_name
from ...i18n.translate import _, all_of
from ...importing import options
from ...importing.findings import Location
from ...importing.grid import Line
from ...importing.options import ENCODINGS, KEEP, NEW, SAME, ColumnRole, ImportOptions, RowRole
from ...importing.plan import CheckedGame, Fate, ImportPlan
from ...importing.read import Contents
from ...importing.save import new_home_url
from ...importing.sheets.mapping import HANDS, Table
from ...models import Player
from ...rules.editions import CLASSIC, EDITIONS
from ...rules.problems import Problem
from ...rules.ruleset import Progress as PhaseOrder
from ...rules.state import Status
from ..access import current_family
from ..http.locale import format_date, viewer_zone
from ..setup.presets import SHORT_LISTS

GAMES_PER_PAGE, LINES_PER_PAGE = 30, 60
_MAX_NAMES_SHOWN = 100
_SCORED = (*HANDS, RowRole.GAME, RowRole.BONUS)


class Picker(NamedTuple):
    """The head of a row or a column, which shows its role and changes it."""

    key: str
    at: Location
    role: str
    words: str
    options: Mapping[str, str]


class Cell(NamedTuple):
    text: str
    at: Location
    #: Its classes, and the player whose it is.
    look: str
    owner: str
    #: Of the answer that changes it, if it holds points.
    key: str = ""


class NameLine(NamedTuple):
    #: Of the answer that corrects it.
    key: str
    written: str
    name: str


@dataclass
class Preview:
    options: ImportOptions
    #: The answers as they were typed, also those that make no sense.
    given: Mapping[str, str]
    refusals: list[Problem]
    rows_page: str = ""
    games_page: str = ""
    contents: Contents | None = None
    plan: ImportPlan | None = None
    games: list[CheckedGame] = field(default_factory=list)
    #: How many games there are to show, on all pages.
    listed: int = 0

    def add(self, found: CheckedGame) -> None:
        if found.fate is not Fate.DUPLICATE and not (found.fate is Fate.REPLACES and found.record.deleted_at):
            # If the page asked for is no longer there, the last one stays.
            if self.listed // GAMES_PER_PAGE <= _number(self.games_page):
                self.games = [*self.games[: self.listed % GAMES_PER_PAGE], found]
            self.listed += 1

    def show_nothing_new(self, plan: ImportPlan) -> None:
        """Show a plan that saved nothing. What it took for new may have come with an earlier tap."""
        self.plan, self.listed = plan, plan.fates[Fate.LEFT_OUT]
        self.games = [found for found in self.games if found.fate is Fate.LEFT_OUT]

    def render(self, **more: object) -> tuple[str, int]:
        family, contents = current_family(), self.contents
        findings = self.plan.findings if self.plan else contents.findings if contents else None
        questions = findings.questions if findings else []
        players = {player.name: player for player in roster(family, retired=True)}
        names, tables = self._names(), contents.tables if contents else ()
        lines = [(table, line) for table in tables for line in sorted(table.grid.lines)]
        starts = range(0, len(lines), LINES_PER_PAGE)
        start = starts[min(_number(self.rows_page), len(starts) - 1)] if starts else 0
        page = render_template(
            "files/preview.html",
            preview=self,
            given=self.given,
            refusals=[describe_with_key(problem) for problem in self.refusals],
            questions=questions,
            asked={each.key for kind in questions for question in kind for each in question.fields},
            blocked=bool(self.refusals or (findings and findings.open_questions)),
            notes=findings.notes if findings else [],
            how_read=how_read(contents) if contents else "",
            sheets=[*_sheets(lines[start : start + LINES_PER_PAGE], self.given)],
            row_pages=[location_words(lines[at][0].grid.at(lines[at][1].number)) for at in starts],
            game_pages=range(1, self.listed + 1, GAMES_PER_PAGE),
            worksheets={table.grid.number: table for table in reversed(tables)},
            home_url=new_home_url(family, contents.head) if contents else "",
            names=names[:_MAX_NAMES_SHOWN],
            roster=players,
            looks=self._avatars(players, names),
            rules=_rules_to_offer(),
            ENCODINGS=ENCODINGS,
            LAYOUTS=LAYOUTS,
            ROW_ROLES=ROW_ROLES,
            compare=_compare,
            day_words=format_date,
            place_words=location_words,
            **more,
        )
        return page, 422 if self.refusals else 200

    def _names(self) -> list[NameLine]:
        """Return a line for each person, however many ways the file writes their name.

        After a refusal, only the corrections are known, one of which may have caused it.
        """
        corrected = {key[5:]: name for key, name in self.given.items() if key.startswith("name.")}
        as_corrected = {name_key(written): written for written in corrected}
        lines = dict[str, NameLine]()
        for written, name in (self.plan.names if self.plan else corrected).items():
            key = f"name.{as_corrected.get(name_key(written), written)}"
            lines.setdefault(name_key(written), NameLine(key, written, name))
        return list(lines.values())

    def _avatars(self, known: Mapping[str, Player], names: Sequence[NameLine]) -> dict[str, Player]:
        """Return the players by name, with newcomers as they will look once imported."""
        listed = (
            {name_key(each.name): vars(each) for each in self.contents.head.players} if self.contents else {}
        )
        looks = dict(known)
        for name in [
            *(line.name for line in names),
            *(n for game in self.games for n in game.record.players),
        ]:
            given = {"colour": len(looks) % PLAYER_COLOURS, **listed.get(name_key(name), {}), "name": name}
            looks.setdefault(name, Player(**given))
        return looks


def _compare(*copies: CheckedGame) -> list[tuple[str, list[str]]]:
    """Return what each copy of a game says about its winner, its day, each total, and whatever differs."""
    totals = [{own.names[s.seat]: str(s.total_shown) for s in own.state.ranking} for own in copies]
    names = dict.fromkeys(name for own in totals for name in own)
    rows = [(name, [own.get(name, "") for own in totals]) for name in names]
    rows.insert(0, (_("Winner"), [all_of([own.names[seat] for seat in own.state.winners]) for own in copies]))
    days = ["" if own.record.undated else format_date(own.day(viewer_zone())) for own in copies]
    others = [
        (_("Hands"), [str(len(own.state.hands) or "") for own in copies]),
        (_("Rules"), [rules_name(own.state.rules) for own in copies]),
        (_("Where"), [own.record.place for own in copies]),
        (_("Note"), [own.record.note for own in copies]),
        (_("Unfinished"), ["✓" * (not own.state.ended) for own in copies]),
        (_("Abandoned"), ["✓" * (own.state.status is Status.ABANDONED) for own in copies]),
        (_("The next hand is partly entered"), ["✓" * bool(own.record.unfinished_hand) for own in copies]),
        (_("In the bin"), ["✓" * bool(own.record.deleted_at) for own in copies]),
    ]
    differing = [(label, values) for label, values in others if len(set(values)) > 1]
    return [row for row in [(_("Date"), days), *rows, *differing] if any(row[1])]


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 9 else 0


def _sheets(
    lines: Sequence[tuple[Table, Line]], given: Mapping[str, str]
) -> Iterator[tuple[Table, Sequence[Sequence[Picker | Cell | None]]]]:
    """Yield each table with its cells as the file has them, behind a row and a column of pickers."""
    for _id, pairs in groupby(lines, lambda pair: id(pair[0])):
        tables, own = zip(*pairs, strict=True)
        table: Table = tables[0]
        # A later page shows the names too.
        shown = [table.heading, *own] if 0 < table.heading.number < own[0].number else own
        positions = [p for p in range(len(table.columns)) if any(line.get(p) for line in table.grid.lines)]
        cells: list[Sequence[Picker | Cell | None]] = [[None, *(_column(table, p, given) for p in positions)]]
        cells += [[_row(table, line, given), *(_cell(table, line, p) for p in positions)] for line in shown]
        yield table, [*zip(*cells, strict=True)] if table.grid.turned else cells


def _row(table: Table, line: Line, given: Mapping[str, str]) -> Picker:
    at, role = table.grid.at(line.number), table.rows[line.number]
    offered = {str(each): _(ROW_ROLES[each]) for each in options.ROW_ROLES} | {NEW: _("New game from here")}
    return _picker(f"line.{at.key}", at, role, ROW_ROLES.get(role), offered, given)


def _column(table: Table, position: int, given: Mapping[str, str]) -> Picker:
    role = table.columns[position].role
    offered = {str(each): _(COLUMN_ROLES[each]) for each in options.COLUMN_ROLES}
    if position:
        offered[NEW] = _("New game from here")
    elif table.grid.offset:
        offered[SAME] = _("The same game")
    return _picker(
        table.column_key(position), table.grid.at(0, position), role, COLUMN_ROLES.get(role), offered, given
    )


def _picker(
    key: str, at: Location, role: str, label: str | None, offered: dict[str, str], given: Mapping[str, str]
) -> Picker:
    """Return a picker whose first option stands for no answer, and so for the role that was guessed."""
    words = _(label) if label else "?"
    if key in given:
        other = {given[key]: words} if given[key] == KEEP or given[key] not in offered else {}
        return Picker(key, at, role, words, {"": _("As recognised"), **other, **offered})
    return Picker(
        key, at, role, words, {"": words} | {value: own for value, own in offered.items() if value != role}
    )


def _cell(table: Table, line: Line, position: int) -> Cell:
    (column, owner), row = table.columns[position], table.rows[line.number]
    at, look = table.grid.at(line.number, position), f"row-{row} column-{column}"
    editable = column is ColumnRole.POINTS and row in _SCORED
    return Cell(
        line.get(position),
        at,
        look,
        owner if isinstance(owner, str) else line.get(owner),
        f"cell.{at.key}" if editable else "",
    )


def _rules_to_offer() -> dict[str, str]:
    """Return the names of the rules to choose from, by their value in the form."""
    variants = [
        *(replace(CLASSIC, phases=CLASSIC.phases[part]) for part in SHORT_LISTS.values()),
        *(replace(CLASSIC, progress=order) for order in PhaseOrder),
        *EDITIONS.values(),
    ]
    offered = {json.dumps(rules.to_dict()): rules_name(rules) for rules in variants}
    return offered | {json.dumps(saved.rules.to_dict()): saved.name for saved in rule_sets(current_family())}
