"""What each column of a table holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise

from ...games.names import name_key
from ...rules.hands import POINTS
from ...rules.problems import quote, refuse
from ..importing.choices import SKIP
from ..importing.reading import AnswerField, Reading
from .cells import is_dash, is_figure, read_score, read_whole
from .dates import find_date, find_partial_date
from .grid import GridLine
from .keywords import Keyword, keyword_of, label_of, numbered, split_heading
from .tables import ScoreTable, count_figures

#: Enough lines to tell what a column holds.
_SAMPLE = 300
_MAX_COLUMNS = 600
#: Nobody stays on each phase for so many hands.
_MIN_RUN = 4
_YEAR = re.compile(r"(?:19[89][0-9]|20[0-9]{2})(?:[.,]0+)?")
_PARTS = (Keyword.POINTS, Keyword.PHASE, Keyword.TOTAL)


@dataclass
class PlayerColumns:
    name: str
    points: int
    phase: int | None = None
    #: Running totals beside the points.
    total: int | None = None


@dataclass
class Columns:
    players: list[PlayerColumns] = field(default_factory=list)
    #: The position of the hand numbers, the date and so on.
    others: dict[Keyword, int] = field(default_factory=dict)
    #: Columns of figures under a heading that may also be a name, as Dia and Tot are.
    headed: list[tuple[PlayerColumns, Keyword]] = field(default_factory=list)
    #: The positions of all that name the game, as Session and Game do together.
    games: list[int] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def numbers(self) -> int | None:
        return self.others.get(Keyword.HAND, self.others.get(Keyword.COUNTER))


def is_summary(line: GridLine) -> bool:
    """Return whether the line's label says that it sums up other lines."""
    label = next((cell for cell in (line.filled[0], line.filled[-1]) if not is_figure(cell)), "")
    return keyword_of(label) in (Keyword.TOTAL, Keyword.OTHER, Keyword.PHASE) and (
        label == line.filled[0] or (keyword_of(label) is Keyword.TOTAL and not _is_numbered(line))
    )


def _is_numbered(line: GridLine) -> bool:
    return label_of(line.filled[0]) is not None and not is_figure(line.filled[0])


def lines_of_scores(table: ScoreTable) -> list[GridLine]:
    lines = [line for line in table.body if count_figures(line)]
    return [line for line in lines if not is_summary(line)] or lines


def sample_column(lines: Sequence[GridLine], position: int | None) -> list[str]:
    return list(islice(filter(None, (line.get(position) for line in lines)), _SAMPLE))


def read_columns(table: ScoreTable, lines: Sequence[GridLine], reading: Reading) -> Columns:
    """Return what the headings say of each column. `choose_players` checks that against the numbers."""
    width = max(len(line.cells) for line in (table.header, table.parts or table.header, *lines))
    if width > _MAX_COLUMNS:
        raise refuse("not_scores")
    content = [sample_column(lines, position) for position in range(width)]
    headings = _headings(table, width)
    columns, parts = Columns(), dict[str, tuple[str, dict[Keyword, int]]]()
    for position, ((name, part), cells) in enumerate(zip(headings, content, strict=True)):
        role = None if part else role_of(name, cells, position, columns, after_player=bool(parts))
        if (
            role
            and keyword_of(name)
            and split_heading(name)[1] is not Keyword.PHASE
            and cells
            and _mostly_figures(cells)
        ):
            columns.headed.append((_as_player(table.header, name, position), role))
        if (
            role is Keyword.DATE
            and keyword_of(name) is Keyword.YEAR
            and Keyword.DATE in map(keyword_of, table.header.cells)
        ):
            role = Keyword.OTHER
        if role is Keyword.GAME:
            columns.games.append(position)
        if role is not None:
            columns.others.setdefault(role, position)
        elif name and (not cells or _mostly_figures(cells)):
            own = parts.setdefault(name_key(name), (name, {}))[1]
            if own.setdefault(part or Keyword.POINTS, position) != position and has_points(cells):
                listed = table.grid.turned and Keyword.PLAYER in map(keyword_of, table.header.cells)
                several = sum(count > 1 for (text, _), count in Counter(headings).items() if text) > 1
                raise refuse(
                    "player_in_many_rows" if listed else "players_twice" if several else "player_twice",
                    at=table.grid.spot(table.header, position),
                    name=quote(name),
                )
        elif not has_points(cells) and _mostly_figures(cells):
            continue
        elif _mostly_figures(cells):
            at = table.grid.spot(position=position)
            answer = reading.ask("column_unnamed", at, AnswerField(f"column.{at.key}", options=[SKIP]))
            if answer not in (None, SKIP):
                raise refuse("column_unnamed", at=at)
        else:
            reading.note("column_ignored", table.grid.spot(position=position), text=quote(name or cells[0]))
    if Keyword.YEAR in columns.others:
        columns.others.setdefault(Keyword.DATE, columns.others[Keyword.YEAR])
    elif (month := columns.others.get(Keyword.MONTH)) is not None and Keyword.DATE not in columns.others:
        reading.note("column_ignored", table.grid.spot(position=month), text=quote(headings[month][0]))
    for name, own in parts.values():
        points = own.get(Keyword.POINTS, own.get(Keyword.TOTAL))
        if points is None:
            raise refuse("points_missing", at=table.grid.spot(position=own[Keyword.PHASE]), name=quote(name))
        total = own.get(Keyword.TOTAL) if Keyword.POINTS in own else None
        columns.players.append(PlayerColumns(name, points, own.get(Keyword.PHASE), total))
    return columns


