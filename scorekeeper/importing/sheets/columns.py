"""Proposes a role for each column. A heading alone does not say: Margin is no player, and Tot may be one."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate, combinations, pairwise
from statistics import median, median_low

from ...games.names import name_key
from ..dates import find_date, find_partial_date, read_day_and_month
from ..grid import Line
from ..options import COLUMN_ROLES, KEEP, ImportOptions
from ..options import ColumnRole as Role
from .cells import (
    BLANK,
    FIRST_PLACE,
    LATER_PLACE,
    MAX_HAND_POINTS,
    MAX_RANK,
    PARTS,
    PHASE_10,
    Keyword,
    could_be_name,
    in_fives,
    is_dash,
    is_figure,
    is_place,
    keyword_of,
    label_of,
    numbered,
    read_decimal,
    read_mark,
    read_number,
    read_score,
    split_heading,
    split_names,
)
from .mapping import OWNED, Column, Table, column_answer
from .rows import is_summary

#: With so many rows, a formula that holds in each is no chance.
_PROOF = 5
#: Most hands cost less than the first, most games more, and hardly any game the second.
_LOW_TOTAL, _HIGH_TOTAL = 100, 1000
_YEAR = re.compile(r"(?:19[89][0-9]|20[0-9]{2})(?:[.,]0+)?")
_ROLES = {word: Role[word.name] for word in Keyword if word.name in Role.__members__}
#: What a column may be worked out as, from the players' numbers in rising order.
_FORMULAS: tuple[Callable[[Sequence[float]], Sequence[float]], ...] = (
    lambda points: [sum(points)],
    lambda points: [sum(points) / len(points)],
    lambda points: points[-1:],
    lambda points: [len(points)],
)
#: The winner's total, their lead, or a team's. The small numbers of hands meet these too often by chance.
_LOOSE_FORMULAS: tuple[Callable[[Sequence[float]], Sequence[float]], ...] = (
    lambda points: points,
    lambda points: [other - points[0] for other in points[1:]],
    lambda points: [a + b for a, b in combinations(points, 2)],
)

#: A column's name, and which of that player's columns it is.
Heading = tuple[str, Keyword | None]


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > len(cells) / 2


def _are_figures(cells: Sequence[str]) -> bool:
    """Return whether a third of the cells are numbers. The rest of such a column is asked about."""
    return sum(is_figure(cell) or read_score(cell) is not None for cell in cells) >= len(cells) / 3


def _are_scores(cells: Sequence[str]) -> bool:
    scored = any(score and score.points for score in map(read_score, cells))
    return (
        scored and _mostly(read_score, cells) and in_fives(cells, 0.7) and not _mostly(_YEAR.fullmatch, cells)
    )


def _are_marks(cells: Sequence[str]) -> bool:
    return all(read_mark(cell) is not None or is_dash(cell) for cell in cells)


def _counts_up(cells: Sequence[str]) -> bool:
    """Return whether the cells run 1, 2, 3, up or down, perhaps with a slip or a new start."""
    numbers = [label[1] for cell in cells if (label := numbered(cell))]
    ways = ([b == a + 1 or b == 1 < a for a, b in pairwise(way)] for way in (numbers, numbers[::-1]))
    steps = max(ways, key=sum)
    begun = 1 in numbers or len(set(numbers)) == len(numbers) > 3
    return len(numbers) > len(cells) / 2 and begun and numbers.count(0) < 2 and sum(steps) >= 0.7 * len(steps)


def _contents(body: Sequence[Line], width: int) -> list[list[str]]:
    return [[cell for line in body if (cell := line.get(position))] for position in range(width)]


def _word(heading: str) -> Keyword | None:
    """Return the keyword of a heading, which may be numbered as "Player 2" is."""
    return keyword_of(heading) or (keyword_of(label[0]) if (label := numbered(heading)) else None)


def name_columns(heading: Line, body: Sequence[Line]) -> list[int]:
    """Return the positions of the columns that hold the players' names, where the headings do not."""
    if len(heading.cells) > 60:
        return []
    contents, headed = _contents(body, len(heading.cells)), set(map(name_key, heading.filled))
    for text, cells in zip(heading.cells, contents, strict=True):
        # "Hand 1" or "Game 1" over figures: the sheet is turned.
        if label_of(text) not in (None, Keyword.COUNTER) and not PHASE_10.match(text) and _are_figures(cells):
            return []
    words = [*map(_word, heading.cells), None]
    texts = [
        p
        for p, cells in enumerate(contents)
        if _mostly(could_be_name, cells) and not (_are_figures(cells) or _are_marks(cells))
        if headed.isdisjoint(map(name_key, cells)) and not any(map(PHASE_10.search, cells))
    ]
    listed = [p for p in texts if words[p] is Keyword.PLAYER]
    paired = [p for p in texts if words[p + 1] in (Keyword.POINTS, Keyword.TOTAL)]
    if len(paired) > 1 or len(listed) > 1:
        return max(paired, listed, key=len)
    first, later = (
        [p for p in texts if each.fullmatch(heading.get(p))] for each in (FIRST_PLACE, LATER_PLACE)
    )
    if first and later and not any(map(_are_scores, contents)):
        return [*first, *later]
    unknown = sorted(
        (p for p in texts if not words[p]), key=lambda p: (-len(contents[p]), -len({*contents[p]}))
    )
    if (position := next(iter(listed or unknown), None)) is None:
        return []
    repeats = 1 < len(set(map(name_key, contents[position]))) < 0.8 * len(contents[position])
    scores = sum(_are_scores(cells) and not word for cells, word in zip(contents, words, strict=False))
    has_points = Keyword.POINTS in words
    if listed:
        return listed if repeats or scores <= 1 else []
    return [position] if (repeats or has_points) and scores + has_points == 1 else []


