"""Proposes a role for each row of a table whose columns are known, and says what its numbers are."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median

from ...games.names import name_key
from ...rules.hands import infer_laid
from ..dates import find_date
from ..grid import Line
from ..options import KEEP, NEW, SAME, SKIP, ColumnRole, ImportOptions, Layout
from ..options import RowRole as Role
from .cells import (
    Keyword,
    could_be_name,
    count_figures,
    is_dash,
    is_figure,
    is_tally,
    keyword_of,
    label_of,
    read_decimal,
    read_mark,
    read_number,
    read_score,
    split_heading,
)
from .columns import MAX_HAND_POINTS, MAX_RANK, in_fives, is_place
from .hands import named_in, players_in
from .mapping import HANDS, Row, Table, day_of, game_of, row_answer, rows_of

#: More rows than any game has.
_LOOK_AHEAD = 80
_MIN_LOSING_TOTAL = 100
#: So many rises in a row are no longer luck.
_STEADY_RISES = 6
_AS_WRITTEN = ImportOptions()

Formula = Callable[[Sequence[float]], float]
_STATISTICS: tuple[Formula, ...] = (fmean, min, max, median, len)


def is_summary(line: Line) -> bool:
    """Return whether the line's label says that it sums up other lines."""
    return _is_sum(line) or _has_phases(line) or keyword_of(line.filled[0]) in (Keyword.OTHER, Keyword.PHASE)


def _has_phases(line: Line) -> bool:
    """Return whether the label is such as "Hand 3 Phase". "Phase 3" is a hand's own."""
    label, part = split_heading(line.filled[0])
    return part is Keyword.PHASE and bool(label_of(label)) and not label_of(line.filled[0])


def _is_sum(line: Line) -> bool:
    first, last = line.filled[0], line.filled[-1]
    return Keyword.TOTAL in map(keyword_of, [first, last, *first.split()[:4]])


def guess_rows(table: Table, known: Mapping[int, Role], options: ImportOptions) -> Table:
    """Return the table with its rows and its layout. `known` has the roles of its headings."""
    wanted, grid = options.for_sheet("layout", table.grid.number), table.grid
    if wanted == SKIP:
        return replace(table, rows={line.number: Role.SKIP for line in grid.lines})
    said = {line.number: answer for line in grid.lines if (answer := row_answer(options, grid, line))}
    chosen = {number: Role.HAND if answer == KEEP else Role(answer) for number, answer in said.items()}
    table = _with_lost_cells(table, options)
    roles = {line.number: known.get(line.number) or _by_itself(table, line) for line in table.grid.lines}
    if not {Role.HAND, Role.UNKNOWN} & set(roles.values()):
        # The totals are all that there is.
        roles |= dict.fromkeys([number for number, role in roles.items() if role is Role.SUM][-1:], Role.HAND)
    roles |= {number: role for number, role in chosen.items() if role is Role.SKIP}
    _doubt_misfits(table, roles)
    table = _as_written(replace(table, rows=roles | chosen))
    table = replace(table, layout=Layout(wanted) if wanted else _layout(table))
    if table.layout and not table.is_long:
        table = replace(table, rows={**_Accounts(table).settle(), **chosen})
    if table.layout in (Layout.RESULTS, Layout.WINS):
        games = (n for n, role in table.rows.items() if role is Role.HAND and said.get(n, KEEP) == KEEP)
        table = replace(table, rows={**table.rows, **dict.fromkeys(games, Role.GAME)})
    if table.layout:
        table = replace(table, rows={**table.rows, **_Boundaries(table, said, options).find()})
    return table


def _scores(table: Table, line: Line) -> list[str]:
    return [line.get(position) for position in table.positions(ColumnRole.POINTS)]


def _by_itself(table: Table, line: Line) -> Role:
    """Return what a line seems to be, without a look at the others."""
    scores, first, hand = _scores(table, line), line.filled[0], table.cell(line, ColumnRole.HAND)
    number, alone = read_number(hand), len(line.filled) == 1
    if table.is_above_heading(line):
        return Role.UNKNOWN if count_figures(scores) > 1 else Role.TEXT
    if table.is_long:
        name = line.get(int(next(iter(table.players))))
        if (
            alone
            or all(map(is_dash, line.filled))
            or not (any(map(is_figure, scores)) or could_be_name(name))
        ):
            return Role.TEXT
        # Tot may be a name.
        if _is_sum(line) and (number is None if could_be_name(name) else len(name) != 3):
            return Role.SUM if could_be_name(name) else Role.COUNT
        named = (could_be_name(name) or 0 < len(name) < 4) and not is_figure(name)
        return Role.HAND if named and (number is not None or not hand) else Role.UNKNOWN
    if alone and (find_date(first) or read_number(first) in range(1982, 2100)):
        return Role.TEXT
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