def _as_player(header: GridLine, heading: str, position: int) -> PlayerColumns:
    name = split_heading(heading)[0]
    phases = (p for p, text in enumerate(header.cells) if split_heading(text) == (name, Keyword.PHASE))
    return PlayerColumns(name, position, next(phases, None))


def _headings(table: ScoreTable, width: int) -> list[tuple[str, Keyword | None]]:
    """Return each column's heading, as a name and the part of that player's columns that it is."""
    texts = ["" if is_dash(text) else text for text in map(table.header.get, range(width))]
    words = [keyword_of(text) for text in texts]
    headings, name, above = list[tuple[str, Keyword | None]](), "", None
    for position, (text, word) in enumerate(zip(texts, words, strict=True)):
        extra = table.parts.get(position) if table.parts else ""
        part = keyword_of(extra) if keyword_of(extra) in _PARTS else None
        if table.parts and table.parts.number < table.header.number:
            # "Score" once, merged over all the names.
            above = part = part or (None if extra else above)
        if text and not word:
            name, own = split_heading(text)
            headings.append((name, own or part))
        elif name and not text and part:
            headings.append((name, part))
        elif name and word in _PARTS and words.count(word) > 1:
            headings.append((name, word))
        else:
            name = name if table.parts and not (text or extra) else ""
            headings.append((text or extra, None))
    return headings


def role_of(
    heading: str, cells: Sequence[str], position: int, columns: Columns, *, after_player: bool = False
) -> Keyword | None:
    """Return what the column holds, or None if it is a player's or nobody's."""
    word = keyword_of(heading)
    if word is Keyword.HAND and len(cells) > 1 and not _counts_up(cells) and in_fives(cells):
        # Ronda is also a name.
        return None
    if word in (Keyword.PHASE, Keyword.POINTS, Keyword.PLAYER) or word is None:
        labels = Counter(label_of(cell) for cell in cells if not is_figure(cell))
        if sum(find_date(cell) is not None for cell in cells) > len(cells) / 2:
            return Keyword.DATE
        if _are_years(cells) and (word or not heading or len(cells) > 1 or not in_fives(cells)):
            return Keyword.YEAR
        # One cell such as "25?" is a slip in someone's scores.
        if named := [label for label in (Keyword.HAND, Keyword.GAME) if labels[label] > len(cells) / 3]:
            return named[0]
        # To the right of a player, small numbers are likelier phases.
        if not (word or after_player) and counts_games(cells):
            return Keyword.GAME
        if (
            not (word or after_player)
            and columns.numbers is not None
            and cells.count("1") > 1
            and _counts_up(cells)
        ):
            return Keyword.HAND
        if columns.numbers is None and _counts_up(cells) and (len(cells) > 1 or not position):
            return Keyword.COUNTER
        return Keyword.OTHER if word else None
    if word is Keyword.MONTH and any((rough := find_partial_date(cell)) and rough.year for cell in cells):
        return Keyword.DATE
    if word is Keyword.YEAR and not any(map(_YEAR.search, cells)):
        # Unreadable as a year, it is asked about as any date is.
        return Keyword.DATE if cells else Keyword.OTHER
    if word is Keyword.PLACE and _mostly_figures(cells):
        return Keyword.OTHER
    return word


def _are_years(cells: Sequence[str]) -> bool:
    return bool(cells) and all(map(_YEAR.fullmatch, cells))


def _counts_up(cells: Sequence[str]) -> bool:
    """Return whether the cells run 1, 2, 3, up or down, perhaps with a slip or a new start."""
    numbers = [label[1] for cell in cells if (label := numbered(cell))]
    steps = [abs(after - before) == 1 or after == 1 for before, after in pairwise(numbers)]
    return 1 in numbers and len(numbers) > len(cells) / 2 and sum(steps) >= 0.7 * len(steps)


def counts_games(cells: Sequence[str]) -> bool:
    """Return whether the cells run 1, 1, 1, 1, 2, 2, as the game's number does beside its hands."""
    numbers = [number for number, _ in groupby(map(read_whole, cells))]
    steps = (
        after and before and (abs(after - before) == 1 or after == 1) for before, after in pairwise(numbers)
    )
    return len(cells) >= _MIN_RUN * len(numbers) and (len(numbers) > 1 or numbers == [1]) and all(steps)


def _mostly_figures(cells: Sequence[str]) -> bool:
    """Return whether a third of the cells are numbers. The rest of such a column is asked about."""
    return sum(is_figure(cell) or read_score(cell) is not None for cell in cells) >= len(cells) / 3


def has_points(cells: Sequence[str]) -> bool:
    """Return whether any cell holds more than a zero, a dash or an X, as those of an unused seat do not."""
    return any(score is None or score.points for score in map(read_score, cells))


def looks_like_scores(cells: Sequence[str], least: int = 2) -> bool:
    scores = [read_score(cell) for cell in cells]
    points = [score.points or 0 for score in scores if score]
    return len(points) == len(cells) >= least and 0 < max(points) < POINTS.stop and in_fives(cells)


def in_fives(cells: Sequence[str], share: float = 0.9) -> bool:
    points = [score.points for cell in cells if (score := read_score(cell)) and score.points is not None]
    return sum(value % 5 == 0 for value in points) >= share * len(points)
