"""A mapping, which gives each row and column of a table a role, and the rows of scores that follow from it.

Nothing here guesses. Where the file has its players in rows, the table's grid is turned.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple, Self

from ...games.names import name_key
from ..dates import read_date
from ..findings import AnswerField, Location
from ..grid import Grid, Line
from ..options import ABSENT, ColumnRole, ImportOptions, Layout, RowRole
from .cells import (
    BLANK,
    NOT_THERE,
    Keyword,
    Score,
    is_dash,
    is_figure,
    keyword_of,
    label_of,
    read_decimal,
    read_mark,
    read_number,
    read_score,
    split_names,
    split_points,
)

HANDS = (RowRole.HAND, RowRole.NEW, RowRole.NEW_OR_SAME)
#: The columns that are one player's.
OWNED = (ColumnRole.POINTS, ColumnRole.PHASE, ColumnRole.LAID, ColumnRole.TOTAL)
_WITH_SCORES = (*HANDS, RowRole.GAME, RowRole.SUM, RowRole.BONUS)
_DAY = (ColumnRole.YEAR, ColumnRole.MONTH, ColumnRole.DATE)
_name_key = lru_cache(name_key)


class Column(NamedTuple):
    role: ColumnRole
    #: Whose it is: a name, or the position of the column that has the name in each row.
    owner: str | int = ""


@dataclass(frozen=True)
class Table:
    """The lines under one heading, with their titles, in the order in which they are read."""

    grid: Grid
    heading: Line
    columns: Sequence[Column] = ()
    #: By the line's number.
    rows: Mapping[int, RowRole] = field(default_factory=dict)
    #: None if that is not clear.
    layout: Layout | None = Layout.POINTS
    #: The worksheet has other headings too, so the key of a column has to say under which it stands.
    one_of_several: bool = False
    #: The titles that do not look like Phase 10, by the number of each line that they go with.
    other_titles: Mapping[int, str] = field(default_factory=dict)
    #: All points are written below zero.
    negated: bool = False
    #: A cell such as "3|15" has the phase first.
    phase_first: bool = False

    @cached_property
    def _positions(self) -> dict[ColumnRole, list[int]]:
        return {
            role: [p for p, column in enumerate(self.columns) if column.role is role] for role in ColumnRole
        }

    def positions(self, role: ColumnRole) -> list[int]:
        return self._positions[role]

    def cell(self, line: Line, *roles: ColumnRole) -> str:
        """Return the first text that the line has in a column of these roles."""
        return next((text for role in roles for p in self._positions[role] if (text := line.get(p))), "")

    def scores(self, line: Line) -> list[str]:
        return [line.get(position) for position in self._positions[ColumnRole.POINTS]]

    def read_score(self, text: str) -> Score | None:
        """Return the cell's score, in the way that this table writes them."""
        score = read_score(text)
        if self.layout is Layout.WINS and (mark := read_mark(text)) is not None:
            return Score(int(mark))
        if score and score.points and self.layout is Layout.PHASES:
            return Score(None, score.points)
        if score and self.phase_first and score.phase is not None:
            return Score(score.phase, score.points)
        return score._replace(points=-score.points) if score and score.points and self.negated else score

    def read_points(self, text: str) -> float | None:
        """Return the cell's points, or any other number that it holds, such as an average."""
        return score.points if (score := self.read_score(text)) else read_decimal(text)

    def with_rows(self, roles: Mapping[int, RowRole]) -> Self:
        return replace(self, rows={**self.rows, **roles})

    def is_above_heading(self, line: Line) -> bool:
        return line.number < self.heading.number and self.grid.lines[0].number != self.heading.number

    def is_unsaved(self, line: Line, position: int) -> bool:
        """Return whether the cell is a formula that was saved without its value."""
        return bool(self.grid.unsaved) and self.grid.at(line.number, position)[:2] in self.grid.unsaved

    def lines(self, *roles: RowRole) -> list[Line]:
        return [line for line in self.grid.lines if self.rows[line.number] in roles]

    def column_key(self, position: int, kind: str = "column") -> str:
        return f"{kind}.{self.grid.at(self.heading.number * self.one_of_several, position).key}"

    @cached_property
    def players(self) -> dict[str | int, list[int]]:
        """The positions of each owner's columns, for those with points; without any, the lists of names."""
        owned = defaultdict(list)
        for position, (role, owner) in enumerate(self.columns):
            if role in OWNED and owner != "":
                owned[owner].append(position)
        points = set(self.positions(ColumnRole.POINTS))
        scored = {owner: positions for owner, positions in owned.items() if points.intersection(positions)}
        seated = [
            p for p, (role, owner) in enumerate(self.columns) if role is ColumnRole.PLAYER or owner == p
        ]
        return scored or {position: [] for position in seated}

    @property
    def by_hand(self) -> bool:
        """Whether its rows are known to be hands, rather than whole games."""
        return self.layout in (Layout.POINTS, Layout.RUNNING)

    @property
    def has_phases(self) -> bool:
        cells = (cell for line in self.lines(*HANDS)[:5] for cell in self.scores(line))
        within = any((read_score(cell) or BLANK).phase is not None for cell in cells)
        return within or bool(self.positions(ColumnRole.PHASE) or self.lines(RowRole.PHASES))

    @cached_property
    def counts_hands(self) -> bool:
        """Whether it numbers its hands, rather than only its rows."""
        for position in self.positions(ColumnRole.HAND):
            cells = (line.get(position) for line in self.grid.lines[:20])
            labelled = any(label_of(cell) and not is_figure(cell) for cell in cells)
            return labelled or self.is_long or keyword_of(self.heading.get(position)) is Keyword.HAND
        return False

    @cached_property
    def is_long(self) -> bool:
        """Whether it has a row for each player of each hand or game."""
        owner, *others = [*self.players] or [""]
        if others or not isinstance(owner, int):
            return False
        lists = (len(split_names(line.get(owner))) > 1 for line in self.grid.lines)
        return bool(self.players[owner]) or not any(lists)