def guess_columns(
    table: Table, parts: Line | None, body: Sequence[Line], options: ImportOptions
) -> list[Column]:
    """Return the columns of a table that has only its heading so far. `body` has some lines of scores."""
    grid, heading = table.grid, table.heading
    contents, headings = _contents(body, grid.width), _headings(heading, parts, grid.width)
    said = dict[int, Role]()
    for position, (name, _) in enumerate(headings):
        answer = column_answer(options, grid, heading, position) or options.for_name("player", name) or ""
        if answer == KEEP or answer in COLUMN_ROLES:
            said[position] = Role.POINTS if answer == KEEP else Role(answer)
    names = [p for p in name_columns(heading, body) if p not in said]
    names = sorted([*names, *(p for p, role in said.items() if role is Role.PLAYER)])
    roles = list[Role]()
    for position, ((name, part), cells) in enumerate(zip(headings, contents, strict=True)):
        own = (
            Role.WINNER if keyword_of(name) is Keyword.WINNER or FIRST_PLACE.fullmatch(name) else Role.PLAYER
        )
        guessed = own if position in names else _role(name, part, cells, roles, listed=bool(names))
        roles.append(said.get(position, guessed))
    for position in range(roles.index(Role.HAND)) if grid.turned and Role.HAND in roles else ():
        # The file's titles, above its row of hands.
        if len(contents[position]) == 1 < len(body) and position not in said:
            roles[position] = Role.TEXT
    if names:
        _settle_listed(heading, contents, roles, len(names), said)
        owners = _listed_owners(roles, names)
    else:
        owners = _headed_owners(headings, roles)
        # The rows of other games say nothing about Phase 10's.
        titled = [p for p, role in enumerate(roles) if role is Role.TITLE]
        body = [line for line in body if any(PHASE_10.search(line.get(p)) for p in titled)] or body
        _Judge(table, headings, body, roles, owners).settle([p for p in range(len(roles)) if p not in said])
    spellings, columns = dict[str, str](), []
    for position, role in enumerate(roles):
        owner = column_answer(options, grid, heading, position, "owner") or owners[position]
        owner = spellings.setdefault(name_key(owner), owner) if isinstance(owner, str) else owner
        # A column of winners may be one of those that name the players.
        seated = position if role is Role.WINNER and position in names else ""
        columns.append(Column(role, owner if role in OWNED else seated))
    return columns


