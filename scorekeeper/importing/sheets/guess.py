"""Proposes the mappings of a worksheet: which way round it is, and where its tables and headings are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...games.names import name_key
from ...rules.ruleset import MAX_PLAYERS
from ..dates import find_date
from ..grid import Grid, Line
from ..limits import check_games, not_scores
from ..options import NEW, SAME, ImportOptions, RowRole
from .cells import (
    MAX_RANK,
    PARTS,
    Keyword,
    could_be_name,
    count_figures,
    is_figure,
    keyword_of,
    numbered,
    read_score,
    split_heading,
)
from .columns import guess_columns, name_columns
from .mapping import Table, column_answer, row_answer
from .rows import guess_rows, is_summary

#: How many lines of words above the first scores may be the names.
_HEADING_LINES = 4
_MAX_COLUMNS = 600
#: Enough lines to tell what the columns are.
_SAMPLE = 300
_LABELS = (Keyword.HAND, Keyword.GAME, Keyword.DATE, Keyword.PLAYER)
_NOT_PLAYERS = (Keyword.WINNER, Keyword.DEALER, Keyword.NOTE, Keyword.PLACE)


@dataclass
class _Section:
    """The lines that go with one heading."""

    heading: Line
    lines: list[Line]
    #: The numbers of the lines that may or may not be a heading.
    doubted: set[int] = field(default_factory=set)

    @property
    def body(self) -> list[Line]:
        """The first lines below the heading that may hold scores."""
        first = self.lines[: 2 * _SAMPLE]
        below = first[first.index(self.heading) :] if self.heading in first else first
        below = [line for line in below if line.cells != self.heading.cells]
        scored = [line for line in below if count_figures(line.cells)] or below
        return ([line for line in scored if not is_summary(line)] or scored)[:_SAMPLE]

    @property
    def names(self) -> list[str]:
        """The headings that may be players', with figures below them."""
        body, cells = self.body[:20], enumerate(self.heading.cells)
        return [text for p, text in cells if _is_name(text) and any(is_figure(line.get(p)) for line in body)]


def guess_tables(grid: Grid, options: ImportOptions) -> list[Table]:
    tables = list[Table]()
    for table in _tables(_turned(grid, options) or grid, options):
        tables.append(table)
        check_games(len(tables))
    return tables


def _turned(grid: Grid, options: ImportOptions) -> Grid | None:
    """Return the turned grid if the players are in rows."""
    said, across = options.for_sheet("players", grid.number), _sections(grid, ImportOptions())[0]
    names, long = across.names, name_columns(across.heading, across.body)
    if said == "columns" or (long and (not said or Keyword.POINTS in map(keyword_of, across.heading.cells))):
        return None
    above = [line for line in across.lines[:20] if line.number <= across.heading.number]
    listed = bool(across.heading.cells) and keyword_of(across.heading.filled[0]) is Keyword.PLAYER
    labelled, repeated = listed or any(map(_labels_rounds, above)), len(set(names)) < len(names)
    if not said and len(names) > 1 and not labelled and not repeated:
        return None
    turned = grid.turn()
    if turned and keyword_of(turned.lines[-1].filled[0]) is Keyword.PLAYER:
        # The names are in the last column.
        turned = replace(turned, lines=turned.lines[::-1])
    if not turned or said:
        return turned
    down = _sections(turned, ImportOptions())[0]
    if name_columns(down.heading, down.body):
        return turned
    if len(down.names) < 2 or keyword_of(down.heading.filled[0]) in _NOT_PLAYERS:
        return None
    return turned


def _labels_rounds(line: Line) -> bool:
    """Return whether the line heads hands or games, as "Kolo 1, Kolo 2" and a row of dates do."""
    labels = [label for cell in line.cells[:_MAX_COLUMNS] if (label := numbered(cell))]
    stems, numbers = {stem for stem, _ in labels}, sorted(number for _, number in labels)
    counts = len(numbers) > 1 and len(stems) == 1 and numbers == list(range(1, len(numbers) + 1))
    dates = sum(find_date(cell) is not None for cell in line.cells[:_MAX_COLUMNS])
    return (counts and keyword_of(stems.pop()) is not Keyword.PLAYER) or dates > max(1, len(line.filled) / 2)


