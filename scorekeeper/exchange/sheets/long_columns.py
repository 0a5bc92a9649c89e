"""Recognises a long table, which has a row per player and hand, and says what its columns hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile

from ...games.names import name_key
from .cells import is_figure, read_score
from .columns import Columns, counts_games, in_fives, role_of, sample_column
from .grid import HEADING_LINES, Grid, GridLine
from .keywords import Keyword, could_be_name, keyword_of, numbered
from .tables import count_figures

_MAX_COLUMNS = 30
#: Columns of numbers under unknown headings, among which the game and the hand are looked for.
_MAX_UNKNOWN = 4
#: What differs between the players of one hand.
OWN = (Keyword.PLAYER, Keyword.POINTS, Keyword.PHASE, Keyword.TOTAL)


@dataclass
class LongTable:
    grid: Grid
    titles: Sequence[GridLine]
    header: GridLine
    body: Sequence[GridLine]
    #: The position of the names, the points, the hand numbers and so on.
    roles: dict[Keyword, int]
    games: list[int]
    unread: list[int]


def find_long_table(grid: Grid) -> LongTable | None:
    """Return the grid's table if it has one column of names, which come up again, and one of points."""
    if (found := _find(grid)) or grid.offset or not grid.lines or grid.lines[-1].number > _MAX_COLUMNS:
        return found
    titles = list(takewhile(lambda line: len(line.filled) < 3, grid.lines))
    found = _find(grid.turn(rows)) if (rows := grid.lines[len(titles) :]) else None
    return found and replace(found, titles=titles)


def _find(grid: Grid) -> LongTable | None:
    for index, header in enumerate(grid.lines[:HEADING_LINES]):
        below = grid.lines[index + 1 : index + 3]
        heads = len(header.filled) > 1 and len(header.cells) <= _MAX_COLUMNS and not count_figures(header)
        if below and not count_figures(below[0]) and len(below[0].filled) > len(header.filled):
            continue
        # "Hand 1" over the points is a row per player.
        if heads and any(map(count_figures, below)) and not any(map(numbered, header.filled)):
            table = LongTable(grid, grid.lines[:index], header, grid.lines[index + 1 :], {}, [], [])
            if _assign_roles(table):
                return table
    return None


def _assign_roles(table: LongTable) -> bool:
    header, roles = table.header, table.roles
    lines = [line for line in table.body if line.cells != header.cells and len(line.filled) > 1]
    content = {p: cells for p in range(len(header.cells)) if (cells := sample_column(lines, p))}
    names, scores, numbers = list[int](), list[int](), list[int]()
    for position, cells in content.items():
        word = keyword_of(header.get(position))
        figures = sum(map(is_figure, cells)) > len(cells) / 2
        role = word if word in OWN and figures else role_of(header.get(position), cells, position, Columns())
        if word in (Keyword.PLAYER, None) and not figures and role in (Keyword.OTHER, None):
            names.append(position)
        elif word is None and figures and role not in (Keyword.DATE, Keyword.YEAR):
            (scores if _are_points(cells) else numbers).append(position)
        elif role is Keyword.GAME:
            table.games.append(position)
        elif role and roles.setdefault(role, position) != position and role is Keyword.POINTS:
            return False
    # Without a heading that says so, two columns of points are two players.
    if Keyword.POINTS not in roles and len(scores) == 1:
        roles[Keyword.POINTS] = scores.pop()
    elif Keyword.POINTS not in roles and not scores and Keyword.TOTAL in roles:
        roles[Keyword.POINTS] = roles.pop(Keyword.TOTAL)
    roles.pop(Keyword.PLAYER, None)
    names.sort(key=lambda p: (not keyword_of(header.get(p)), -len(content[p]), -len(set(content[p]))))
    if not names or Keyword.POINTS not in roles or len(numbers) > _MAX_UNKNOWN:
        return False
    roles[Keyword.PLAYER] = names[0]
    lines = [line for line in lines if could_be_name(line.get(names[0])) and count_figures(line)]
    players = {name_key(line.get(names[0])) for line in lines}
    if len(players) < 2 or players & set(map(name_key, header.filled)):
        return False
    if not keyword_of(header.get(roles[Keyword.POINTS])) and not all(
        _are_counts(content[p]) for p in numbers
    ):
        return False
    _find_numbers(table, lines, numbers)
    table.unread = [p for p in (*names, *scores, *numbers) if p not in (*roles.values(), *table.games)]
    keys = _keys(table)
    groups = len({tuple(map(line.get, keys)) for line in lines if any(map(line.get, keys))})
    # A list for each game, with its own heading, is a table with the players in rows.
    if not keys and any(
        (not count_figures(line) and not line.get(names[0])) or line.cells == header.cells
        for line in table.body
    ):
        return False
    return len(players) < len(lines) * 0.8 or 1 < groups <= len(lines) / 2


def _are_points(cells: Sequence[str]) -> bool:
    return in_fives(cells) and any(score and score.points for score in map(read_score, cells))


def _are_counts(cells: Sequence[str]) -> bool:
    """Return whether the numbers leave hardly any out, as those of games, hands and phases do."""
    numbers = {label[1] for cell in cells if (label := numbered(cell))}
    return bool(numbers) and max(numbers) - min(numbers) < 1.5 * len(numbers)


def _keys(table: LongTable) -> list[int]:
    words = (Keyword.YEAR, Keyword.MONTH, Keyword.DATE, Keyword.HAND)
    return [*table.games, *(table.roles[word] for word in words if word in table.roles)]


def _find_numbers(table: LongTable, lines: Sequence[GridLine], numbers: Sequence[int]) -> None:
    """Find game and hand among unknown columns: the fewest under which each name comes once, in company."""
    known, names = _keys(table), table.roles[Keyword.PLAYER]
    numbers = [*numbers, *([table.roles[Keyword.COUNTER]] if Keyword.COUNTER in table.roles else [])]
    lacking = (Keyword.HAND not in table.roles) + (not table.games)
    for chosen in (chosen for size in range(lacking + 1) for chosen in combinations(numbers, size)):
        keys = [tuple(map(line.get, (*known, *chosen))) for line in lines]
        once = len({(key, line.get(names)) for key, line in zip(keys, lines, strict=True)}) == len(lines)
        if once and len(set(keys)) <= len(lines) / 2:
            ranked = sorted(chosen, key=lambda p: _likeness_to_hands(lines, p, {*known, *chosen} - {p}))
            if (
                ranked
                and Keyword.HAND not in table.roles
                and (table.games or len(ranked) > 1 or _has_zeros(table, lines))
            ):
                table.roles[Keyword.HAND] = ranked.pop()
            table.games += ranked
            return
    own = [line for line in lines if line.get(names) == lines[0].get(names)]
    table.games += [position for position in numbers if counts_games(sample_column(own, position))]


def _has_zeros(table: LongTable, lines: Sequence[GridLine]) -> bool:
    return any(
        (score := read_score(line.get(table.roles[Keyword.POINTS]))) and not score.points for line in lines
    )


def _likeness_to_hands(lines: Sequence[GridLine], position: int, others: set[int]) -> tuple[bool, int]:
    """Return whether the column counts from 1 wherever the others stay the same, and how far it gets."""
    counts = defaultdict[tuple[str, ...], set[int]](set)
    for line in lines:
        counts[tuple(map(line.get, others))].add((numbered(line.get(position)) or ("", 0))[1])
    return all(max(seen) == len(seen) for seen in counts.values()), max(map(len, counts.values()))