def column_answer(
    options: ImportOptions, grid: Grid, heading: Line, position: int, kind: str = "column"
) -> str:
    """Return what the user said of the column under this heading, or else of the whole column."""
    keys = (f"{kind}.{grid.at(line, position).key}" for line in (heading.number, 0))
    return next(filter(None, map(options.get, keys)), "") if kind in options.kinds else ""


def row_answer(options: ImportOptions, grid: Grid, line: Line, kind: str = "line") -> str:
    return (options.get(f"{kind}.{grid.at(line.number).key}") or "") if kind in options.kinds else ""


class Entry(NamedTuple):
    """What a row has for one player."""

    name: str
    #: The line and the position of their points.
    line: Line
    position: int | None
    #: With the user's correction. None if it cannot be read.
    score: Score | None
    #: What the file has, where that is a number.
    written: int | None = None
    corrected: bool = False
    #: Their running total, where that stands beside the points.
    total: int | None = None


@dataclass(slots=True)
class Row:
    """The scores of a hand or a whole game, or their sums. In a long table it is made of several lines."""

    table: Table
    lines: list[Line]
    role: RowRole
    #: By `name_key`.
    entries: dict[str, Entry]
    number: int | None
    #: The lines of text just above.
    remarks: Sequence[Line] = ()
    #: The lines of players who have another in this hand.
    repeated: Sequence[Line] = ()

    @property
    def line(self) -> Line:
        return self.lines[0]

    @property
    def at(self) -> Location:
        return self.table.grid.at(self.line.number)

    @property
    def day(self) -> tuple[object, ...]:
        """What is equal for the rows of one day, however its date is written."""
        texts = [text for role in _DAY if (text := self.table.cell(self.line, role))]
        return tuple(written[:2] if (written := read_date(text)) else text for text in texts)

    @property
    def game(self) -> tuple[int | str, ...]:
        """What it has in the columns that name its game."""
        positions = [*self.table.positions(ColumnRole.GAME), *self.table.positions(ColumnRole.TITLE)]
        return tuple(read_number(text) or text for text in map(self.line.get, positions))

    @property
    def points(self) -> dict[str, int]:
        """By `name_key`, of those who have a number."""
        scores = ((key, entry.score) for key, entry in self.entries.items())
        return {key: score.points for key, score in scores if score and score.points is not None}

    def score(self, player: str) -> Score:
        return (self.entries[player].score or NOT_THERE) if player in self.entries else BLANK

    def named(self, role: ColumnRole) -> str:
        """Return whom it names as winner or dealer. In a long table, a mark means the player of its line."""
        names = []
        for line in self.lines if self.table.positions(role) else ():
            text = self.table.cell(line, role)
            if self.table.is_long and (mark := read_mark(text)) is not None:
                text = self.table.cell(line, ColumnRole.PLAYER) if mark else ""
            text = text if self.table.positions(ColumnRole.POINTS) else split_points(text)[0]
            names += [] if is_dash(text) or not text else [text]
        return " & ".join(dict.fromkeys(names))

    def points_at(self, name: str) -> Location:
        entry = self.entries.get(name_key(name))
        return self.table.grid.at(entry.line.number, entry.position) if entry else self.at

    def points_field(self, name: str) -> AnswerField:
        """Return the answer that changes a player's points in this row."""
        key = f"cell.{self.points_at(name).key}"
        return AnswerField(key if name_key(name) in self.entries else f"{key}.{name}", [ABSENT], name)