def _doubt_misfits(table: Table, roles: dict[int, Role]) -> None:
    """Doubt the lines that lack the number, the date or the winner of the others, or break their count."""
    lines = [line for line in table.grid.lines if roles[line.number] is Role.HAND]
    labelled = [line for line in table.grid.lines if keyword_of(line.filled[0]) is Keyword.PHASE]
    if len(labelled) > 1 or len(lines) == 1:
        roles |= {line.number: Role.PHASES for line in labelled if roles[line.number] is Role.UNKNOWN}
    if table.is_long or not lines:
        return
    first = min(table.positions(ColumnRole.POINTS), default=0)
    margin = [position for position in table.positions(ColumnRole.TEXT) if position < first]
    numbers = [read_number(table.cell(line, ColumnRole.HAND)) for line in lines]
    dates, winners, games = (
        [table.cell(line, role) for line in lines]
        for role in (ColumnRole.DATE, ColumnRole.WINNER, ColumnRole.GAME)
    )
    labels = [any(map(line.get, margin)) for line in lines]
    numbered, dated, won, counted, all_labelled = (
        sum(map(bool, values)) > len(lines) / 2 for values in (numbers, dates, winners, games, labels)
    )
    for index, line in enumerate(lines):
        number, before = numbers[index], numbers[index - 1] if index else None
        after = numbers[index + 1] if index + 1 < len(lines) else None
        if numbered and number is not None:
            repeated = before == number and (number > 1 or line.cells == lines[index - 1].cells)
            between = before is not None and after is not None and abs(after - before) == 1
            misfit = repeated or (between and number not in (before, after, 1))
        else:
            lacks = not dates[index] if dated else won or (counted and not games[index])
            worded = any(text and not any(map(str.isdigit, text)) for text in (dates[index], games[index]))
            misfit = (
                numbered or (labels[index] and not all_labelled) or ((lacks or worded) and not winners[index])
            )
        roles[line.number] = Role.UNKNOWN if misfit else roles[line.number]
    for line, following in pairwise(table.grid.lines):
        if roles[line.number] is Role.TEXT and roles[following.number] is Role.HAND:
            # A hand that is all blank, though the next has scores.
            number, after = (read_number(table.cell(each, ColumnRole.HAND)) for each in (line, following))
            roles[line.number] = Role.UNKNOWN if number and after == number + 1 else Role.TEXT


def _with_lost_cells(table: Table, options: ImportOptions) -> Table:
    """Return the table with an empty cell wherever the user says that a short line has lost one."""
    lines = list(table.grid.lines)
    for index, line in enumerate(lines if "missing" in options.kinds else ()):
        name = name_key(row_answer(options, table.grid, line, "missing"))
        for at in (own[0] for owner, own in table.players.items() if name_key(str(owner)) == name):
            lines[index] = Line(line.number, [*line.cells[:at], "", *line.cells[at:]], line.width + 1)
    return replace(table, grid=replace(table.grid, lines=lines))


def _as_written(table: Table) -> Table:
    """Return the table with how it writes its scores, and with its lines turned if the newest is first."""
    lines = table.lines(Role.HAND)
    scores = [score for line in lines[:300] for cell in _scores(table, line) if (score := read_score(cell))]
    pairs = [score for score in scores if score.phase is not None]
    points = [score.points for score in scores if score.points]
    # "3|15" shows by a phase of 0.
    swapped = any(s.phase == 0 for s in pairs) and all(0 < (s.points or 0) < MAX_RANK for s in pairs)
    table = replace(table, negated=bool(points) and max(points) < 0, phase_first=swapped)
    numbers = [read_number(table.cell(line, ColumnRole.HAND)) or 0 for line in lines]
    steps = Counter(after - before for before, after in pairwise(numbers))
    if table.is_long or not all(numbers) or steps[-1] <= steps[1]:
        return table
    ordered = [lines.pop() if table.rows[line.number] is Role.HAND else line for line in table.grid.lines]
    return replace(table, grid=replace(table.grid, lines=ordered))


