"""Proposes where one game of hands ends and the next begins."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import multimode

from ...games.names import name_key
from ...rules.hands import infer_laid
from ..options import NEW, SAME, ImportOptions, Layout
from ..options import RowRole as Role
from .layout import starts_again, totals_restart
from .mapping import HANDS, Row, Table, players_in, row_answer, rows_of

#: More rows than any game has.
LONGEST_GAME = 80


class Starts:
    """Finds the hands that begin a game. Where no number or heading says so, the hands have to."""

    def __init__(self, table: Table, said: Mapping[int, str], options: ImportOptions) -> None:
        self._table, self._said, self._options = table, said, options
        self._places = {line.number: place for place, line in enumerate(table.grid.lines)}

    def find(self) -> Iterator[tuple[int, Role]]:
        for run in rows_of(self._table, ImportOptions()) if self._table.lines(*HANDS) else ():
            if not (rows := [row for row in run if row.role in HANDS]):
                continue
            # "Spiel 1, Spiel 2, …" with a row each are hands.
            by_game = len({row.game for row in rows}) < len(rows) and any(rows[0].game)
            starts, game = [0], rows[0].game
            for index, row in enumerate(rows[1:], 1):
                above = rows[max(starts[-1], index - 2) : index]
                another = by_game and any(row.game) and row.game != game
                marked = another or self._is_marked(above, rows[index : index + 2])
                if (self._answer(row) or (NEW if marked else SAME)) == NEW:
                    starts.append(index)
                    yield row.line.number, Role.NEW
                game = row.game if any(row.game) else game
            if self._table.layout is Layout.RUNNING:
                # Running totals that carry on are one game, and a few that fall are asked about.
                continue
            for start, stop in pairwise([*starts, len(rows)]):
                yield from self._divide(rows[start:stop], held=by_game or self._table.counts_hands)

    def _answer(self, row: Row) -> str:
        own = {NEW: NEW, Role.HAND: SAME}.get(self._said.get(row.line.number, ""))
        return own or row_answer(self._options, self._table.grid, row.line, "game")

    def _between(self, before: Row, row: Row) -> list[Role]:
        start, stop = self._places[before.line.number] + 1, self._places[row.line.number]
        lines = () if self._table.is_long else self._table.grid.lines[start:stop]
        return [self._table.rows[line.number] for line in lines]

    def _is_marked(self, above: Sequence[Row], rows: Sequence[Row]) -> bool:
        """Return whether these rows begin a game, after the last rows of the one `above`."""
        before = above[-1]
        headed = Role.HEADING in self._between(before, rows[0]) and not rows[0].number
        restart = self._table.layout is Layout.RUNNING and len(above) > 1 and totals_restart(before, rows)
        return headed or restart or starts_again(before, rows[0])

    def _breaks(self, rows: Sequence[Row]) -> dict[int, bool]:
        """Return where a gap, a sum or a new date comes between the rows, and whether it is a date."""
        steps = [abs(row.line.number - before.line.number) for before, row in pairwise(rows)]
        usual = min(multimode(steps), default=1)
        breaks, day = dict[int, bool](), rows[0].day
        for index, (before, row) in enumerate(pairwise(rows), 1):
            between, new_day = self._between(before, row), bool(day) and row.day not in ((), day)
            strays = sum(role in (Role.SKIP, Role.UNKNOWN, Role.BONUS, Role.SHORT) for role in between)
            gap = not self._table.is_long and steps[index - 1] - strays > usual
            if (gap or new_day) and self._answer(row) != SAME:
                breaks[index] = new_day
            day = row.day or day
        return breaks

    def _divide(self, rows: Sequence[Row], *, held: bool) -> Iterator[tuple[int, Role]]:
        """Divide rows so that they make whole games. Numbers of hands or games have them `held` together."""
        breaks = self._breaks(rows)
        if not breaks and len(rows) < (20 if held else 13):
            return
        stops, end = {*breaks, len(rows)}, self._end(rows, 0)
        for index, row in enumerate(rows[1:], 1):
            new_day, over = breaks.get(index), end is not None and end <= index
            if new_day is None:
                # A few hands after the end are kept, but not counted.
                many = index == end and stops.isdisjoint(range(index, index + (10 if held else 3)))
                if not many or self._answer(row) == SAME:
                    continue
            elif held and not over and (row.number or not new_day):
                continue
            next_end = self._end(rows, index)
            whole, next_whole = not over and end in stops, next_end in stops
            if new_day is None:
                sure = next_whole and not held
            elif new_day and (over or not held):
                # Each evening has its own game, unless two unfinished ones make exactly a whole one.
                sure = next_whole or not whole
            elif whole and not next_whole:
                continue
            else:
                # One row by itself after a gap is as likely to be no hand at all.
                sure = (next_whole and not whole) or (over and not held and index < len(rows) - 1)
            if (answer := NEW if sure else self._options.get("game")) != SAME:
                end = next_end
                yield row.line.number, Role.NEW if answer == NEW else Role.NEW_OR_SAME

    def _end(self, rows: Sequence[Row], start: int) -> int | None:
        """Return where a game that begins at `start` is over, going by its points, or None if it never is."""
        keys = [name_key(name) for name in players_in(rows[start : start + 10])]
        rules, done, totals = self._options.rules_for(len(keys)), Counter[str](), Counter[str]()
        for index, row in enumerate(rows[start : start + LONGEST_GAME], start + 1):
            for key, score in ((key, row.score(key)) for key in keys if not row.score(key).absent):
                laid = score.laid or score.out or infer_laid(rules, rules.phases[-1:], score.points or 0)
                done[key] += rules.order.moves_up(laid=bool(laid))
                totals[key] += score.points or 0
            if finished := sorted(totals[key] for key in keys if done[key] >= len(rules.phases)):
                return min(len(rows), index + (finished[1:2] == finished[:1]))
        return None
