"""Proposes a role for each column. A heading alone does not say: Margin is no player, and Tot may be one."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate, combinations, groupby, pairwise

from ...games.names import name_key
from ..dates import find_date, find_partial_date, read_day_and_month
from ..grid import Line
from ..options import COLUMN_ROLES, KEEP, ImportOptions
from ..options import ColumnRole as Role
from .cells import (
    BLANK,
    PARTS,
    PHASE_10,
    Keyword,
    could_be_name,
    is_dash,
    is_figure,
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

#: More than anyone holds at the end of a hand.
MAX_HAND_POINTS = 250
#: No phase, rank or count of players is higher.
MAX_RANK = 12
#: With so many rows, a formula that holds in each is no chance.
_PROOF = 5
_YEAR = re.compile(r"(?:19[89][0-9]|20[0-9]{2})(?:[.,]0+)?")
_ROLES = {word: Role[word.name] for word in Keyword if word.name in Role.__members__}
#: What a column may be worked out as, from the players' numbers in rising order.
_FORMULAS: tuple[Callable[[Sequence[float]], Sequence[float]], ...] = (
    lambda points: [sum(points)],
    lambda points: [sum(points) / len(points)],
    lambda points: points[-1:],
    lambda points: [len(points)],
)
#: Such as the winner's total, or their lead. The small numbers of hands meet these too often by chance.
_LOOSE_FORMULAS: tuple[Callable[[Sequence[float]], Sequence[float]], ...] = (
    lambda points: points,
    lambda points: [b - a for a, b in combinations(points, 2)],
)

#: A column's name, and which of that player's columns it is.
Heading = tuple[str, Keyword | None]


def in_fives(cells: Sequence[str], share: float = 0.9) -> bool:
    numbers = [number for cell in cells if (number := read_decimal(cell))]
    return sum(number % 5 == 0 for number in numbers) >= share * len(numbers)


def is_place(cell: str, players: int) -> bool:
    """Return whether the cell is a mark, or a place among so many players."""
    return (
        read_mark(cell) is not None
        or is_dash(cell)
        or (is_figure(cell) and 0 < (read_number(cell) or 0) <= players)
    )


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


def _counts_games(cells: Sequence[str]) -> bool:
    """Return whether the cells run 1, 1, 1, 1, 2, 2, as the game's number does beside its hands."""
    numbers = [number for number, _ in groupby(map(read_number, cells))]
    steps = (b and a and (abs(b - a) == 1 or b == 1) for a, b in pairwise(numbers))
    return len(cells) >= 4 * len(numbers) and (len(numbers) > 1 or numbers == [1]) and all(steps)


def _contents(body: Sequence[Line], width: int) -> list[list[str]]:
    return [[cell for line in body if (cell := line.get(position))] for position in range(width)]


def _word(heading: str) -> Keyword | None:
    """Return the keyword of a heading, which may be numbered as "Player 2" is."""
    return keyword_of(heading) or (keyword_of(label[0]) if (label := numbered(heading)) else None)


def name_columns(heading: Line, body: Sequence[Line]) -> list[int]:
    """Return the positions of the columns that hold the players' names, where the headings do not."""
    by_hand = any(
        label_of(cell) in (Keyword.HAND, Keyword.PHASE) for cell in heading.cells if not PHASE_10.match(cell)
    )
    if by_hand or len(heading.cells) > 60:
        return []
    contents, headed = _contents(body, len(heading.cells)), set(map(name_key, heading.filled))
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
        own = Role.WINNER if keyword_of(name) is Keyword.WINNER else Role.PLAYER
        guessed = own if position in names else _role(name, part, cells, roles, listed=bool(names))
        roles.append(said.get(position, guessed))
    for position in range(roles.index(Role.HAND)) if grid.turned and Role.HAND in roles else ():
        # The file's titles, above its row of hands.
        if len(contents[position]) == 1 < len(body) and position not in said:
            roles[position] = Role.TEXT
    if names:
        _settle_listed(heading, body, roles, names, said)
        owners = _listed_owners(roles, names)
    else:
        owners = _headed_owners(headings, roles)
        _Judge(headings, body, roles, owners).settle([p for p in range(len(roles)) if p not in said])
    spellings, columns = dict[str, str](), []
    for position, role in enumerate(roles):
        owner = column_answer(options, grid, heading, position, "owner") or owners[position]
        owner = spellings.setdefault(name_key(owner), owner) if isinstance(owner, str) else owner
        columns.append(Column(role, owner if role in OWNED else ""))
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
    if not listed and not word and Role.POINTS not in left and _counts_games(cells):
        return Role.GAME
    if (
        _counts_up(cells)
        and not listed
        and word is not Keyword.OTHER
        and (Role.POINTS not in left or cells[1:])
    ):
        return Role.HAND
    return Role.POINTS if not word and could_be_name(heading) and not listed else Role.UNKNOWN


