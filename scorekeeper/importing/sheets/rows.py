"""Proposes a role for each row of a table whose columns are known. A row unlike the others is doubted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median

from ...games.names import name_key
from ..dates import find_date, read_date
from ..grid import Line
from ..options import KEEP, SKIP, ColumnRole, ImportOptions, Layout
from ..options import RowRole as Role
from .cells import (
    MAX_HAND_POINTS,
    MAX_RANK,
    OTHER_GAMES,
    PHASE_10,
    Keyword,
    could_be_name,
    count_figures,
    in_fives,
    is_dash,
    is_figure,
    is_place,
    keyword_of,
    label_of,
    numbered,
    read_mark,
    read_number,
    split_heading,
)
from .layout import guess_layout
from .mapping import Table, row_answer
from .starts import LONGEST_GAME, Starts

_YEAR = re.compile(r"^\D*\d{4}\D*$")

Formula = Callable[[Sequence[float]], float]
_STATISTICS: tuple[Formula, ...] = (fmean, min, max, median, len)


def is_summary(line: Line) -> bool:
    """Return whether the line's label says that it sums up other lines."""
    word = keyword_of(line.filled[0])
    return _is_sum(line) or _has_phases(line) or word in (Keyword.OTHER, Keyword.PHASE)


def _has_phases(line: Line) -> bool:
    """Return whether the label is such as "Hand 3 Phase". "Phase 3" is a hand's own."""
    label, part = split_heading(line.filled[0])
    return part is Keyword.PHASE and bool(label_of(label)) and not label_of(line.filled[0])


def _is_sum(line: Line) -> bool:
    first, last = line.filled[0], line.filled[-1]
    # Only "2024 total" counts at the end of a line, where a note may stand.
    words = last.split() if numbered(last) else []
    return Keyword.TOTAL in map(keyword_of, [first, last, *first.split()[:4], *words])


def guess_rows(table: Table, known: Mapping[int, Role], options: ImportOptions) -> Table:
    """Return the table with its rows and its layout. `known` has the roles of its headings."""
    wanted, grid = options.for_sheet("layout", table.grid.number), table.grid
    if wanted == SKIP:
        return replace(table, rows={line.number: Role.SKIP for line in grid.lines})
    said = {line.number: KEEP for line in grid.lines if row_answer(options, grid, line, "missing")}
    said |= {line.number: answer for line in grid.lines if (answer := row_answer(options, grid, line))}
    chosen = {number: Role.HAND if answer == KEEP else Role(answer) for number, answer in said.items()}
    table = _with_lost_cells(table, options)
    by_itself = _long_role if table.is_long else _role
    roles = {line.number: known.get(line.number) or by_itself(table, line) for line in table.grid.lines}
    table = replace(table, other_titles=dict(_other_titles(table, roles)))
    if table.other_titles and options.get("titles") != KEEP:
        roles |= dict.fromkeys(table.other_titles, Role.OTHER_GAME)
    if not {Role.HAND, Role.UNKNOWN} & set(roles.values()):
        # The totals are all that there is.
        roles |= dict.fromkeys([number for number, role in roles.items() if role is Role.SUM][-1:], Role.HAND)
    table = replace(table, rows=roles | {n: role for n, role in chosen.items() if role is Role.SKIP})
    table = _as_written(table.with_rows(dict(_by_labels(table)) | chosen))
    table = replace(table, layout=Layout(wanted) if wanted else guess_layout(table))
    if table.layout and not table.is_long:
        table = table.with_rows(_Proofs(table).roles() | chosen)
    if table.layout and not table.by_hand:
        games = (line.number for line in table.lines(Role.HAND) if said.get(line.number, KEEP) == KEEP)
        table = table.with_rows(dict.fromkeys(games, Role.GAME))
    return table.with_rows(dict(Starts(table, said, options).find())) if table.layout else table


def _role(table: Table, line: Line) -> Role:
    """Return what a line seems to be, without a look at the others."""
    scores, first, alone = table.scores(line), line.filled[0], len(line.filled) == 1
    if table.is_above_heading(line):
        return Role.UNKNOWN if count_figures(scores) > 1 else Role.TEXT
    if alone and (find_date(first) or read_number(first) in range(1982, 2100)):
        return Role.TEXT
    number = read_number(table.cell(line, ColumnRole.HAND))
    winner = table.cell(line, ColumnRole.WINNER) and not alone and keyword_of(first) is None
    marks = [read_mark(cell) for cell in scores if cell]
    unsaved = any(table.is_unsaved(line, position) for position in table.positions(ColumnRole.POINTS))
    played = (number is not None and (any(scores) or unsaved)) or (marks and None not in marks and not alone)
    doubted = [line.get(position) for position in table.positions(ColumnRole.UNKNOWN)]
    if not (count_figures([*scores, *doubted]) or played or winner or (table.players and not scores)):
        # Outside the columns of scores, a title may hold a year or a number, but not several.
        return Role.UNKNOWN if number is None and count_figures(line.cells) > 2 else Role.TEXT
    if _has_phases(line):
        return Role.PHASES
    if number is None and _is_sum(line) and not (winner and find_date(table.cell(line, ColumnRole.DATE))):
        return Role.SUM
    return Role.UNKNOWN if number is None and is_summary(line) and not winner else Role.HAND


