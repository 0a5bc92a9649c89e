"""Which columns of numbers are players. A heading alone does not say: Margin is none, and Tot may be one."""

from collections.abc import Callable, Sequence
from itertools import groupby

from ...games.names import clean_name, name_key
from ...rules.problems import Refused, quote, refuse
from ...rules.ruleset import MAX_PLAYERS
from ..importing.choices import OPTIONS, SKIP
from ..importing.locations import Location
from ..importing.reading import AnswerField, Reading
from .cells import BLANK, is_figure, read_score
from .columns import Columns, PlayerColumns, has_points, in_fives, looks_like_scores, sample_column
from .grid import GridLine
from .keywords import Keyword, keyword_of
from .tables import ScoreTable

#: Enough to judge by. Each column is held against all the others, so a wide table gets fewer rows.
_ROWS, _CELLS = 100, 2000
#: No phase or rank is higher.
_MAX_PHASE_OR_RANK = 12
#: A stake or a count, beside totals that are all at least twice this.
_MAX_SIDE_FIGURE = 30
#: Under these, points are out of place.
_NEVER_POINTS = (
    Keyword.DATE,
    Keyword.MONTH,
    Keyword.COUNTER,
    Keyword.GAME,
    Keyword.DEALER,
    Keyword.NOTE,
    Keyword.WINNER,
)
_DIVIDERS = (Keyword.WINNER, Keyword.NOTE, Keyword.PLACE)
#: What a column may be worked out as, from the players' numbers in rising order.
_FORMULAS: tuple[Callable[[Sequence[int]], Sequence[float]], ...] = (
    lambda points: points,
    lambda points: [sum(points)],
    lambda points: [sum(points) / len(points)],
    lambda points: [b - a for index, a in enumerate(points) for b in points[index + 1 :]],
)


def choose_players(table: ScoreTable, lines: Sequence[GridLine], columns: Columns, reading: Reading) -> None:
    judge = _ColumnJudge(table, lines, columns, reading)
    columns.players = [player for player in columns.players if not reading.leaves_out(player.name)]
    columns.players = [player for player in columns.players if judge.is_player(player)]
    for player, role in columns.headed:
        named = not reading.leaves_out(player.name) and judge.is_name(player, role)
        if named:
            columns.players = sorted([*columns.players, player], key=lambda other: other.points)
        if named or (role in _NEVER_POINTS and looks_like_scores(sample_column(lines, player.points))):
            columns.others = {word: p for word, p in columns.others.items() if p != player.points}
            columns.games = [p for p in columns.games if p != player.points]
    for player in columns.players:
        player.name = player_name(player.name, table.grid.spot(table.header, player.points))


def player_name(text: str, at: Location) -> str:
    try:
        return clean_name(text)
    except Refused:
        raise refuse("not_a_name", at=at, text=quote(text)) from None