def players_in(rows: Sequence[Row]) -> list[str]:
    """Return who played these hands: not a guest of other games, nor an unused seat."""
    names = {key: entry.name for row in reversed(rows) for key, entry in row.entries.items()}
    keys = list(dict.fromkeys(key for row in rows for key in row.entries))
    scored = {key for row in rows for key, own in row.entries.items() if not own.score or own.score.points}
    idle = [key for key in keys if key not in scored and not all(row.score(key).absent for row in rows)]
    # One player without any points is in, if nobody else went out in the first hand.
    if idle and len(rows) <= 10 and not any(rows[0].score(key).out for key in scored):
        scored.add(max(idle, key=lambda key: sum(key in row.points for row in rows)))
    return [names[key] for key in keys if key in scored]


def rows_of(table: Table, options: ImportOptions) -> list[list[Row]]:
    """Return the table's rows, cut wherever a game of hands begins."""
    rows, remarks = list[Row](), list[Line]()
    for line in table.grid.lines:
        role = table.rows[line.number]
        if role is RowRole.TEXT:
            remarks.append(line)
        elif role is RowRole.PHASES and rows:
            above = rows[-1].entries
            for key, entry in above.items():
                phase = read_number(line.get(entry.position))
                above[key] = entry._replace(score=entry.score and entry.score._replace(phase=phase))
        elif role in _WITH_SCORES:
            entries = {_name_key(entry.name): entry for entry in _entries(table, line, options)}
            rows.append(
                Row(table, [line], role, entries, read_number(table.cell(line, ColumnRole.HAND)), remarks)
            )
            remarks = []
    runs = list[list[Row]]()
    for game in _gathered(rows) if table.is_long else [rows]:
        runs.append([])
        for row in game:
            if runs[-1] and any(table.rows[line.number] is RowRole.NEW for line in row.lines):
                runs.append([])
            runs[-1].append(row)
    return [run for run in runs if run]


def _entries(table: Table, line: Line, options: ImportOptions) -> Iterator[Entry]:
    for owner, positions in table.players.items():
        name = owner if isinstance(owner, str) else line.get(owner)
        if not positions:
            for each, points in map(split_points, split_names(name)):
                yield Entry(each, line, None, Score(points), points)
        elif (name or any(map(line.get, positions))) and not options.for_name("player", name):
            yield _entry(table, line, name, positions, options)