def _headings(heading: Line, parts: Line | None, width: int) -> list[Heading]:
    texts = ["" if is_dash(text) else text for text in map(heading.get, range(width))]
    # "Tot Score" beside "Tot Phase" is a player's.
    owners = Counter(split_heading(text)[0] for text in set(texts) if split_heading(text)[1])
    words = [
        None if owners[name := split_heading(t)[0]] > 1 and len(name) < 5 and name != t else keyword_of(t)
        for t in texts
    ]
    headings, name, above = list[Heading](), "", None
    for position, (text, word) in enumerate(zip(texts, words, strict=True)):
        extra = parts.get(position) if parts else ""
        part = keyword_of(extra) if keyword_of(extra) in PARTS else None
        if parts and parts.number < heading.number:
            # "Score" once, merged over all the names.
            above = part = part or (None if extra else above)
        if text and not word:
            name, own = split_heading(text)
            headings.append((name, own or part))
        elif name and not text and part:
            headings.append((name, part))
        elif name and word in PARTS and words.count(word) > 1:
            headings.append((name, word))
        else:
            name = name if parts and not (text or extra) else ""
            headings.append((text or extra, None))
    return headings


def _role(
    heading: str, part: Keyword | None, cells: Sequence[str], left: Sequence[Role], *, listed: bool
) -> Role:
    """Return what a column seems to be by itself. With `listed`, the players are named in the rows."""
    word, figures = part or (_word if listed else keyword_of)(heading), _are_figures(cells)
    if word in (Keyword.LAID, Keyword.PHASE) and (part or listed):
        ticks = _are_marks(cells) and (word is Keyword.LAID or not any(map(is_figure, cells)))
        return Role.LAID if ticks else Role.PHASE
    if word and word in PARTS and (part or listed):
        return _ROLES[word]
    if not cells:
        beside = Role.POINTS in left[-1:] or (len(heading.split()) == 1 and len(left) < 2)
        return Role.POINTS if could_be_name(heading) and beside and not listed else Role.TEXT
    if _mostly(find_date, cells) or (not figures and _mostly(read_day_and_month, cells)):
        return Role.DATE if Role.DATE not in left else Role.TEXT
    maybe_scores = figures and len(cells) > 1 and _are_scores(cells)
    if word in (Keyword.DATE, Keyword.MONTH, Keyword.YEAR) and not maybe_scores:
        with_year = word is Keyword.MONTH and any((r := find_partial_date(c)) and r.year for c in cells)
        return Role.DATE if with_year else _ROLES[word]
    if all(map(_YEAR.fullmatch, cells)) and (len(cells) > 1 or not in_fives(cells)):
        return Role.YEAR
    labels = Counter(label_of(cell) for cell in cells if not is_figure(cell))
    if labels[Keyword.HAND] + labels[Keyword.PHASE] > len(cells) / 3 and not PHASE_10.match(cells[0]):
        # "Phase 1" may stand beside several hands.
        return Role.HAND if labels[Keyword.HAND] or _counts_up(cells) else Role.COUNT
    if labels[Keyword.GAME] > len(cells) / 3:
        return Role.GAME
    if word in (Keyword.GAME, None) and any(map(PHASE_10.search, cells)) and not figures:
        return Role.TITLE
    if word in (Keyword.WINNER, Keyword.DEALER) and not _are_scores(cells):
        return _ROLES[word]
    if not figures:
        if word is Keyword.GAME:
            return Role.GAME if _mostly(lambda cell: any(map(str.isdigit, cell)), cells) else Role.TITLE
        if word in (Keyword.PLACE, Keyword.NOTE):
            return _ROLES[word]
        if word in (Keyword.LAID, None) and _are_marks(cells):
            return Role.UNKNOWN
        return Role.HAND if _counts_up(cells) else Role.COUNT if word else Role.TEXT
    if word is Keyword.GAME and not maybe_scores:
        return Role.GAME
    if word is Keyword.HAND and (_counts_up(cells) or 1 in map(read_number, cells)):
        return Role.HAND
    if listed or word in (Keyword.OTHER, Keyword.EXTRA):
        return Role.UNKNOWN
    if _counts_up(cells) and (Role.POINTS not in left or cells[2:]):
        return Role.HAND
    return Role.POINTS if not word and could_be_name(heading) else Role.UNKNOWN