def _long_role(table: Table, line: Line) -> Role:
    """Return what a line seems to be, in a table that has one for each player."""
    name, hand = table.cell(line, ColumnRole.PLAYER), table.cell(line, ColumnRole.HAND)
    if table.is_above_heading(line) or len(line.filled) == 1 or all(map(is_dash, line.filled)):
        return Role.TEXT
    if not (
        count_figures(table.scores(line)) or any(map(is_dash, table.scores(line))) or could_be_name(name)
    ):
        return Role.TEXT
    # Tot may be a name.
    named = (could_be_name(name) or 0 < len(name) < 4) and not is_figure(name)
    if _is_sum(line) and not (named and read_number(hand)):
        return Role.SUM if named else Role.COUNT
    return Role.HAND if named and (read_number(hand) is not None or not hand) else Role.UNKNOWN


def _other_titles(table: Table, roles: Mapping[int, Role]) -> Iterator[tuple[int, str]]:
    """Yield the lines that their title, their note, or the text above them gives to another game."""
    above, title, day = table.grid.title, "", ""
    for line in table.grid.lines:
        if roles[line.number] in (Role.TEXT, Role.HEADING):
            text = " ".join(line.filled) if roles[line.number] is Role.TEXT else ""
            above = text if PHASE_10.search(text) or OTHER_GAMES.search(text) else above
            continue
        # A blank title repeats the one above, on the same day.
        own_day = table.cell(line, ColumnRole.DATE) or day
        title, day = table.cell(line, ColumnRole.TITLE) or (title if own_day == day else ""), own_day
        texts = [title] if title else [table.cell(line, ColumnRole.NOTE), above]
        other = next(filter(OTHER_GAMES.search, texts), "" if PHASE_10.search(title) else title)
        if other:
            yield line.number, other


def _by_labels(table: Table) -> Iterator[tuple[int, Role]]:
    """Doubt the lines that lack the number, the date or the winner of the others, or break their count."""
    lines = table.lines(Role.HAND)
    phases = [line for line in table.lines(Role.UNKNOWN) if keyword_of(line.filled[0]) is Keyword.PHASE]
    yield from ((line.number, Role.PHASES) for line in phases if phases[1:] or len(lines) == 1)
    if table.is_long:
        return
    first = min(table.positions(ColumnRole.POINTS), default=0)
    margin = [position for position in table.positions(ColumnRole.TEXT) if position < first]
    numbers = [read_number(table.cell(line, ColumnRole.HAND)) for line in lines]
    dates, winners, games = (
        [table.cell(line, role) for line in lines]
        for role in (ColumnRole.DATE, ColumnRole.WINNER, ColumnRole.GAME)
    )
    labels = [any(map(line.get, margin)) for line in lines]
    days = [read_date(text) for text in dates]
    counts, dated, by_day, won, titled, labelled = (
        sum(map(bool, values)) > len(lines) / 2 for values in (numbers, dates, days, winners, games, labels)
    )
    for index, line in enumerate(lines):
        number, before = numbers[index], numbers[index - 1] if index else None
        after = numbers[index + 1] if index + 1 < len(lines) else None
        if counts and number is not None:
            repeated = before == number and (number > 1 or line.cells == lines[index - 1].cells)
            between = before is not None and after is not None and abs(after - before) == 1
            misfit = repeated or (between and number not in (before, after, 1))
        else:
            lacks = not dates[index] if dated else won or (titled and not games[index])
            worded = any(text and not any(map(str.isdigit, text)) for text in (dates[index], games[index]))
            # Such as "Season 2024".
            rough = by_day and not days[index] and _YEAR.search(dates[index])
            unvouched = (lacks or worded or rough) and not winners[index]
            misfit = bool(counts or (labels[index] and not labelled) or unvouched)
        if misfit:
            yield line.number, Role.UNKNOWN
    for line, following in pairwise(table.grid.lines):
        if (table.rows[line.number], table.rows[following.number]) == (Role.TEXT, Role.HAND):
            # A hand that is all blank, though the next has scores.
            number, after = (read_number(table.cell(each, ColumnRole.HAND)) for each in (line, following))
            if number and after == number + 1:
                yield line.number, Role.UNKNOWN