def _is_name(text: str) -> bool:
    return could_be_name(text) and not is_figure(text)


def _sections(grid: Grid, options: ImportOptions) -> list[_Section]:
    """Return the grid's lines heading by heading, each with the titles above it. There is at least one."""
    sections, above, candidates, chosen = list[_Section](), list[Line](), list[Line](), None
    for line in grid.lines:
        said = row_answer(options, grid, line)
        figures = 0 if said in (RowRole.HEADING, RowRole.SKIP) else count_figures(line.cells)
        heading, rival = (
            (None, None) if not figures else (chosen, None) if chosen else _heading(candidates, line)
        )
        if not (heading or (sections and figures)):
            above.append(line)
            if said == RowRole.HEADING and not (chosen and _lists_parts(line)):
                chosen = line
            elif not said and figures < 2 and sum(map(_is_name, line.cells)) > 1:
                candidates = [*candidates[-_HEADING_LINES:], line]
            elif (
                not sections
                and not figures
                and {Keyword.PLAYER, Keyword.POINTS} <= {*map(keyword_of, line.cells)}
            ):
                # The names are in the rows, so those above are a title's.
                candidates = []
            continue
        if heading and not (sections and heading.cells == sections[-1].heading.cells):
            _start_section(sections, heading, above, sure=bool(chosen))
            sections[-1].doubted |= {rival.number} if rival else set()
        sections[-1].lines += [*above, line]
        above, candidates, chosen = [], [], None
    sections = sections or [_Section(chosen or _plain_heading(grid), [])]
    sections[-1].lines += above
    return sections


def _heading(candidates: Sequence[Line], first: Line) -> tuple[Line | None, Line | None]:
    """Return the line with the most words over the `first` line of scores, and a neighbour just as good."""

    def merit(line: Line) -> tuple[int, int] | None:
        names = [p for p, cell in enumerate(line.cells) if _is_name(cell)]
        # A blank is how some mark who went out, but text below a name makes it no player's.
        open_to = sum(bool(read_score(first.get(p))) or is_figure(first.get(p)) for p in names)
        covered = {cell for p, cell in enumerate(line.cells) if cell and is_figure(first.get(p))}
        if open_to < 2 or not any(map(_is_name, covered)) or _lists_parts(line):
            return None
        return len(covered), sum(keyword_of(cell) is not None for cell in line.cells)

    ranked = sorted((own, line.number, line) for line in candidates if (own := merit(line)))
    if len(ranked) > 1 and ranked[-2][:2] == (ranked[-1][0], ranked[-1][1] - 1):
        return ranked[-1][2], ranked[-2][2]
    return (ranked[-1][2] if ranked else None), None


def _start_section(sections: list[_Section], heading: Line, above: list[Line], *, sure: bool) -> None:
    """Begin a section with this heading, unless it has nothing in common with the one before."""
    last = sections[-1] if sections else None
    # "Winner: Ann" goes with the game above.
    while last and above[0] != heading and keyword_of(above[0].filled[0].partition(":")[0]) is Keyword.WINNER:
        last.lines.append(above.pop(0))
    if not last or sure or set(map(name_key, last.heading.filled)) & set(map(name_key, heading.filled)):
        sections.append(_Section(heading, []))
    elif len(sections) == 1 and _is_banner(last, heading):
        sections[-1] = _Section(heading, last.lines)
    else:
        last.doubted.add(heading.number)


def _is_banner(section: _Section, heading: Line) -> bool:
    """Return whether the section is only what a template works out just above the names."""
    body, stems = section.body, {"".join(filter(str.isalpha, cell)) for cell in section.heading.filled}
    if len(body) >= _HEADING_LINES or heading.number > section.lines[-1].number + 2:
        return False
    known = any(keyword_of(cell) for cell in section.heading.cells)
    return len(stems) == 1 or not (known or any("0" in line.cells for line in body))


def _plain_heading(grid: Grid) -> Line:
    """Return the heading of a table without names over figures: the line with the most keywords, if any."""
    worded = [line for line in grid.lines[:20] if len(line.filled) > 1 and not count_figures(line.cells)]
    best = max(worded[:5], key=lambda line: sum(keyword_of(c) is not None for c in line.cells), default=None)
    return best or Line(0, ())


