"""Says what a table's numbers are, by what holds in each layout: in a hand, one player scores nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...games.names import name_key
from ..dates import find_date
from ..options import ColumnRole, ImportOptions, Layout, RowRole
from .cells import (
    MAX_HAND_POINTS,
    MAX_RANK,
    Keyword,
    in_fives,
    is_dash,
    is_place,
    is_tally,
    label_of,
    read_mark,
    split_names,
    split_points,
)
from .mapping import Row, Table, players_in, rows_of

_SAMPLE = 300
#: More than this beside a blank is likelier a whole game that somebody missed than a hand.
_MAX_BESIDE_BLANK = 150
_MIN_LOSING_TOTAL = 100
#: So many rises without a fall are no longer luck.
_STEADY_RISES = 6


def guess_layout(table: Table) -> Layout | None:
    """Return what the numbers are, or None if the user must say."""
    lines, long = table.lines(RowRole.HAND)[:_SAMPLE], table.is_long
    labels = [line.filled[0] for line in table.lines(RowRole.UNKNOWN)] if len(lines) < 2 else []
    if any(map(is_tally, table.heading.cells if long else labels)):
        # Standings over many evenings.
        return None
    cells = [cell for line in lines for cell in table.scores(line) if cell]
    if not cells:
        names = (
            name
            for line in lines
            for at in table.positions(ColumnRole.PLAYER)
            for name in split_names(line.get(at))
        )
        if any(split_points(name)[1] for name in names):
            return Layout.RESULTS
        return Layout.WINS if lines and not table.positions(ColumnRole.POINTS) else Layout.POINTS
    players = MAX_RANK if long else len(table.players)
    wins = sum(bool(read_mark(cell)) for cell in cells)
    if sum(is_place(cell, players) for cell in cells) > 0.8 * len(cells) and wins >= len(lines) / players:
        # Beside zeros, or between two players, a 2 may as well count wins as be a place.
        ranked = sum(read_mark(cell) is None and not is_dash(cell) for cell in cells) >= len(lines) / 2
        return None if ranked and (players < 3 or "0" in cells) else Layout.WINS
    sample = table if long else replace(table, grid=replace(table.grid, lines=table.grid.lines[:_SAMPLE]))
    runs, seen = rows_of(sample, ImportOptions())[:50], _Evidence()
    for run in runs:
        seen.add(run)
    rows = [row for run in runs for row in run if row.role is RowRole.HAND]
    if table.counts_hands and any(row.number == 1 for row in rows):
        few = seen.hands < 3 and not seen.large and not (seen.only_rises and seen.rises)
        return seen.layout or (Layout.POINTS if few else None)
    named = any(name_key(row.named(ColumnRole.WINNER)) in row.entries for row in rows)
    lost = sum(max(row.points.values(), default=0) >= _MIN_LOSING_TOTAL for row in rows) >= len(rows) / 3
    if not (named or (in_fives(cells, 0.5) and lost)) or _is_budget(table, rows):
        return seen.layout
    zeros = sum(any(row.score(key).is_zero for key in row.entries) for row in rows)
    if _winners_score(rows):
        return Layout.RESULTS
    if len({row.day for row in rows} - {()}) > len(rows) / 2:
        like_hands = len(rows) > 2 and (
            zeros == len(rows) or (seen.only_rises and seen.rises > _STEADY_RISES)
        )
        return None if like_hands else Layout.RESULTS
    mostly_rises = seen.rises > _STEADY_RISES and seen.breaks < 0.4 * seen.hands and not named
    if seen.layout or (seen.only_rises and seen.rises) or mostly_rises or zeros > len(rows) / 3:
        return seen.layout
    each_a_game = len({row.game for row in rows}) == len(rows)
    return Layout.RESULTS if named or seen.large or each_a_game else None


def starts_again(before: Row, row: Row) -> bool:
    """Return whether a number or a title says that the row begins a game."""
    if row.number is not None:
        return before.number is not None and row.number <= min(1, before.number)
    titles = (line.filled[0] for line in row.remarks)
    return any(label_of(title) is Keyword.GAME or find_date(title) for title in titles)


def totals_restart(before: Row, rows: Sequence[Row]) -> bool:
    """Return whether running totals begin anew with these rows: everyone's falls, and stays below."""
    totals = {key: total for key, total in before.points.items() if total}
    if len(totals) < len(before.entries) and max(totals.values(), default=0) <= _MAX_BESIDE_BLANK:
        # As well the points of one hand, which fall all the time.
        return False
    falls = any(map(rows[0].points.get, totals))
    below = falls and all(row.points.get(key, 0) < totals[key] for row in rows[:2] for key in totals)
    is_first_hand = sum(map(bool, rows[0].points.values())) < len(rows[0].entries)
    return below and (rows[0].day not in ((), before.day) or (is_first_hand and len(rows) > 1))