def _settle_listed(
    heading: Line, contents: Sequence[Sequence[str]], roles: list[Role], players: int, said: Collection[int]
) -> None:
    """Say what the numbers are on a table that names so many `players` in each row."""

    def guessed(role: Role) -> list[int]:
        return [position for position, own in enumerate(roles) if own is role and position not in said]

    if not guessed(Role.POINTS):
        scores = [p for p in guessed(Role.UNKNOWN) if _are_scores(contents[p])]
        for position in guessed(Role.TOTAL) if Role.POINTS not in roles else ():
            roles[position] = Role.POINTS
        for position in scores if Role.POINTS not in roles and len(scores) <= players else ():
            roles[position] = Role.POINTS
    for position in guessed(Role.POINTS)[players:]:
        roles[position] = Role.UNKNOWN
    for position in guessed(Role.UNKNOWN):
        word, cells = _word(heading.get(position)), contents[position]
        if word not in (None, Keyword.EXTRA) and not _are_scores(cells):
            roles[position] = Role.COUNT


def _listed_owners(roles: Sequence[Role], names: Sequence[int]) -> list[str | int]:
    """Return whose each column is: the second of points is the second name's, or else the nearest's."""
    owners = list[str | int]()
    for position, role in enumerate(roles):
        nearest = max((p for p in names if p < position), default=names[0])
        owners.append(names[roles[:position].count(role)] if roles.count(role) == len(names) else nearest)
    return owners


def _headed_owners(headings: Sequence[Heading], roles: Sequence[Role]) -> list[str | int]:
    """Return whose each column is: the name in its heading, or that of the points to its left."""
    owners, last = list[str | int](), ""
    for (name, part), role in zip(headings, roles, strict=True):
        owners.append(name if part or role in (Role.POINTS, Role.UNKNOWN) else last)
        last = name if role is Role.POINTS else last
    return owners


