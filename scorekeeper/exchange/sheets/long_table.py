"""Rearranges a long table, with a row per player and hand, into tables with a row per hand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise
from typing import NamedTuple

from ...games.names import name_key
from ...rules.problems import quote, refuse
from ...rules.ruleset import MAX_PLAYERS, MIN_PLAYERS
from ..importing.choices import SKIP
from ..importing.reading import AnswerField, Reading
from .cells import read_number
from .columns import Columns, PlayerColumns, has_points, is_summary
from .dates import fold_text, read_date
from .grid import GridLine
from .keywords import Keyword, keyword_of
from .long_columns import OWN, LongTable
from .players import player_name
from .tables import ScoreTable

#: Under Winner or Dealer, these mean the player of that row.
_YES = ("1", "x", "*", "✓", "y", "yes", "true", "ja", "wahr", "si", "verdadero", "oui", "vrai")
_NO = ("0", "n", "no", "false", "nein", "falsch", "falso", "non", "faux")
_PARTS = (Keyword.POINTS, Keyword.PHASE, Keyword.TOTAL)


class _Entry(NamedTuple):
    """One player's row."""

    line: GridLine
    #: The `name_key`.
    player: str
    #: Its game and date, and its hand. A blank repeats the cell above.
    game: tuple[int | str, ...]
    day: tuple[object, ...]
    hand: int | str


#: By the player's `name_key`.
_Hand = dict[str, _Entry]


def tabulate(long: LongTable, reading: Reading) -> Iterator[tuple[ScoreTable, Columns]]:
    """Yield a table for each run of games between the same players. Its cells know where they came from."""
    for position in long.unread:
        at = long.grid.spot(position=position)
        reading.note("column_ignored", at, text=quote(long.header.get(position)))
    entries, remarks = _entries(long, reading)
    games = [_hands(long, game, reading) for game in _games(entries)]
    for _, run in groupby(games, lambda hands: {player for hand in hands for player in hand}):
        hands = [hand for game in run for hand in game]
        columns = _columns(long, hands)
        seats = {name_key(player.name): player for player in columns.players}
        lines = [_line(long, hand, seats) for hand in hands]
        yield ScoreTable(long.grid, long.header, None, [*long.titles], [*lines, *remarks]), columns
        remarks = []


def _entries(long: LongTable, reading: Reading) -> tuple[list[_Entry], list[GridLine]]:
    """Return the players' rows, and the lines of text among them."""
    roles, entries, remarks, above = long.roles, list[_Entry](), list[GridLine](), dict[int, str]()
    dates = [roles[word] for word in (Keyword.YEAR, Keyword.MONTH, Keyword.DATE) if word in roles]
    carried = [*long.games, *dates, *([roles[Keyword.HAND]] if Keyword.HAND in roles else [])]
    for line in long.body:
        name, at = line.get(roles[Keyword.PLAYER]), long.grid.spot(line)
        if len(line.filled) == 1 and name_key(name) not in (e.player for e in entries[-MAX_PLAYERS:]):
            remarks.append(line)
            continue
        if line.cells == long.header.cells or _is_sum(line, name):
            continue
        blank = AnswerField(f"line.{at.key}", options=[SKIP])
        if reading.choices.get(blank.key) == SKIP or (
            not name and has_points([line.get(roles[Keyword.POINTS])])
        ):
            _ask_to_skip(long, line, "row_chosen" if name else "row_nameless", reading)
            continue
        above |= {position: text for position in carried if (text := line.get(position))}
        if name and not reading.leaves_out(name):
            cells = [
                above.get(p, text) for p, text in enumerate(map(line.get, range(len(long.header.cells))))
            ]
            day = tuple(written[:2] if (written := read_date(cells[p])) else cells[p] for p in dates)
            hand = above.get(roles.get(Keyword.HAND, -1), "")
            game = tuple(_number(cells[position]) for position in long.games)
            entries.append(_Entry(line._replace(cells=cells), name_key(name), game, day, _number(hand)))
    return entries, remarks


def _is_sum(line: GridLine, name: str) -> bool:
    """Return whether the line sums up all players. Tot is a name."""
    return keyword_of(name) is Keyword.TOTAL and len(name) > 3 if name else is_summary(line)


def _ask_to_skip(long: LongTable, line: GridLine, code: str, reading: Reading) -> None:
    at = long.grid.spot(line)
    blank = AnswerField(f"line.{at.key}", options=[SKIP])
    skipped = reading.choices.get(blank.key) == SKIP
    name = quote(line.get(long.roles[Keyword.PLAYER]))
    reading.put(code, at, [blank], answered=skipped, name=name, text=quote(" ".join(line.filled)))


def _number(text: str) -> int | str:
    return text if (number := read_number(text)) is None else number


def _in_order(value: int | str) -> tuple[bool, int]:
    """Return a key that sorts numbers, and leaves texts after them as they come."""
    return (False, value) if isinstance(value, int) else (True, 0)