def _is_hand(points: Sequence[int], blanks: int) -> bool:
    """Return whether just one of these players went out. Without a zero, a blank stands for it."""
    if zeros := sum(each <= 0 for each in points) - blanks:
        return zeros == 1 and max(points) <= MAX_HAND_POINTS
    return blanks > 0 and max(points) <= _MAX_BESIDE_BLANK


@dataclass
class _Evidence:
    """Counts of rows, taken as hands."""

    hands: int = 0
    #: Those that could be a hand's points, and those that could be the totals after one.
    as_points: int = 0
    as_running: int = 0
    #: With more than a hand can cost.
    large: int = 0
    #: In which a running total would fall or leap; and the cells in which it would rise.
    breaks: int = 0
    rises: int = 0
    #: As running totals, a zero or a blank would have to stand for "unchanged".
    gaps: bool = False
    #: How many more sums add up the rows above than repeat the last.
    summed: int = 0

    def add(self, run: Sequence[Row]) -> None:
        rows, start = [row for row in run if row.role in (RowRole.HAND, RowRole.SUM)], 0
        for index, row in enumerate(rows[1:], 1):
            before = rows[index - 1]
            if starts_again(before, row) or totals_restart(before, rows[index : index + 2]):
                self._add_game(rows[start:index])
                start = index
        self._add_game(rows[start:])

    def _add_game(self, rows: Sequence[Row]) -> None:
        keys = [name_key(name) for name in players_in([row for row in rows if row.role is RowRole.HAND])]
        before = sums = [0] * len(keys)
        for index, row in enumerate(rows):
            scores = [row.score(key) for key in keys]
            points = [score.points or 0 for score in scores]
            adds_up = index > 1 and points == sums and all(points) and self.as_points > self.hands / 2
            if row.role is RowRole.SUM or adds_up:
                self.summed += (points == sums != before) - (points == before != sums)
            elif any(points):
                now = [own or last for own, last in zip(points, before, strict=True)]
                changes = [own - last for own, last in zip(now, before, strict=True)]
                blanks = sum(score.points is None for score in scores)
                self.hands += 1
                self.as_points += _is_hand(points, blanks)
                self.as_running += min(changes) >= 0 and (_is_hand(changes, blanks) or not any(changes))
                self.large += max(points) > MAX_HAND_POINTS
                self.breaks += min(changes) < 0 or max(changes) > MAX_HAND_POINTS
                self.rises += sum(0 < last < own for own, last in zip(now, before, strict=True))
                self.gaps |= now != points
                before, sums = now, [a + b for a, b in zip(sums, points, strict=True)]

    @property
    def only_rises(self) -> bool:
        """Apart from a slip, the numbers could be running totals."""
        return self.breaks <= self.hands // 6

    @property
    def layout(self) -> Layout | None:
        """The layout of hands that fits, or None if both or neither do."""
        half = self.hands / 2
        points = self.as_points >= half
        # One column that rises is only what the rows are sorted by.
        running = self.only_rises and (
            self.as_running >= half or self.rises > max(2 * _STEADY_RISES, 2 * half)
        )
        if self.summed < 0 or (running and not points):
            return Layout.RUNNING
        if not (points and running) or self.summed:
            return Layout.POINTS if points else None
        if self.as_points != self.as_running:
            return Layout.POINTS if self.as_points > self.as_running else Layout.RUNNING
        return Layout.POINTS if not self.rises or (self.gaps and self.rises < _STEADY_RISES / 2) else None


def _winners_score(rows: Sequence[Row]) -> bool:
    """Return whether most rows name a winner who gains points, which the winner of a hand does not."""
    gains, before = 0, dict[str, int]()
    for row in rows:
        winner = name_key(row.named(ColumnRole.WINNER))
        gains += 0 < row.points.get(winner, 0) != before.get(winner)
        before = row.points
    return gains > len(rows) / 2


def _is_budget(table: Table, rows: Sequence[Row]) -> bool:
    """Return whether the rows look like money: sums by the month, or one that never changes."""
    first = rows[0].points.items() if len(rows) > 2 else ()
    fixed = any(points and all(row.points.get(key) == points for row in rows) for key, points in first)
    by_month = table.positions(ColumnRole.MONTH) and not table.positions(ColumnRole.YEAR)
    return bool(fixed or by_month) and not table.positions(ColumnRole.WINNER)