def _with_lost_cells(table: Table, options: ImportOptions) -> Table:
    """Return the table with an empty cell wherever the user says that a short line has lost one."""
    lines = list(table.grid.lines)
    for index, line in enumerate(lines if "missing" in options.kinds else ()):
        name = name_key(row_answer(options, table.grid, line, "missing"))
        for at in (own[0] for owner, own in table.players.items() if name_key(str(owner)) == name):
            lines[index] = Line(line.number, [*line.cells[:at], "", *line.cells[at:]], line.width + 1)
    return replace(table, grid=replace(table.grid, lines=lines))


def _as_written(table: Table) -> Table:
    """Return the table with the sign of its points, and with its lines turned if the newest is first."""
    lines = table.lines(Role.HAND)
    points = [own for line in lines[:300] for cell in table.scores(line) if (own := table.read_points(cell))]
    table = replace(table, negated=bool(points) and max(points) < 0)
    numbers = [read_number(table.cell(line, ColumnRole.HAND)) or 0 for line in lines]
    steps = Counter(after - before for before, after in pairwise(numbers))
    if table.is_long or not all(numbers) or steps[-1] <= steps[1]:
        return table
    ordered = [lines.pop() if table.rows[line.number] is Role.HAND else line for line in table.grid.lines]
    return replace(table, grid=replace(table.grid, lines=ordered))