def _repeats(entries: Sequence[_Entry]) -> bool:
    return len({(entry.hand, entry.player) for entry in entries}) < len(entries)


def _games(entries: Sequence[_Entry]) -> Iterator[Sequence[_Entry]]:
    """Yield the entries game by game. The date divides them only where the numbers do not."""
    by_number = defaultdict[object, list[_Entry]](list)
    for entry in entries:
        by_number[entry.game].append(entry)
    games = defaultdict[object, list[_Entry]](list)
    for number, own in by_number.items():
        dated = _repeats(own) or own[-1].hand == ""
        for entry in own:
            games[number, entry.day if dated else ()].append(entry)

    def began(game: Sequence[_Entry]) -> tuple[object, ...]:
        days = (day[0] or day[1] for entry in game for day in entry.day if isinstance(day, tuple))
        return min(days, default=date.max), *map(_in_order, game[0].game)

    for game in sorted(games.values(), key=began):
        yield from _split_at_restarts(game) if game[-1].hand != "" and _repeats(game) else [game]


def _split_at_restarts(entries: Sequence[_Entry]) -> list[list[_Entry]]:
    """Return the games of one day, which only their hand numbers tell apart."""
    numbers = [entry.hand for entry in entries if isinstance(entry.hand, int)]
    steps = Counter(after - before for before, after in pairwise(numbers))
    by_hand = steps[0] > len(entries) / 3
    games, restarts, last = defaultdict[int, list[_Entry]](list), Counter[str](), dict[str, int]()
    for entry in reversed(entries) if steps[-1] > steps[1] else entries:
        whose = "" if by_hand else entry.player
        if isinstance(entry.hand, int):
            restarts[whose] += entry.hand <= 1 < last.get(whose, 0)
            last[whose] = entry.hand
        games[restarts[whose]].append(entry)
    return list(games.values())


def _hands(long: LongTable, game: Sequence[_Entry], reading: Reading) -> list[_Hand]:
    """Return the game's hands in order. Without numbers, each player's next row is the next hand."""
    hands, played = defaultdict[int | str, _Hand](dict), Counter[str]()
    for entry in game:
        played[entry.player] += 1
        hand = hands[played[entry.player] if entry.hand == "" else entry.hand]
        if hand.setdefault(entry.player, entry) is not entry:
            _ask_to_skip(long, entry.line, "row_twice", reading)
    return [hands[number] for number in sorted(hands, key=_in_order)]


def _columns(long: LongTable, hands: Sequence[_Hand]) -> Columns:
    """Return the long table's own columns, followed by those of each player."""
    roles = long.roles
    firsts = {player: entry.line for hand in reversed(hands) for player, entry in hand.items()}
    lines = [firsts[player] for player in dict.fromkeys(player for hand in hands for player in hand)]
    if not MIN_PLAYERS <= len(lines) <= MAX_PLAYERS:
        limits = {"least": MIN_PLAYERS, "most": MAX_PLAYERS, "count": len(lines)}
        raise refuse("row_player_count", at=long.grid.spot(lines[0]), **limits)
    others: dict[Keyword, int] = {
        word: position for word, position in roles.items() if word not in (*OWN, Keyword.COUNTER)
    }
    columns = Columns(others=others, games=long.games)
    if long.games:
        others[Keyword.GAME] = long.games[0]
    if Keyword.YEAR in others:
        others.setdefault(Keyword.DATE, others[Keyword.YEAR])
    for seat, line in enumerate(lines):
        name = player_name(line.get(roles[Keyword.PLAYER]), long.grid.spot(line, roles[Keyword.PLAYER]))
        start = len(long.header.cells) + seat * len(_PARTS)
        total = start + 2 if Keyword.TOTAL in roles else None
        columns.players.append(PlayerColumns(name, start, start + 1, total))
    return columns


def _line(long: LongTable, hand: _Hand, seats: dict[str, PlayerColumns]) -> GridLine:
    """Return the hand's rows as one line. A player without a row gets a blank, beyond the table's edge."""
    roles, lines = long.roles, [entry.line for entry in hand.values()]
    cells, sources = [""] * (len(long.header.cells) + len(seats) * len(_PARTS)), dict[int, tuple[int, int]]()
    for position in (*long.games, *(p for word, p in roles.items() if word not in (*OWN, Keyword.COUNTER))):
        cells[position] = next(filter(None, (line.get(position) for line in lines)), "")
    for position in (roles[word] for word in (Keyword.WINNER, Keyword.DEALER) if word in roles):
        said = ((fold_text(line.get(position)), line) for line in lines if line.get(position))
        names = (
            line.get(roles[Keyword.PLAYER] if text in _YES else position)
            for text, line in said
            if text not in _NO
        )
        cells[position] = " & ".join(dict.fromkeys(names))
    for player, entry in hand.items():
        for position, word in enumerate(_PARTS, seats[player].points):
            if word in roles:
                cells[position], sources[position] = (
                    entry.line.get(roles[word]),
                    (entry.line.number, roles[word]),
                )
    return GridLine(lines[0].number, cells, sources=sources)