def _entry(table: Table, line: Line, name: str, positions: Sequence[int], options: ImportOptions) -> Entry:
    """Return one player's entry. Several columns of their points add up."""
    cells, beside = list[Entry](), dict[ColumnRole, str]()
    for position in positions:
        if (role := table.columns[position].role) is ColumnRole.POINTS:
            cells.append(_cell(table, line, name, position, options))
        else:
            beside[role] = line.get(position)
    entry = min(cells, key=lambda cell: (cell.score is not None, cell.written is None))
    if not (score := entry.score) or len(positions) == 1:
        return entry
    if cells[1:] and score.points is not None:
        score = score._replace(points=sum(cell.score.points or 0 for cell in cells if cell.score))
        entry = entry._replace(written=sum(cell.written or 0 for cell in cells))
    if phase := beside.get(ColumnRole.PHASE):
        score = score._replace(phase=read_number(phase))
    score = score._replace(laid=read_mark(beside.get(ColumnRole.LAID, "")))
    return entry._replace(score=score, total=(read_score(beside.get(ColumnRole.TOTAL, "")) or BLANK).points)


def _cell(table: Table, line: Line, name: str, position: int, options: ImportOptions) -> Entry:
    text = line.get(position)
    score = table.read_score(text) if text or not table.is_unsaved(line, position) else None
    written, given = score.points if score else None, None
    if "cell" in options.kinds:
        key = f"cell.{table.grid.at(line.number, position).key}"
        if given := options.get(key) or (None if score else options.get("cell")):
            answer, old = read_score(given), score or BLANK
            score = answer and answer._replace(phase=answer.phase or old.phase, starred=old.starred)
    return Entry(name, line, position, score, written, bool(given))


def _gathered(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Yield a long table's games, with a row for each hand. A blank game, date or hand repeats the last."""
    parts = defaultdict[tuple[tuple[int | str, ...], tuple[object, ...]], list[Row]](list)
    game, day, number = tuple[int | str, ...](), tuple[object, ...](), None
    for row in (row for row in rows if row.entries):
        game = tuple(own or above for own, above in zip_longest(row.game, game))
        day, number = row.day or day, number if row.number is None else row.number
        row.number = number
        parts[game, day].append(row)

    def began(key: tuple[tuple[int | str, ...], tuple[object, ...]]) -> tuple[object, ...]:
        days = (each[0] or each[1] for each in key[1] if isinstance(each, tuple))
        return min(days, default=date.max), *(own if isinstance(own, int) else 0 for own in key[0])

    games, latest = list[list[Row]](), dict[object, list[Row]]()
    for game, day in sorted(parts, key=began):
        if game in latest and all((row.number or 0) > 1 for row in parts[game, day]):
            # It was played on the next day.
            latest[game] += parts[game, day]
        else:
            games.append(parts[game, day])
            latest[game] = games[-1]
    for own in games:
        scored = [(row.number, *row.entries) for row in own if row.role is not RowRole.SUM]
        repeats = own[-1].number and len(set(scored)) < len(scored)
        yield from map(_hands, _split_at_restarts(own) if repeats else [own])


def _split_at_restarts(rows: Sequence[Row]) -> list[list[Row]]:
    """Return the games of one day, which only their hand numbers tell apart."""
    steps = Counter((after.number or 0) - (before.number or 0) for before, after in pairwise(rows))
    by_hand = steps[0] > len(rows) / 3
    games, restarts, last = defaultdict[int, list[Row]](list), Counter[str](), dict[str, int]()
    for row in reversed(rows) if steps[-1] > steps[1] else rows:
        whose, number = "" if by_hand else next(iter(row.entries)), row.number or 0
        restarts[whose] += number <= 1 < last.get(whose, 0)
        last[whose] = number
        games[restarts[whose]].append(row)
    return list(games.values())


def _hands(game: Sequence[Row]) -> list[Row]:
    """Return the game's hands in order, and then its sums. Without numbers, a player's next row is next."""
    hands, played = dict[tuple[bool, int], Row](), Counter[tuple[bool, str]]()
    for row in game:
        is_sum, player = row.role is RowRole.SUM, next(iter(row.entries))
        played[is_sum, player] += 1
        hand = hands.setdefault((is_sum, (not is_sum and row.number) or played[is_sum, player]), row)
        if hand is not row and player in hand.entries:
            hand.repeated = [*hand.repeated, row.line]
        elif hand is not row:
            hand.lines, hand.entries = hand.lines + row.lines, hand.entries | row.entries
    return [hands[key] for key in sorted(hands)]