class _ColumnJudge:
    def __init__(
        self, table: ScoreTable, lines: Sequence[GridLine], columns: Columns, reading: Reading
    ) -> None:
        self._table, self._lines, self._columns, self._reading = table, lines, columns, reading
        everyone = [*columns.players, *(player for player, _ in columns.headed)]
        self._cells = {player.points: sample_column(lines, player.points) for player in everyone}
        rows = lines[: min(_ROWS, _CELLS // max(1, len(everyone)))]
        self._points = {
            position: [(read_score(line.get(position)) or BLANK).points for line in rows]
            for position in self._cells
        }
        self._winners = {name_key(line.get(columns.others.get(Keyword.WINNER))) for line in lines} - {""}

    def is_player(self, player: PlayerColumns) -> bool:
        """Return whether a column that is headed by a name is a player's."""
        cells, others = self._cells[player.points], self._others(player)
        if not has_points(cells) and (len(cells) > 2 or not any(map(is_figure, cells))):
            # Either an unused seat, or out in every hand.
            scoring = [position for position in others if has_points(self._cells[position])]
            scores = (read_score(line.get(position)) for line in self._lines for position in scoring)
            undated = bool(cells) or Keyword.DATE not in self._columns.others
            if undated and all(score and score.points for score in scores):
                return True
            self._reading.note(
                "column_empty", self._table.grid.spot(None, player.points), name=quote(player.name)
            )
            return False
        odd = len(cells) > 2 and not in_fives(cells, 0.5)
        rivals = [position for position in others if not self._is_count(position)]
        if odd and len(rivals) > 1 and all(in_fives(self._cells[position]) for position in rivals):
            return self._ask("column_doubted", player)
        if self._answer(player) or (len(others) > 1 and self._stands_apart(player)):
            return self._ask("column_apart", player)
        return True

    def is_name(self, player: PlayerColumns, role: Keyword) -> bool:
        """Return whether a column that is headed by a keyword is a player's."""
        cells, others = self._cells[player.points], self._others(player)
        if self._answer(player):
            return self._ask("heading_or_name", player)
        if name_key(player.name) in self._winners:
            return True
        if (
            not looks_like_scores(cells, least=2 if role in _NEVER_POINTS else 1)
            or role in (Keyword.HAND, Keyword.YEAR)
            or not others
        ):
            return False
        if self._completes_the_hands(player):
            return True
        if role in _NEVER_POINTS:
            return self._ask("heading_or_name", player)
        if (
            self._is_worked_out(player)
            or max(p or 0 for p in self._points[player.points]) <= _MAX_PHASE_OR_RANK
        ):
            return False
        large = role is Keyword.TOTAL and not self._is_below_others(player)
        if large and self._are_hands(self._rows(player)):
            return False
        if not large and (
            keyword_of(player.name) is not Keyword.OTHER or min(others) < player.points < max(others)
        ):
            return self._ask("heading_or_name", player)
        self._reading.note(
            "column_ignored", self._table.grid.spot(None, player.points), text=quote(player.name)
        )
        return False

    def _answer(self, player: PlayerColumns) -> str | None:
        return self._reading.choices.get(f"column.{self._table.grid.spot(position=player.points).key}")

    def _ask(self, code: str, player: PlayerColumns) -> bool:
        at = self._table.grid.spot(position=player.points)
        blank = AnswerField(f"column.{at.key}", options=OPTIONS["column"])
        return self._reading.ask(code, at, blank, name=quote(player.name)) not in (None, SKIP)

    def _others(self, player: PlayerColumns) -> list[int]:
        return [p.points for p in self._columns.players if p is not player and self._cells[p.points]]

    def _is_small(self, position: int) -> bool:
        return all((points or 0) < _MAX_SIDE_FIGURE for points in self._points[position])

    def _is_count(self, position: int) -> bool:
        """Return whether the column looks like a count. One count must not make another look normal."""
        return self._is_small(position) and not in_fives(self._cells[position])

    def _rows(self, player: PlayerColumns) -> list[tuple[int | None, list[int | None]]]:
        """Return each row's number in this column, and in those of the other players."""
        columns = [self._points[position] for position in (player.points, *self._others(player))]
        return [(own, others) for own, *others in zip(*columns, strict=True)]

    def _completes_the_hands(self, player: PlayerColumns) -> bool:
        """Return whether the column has a zero in just those rows that lack one."""
        rows = [(own, others) for own, others in self._rows(player) if any(others)]
        out = [(own == 0, all(others)) for own, others in rows]
        return len(rows) > 2 and (True, True) in out and sum(a == b for a, b in out) >= 0.9 * len(rows)

    def _stands_apart(self, player: PlayerColumns) -> bool:
        """Return whether the column never wins, and differs from the players' in place or content."""
        rows = self._rows(player)
        if player.phase is not None or any(name_key(player.name) in winner for winner in self._winners):
            return False
        if any(not own and all(others) for own, others in rows) and self._are_hands(rows):
            return False
        if self._is_cut_off(player):
            return True
        if self._are_hands(rows) or (len(rows) < 2 and in_fives(self._cells[player.points])):
            return False
        rivals = [position for position in self._others(player) if not self._is_count(position)]
        totals = (points for position in rivals for points in self._points[position] if points)
        petty = (
            self._is_small(player.points)
            and len(rivals) > 1
            and min(totals, default=0) >= 2 * _MAX_SIDE_FIGURE
        )
        if len(rows) < 2:
            return petty
        last = player.points > max(self._others(player))
        return petty or keyword_of(player.name) is not None or (last and self._is_worked_out(player))

    def _are_hands(self, rows: Sequence[tuple[int | None, list[int | None]]]) -> bool:
        roles = self._columns.others
        if not roles.keys() & {Keyword.DATE, Keyword.WINNER} or "1" in sample_column(
            self._lines[:2], roles.get(Keyword.HAND)
        ):
            return True
        return sum(0 in (own, *others) for own, others in rows) > len(rows) / 2

    def _is_cut_off(self, player: PlayerColumns) -> bool:
        """Return whether the winner's column or the like stands between this and most of the players."""
        dividers = [
            p for word, p in self._columns.others.items() if word in _DIVIDERS and p not in self._cells
        ]
        positions = sorted([player.points, *self._others(player)])
        groups = [list(group) for _, group in groupby(positions, lambda p: sum(d < p for d in dividers))]
        return player.points not in max(groups, key=len)

    def _is_worked_out(self, player: PlayerColumns) -> bool:
        """Return whether the column is always one of the others, or their sum, average or difference."""
        rows = [
            (own, sorted(points))
            for own, others in self._rows(player)
            if own is not None and (points := [other for other in others if other is not None][:MAX_PLAYERS])
        ]
        return len(rows) > (player in self._columns.players) and any(
            all(any(abs(own - value) < 1 for value in formula(points)) for own, points in rows)
            for formula in _FORMULAS
        )

    def _is_below_others(self, player: PlayerColumns) -> bool:
        """Return whether the column is mostly too small to be the others' total."""
        rows = [(own, others) for own, others in self._rows(player) if own is not None]
        return sum(own < sum(filter(None, others)) for own, others in rows) > len(rows) / 2