@dataclass
class _Evidence:
    """Counts of rows, taken as hands."""

    hands: int = 0
    #: Without exactly one zero, and without exactly one unchanged cell.
    not_points: int = 0
    not_running: int = 0
    #: In which somebody has less than before; and the cells in which they have more.
    falls: int = 0
    rises: int = 0
    #: With more than a hand can cost, and those that also rise by as much.
    large: int = 0
    leaps: int = 0
    #: As running totals, a zero or a blank would have to stand for "unchanged".
    gaps: bool = False
    #: How many more sums are those of the rows above than repeat the last.
    summed: int = 0

    def add(self, rows: Sequence[Row]) -> None:
        keys = [name_key(name) for name in players_in([row for row in rows if row.role is Role.HAND])]
        before, sums, count = [0] * len(keys), [0] * len(keys), 0
        for row in rows:
            scores = [row.score(key) for key in keys]
            points = [score.points or 0 for score in scores]
            adds_up = count > 1 and points == sums and all(points) and self.not_points < self.hands / 2
            if row.role is Role.SUM or adds_up:
                self.summed += (points == sums != before) - (points == before != sums)
            elif any(points):
                now = [value or last for value, last in zip(points, before, strict=True)]
                changes = [value - last for value, last in zip(now, before, strict=True)]
                blanks = sum(score.points is None and not score.absent for score in scores)
                zeros = sum(score.out for score in scores) - blanks
                self.hands += 1
                self.not_points += not (zeros == 1 or (blanks and not zeros))
                self.not_running += min(changes) < 0 or (changes.count(0) - blanks or blanks) not in (
                    1,
                    len(keys),
                )
                self.falls += min(changes) < 0
                self.rises += sum(0 < last < value for value, last in zip(now, before, strict=True))
                self.gaps |= now != points
                self.large += max(points) > MAX_HAND_POINTS
                self.leaps += max(changes) > MAX_HAND_POINTS
                before, sums, count = now, [a + b for a, b in zip(sums, points, strict=True)], count + 1

    @property
    def only_rises(self) -> bool:
        """Apart from a slip, the numbers could be running totals in which nobody has to score 0."""
        return self.falls + self.leaps <= self.hands // 6

    def layout(self, *, numbered: bool) -> Layout | None:
        half, fitting = self.hands / 2, self.hands - self.not_points
        running = self.falls <= self.hands // 6 and self.not_running <= half
        # One column that rises is only what the rows are sorted by.
        running |= self.summed < 0 or (self.only_rises and self.rises > max(2 * _STEADY_RISES, self.hands))
        # A bonus makes a running total fall too.
        falling = bool(self.falls and fitting) and self.not_running >= self.not_points
        plausible = self.not_points <= half or (numbered and (self.hands < 3 or self.summed > 0 or falling))
        points = plausible and self.large <= self.hands // 4 + numbered
        if not (running and points):
            return Layout.RUNNING if running else Layout.POINTS if points else None
        if self.summed:
            return Layout.POINTS if self.summed > 0 else Layout.RUNNING
        lead = self.not_running - self.not_points
        if lead > 1 or (lead == 1 and not self.not_points):
            return Layout.POINTS
        if lead < -1 or (lead == -1 and not self.not_running) or self.large > self.leaps:
            return Layout.RUNNING
        return Layout.POINTS if not self.rises or (self.gaps and self.rises < _STEADY_RISES // 2) else None


def _layout(table: Table) -> Layout | None:
    """Return what the numbers are, or None if the user must say."""
    lines, long = table.lines(Role.HAND)[:300], table.is_long
    labels = [line.filled[0] for line in table.lines(Role.UNKNOWN)] if len(lines) < 2 else []
    if any(map(is_tally, table.heading.cells if long else labels)):
        # Standings over many evenings.
        return None
    cells = [cell for line in lines for cell in _scores(table, line) if cell]
    if not cells:
        return Layout.WINS if lines and not table.positions(ColumnRole.POINTS) else Layout.POINTS
    marks = sum(is_place(cell, MAX_RANK if long else len(table.players)) for cell in cells) > 0.8 * len(cells)
    if marks and sum(bool(read_mark(cell)) for cell in cells) >= len(lines) / (MAX_RANK if long else 2):
        return Layout.WINS
    sample = table if long else replace(table, grid=replace(table.grid, lines=table.grid.lines[:600]))
    runs, seen, games = rows_of(sample, _AS_WRITTEN)[:50], _Evidence(), 0
    for run in runs:
        hands = [*pairwise(index for index, row in enumerate(run) if row.role is Role.HAND)]
        cuts = {b for a, b in hands if _starts_again(run[a], run[b]) or _restarts([run[a], *run[b : b + 2]])}
        cuts |= {b for a, b in hands if _is_new_day(table, run[a], run[b])}
        for start, stop in pairwise([0, *sorted(cuts), len(run)]):
            seen.add(run[start:stop])
            games += 1
    rows = [row for run in runs for row in run if row.role is Role.HAND]
    by_hand = _counts_hands(table) and any(row.number == 1 for row in rows)
    as_hands = seen.layout(numbered=by_hand)
    named = any(name_key(named_in(table, row, ColumnRole.WINNER)) in row.entries for row in rows)
    lost = sum(max(row.points.values(), default=0) >= _MIN_LOSING_TOTAL for row in rows) >= len(rows) / 3
    days = {day for row in rows if (day := day_of(table, row.line))}
    if by_hand or not (named or (in_fives(cells, 0.5) and lost)) or _is_budget(table, rows):
        return as_hands
    zeros = sum(
        any(row.score(key).points == 0 and not row.score(key).dash for key in row.entries) for row in rows
    )
    if len(days) > len(rows) / 2:
        return None if len(rows) > 2 and zeros == len(rows) else Layout.RESULTS
    if _winners_score(table, rows):
        return Layout.RESULTS
    if as_hands and seen.hands > games and (as_hands is Layout.RUNNING or zeros or not (days or named)):
        return as_hands
    alone = len(rows) == 1 and seen.not_points
    marked = named or days or seen.large or table.positions(ColumnRole.GAME) or alone
    if (as_hands and zeros) or not marked:
        return as_hands
    # Whole games seldom give everyone more than the game before.
    return None if (seen.rises and seen.only_rises and not named) or zeros > len(rows) / 3 else Layout.RESULTS


def _winners_score(table: Table, rows: Sequence[Row]) -> bool:
    """Return whether most rows name a winner who gains points, which the winner of a hand does not."""
    winners = (name_key(named_in(table, row, ColumnRole.WINNER)) for row in rows)
    earlier = [{}, *(row.points for row in rows)]
    steps = zip(winners, rows, earlier, strict=False)
    gains = sum(0 < row.points.get(key, 0) != before.get(key) for key, row, before in steps)
    return gains > len(rows) / 2


def _is_budget(table: Table, rows: Sequence[Row]) -> bool:
    """Return whether the rows look like money: sums by the month, or one that never changes."""
    first = rows[0].points.items() if len(rows) > 2 else ()
    fixed = any(points and all(row.points.get(key) == points for row in rows) for key, points in first)
    by_month = table.positions(ColumnRole.MONTH) and not table.positions(ColumnRole.YEAR)
    return bool(fixed or by_month) and not table.positions(ColumnRole.WINNER)


def _counts_hands(table: Table) -> bool:
    """Return whether the table numbers its hands, rather than only its rows."""
    for position in table.positions(ColumnRole.HAND):
        cells = (line.get(position) for line in table.grid.lines[:20])
        labelled = any(label_of(cell) and not is_figure(cell) for cell in cells)
        return labelled or table.is_long or keyword_of(table.heading.get(position)) is Keyword.HAND
    return False


def _is_new_day(table: Table, before: Row, row: Row) -> bool:
    return day_of(table, row.line) not in ((), day_of(table, before.line))


def _starts_again(before: Row, row: Row) -> bool:
    """Return whether a number or a title says that the row begins a game."""
    if row.number is not None:
        return row.number <= min(1, before.number or 0) and before.number is not None
    titles = (line.filled[0] for line in row.remarks)
    return any(label_of(title) is Keyword.GAME or find_date(title) for title in titles)


def _restarts(rows: Sequence[Row]) -> bool:
    """Return whether everyone's running total falls after the first of these rows, and stays below."""
    last, *later = (row.points for row in rows)
    below = all(own.get(key, 0) < total for own in later for key, total in last.items())
    return len(later) > 1 and len(last) > 1 and below and sum(map(bool, later[0].values())) < len(last)


class _Accounts:
    """Proves rows to be sums or counts where it can, and doubts those that are unlike the rest."""

    def __init__(self, table: Table) -> None:
        self._table, self._lines = table, table.lines(Role.HAND)
        self._numbers = {line.number: [*map(read_decimal, _scores(table, line))] for line in self._lines}
        self._odd_ones = dict(self._find_odd_ones())

    def settle(self) -> dict[int, Role]:
        table, roles = self._table, dict[int, Role]()
        above, since, summed = list[Line](), list[Line](), False
        for line in table.grid.lines:
            role, hand = table.rows[line.number], table.cell(line, ColumnRole.HAND)
            bare = role is Role.HAND and not hand and not table.cell(line, ColumnRole.WINNER)
            if bare and self._is_sum_of(line, since, above):
                role = Role.SUM
            elif role is Role.UNKNOWN or line.number in self._odd_ones:
                groups = [self._lines] if table.is_above_heading(line) else [since, above]
                role = self._prove(line, groups) or self._odd_ones.get(line.number, Role.UNKNOWN)
            elif bare and table.layout is Layout.RESULTS and line in self._lines[-4:] and above[2:]:
                # A last game may have everyone's best or worst, but more likely it is no game.
                role = Role.UNKNOWN if self._prove(line, [above]) else role
            if role is Role.HAND:
                since = [*([] if summed or read_number(hand) == 1 else since[-_LOOK_AHEAD:]), line]
                above.append(line)
            summed = role is not Role.HAND and (summed or role in (Role.SUM, Role.COUNT, Role.HEADING))
            roles[line.number] = role
        return roles

    def _find_odd_ones(self) -> Iterator[tuple[int, Role]]:
        """Yield the lines that have no number and could not be a hand or a game, or have lost a cell."""
        table, lines = self._table, self._lines
        fives = in_fives([cell for line in lines[:300] for cell in _scores(table, line)], 0.6)
        fits = [self._fits(line, before) for before, line in zip([None, *lines], lines, strict=False)]
        usual = sum(fits) >= 0.7 * len(lines)
        for line, fitting in zip(lines, fits, strict=True):
            numbers = [number for number in self._numbers[line.number] if number]
            foreign = fives and sum(number % 5 != 0 for number in numbers) > max(1, len(numbers) / 2)
            hand = table.cell(line, ColumnRole.HAND) and table.layout is not Layout.RESULTS
            if (
                numbers
                and not (hand or table.cell(line, ColumnRole.TITLE))
                and (foreign or (usual and not fitting))
            ):
                yield line.number, Role.UNKNOWN
        last = max(table.positions(ColumnRole.POINTS), default=0)
        full = min((line.width for line in lines if line.get(last)), default=0)
        open_ended = [line for line in lines if not line.get(last)]
        # Unless the file always drops the blanks at the end of a line.
        if table.grid.delimited and (len(open_ended) == 1 or any(line.width >= full for line in open_ended)):
            short = (line for line in open_ended if line.width < full and 0 not in self._numbers[line.number])
            yield from ((line.number, Role.SHORT) for line in short if table.layout is not Layout.WINS)

    def _fits(self, line: Line, before: Line | None) -> bool:
        numbers, layout = self._numbers[line.number], self._table.layout
        if layout is Layout.POINTS:
            return any((number or 0) <= 0 for number in numbers)
        if layout is Layout.RUNNING:
            earlier = self._numbers[before.number] if before else [0] * len(numbers)
            return any((now or 0) <= (last or 0) for now, last in zip(numbers, earlier, strict=True))
        cells = filter(is_figure, _scores(self._table, line))
        return layout is not Layout.WINS or all(is_place(cell, len(numbers)) for cell in cells)

    def _is_sum_of(self, line: Line, since: Sequence[Line], above: Sequence[Line]) -> bool:
        """Return whether a line without a label adds up those above, perhaps with a slip in one."""
        numbers = self._numbers[line.number]
        if self._table.layout not in (Layout.POINTS, Layout.RESULTS) or len(since) < 2 + (0 in numbers):
            return False
        if self._table.cell(line, ColumnRole.DATE) and (0 in numbers or self._table.layout is Layout.RESULTS):
            return False
        groups = [since, above] if len(above) <= _LOOK_AHEAD or line in self._lines[-4:] else [since]
        needed = len(numbers) - 1 if 0 in numbers or None in numbers else len(numbers) / 2
        return any(self._agreeing(numbers, group, sum) > needed for group in groups)

    def _agreeing(self, numbers: Sequence[float | None], lines: Sequence[Line], formula: Formula) -> int:
        """Return for how many players the formula gives their number, as it may be rounded."""
        columns = zip(*(self._numbers[line.number] for line in lines), strict=True)
        given = ([each for each in column if each is not None] for column in columns)
        return sum(
            abs((n or 0) - (formula(own) if own else 0)) < 1 for n, own in zip(numbers, given, strict=False)
        )

    def _prove(self, line: Line, groups: Sequence[Sequence[Line]]) -> Role | None:
        table, cells = self._table, _scores(self._table, line)
        numbers = [*map(read_decimal, cells)]
        given = [number for number in numbers if number]
        if not count_figures(cells) or not all(is_figure(cell) for cell in cells if cell):
            return None
        if not given:
            return Role.TEXT if None not in numbers else None
        if max(given) < 0 and table.layout in (Layout.POINTS, Layout.RUNNING):
            return Role.BONUS
        for lines in (lines for lines in groups if 1 < len(lines) < 5000):
            totals = lines[-1:] if table.layout is Layout.RUNNING else lines
            if self._agreeing(numbers, totals, sum) >= len(numbers) - (len(given) > 2):
                return Role.SUM
            worked_out = any(self._agreeing(numbers, lines, each) == len(numbers) for each in _STATISTICS)
            if worked_out or self._counts_wins(numbers, lines):
                return Role.COUNT
        # Ranks and phases, where a label says so or where they stand above the names.
        labelled = is_summary(line) or table.is_above_heading(line)
        return Role.COUNT if labelled and max(given) <= MAX_RANK and not in_fives(cells) else None

    def _counts_wins(self, numbers: Sequence[float | None], lines: Sequence[Line]) -> bool:
        table = self._table
        wins = Counter(name_key(table.cell(line, ColumnRole.WINNER)) for line in lines)
        owners = (name_key(str(table.columns[p].owner)) for p in table.positions(ColumnRole.POINTS))
        return all((number or 0) == wins[owner] for number, owner in zip(numbers, owners, strict=True))


class _Boundaries:
    """Finds the hands that begin a game. Where no number or heading says so, the hands have to."""

    def __init__(self, table: Table, said: Mapping[int, str], options: ImportOptions) -> None:
        self._table, self._options, self._roles = table, options, dict[int, Role]()
        self._answers = {n: NEW if own == NEW else SAME for n, own in said.items() if own in (NEW, Role.HAND)}
        self._places = {line.number: place for place, line in enumerate(table.grid.lines)}

    def find(self) -> dict[int, Role]:
        table = self._table
        for run in rows_of(table, _AS_WRITTEN) if table.lines(*HANDS) else ():
            if not (rows := [row for row in run if row.role in HANDS]):
                continue
            for row in rows:
                if answer := row_answer(self._options, table.grid, row.line, "game"):
                    self._answers.setdefault(row.line.number, answer)
            # "Spiel 1, Spiel 2, …" with a row each are hands.
            games = {game_of(table, row.line) for row in rows}
            starts, last = [0], game_of(table, rows[0].line)
            for index, row in enumerate(rows[1:], 1):
                game, answer = game_of(table, row.line), self._answers.get(row.line.number, "")
                another = any(game) and game != last and len(games) < len(rows)
                if answer == NEW or (not answer and (another or self._is_start(rows, index))):
                    starts.append(index)
                last = game if any(game) else last
            self._roles |= {rows[start].line.number: Role.NEW for start in starts[1:]}
            for start, stop in pairwise([*starts, len(rows)]):
                self._divide(
                    rows[start:stop], held=_counts_hands(table) or (len(games) < len(rows) and any(last))
                )
        return self._roles

    def _between(self, before: Row, row: Row) -> list[Role]:
        start, stop = self._places[before.line.number] + 1, self._places[row.line.number]
        lines = () if self._table.is_long else self._table.grid.lines[start:stop]
        return [self._table.rows[line.number] for line in lines]

    def _is_start(self, rows: Sequence[Row], index: int) -> bool:
        before, row = rows[index - 1 : index + 1]
        if _starts_again(before, row) or (Role.HEADING in self._between(before, row) and not row.number):
            return True
        if self._table.layout is not Layout.RUNNING:
            return False
        fallen = sum(row.points.get(key, 0) < total for key, total in before.points.items())
        new_day = _is_new_day(self._table, before, row) and fallen > len(before.points) / 2
        return new_day or _restarts(rows[index - 1 : index + 2])

    def _divide(self, rows: Sequence[Row], *, held: bool) -> None:
        """Divide rows at their gaps, sums and dates. Numbers of hands or games have them `held` together."""
        table, start = self._table, 0
        if table.layout is Layout.RUNNING:
            # Totals that carry on are one game, and a few that fall are asked about.
            return
        steps = [abs(row.line.number - before.line.number) for before, row in pairwise(rows)]
        usual = min(Counter(steps).items(), key=lambda pair: (-pair[1], pair[0]), default=(1, 0))[0]
        days, gaps, day = set[int](), list[int](), day_of(table, rows[0].line)
        for index, (before, row) in enumerate(pairwise(rows), 1):
            today, between = day_of(table, row.line), self._between(before, row)
            strays = sum(role in (Role.SKIP, Role.UNKNOWN, Role.BONUS, Role.SHORT) for role in between)
            gap = not table.is_long and (steps[index - 1] - strays > usual or Role.SUM in between)
            days |= {index} if today and day and today != day else set()
            if (gap or index in days) and self._answers.get(row.line.number) != SAME:
                gaps.append(index)
            day = today or day
        while (found := self._next_game(rows, start, gaps, days, held=held))[0] < len(rows):
            index, sure = found
            # One row by itself after a gap is as likely to be no hand at all.
            alone = index == len(rows) - 1 and index not in days
            answer, number = NEW if sure and not alone else self._options.get("game"), rows[index].line.number
            if answer == SAME and index - start < _LOOK_AHEAD:
                self._answers[number], gaps = SAME, [gap for gap in gaps if gap != index]
            else:
                start, self._roles[number] = index, Role.NEW if answer == NEW else Role.NEW_OR_SAME

    def _next_game(
        self, rows: Sequence[Row], start: int, gaps: Sequence[int], days: set[int], *, held: bool
    ) -> tuple[int, bool]:
        """Return where the game after the one at `start` begins, and whether that is sure."""
        first = bisect_right(gaps, start)
        later = [*gaps[first : first + _LOOK_AHEAD], len(rows)]
        if len(later) == 1 and len(rows) - start < (20 if held else 13):
            return len(rows), True

        def is_whole(begin: int) -> bool:
            return self._end(rows, begin) in later

        end = self._end(rows, start)
        inner = [gap for gap in later[:-1] if gap < (end or len(rows))]
        if not held and (new_days := [gap for gap in inner if gap in days]):
            # Each evening has its own game, unless two unfinished ones make exactly a whole one.
            return new_days[0], end not in later or is_whole(new_days[0])
        if end is None:
            # Each evening may have its own Game 1.
            doubts = [gap for gap in inner if not held or (gap in days and rows[gap].number is None)]
            return (doubts[0], False) if doubts else (len(rows), True)
        whole = [] if held else [gap for gap in inner[:3] if is_whole(gap)]
        if end in later:
            return (whole[0], False) if whole else (end, not held or end in days or is_whole(end))
        if inner and not held:
            return (whole[0], True) if whole else (inner[0], False)
        stop = next(gap for gap in later if gap > end)
        if self._answers.get(rows[end].line.number) == SAME or stop - end < (10 if held else 3):
            # The hands after the end are kept, but not counted.
            return stop, not held
        return end, not held and is_whole(end)

    def _end(self, rows: Sequence[Row], start: int) -> int | None:
        """Return where a game that begins at `start` is over, going by its points, or None if it never is."""
        keys = [name_key(name) for name in players_in(rows[start : start + 10])]
        rules, done, totals = self._options.rules_for(len(keys)), Counter[str](), Counter[str]()
        for index, row in enumerate(rows[start : start + _LOOK_AHEAD], start + 1):
            for key, score in ((key, row.score(key)) for key in keys if not row.score(key).absent):
                laid = score.laid or score.out or infer_laid(rules, rules.phases[-1:], score.points or 0)
                done[key] += rules.order.moves_up(laid=bool(laid))
                totals[key] += score.points or 0
            if finished := sorted(totals[key] for key in keys if done[key] >= len(rules.phases)):
                return min(len(rows), index + (finished[1:2] == finished[:1]))
        return None