class _Judge:
    """Holds the columns of numbers against each other, on a table that has the players in its heading.

    A column is a player's if it wins or goes out, or else if nothing sets it apart from those that do.
    """

    def __init__(
        self,
        table: Table,
        headings: Sequence[Heading],
        body: Sequence[Line],
        roles: list[Role],
        owners: list[str | int],
    ) -> None:
        self._headings, self._roles, self._owners = headings, roles, owners
        # Each column is held against all the others, so a wide table gets fewer rows.
        self._body, self._cells = body[: 2 + min(100, 2000 // len(roles))], _contents(body, len(roles))
        self._numbers = [[table.read_points(line.get(p)) for line in self._body] for p in range(len(roles))]
        self._falls = [sum(a > b for a, b in pairwise(filter(None, own))) for own in self._numbers]
        self._sums = [line for line in table.grid.lines[:100] if is_summary(line)][:1]
        named = (cell for position in self._at(Role.WINNER) for cell in self._cells[position])
        self._winners = {name_key(name) for cell in named for name in (cell, *split_names(cell))}

    def _at(self, role: Role) -> list[int]:
        return [position for position, own in enumerate(self._roles) if own is role]

    def settle(self, guessed: Sequence[int]) -> None:
        roles, owners = self._roles, self._owners
        # Beside the hand's own number, an Id that runs through the file says nothing more.
        for position in sorted(self._at(Role.HAND), key=lambda p: (p in guessed, len({*self._cells[p]})))[1:]:
            roles[position] = Role.COUNT
        if self._settle_marks(guessed):
            return
        for position in (p for p in self._at(Role.TOTAL) if p in guessed):
            if all(owners[p] != owners[position] for p in self._at(Role.POINTS)):
                roles[position] = Role.POINTS
        scored = [p for p in self._at(Role.POINTS) if any(self._numbers[p])]
        for position in (p for p in self._at(Role.UNKNOWN) if p in guessed):
            roles[position] = self._under_a_keyword(position, scored)
        scored = [p for p in self._at(Role.POINTS) if any(self._numbers[p])]
        sure = [p for p in scored if p not in guessed or self._plays(p, scored)]
        suspects = [p for p in scored if p not in sure and len(scored) > 2]
        # What the user has called a player's is no part of a formula.
        sources = [group for group in (scored, sure) if group[1:] and {*group} <= {*guessed}]
        worked_out = [p for p in suspects if any(self._worked_out(p, group) > 1 for group in sources)]
        traits = {position: self._traits(position) for position in scored}
        for position in suspects:
            like = sure or [p for p in scored if p != position]
            columns = zip(traits[position], *(traits[p] for p in like), strict=True)
            differs = any(others.count(own) < len(like) / 2 for own, *others in columns)
            if worked_out == [position] and self._worked_out(position, scored) >= _PROOF:
                roles[position] = Role.COUNT
            elif position in worked_out or differs or self._is_unlike(position, like, scored):
                roles[position] = Role.UNKNOWN
        for position in (p for p in scored if p in guessed):
            earlier = (name_key(str(owners[p])) for p in self._at(Role.POINTS) if p < position)
            roles[position] = Role.UNKNOWN if name_key(str(owners[position])) in earlier else roles[position]
        players = {name_key(str(owners[position])) for position in scored}
        for position in (p for p in self._at(Role.TEXT) if p in guessed and not self._winners):
            # The players' names, under a heading that does not say whether they won or dealt.
            if _mostly(lambda cell: name_key(cell) in players, self._cells[position]):
                roles[position] = Role.UNKNOWN

    def _settle_marks(self, guessed: Sequence[int]) -> bool:
        """Return whether the names have only marks or places below them, which say who won."""
        headed = [p for p, (name, part) in enumerate(self._headings) if could_be_name(name) and not part]
        headed = [p for p in headed if self._cells[p] and (p in guessed or self._roles[p] is Role.POINTS)]
        marked = [p for p in headed if _mostly(lambda cell: is_place(cell, len(headed)), self._cells[p])]
        wins = [{p for p in marked if read_mark(line.get(p))} for line in self._body]
        scored = sum(_are_scores(self._cells[p]) for p in headed if p not in marked)
        if len(marked) < 2 or scored > 1 or sum(map(bool, wins)) < 0.8 * len(wins):
            return False
        figures = (Role.POINTS, Role.UNKNOWN, Role.HAND)
        for position in (p for p in guessed if p in marked or (p in headed and self._roles[p] in figures)):
            shared, cells = [len(own) > 1 for own in wins if position in own], self._cells[position]
            plain = all(_are_marks(self._cells[p]) for p in marked if p != position)
            stray = position not in marked or (shared and all(shared)) or (plain and not _are_marks(cells))
            self._roles[position] = Role.UNKNOWN if stray else Role.POINTS
            self._owners[position] = self._headings[position][0]
        return True

    def _under_a_keyword(self, position: int, scored: Sequence[int]) -> Role:
        """Return the role of numbers that have no heading, or one such as Dia, which may also be a name."""
        heading, cells = self._headings[position][0], self._cells[position]
        word, scores = keyword_of(heading), _are_scores(cells)
        if heading and scores and self._plays(position, scored):
            return Role.POINTS
        if all(read_decimal(cell) == 0 for cell in cells):
            return Role.TEXT
        if scored[1:] and self._worked_out(position, scored) > (word in (None, Keyword.EXTRA)) * (_PROOF - 1):
            return Role.COUNT
        if word is Keyword.OTHER and (len(heading) > 5 or not scores):
            return Role.COUNT
        counts = word in (Keyword.HAND, Keyword.COUNTER, Keyword.PLAYER, Keyword.PLACE, Keyword.PHASE)
        like_scores = scores and (cells[1:] or word is Keyword.PLACE)
        return Role.COUNT if counts and not like_scores else Role.UNKNOWN

    def _plays(self, position: int, scored: Sequence[int]) -> bool:
        """Return whether the column has won, or goes out just where nobody else does."""
        if name_key(str(self._owners[position])) in self._winners:
            return True
        columns = [self._numbers[p] for p in (position, *(p for p in scored if p != position))]
        rows = [*zip(*columns, strict=True)]
        if len(rows) >= _PROOF and self._are_running(scored):
            steps = (zip(*step, strict=True) for step in pairwise([(0,) * len(columns), *rows]))
            outs = [[not now or now == before for before, now in step] for step in steps]
            if self._falls[position] > len(rows) / 4:
                return False
        else:
            # A blank goes out only among hands that have no zeros.
            hands = not self._winners and all((n or 0) <= MAX_HAND_POINTS for row in rows for n in row)
            blank = hands and not any(0 in row for row in rows)
            outs = [[blank if number is None else number <= 0 for number in row] for row in rows]
        alone, shared = (sum(own and any(rest) == both for own, *rest in outs) for both in (False, True))
        return alone > 2 * shared and sum(map(any, outs)) > len(outs) / 3

    def _are_running(self, columns: Sequence[int]) -> bool:
        return sum(self._falls[p] <= len(self._body) // 10 for p in columns) > len(columns) / 2

    def _rows(self, position: int, scored: Sequence[int]) -> list[tuple[float, list[float]]]:
        """Return this column's numbers, each with those of the other players in its row, in rising order."""
        others = [self._numbers[p] for p in scored if p != position][:MAX_RANK]
        rows = zip(self._numbers[position], *others, strict=True)
        return [(own, sorted(n for n in row if n is not None)) for own, *row in rows if own is not None]

    def _worked_out(self, position: int, scored: Sequence[int]) -> int:
        """Return in how many rows the column follows from the players', or 0 unless in nearly all."""
        rows = [(own, others) for own, others in self._rows(position, scored) if others]
        totals = self._winners or all(others[0] >= 50 for _, others in rows)
        formulas = (*_FORMULAS, *_LOOSE_FORMULAS) if totals else _FORMULAS
        fits = [sum(any(abs(own - v) < 1 for v in each(others)) for own, others in rows) for each in formulas]
        so_far = accumulate(sum(others) for _, others in rows)
        best = max(*fits, sum(own == total for (own, _), total in zip(rows, so_far, strict=True)))
        return best if best >= 0.8 * len(rows) else 0

    def _traits(self, position: int) -> tuple[object, ...]:
        """Return what the columns of one table's players have in common."""
        owner, dividers = self._owners[position], (Role.WINNER, Role.NOTE, Role.PLACE)
        return (
            self._headings[position][1],
            {role for role, own in zip(self._roles, self._owners, strict=True) if own == owner} & {*OWNED},
            _mostly(lambda cell: (read_score(cell) or BLANK).phase is not None, self._cells[position]),
            sum(role in dividers for role in self._roles[:position]),
            [bool(line.get(position)) for line in self._sums],
        )

    def _is_unlike(self, position: int, like: Sequence[int], scored: Sequence[int]) -> bool:
        """Return whether the column's numbers could hardly be the scores of someone at that table."""
        rows, falls = self._rows(position, scored), self._falls[position]
        own, theirs = [number for number, _ in rows], [n for p in like for n in self._numbers[p] if n]
        fives = sum(in_fives(self._cells[p], 0.8) for p in like) > len(like) / 2
        steps = {after - before for before, after in pairwise(own)}
        # One odd number beside others is a slip, and more are forgiven in someone who goes out.
        slips = max(len(own) > 1, len(own) * (0.4 if 0 in own else 0.2))
        odd = fives and sum(number % 5 != 0 for number in own) > slips
        if odd or (len(own) > 3 and len(steps) == 1):
            return True
        if len(self._body) >= _PROOF and self._are_running(like):
            # One fall is a slip.
            return falls > 1 + max(self._falls[p] for p in like) or len(own) < len(self._body) / 3
        if len(own) >= 2 * _PROOF and not falls:
            return True
        if median(theirs) < _LOW_TOTAL and (not self._winners or any(0 in row for _, row in rows)):
            # Hands: someone who never goes out is still left with few cards at times, and many at others.
            one_sided = len(own) >= 2 * _PROOF and (max(own) < 50 or min(own) >= 50)
            spoils = sum(not number and 0 in row for number, row in rows) > max(1, len(own) / 8)
            return one_sided or spoils or median_low(own) > MAX_HAND_POINTS
        lowest = len(own) > 1 and all(row and number < row[0] for number, row in rows)
        lowest = lowest and (bool(self._winners) or max(own) < _LOW_TOTAL)
        petty = bool(self._body[1:] or self._winners) and 4 * max(own) < median(theirs)
        huge = max(own) > max(_HIGH_TOTAL, 2 * max(theirs)) or min(own) > 4 * max(theirs)
        return lowest or petty or huge or steps == {0}