def _settle_listed(
    heading: Line, body: Sequence[Line], roles: list[Role], names: Sequence[int], said: Collection[int]
) -> None:
    """Say what the numbers are on a table that names its players in the rows."""
    contents = _contents(body, len(roles))
    unknown = [p for p, role in enumerate(roles) if role is Role.UNKNOWN]
    if Role.POINTS not in roles:
        totals = [p for p, role in enumerate(roles) if role is Role.TOTAL and p not in said]
        for position in totals or [p for p in unknown if _are_scores(contents[p])][: len(names)]:
            roles[position] = Role.POINTS
    for position in [p for p, role in enumerate(roles) if role is Role.POINTS and p not in said][
        len(names) :
    ]:
        roles[position] = Role.UNKNOWN
    counts = [p for p in unknown if roles[p] is Role.UNKNOWN and _leaves_none_out(contents[p])]
    if len(names) == 1:
        _find_game_and_hand(body, roles, names[0], counts[:4])
    for position in (p for p in unknown if roles[p] is Role.UNKNOWN):
        distinct = position in counts and len(set(contents[position])) == len(body) > _PROOF
        if distinct or (_word(heading.get(position)) and not _are_scores(contents[position])):
            roles[position] = Role.COUNT


def _leaves_none_out(cells: Sequence[str]) -> bool:
    """Return whether the numbers leave hardly any out, as those of games and hands do."""
    numbers = {label[1] for cell in cells if (label := numbered(cell))}
    return bool(numbers) and 0 not in numbers and max(numbers) - min(numbers) < 1.5 * len(numbers)