def _lists_parts(line: Line) -> bool:
    """Return whether the line is such as "Score, Phase, Score, Phase", above or below the names."""
    parts = sum(keyword_of(cell) in PARTS for cell in line.cells)
    return parts > 1 and sum(map(_is_name, line.cells)) <= (parts > 3) and not count_figures(line.cells)


def _tables(grid: Grid, options: ImportOptions, *, several: bool = False) -> Iterator[Table]:
    sections = _sections(grid, options)
    several = several or len(sections) > 1
    for index, section in enumerate(sections):
        if cuts := _games_beside(grid, section, options):
            rest = replace(grid, lines=[line for each in sections[index:] for line in each.lines])
            for start, stop in pairwise([0, *cuts, rest.width]):
                yield from _tables(rest.between(start, stop), options, several=several)
            return
        own = replace(grid, lines=section.lines)
        if own.width > _MAX_COLUMNS:
            raise not_scores()
        if own.lines:
            yield _table(Table(own, section.heading, one_of_several=several), section, options)


def _table(table: Table, section: _Section, options: ImportOptions) -> Table:
    heading = section.heading
    near = [
        line for line in section.lines[:_SAMPLE] if 0 < abs(line.number - heading.number) < _HEADING_LINES
    ]
    parts = next(filter(_lists_parts, near), None)
    body = [line for line in section.body if row_answer(options, table.grid, line) != RowRole.SKIP]
    pairs = [s for line in body for s in map(read_score, line.cells) if s and s.phase is not None]
    # "3|15" shows by a phase of 0.
    swapped = any(s.phase == 0 for s in pairs) and all(0 < (s.points or 0) < MAX_RANK for s in pairs)
    table = replace(table, phase_first=swapped)
    table = replace(table, columns=guess_columns(table, parts, body, options))
    known = dict.fromkeys(section.doubted, RowRole.UNKNOWN)
    for line in section.lines:
        if line.cells == heading.cells or (parts and line.cells == parts.cells):
            known[line.number] = RowRole.HEADING
    return guess_rows(table, known, options)


def _games_beside(grid: Grid, section: _Section, options: ImportOptions) -> list[int]:
    """Return the positions at which another game begins beside the first."""
    heading, body = section.heading, section.body
    # "Score" over one run of names and "Phase" over the next are one game.
    in_parts = any(_lists_parts(line) for line in section.lines[:20] if 0 < heading.number - line.number < 3)
    cuts = set() if in_parts or name_columns(heading, body) else set(_cuts(heading, body[:20]))
    for position in range(1, len(heading.cells)) if "column" in options.kinds else ():
        said = column_answer(options, grid, heading, position)
        cuts = cuts | {position} if said == NEW else cuts - {position} if said == SAME else cuts
    return sorted(cuts)


def _cuts(heading: Line, body: Sequence[Line]) -> Iterator[int]:
    """Yield where names come again, or where other names follow a gap and are a game by themselves."""
    scored = {p for line in body for p, cell in enumerate(line.cells) if is_figure(cell)}
    filled = {p for line in body for p, cell in enumerate(line.cells) if cell}
    players = [p for p, text in enumerate(heading.cells) if p in scored and _is_name(text)]
    seen, start = set[tuple[str, Keyword | None]](), 0
    for index, position in enumerate(players):
        name, part = split_heading(heading.get(position))
        between = range(players[index - 1] + 1 if index else position, position)
        gaps = [p + 1 for p in between if p not in filled and not heading.get(p)]
        labels = [p for p in between if keyword_of(heading.get(p)) in _LABELS]
        before, after = players[start:index], players[index : index + MAX_PLAYERS]
        apart = gaps and (labels or (_goes_out(body, before) and _goes_out(body, after)))
        if after[1:] and len({name for name, _ in seen}) > 1 and ((name_key(name), part) in seen or apart):
            # Titles and hand numbers between two games belong to the second.
            yield min([*gaps[:1], *labels, position])
            seen, start = set(), index
        seen.add((name_key(name), part))


def _goes_out(body: Sequence[Line], positions: Sequence[int]) -> bool:
    """Return whether somebody in these columns has 0 in every row that they fill."""
    rows = [[read_score(line.get(p)) for p in positions] for line in body if any(map(line.get, positions))]
    return len(rows) > 2 and all(any(score and score.points == 0 for score in row) for row in rows)