class _Proofs:
    """Doubts the rows whose numbers do not fit the layout, and proves them sums or counts where it can."""

    def __init__(self, table: Table) -> None:
        self._table, self._lines = table, table.lines(Role.HAND)
        lines = table.lines(Role.HAND, Role.UNKNOWN, Role.SUM)
        self._numbers = {line.number: [*map(table.read_points, table.scores(line))] for line in lines}

    def roles(self) -> dict[int, Role]:
        table = self._table
        roles = {**table.rows, **dict.fromkeys(self._misfits(), Role.UNKNOWN)}
        above, since, summed = list[Line](), list[Line](), False
        #: The last sum, and the hands after it.
        carried = list[Line]()
        for line in table.grid.lines:
            role, numbers = roles[line.number], self._numbers.get(line.number, [])
            if role in (Role.HAND, Role.UNKNOWN) and self._carries_on(line, carried):
                role = Role.SUM
            elif role is Role.UNKNOWN:
                role = self._prove(line, [self._lines] if table.is_above_heading(line) else [since, above])
            elif role is Role.HAND and table.layout is Layout.RESULTS and set(numbers) == {0}:
                # A row that was made ready, but not played.
                role = Role.TEXT
            elif role is Role.HAND and since[1:]:
                role = self._unless_a_sum(line, since, above)
            if role is Role.HAND:
                restart = summed or read_number(table.cell(line, ColumnRole.HAND)) == 1
                since = [line] if restart else [*since[-LONGEST_GAME:], line]
                above.append(line)
                carried = [*carried, line] if 0 < len(carried) < LONGEST_GAME else []
            elif role is Role.SUM:
                carried = [line]
            summed = role is not Role.HAND and (summed or role in (Role.SUM, Role.COUNT, Role.HEADING))
            roles[line.number] = role
        return roles | {number: Role.SHORT for number in self._short() if roles[number] is not Role.SUM}

    def _misfits(self) -> Iterator[int]:
        """Yield the numbers of the lines that no label vouches for, and that could be no hand or game."""
        table, lines = self._table, self._lines
        rows = [self._numbers[line.number] for line in lines]
        fives = in_fives([cell for line in lines[:300] for cell in table.scores(line)], 0.6)
        if table.layout is Layout.POINTS:
            # A blank goes out only on a sheet that writes no zeros.
            blank = 0 if sum(0 in row for row in rows) <= len(rows) / 2 else 1
            filled = ([blank if number is None else number for number in row] for row in rows)
            fits = [min(row, default=0) <= 0 and max(row, default=0) <= MAX_HAND_POINTS for row in filled]
        elif table.layout is Layout.RUNNING:
            steps = (zip(before, row, strict=True) for before, row in pairwise([*rows[:1], *rows]))
            fits = [any((now or 0) <= (last or 0) for last, now in step) for step in steps]
        else:
            places = (all(is_place(c, len(table.players)) for c in table.scores(line) if c) for line in lines)
            fits = [fitting or table.layout is not Layout.WINS for fitting in places]
        rare = fits.count(False) <= max(min(2, len(lines) / 2), 0.3 * len(lines))
        vouching = (ColumnRole.TITLE, *[ColumnRole.HAND] * (table.layout is not Layout.RESULTS))
        for line, row, fitting in zip(lines, rows, fits, strict=True):
            given = [number for number in row if number]
            foreign = fives and sum(number % 5 != 0 for number in given) > max(1, len(given) / 2)
            if given and (foreign or (rare and not fitting)) and not table.cell(line, *vouching):
                yield line.number

    def _short(self) -> list[int]:
        """Return the numbers of the lines of text that have lost a cell."""
        table, last = self._table, max(self._table.positions(ColumnRole.POINTS), default=0)
        full = min((line.width for line in self._lines if line.get(last)), default=0)
        open_ended = [line for line in self._lines if not line.get(last)]
        short = [line.number for line in open_ended if line.width < full]
        # Some files always drop the blanks at the end of a line.
        if not table.grid.delimited or table.layout is Layout.WINS or 1 < len(short) == len(open_ended):
            return []
        return [number for number in short if 0 not in self._numbers[number]]

    def _carries_on(self, line: Line, carried: Sequence[Line]) -> bool:
        """Return whether the line is the last sum plus the hands since, as many write it below each hand."""
        numbers, as_points = self._numbers[line.number], self._table.layout is Layout.POINTS
        if not (as_points and carried[1:]) or read_number(self._table.cell(line, ColumnRole.HAND)):
            return False
        return self._agreeing(numbers, carried, sum) == len(numbers)

    def _unless_a_sum(self, line: Line, since: Sequence[Line], above: Sequence[Line]) -> Role:
        """Return the role of a line that fits, but may also follow from those above."""
        table, numbers = self._table, self._numbers[line.number]
        if table.cell(line, ColumnRole.HAND, ColumnRole.WINNER, ColumnRole.DATE):
            return Role.HAND
        is_last = line in self._lines[-4:]
        if table.layout is Layout.RESULTS:
            role = self._prove(line, [since, above] if is_last else [since], statistics=is_last)
            if role is Role.COUNT and above[2:]:
                # A last game may have everyone's best or worst, but more likely it is no game.
                return Role.UNKNOWN
            return role if role is Role.SUM else Role.HAND
        if table.layout is not Layout.POINTS or self._agreeing(numbers, since, sum) < len(numbers):
            return Role.HAND
        several = sum(map(bool, numbers)) > 1
        if several and (since[2:] or all(numbers)):
            return Role.SUM
        return Role.UNKNOWN if several or is_last else Role.HAND

    def _prove(self, line: Line, groups: Sequence[Sequence[Line]], *, statistics: bool = True) -> Role:
        """Return what the line is to one of these groups of lines, or else `UNKNOWN`."""
        table, cells, numbers = self._table, self._table.scores(line), self._numbers[line.number]
        given = [number for number in numbers if number]
        if not count_figures(cells) or not all(is_figure(cell) for cell in cells if cell):
            return Role.UNKNOWN
        if not given:
            return Role.UNKNOWN if None in numbers else Role.TEXT
        if max(given) < 0 and table.by_hand:
            return Role.BONUS
        for lines in (lines for lines in groups if 1 < len(lines) < 5000):
            totals = lines[-1:] if table.layout is Layout.RUNNING else lines
            # One of several may have been added up wrongly.
            if self._agreeing(numbers, totals, sum) >= len(numbers) - (len(given) > 2):
                return Role.SUM
            follows = (self._agreeing(numbers, lines, each) == len(numbers) for each in _STATISTICS)
            if statistics and (any(follows) or self._counts_wins(numbers, lines)):
                return Role.COUNT
        # Ranks and phases, where a label says so or where they stand above the names.
        labelled = is_summary(line) or table.is_above_heading(line)
        return Role.COUNT if labelled and max(given) <= MAX_RANK and not in_fives(cells) else Role.UNKNOWN

    def _agreeing(self, numbers: Sequence[float | None], lines: Sequence[Line], formula: Formula) -> int:
        """Return for how many players the formula gives their number, as it may be rounded."""
        columns = zip(*(self._numbers[line.number] for line in lines), strict=True)
        given = ([each for each in column if each is not None] for column in columns)
        results = (formula(own) if own else 0 for own in given)
        return sum(abs((number or 0) - result) < 1 for number, result in zip(numbers, results, strict=True))

    def _counts_wins(self, numbers: Sequence[float | None], lines: Sequence[Line]) -> bool:
        table = self._table
        wins = Counter(name_key(table.cell(line, ColumnRole.WINNER)) for line in lines)
        owners = (name_key(str(table.columns[p].owner)) for p in table.positions(ColumnRole.POINTS))
        return all((number or 0) == wins[owner] for number, owner in zip(numbers, owners, strict=True))