def _find_game_and_hand(body: Sequence[Line], roles: list[Role], names: int, counts: Sequence[int]) -> None:
    """Find them among unknown columns: the fewest under which each name comes once, in company."""
    known = [p for p, role in enumerate(roles) if role in (Role.GAME, Role.HAND, Role.DATE)]
    lacking = [role for role in (Role.GAME, Role.HAND) if role not in roles]

    def likeness_to_hands(position: int, others: set[int]) -> tuple[bool, int]:
        seen = dict[tuple[str, ...], set[int]]()
        for line in body:
            seen.setdefault(tuple(map(line.get, others)), set()).add(read_number(line.get(position)) or 0)
        return all(max(own) == len(own) for own in seen.values()), max(map(len, seen.values()))

    for chosen in (chosen for size in range(len(lacking) + 1) for chosen in combinations(counts, size)):
        keys = [tuple(map(line.get, (*known, *chosen))) for line in body]
        once = len({(key, line.get(names)) for key, line in zip(keys, body, strict=True)}) == len(body)
        if once and len(set(keys)) <= len(body) / 2:
            ranked = sorted(chosen, key=lambda p: likeness_to_hands(p, {*known, *chosen} - {p}))
            hands = len(chosen) > 1 or any("0" in line.cells for line in body)
            for position, role in zip(reversed(ranked), lacking[::-1] if hands else lacking, strict=False):
                roles[position] = role
            return
    own = [line for line in body if line.get(names) == body[0].get(names)]
    for position in (p for p in counts if _counts_games([line.get(p) for line in own])):
        roles[position] = Role.GAME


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
    """Holds the columns of numbers against each other, on a table that has the players in its heading."""

    def __init__(
        self, headings: Sequence[Heading], body: Sequence[Line], roles: list[Role], owners: list[str | int]
    ) -> None:
        self._headings, self._roles, self._owners = headings, roles, owners
        # Each column is held against all the others, so a wide table gets fewer rows.
        self._body, self._cells = body[: 2 + min(100, 2000 // len(roles))], _contents(body, len(roles))
        self._numbers = [[read_decimal(line.get(p)) for line in self._body] for p in range(len(roles))]
        named = (cell for position in self._at(Role.WINNER) for cell in self._cells[position])
        self._winners = {name_key(name) for cell in named for name in (cell, *split_names(cell))}

    def _at(self, role: Role) -> list[int]:
        return [position for position, own in enumerate(self._roles) if own is role]

    def _others(self, position: int) -> list[int]:
        return [p for p in self._at(Role.POINTS) if p != position and any(self._numbers[p])]

    def _rows(self, position: int) -> list[tuple[float, list[float]]]:
        """Return this column's numbers, each with those of the players in its row."""
        others = [self._numbers[p] for p in self._others(position)]
        rows = ((own, [n[i] for n in others]) for i, own in enumerate(self._numbers[position]))
        return [
            (own, sorted(n for n in row if n is not None)[:MAX_RANK]) for own, row in rows if own is not None
        ]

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
        for position in (p for p in self._at(Role.UNKNOWN) if p in guessed):
            roles[position] = self._under_a_keyword(position)
        named = [p for p in self._at(Role.POINTS) if p in guessed and any(self._numbers[p])]
        suspects = [p for p in named if len(self._others(p)) > 1 and not self._plays(p)]
        # Between the players, or beside many, a formula more easily holds by chance.
        worked_out = [
            p for p in suspects if self._worked_out(p) > 1 + (named[0] < p < named[-1] or len(named) > 6)
        ]
        # What the user has called a player's is no part of a formula.
        worked_out = [p for p in worked_out if set(self._others(p)) <= set(guessed)]
        for position in {*worked_out, *filter(self._stands_apart, suspects)}:
            proved = worked_out == [position] and len(self._rows(position)) >= _PROOF
            roles[position] = Role.COUNT if proved else Role.UNKNOWN
        for position in named:
            earlier = (name_key(str(owners[p])) for p in self._at(Role.POINTS) if p < position)
            roles[position] = Role.UNKNOWN if name_key(str(owners[position])) in earlier else roles[position]

    def _settle_marks(self, guessed: Sequence[int]) -> bool:
        """Return whether the names have only marks or places below them, which say who won."""
        headed = [p for p, (name, part) in enumerate(self._headings) if could_be_name(name) and not part]
        headed = [p for p in headed if self._cells[p] and (p in guessed or self._roles[p] is Role.POINTS)]
        marked = [p for p in headed if _mostly(lambda cell: is_place(cell, len(headed)), self._cells[p])]
        wins = [{p for p in marked if read_mark(line.get(p))} for line in self._body]
        scored = sum(_are_scores(self._cells[p]) for p in headed if p not in marked)
        if len(marked) < 2 or scored > 1 or sum(map(bool, wins)) < 0.8 * len(wins):
            return False
        for position in (p for p in guessed if p in marked or self._roles[p] in (Role.POINTS, Role.UNKNOWN)):
            shared, cells = [len(own) > 1 for own in wins if position in own], self._cells[position]
            plain = all(_are_marks(self._cells[p]) for p in marked if p != position)
            stray = (shared and all(shared)) or (plain and not _are_marks(cells))
            self._roles[position] = (
                Role.POINTS if not cells or (position in marked and not stray) else Role.UNKNOWN
            )
            self._owners[position] = self._headings[position][0]
        return True

    def _under_a_keyword(self, position: int) -> Role:
        """Return the role of numbers that have no heading, or one such as Dia, which may also be a name."""
        heading, cells = self._headings[position][0], self._cells[position]
        word, scores = keyword_of(heading), _are_scores(cells)
        if heading and scores and self._plays(position):
            return Role.POINTS
        if all(read_decimal(cell) == 0 for cell in cells):
            return Role.TEXT
        if len(self._others(position)) > 1 and self._worked_out(position) > (not heading):
            return Role.COUNT
        if word is Keyword.OTHER and (len(heading) > 5 or not scores):
            return Role.COUNT
        counts = word in (Keyword.HAND, Keyword.COUNTER, Keyword.PLAYER, Keyword.PLACE, Keyword.PHASE)
        return (
            Role.COUNT if counts and not (scores and (cells[1:] or word is Keyword.PLACE)) else Role.UNKNOWN
        )

    def _plays(self, position: int) -> bool:
        """Return whether the column has won, has phases, or goes out just where nobody else does."""
        if name_key(str(self._owners[position])) in self._winners:
            return True
        if _mostly(lambda cell: (read_score(cell) or BLANK).phase is not None, self._cells[position]):
            return True
        positions = (position, *self._others(position))
        rows = [[read_score(line.get(p)) or BLANK for p in positions] for line in self._body]
        zeros = [[score.out and score.points is not None for score in row] for row in rows]
        zeros = zeros if any(map(any, zeros)) else [[score.out for score in row] for row in rows]
        alone, shared = (sum(own and any(rest) == both for own, *rest in zeros) for both in (False, True))
        return alone > shared and sum(map(any, zeros)) > len(zeros) / 2

    def _worked_out(self, position: int) -> int:
        """Return in how many rows the column follows from the players', or 0 unless it does in all."""
        rows = [(own, others) for own, others in self._rows(position) if others]
        totals = self._winners or all(others[0] >= 50 for _, others in rows)
        formulas = (*_FORMULAS, *_LOOSE_FORMULAS) if totals else _FORMULAS
        fits = (all(any(abs(own - v) < 1 for v in each(others)) for own, others in rows) for each in formulas)
        running = [own for own, _ in rows] == list(accumulate(sum(others) for _, others in rows))
        return len(rows) if running or any(fits) else 0

    def _stands_apart(self, position: int) -> bool:
        """Return whether a column that never wins differs from the players' in its place or its numbers."""
        rows, others = self._rows(position), self._others(position)
        own, theirs = [number for number, _ in rows], [n for _, row in rows for n in row if n]
        odd = not in_fives(self._cells[position], 0.6 if len(own) > 2 else 0.1) and (own[1:] or max(own) < 30)
        if odd and sum(in_fives(self._cells[p], 0.7) for p in others) > 1:
            return True
        alone = [p for p in (position, *others) if not in_fives(self._cells[p], 1)] == [position]
        if alone and self._winners and len(own) < _PROOF:
            # In so few games, one total that no cards add up to is enough.
            return True
        if self._is_cut_off(position) or (len(own) > 3 and len(set(own)) == 1):
            return True
        falls = [sum(a > b for a, b in pairwise(filter(None, self._numbers[p]))) for p in (position, *others)]
        if len(own) >= _PROOF and not any(falls[1:]):
            # Running totals, in which one fall is a slip.
            return falls[0] > 1 or all(b - a == own[1] - own[0] for a, b in pairwise(own))
        if sum(0 in row for _, row in rows) > len(rows) / 2:
            # Hands: someone who never goes out is still left with few cards at times, and many at others.
            one_sided = len(own) >= 2 * _PROOF and (max(own) < 50 or min(own) >= 50)
            large = sum(number > MAX_HAND_POINTS for number in own) > max(1, len(own) / 3)
            spoils = sum(not number and 0 in row for number, row in rows) > max(1, len(own) / 8)
            return one_sided or large or spoils or (len(own) >= 2 * _PROOF and not falls[0])
        lowest = len(own) > 2 and bool(self._winners) and all(row and n < row[0] for n, row in rows)
        petty = bool(own[1:] or self._winners) and 50 < min(theirs, default=0) > 2 * max(own)
        return lowest or petty or min(own) > 4 * max(theirs, default=0) > 400

    def _is_cut_off(self, position: int) -> bool:
        """Return whether the winner's column or the like stands between this and most of the players."""
        dividers = [p for role in (Role.WINNER, Role.NOTE, Role.PLACE) for p in self._at(role)]
        positions = sorted([position, *self._others(position)])
        groups = [list(group) for _, group in groupby(positions, lambda p: sum(d < p for d in dividers))]
        return position not in max(groups, key=len)
