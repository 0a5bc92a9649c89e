"""Games as spreadsheets. CSV is one long table, and XLSX has a worksheet to look at in front of that.

openpyxl takes long to import, so that waits until a workbook is written.
"""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, tzinfo
from io import BytesIO, StringIO
from typing import Any, NamedTuple

from ..games.record import Outcome, Rematch, write_game, write_step
from ..games.storing import RecordedGame
from ..models import Json
from ..rules.events import Adjust, HandEvent
from ..rules.state import PlayedChange
from .document import VERSION, compact_json

HEADINGS = (
    *("Game", "Date", "Step", "Event", "Hand", "Player", "Points", "Phase"),
    *("Laid", "Out", "Total", "Rank", "Won", "Cards", "Melds", "Details"),
)
#: What a spreadsheet would take for the start of a formula, and the mark that stops it.
FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
#: Beyond this, a column for each player would be mostly empty.
_MAX_PLAYER_COLUMNS = 30
_WIDEST = 40

Cell = str | int | date | None
#: The headings, in the reader's language.
ExportWords = Mapping[str, str]


def long_rows(recorded: RecordedGame, number: int, zone: tzinfo) -> list[list[Cell]]:
    """Return the game's rows in the long table, without what was undone."""
    record, state, day = recorded.record, recorded.state, recorded.game.start_in(zone).date()

    def row(step: int, event: str, **cells: Cell) -> list[Cell]:
        cells |= {"game": number, "date": day, "step": step, "event": event}
        return [cells.get(heading.lower()) for heading in HEADINGS]

    bare = replace(record, timeline=(), outcome=Outcome(), rematch=Rematch())
    details = write_game(replace(bare, skipped=(), unfinished_hand={}, edit_ids=()))
    rows = [row(0, "game", details=compact_json({"version": VERSION, **details}))]
    hands, steps = iter(state.hands), [step for step in record.timeline if not step.undone]
    for place, step in enumerate(steps, 1):
        if isinstance(step.event, HandEvent):
            hand, kind = next(hands), "tiebreak" if step.event.tiebreak else "hand"
            for seat, result in hand.results.items():
                cells = {**vars(result), "laid": int(result.laid), "out": int(result.out)}
                cells |= {"player": recorded.name(seat), "total": hand.totals.get(seat)}
                rows.append(row(place, kind, hand=hand.number, **cells))
        else:
            rest: Json = write_step(step, record.context)
            kind, cells = rest.pop("type"), {key: rest.pop(key, None) for key in ("player", "points")}
            rows.append(row(place, kind, **cells, details=compact_json(rest) if rest else None))
    for each in state.ranking:
        cells = {
            "total": each.total if each.total_known else None,
            "rank": each.rank,
            "won": int(each.seat in state.winners),
        }
        rows.append(row(len(steps) + 1, "result", player=recorded.name(each.seat), **cells))
    return rows


def write_csv(rows: Iterable[Sequence[Cell]], separator: str) -> bytes:
    file = StringIO()
    csv.writer(file, delimiter=separator).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return file.getvalue().encode()


class Worksheet(NamedTuple):
    title: str
    rows: Sequence[Sequence[Cell]]
    #: The heading's row, and those that sum up.
    heading: int = 0
    bold: Sequence[int] = ()


class ListedGame(NamedTuple):
    """One game's line in the list of all."""

    number: int
    day: date
    winners: str
    status: str
    hands: int
    place: str
    note: str
    totals: Mapping[str, int]


def summary_of(recorded: RecordedGame, number: int, day: date, words: ExportWords) -> ListedGame:
    game, state = recorded.game, recorded.state
    winners = ", ".join(map(recorded.name, state.winners))
    totals = {
        recorded.name(standing.seat): standing.total for standing in state.standings if standing.total_known
    }
    return ListedGame(
        number, day, winners, words[state.status], game.hand_count, game.place, game.note, totals
    )


def list_of_games(games: Sequence[ListedGame], words: ExportWords) -> Worksheet:
    names = list(dict.fromkeys(name for game in games for name in game.totals))
    names = names if len(names) <= _MAX_PLAYER_COLUMNS else []
    before, after = ("game", "date", "winner"), ("hands", "status", "place", "note")
    heading = [*(words[key] for key in before), *names, *(words[key] for key in after)]
    rows = [
        [g.number, g.day, g.winners, *map(g.totals.get, names), g.hands or None, g.status, g.place, g.note]
        for g in games
    ]
    return Worksheet(words["games"], [heading, *rows])


def score_sheet(recorded: RecordedGame, day: date, words: ExportWords) -> Worksheet:
    state, seats = recorded.state, range(len(recorded.record.players))
    rows: list[list[Cell]] = [["Phase 10", day], [], [words["hand"], *recorded.record.players]]
    for hand in state.timeline:
        if isinstance(hand, PlayedChange):
            if hand.points:
                note = hand.change.note if isinstance(hand.change, Adjust) else None
                rows.append([note, *(hand.points if seat == hand.change.subject else None for seat in seats)])
            continue
        label = words["tiebreak"] if hand.tiebreak else hand.number if hand.counted else f"({hand.number})"
        rows.append([label, *(hand.added(seat) if seat in hand.results else None for seat in seats)])
    standings = [state.standing(seat) for seat in seats]
    rows.append([words["total"], *(s.total if s and s.total_known else None for s in standings)])
    bold = [0, len(rows) - 1]
    if state.hands:
        rows.append([words["phases"], *(len(s.completed) if s else None for s in standings)])
    rows += [[words["rank"], *(s.rank if s else None for s in standings)], []]
    winners = ", ".join(map(recorded.name, state.winners))
    foot = {"winner": winners, "place": recorded.game.place, "note": recorded.game.note}
    rows += [[words[key], text] for key, text in foot.items() if text]
    return Worksheet(words["sheet"], rows, heading=2, bold=bold)


def write_workbook(first: Worksheet, rows: Sequence[Sequence[Cell]], words: ExportWords) -> bytes:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for page in (first, Worksheet(words["data"], [HEADINGS, *rows])):
        _write_page(book.create_sheet(page.title), page)
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _write_page(sheet: Any, page: Worksheet) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    def styled(value: Cell, index: int, column: int) -> object:
        # openpyxl would take these for a formula or an error.
        risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "#"))
        if not (risky or index == page.heading or index in page.bold):
            return value if value != "" else None
        cell = WriteOnlyCell(sheet)
        cell.value = value
        if risky:
            cell.data_type, cell.quotePrefix = "s", True
        if index == page.heading:
            cell.font, cell.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="1C2554")
            words = any(isinstance(other, str) for other in columns[column][index + 1 : index + 3])
            cell.alignment = Alignment(horizontal="left" if words and not page.heading else "right")
        elif index in page.bold:
            cell.font = Font(bold=True)
        return cell

    sample = page.rows[:200]
    columns = [[row[c] if c < len(row) else None for row in sample] for c in range(max(map(len, sample)))]
    for number, cells in enumerate(columns, 1):
        # On a score sheet, the note at the foot runs on across the players' columns.
        measured = cells[: page.bold[-1] + 1] if page.bold and number > 1 else cells
        longest = max(len(str(cell or "")) for cell in measured)
        sheet.column_dimensions[get_column_letter(number)].width = min(_WIDEST, max(9, longest + 4))
    sheet.freeze_panes = f"A{page.heading + 2}"
    if not page.heading:
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(page.rows)}"
    for index, row in enumerate(page.rows):
        sheet.append([styled(value, index, column) for column, value in enumerate(row)])
