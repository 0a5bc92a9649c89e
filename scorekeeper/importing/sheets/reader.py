"""Turns tables into games, as their mappings say, with the dates and winners that stand around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...games.loading import MAX_EVENTS, MAX_HANDS, TOO_MANY_EVENTS
from ...games.names import name_key
from ...games.record import MAX_STORED_NOTE, MAX_STORED_PLACE, GameRecord, timeline_of
from ...rules.events import Totals
from ...rules.problems import N_, Refused, quote
from ...rules.ruleset import MAX_PLAYERS, MIN_PLAYERS
from ..dates import Calendar, WrittenDate, find_date, find_partial_date, fold_text, month_number, read_date
from ..findings import AnswerField, Findings, IncomingGame, Location
from ..grid import Line
from ..limits import check_games
from ..matching import fingerprint
from ..options import NOBODY, SKIP, ColumnRole, ImportOptions, Layout, RowRole
from .accounts import ask_about_columns, ask_about_rows, ask_about_titles, check_sums
from .cells import Keyword, keyword_of, read_whole, split_names
from .hands import GameOfHands, ask_for_points, seats_named
from .mapping import HANDS, OWNED, Row, Table, players_in, rows_of

#: Beside these, a date is that of the file and not of the game.
_ABOUT_THE_FILE = re.compile(r"export|print|generat|download|gedruckt|erstellt|imprim|genera|genere")

#: Words outside the scores, and where they stand.
Text = tuple[str, Location]


class SheetGame(NamedTuple):
    #: Its hands, or its one row of totals.
    rows: Sequence[Row]
    date: WrittenDate
    #: Whom a line of text, or a row of sums, names as its winner.
    winner: Text | None

    @property
    def at(self) -> Location:
        return self.rows[0].at

    @property
    def leave_out(self) -> AnswerField:
        return AnswerField(f"entry.{self.at.key}", [SKIP])


def read_tables(tables: Sequence[Table], options: ImportOptions, findings: Findings) -> list[IncomingGame]:
    found, texts = list[SheetGame](), list[str]()
    for table in tables:
        if options.for_sheet("layout", table.grid.number) != SKIP:
            ask_about_columns(table, findings)
            ask_about_titles(table, options, findings)
            # What a row is depends on what its columns are.
            unclear = any(each.fields[0].kind in ("column", "owner") for each in findings.open_questions)
            if table.layout and not unclear:
                ask_about_rows(table, findings)
                found += _games(table, options, findings)
            check_games(len(found))
            texts += [table.cell(line, ColumnRole.DATE) for line in table.grid.lines]
    # A game that is left out raises no question, but is listed, so that it can be taken in again.
    kept = [options.get(game.leave_out.key) != SKIP for game in found]
    dates = [
        game.date._replace(strict=game.date.strict and keep) for game, keep in zip(found, kept, strict=True)
    ]
    days, games = Calendar([*texts, *(each.text for each in dates)], options, findings).read_all(dates), []
    for game, day, keep in zip(found, days, kept, strict=True):
        if record := _record(game, day, options, findings if keep else Findings()):
            games.append(IncomingGame(record, game.at))
    seated = {name_key(name) for game in games for name in game.record.players}
    for table in tables if games else ():
        for name, positions in table.players.items():
            if isinstance(name, str) and name_key(name) not in seated and table.lines(*HANDS, RowRole.GAME):
                message = N_("%(name)s has no scores, and was left out.")
                findings.note(table.grid.at(0, positions[0]), "column_empty", message, name=quote(name))
    return games


def _games(table: Table, options: ImportOptions, findings: Findings) -> Iterator[SheetGame]:
    """Yield the table's games, each with what the text around it says."""
    runs, games = rows_of(table, options), list[list[Row]]()
    for run in runs:
        games += [hands] if (hands := [row for row in run if row.role in (*HANDS, RowRole.BONUS)]) else []
        games += [[row] for row in run if row.role is RowRole.GAME]
    check_games(len(games))
    check_sums(runs, findings)
    around, dated = _text_around(table), None
    year, usual = _year_in(around), _date_in(around)
    winner = _winner_named(runs[0], around) if len(games) == 1 else None
    for rows in games:
        above = [_text_of(table, line) for line in reversed(rows[0].remarks)]
        year, title = _year_in(above) or year, _date_in(above)
        own = next((line for row in rows for line in row.lines if _date_text(table, line)), None)
        if not own and dated and not title:
            # A blank date repeats the one above, as on paper.
            findings.note(rows[0].at, "date_repeated", N_("There is no date, so the one above was used."))
        if dated := own or (None if title else dated):
            position = (table.positions(ColumnRole.DATE) or table.positions(ColumnRole.YEAR))[0]
            at = table.grid.at(dated.number, position)
            as_notes = AnswerField(table.column_key(position), [ColumnRole.NOTE])
            date = WrittenDate(_date_text(table, dated), at, year, strict=True, for_all=as_notes)
        else:
            text = (usual if rows is games[0] else title or usual) or ("", Location())
            date = WrittenDate(*text, year)
        yield SheetGame(rows, date, winner)


def _text_of(table: Table, line: Line) -> Text:
    first, *rest = line.filled
    if keyword_of(first) is Keyword.DATE and len(rest) == 1:
        return rest[0], table.grid.at(line.number)
    colon = ":" if keyword_of(first) is Keyword.WINNER and ":" not in first else ""
    return " ".join([first + colon, *rest]), table.grid.at(line.number)


def _text_around(table: Table) -> list[Text]:
    """Return the titles from the nearest on, the headings that are no names, the foot and the tab."""
    scored = [line.number for line in table.lines(*HANDS, RowRole.GAME)] or [0]
    first, last, grid, lines = min(scored), max(scored), table.grid, table.lines(RowRole.TEXT)
    titles = [_text_of(table, line) for line in reversed(lines) if line.number < first]
    headings = [
        (text, grid.at(table.heading.number, position))
        for position, column in enumerate(table.columns)
        if column.role not in OWNED and (text := table.heading.get(position))
    ]
    foot = [_text_of(table, line) for line in lines if line.number > last]
    return [*titles[:20], *headings, *foot[:20], (grid.title, grid.at())]


def _winner_named(rows: Sequence[Row], around: Sequence[Text]) -> Text | None:
    """Return the name in a line such as "Winner: Ann", or beside the sums."""
    split = ((text.partition(":"), at) for text, at in around)
    named = [(name.strip(), at) for (label, _, name), at in split if keyword_of(label) is Keyword.WINNER]
    named += [(row.named(ColumnRole.WINNER), row.at) for row in rows if row.role is RowRole.SUM]
    return next((each for each in named if each[0]), None)


def _date_in(texts: Sequence[Text]) -> Text | None:
    """Return the first of these texts that has the fullest date, if any has one."""

    def fullness(text: Text) -> int:
        if _ABOUT_THE_FILE.search(fold_text(text[0])):
            return 0
        if find_date(text[0]) or (text[0].isdecimal() and read_date(text[0])):
            return 4
        return 1 + bool(rough.month) + bool(rough.day) if (rough := find_partial_date(text[0])) else 0

    return max(filter(fullness, texts), key=fullness, default=None)


def _year_in(texts: Sequence[Text]) -> int | None:
    found = (find_partial_date(text) for text, _ in texts if not _ABOUT_THE_FILE.search(fold_text(text)))
    return next((rough.year for rough in found if rough and rough.year), None)


def _date_text(table: Table, line: Line) -> str:
    """Return the line's date as one text, though it may be spread over columns for year, month and day."""
    day, year = table.cell(line, ColumnRole.DATE), table.cell(line, ColumnRole.YEAR)
    if not year or read_date(day):
        return day
    month, year = table.cell(line, ColumnRole.MONTH), str(read_whole(year) or year)
    if (number := month_number(month)) and (not day or read_whole(day)):
        return f"{year}-{number:02}" + (f"-{read_whole(day):02}" if day else "")
    if numeric := re.fullmatch(r"(\d\d?([-./])\d\d?)\.?", day):
        return f"{numeric[1]}{numeric[2]}{year}"
    return " ".join(filter(None, [day, month, year]))


def _record(
    game: SheetGame, day: datetime | None, options: ImportOptions, findings: Findings
) -> GameRecord | None:
    """Return the game with its date, place and note, or None if it has no scores or is asked about."""
    table, at = game.rows[0].table, game.at
    for row in game.rows:
        for line in row.repeated:
            spot, name = table.grid.at(line.number), quote(table.cell(line, ColumnRole.PLAYER))
            message = N_("%(name)s has another row for this hand.")
            findings.ask(spot, "row_twice", message, [AnswerField(f"line.{spot.key}", [SKIP])], name=name)
        for entry in (entry for entry in row.entries.values() if entry.score is None):
            text = options.get(row.points_field(entry.name).key) or entry.line.get(entry.position)
            ask_for_points(row, entry.name, text, findings)
    read = _whole_game if game.rows[0].role is RowRole.GAME else _game_of_hands
    if not (record := read(game, day, options, findings)):
        return None
    lines = [line for row in game.rows for line in row.lines]
    place = next(filter(None, (table.cell(line, ColumnRole.PLACE) for line in lines)), "")
    notes = dict.fromkeys(line.get(p) for line in lines for p in table.positions(ColumnRole.NOTE))
    note = findings.shortened("\n".join(filter(None, notes)), MAX_STORED_NOTE, at)
    return replace(record, started_at=day, place=findings.shortened(place, MAX_STORED_PLACE, at), note=note)


def _seat_names(game: SheetGame, names: Sequence[str], findings: Findings) -> tuple[str, ...]:
    """Return the names as they can be stored, or none after asking about too few or too many."""
    if MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        return findings.seat_names(names, game.at)
    message = N_("A game has %(least)s to %(most)s players, and this one has %(count)s.")
    fields = [game.leave_out]
    findings.ask(
        game.at, "row_player_count", message, fields, least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(names)
    )
    return ()


def _game_of_hands(
    game: SheetGame, day: datetime | None, options: ImportOptions, findings: Findings
) -> GameRecord | None:
    rows, table = game.rows, game.rows[0].table
    if not any(any(row.points.values()) for row in rows):
        return None
    if len(rows) > MAX_HANDS:
        message = N_("A game holds at most %(limit)s hands, and this one has more.")
        findings.ask(game.at, "sheet_too_long", message, [game.leave_out], limit=MAX_HANDS)
        return None
    if not (names := _seat_names(game, written := players_in(rows), findings)):
        return None
    played = GameOfHands(rows, written, options, findings)
    if len(played.events) > MAX_EVENTS:
        raise Refused(TOO_MANY_EVENTS.adding(limit=MAX_EVENTS))
    # Only the word "Hand" says that the count should begin with 1, and not go on from the game above.
    headed = any(keyword_of(table.heading.get(p)) is Keyword.HAND for p in table.positions(ColumnRole.HAND))
    before, hands = 0 if headed else None, [hand.row for hand in played.hands]
    for row in hands:
        if before is not None and row.number and row.number != before + 1:
            message = N_("This is hand %(number)s, where hand %(expected)s should come.")
            findings.note(row.at, "hand_out_of_step", message, number=row.number, expected=before + 1)
        before = row.number
    text, at = game.winner or (played.winner_in_margin, rows[-1].at)
    if text and seats_named(text, written, options) != sorted(played.replay.state().winners):
        message = N_(
            "The sheet names “%(text)s” as the winner, but the hands say otherwise. The hands count."
        )
        findings.note(at, "winner_differs", message, text=quote(text))
    return GameRecord(
        fingerprint=fingerprint(names, _uncorrected(hands, written), day),
        rules=played.rules,
        players=names,
        first_dealer=played.first_dealer,
        timeline=timeline_of(played.events),
    )


def _uncorrected(rows: Sequence[Row], names: Sequence[str]) -> list[list[int]]:
    """Return the points of each hand as the file has them, so that it is known again after a correction."""
    keys, hands = [name_key(name) for name in names], list[list[int]]()
    before = dict.fromkeys(keys, 0)
    for row in rows:
        written = row.points | {
            key: own.written for key, own in row.entries.items() if own.written is not None
        }
        hands.append([max(0, written.get(key, 0) - before[key]) for key in keys])
        if row.table.layout is Layout.RUNNING:
            before |= {key: total for key, total in written.items() if total}
    return hands


def _whole_game(
    game: SheetGame, day: datetime | None, options: ImportOptions, findings: Findings
) -> GameRecord | None:
    (row,), at = game.rows, game.at
    table, named = row.table, row.named(ColumnRole.WINNER)
    text, text_at = (named, at) if named else game.winner or ("", at)
    everyone = (
        [own.name for own in row.entries.values()] if table.players else _lineup(row, options, findings)
    )
    seats, by_key = seats_named(text, everyone, options), {name_key(name): name for name in everyone}
    winners, points = {name_key(everyone[seat]) for seat in seats or ()}, row.points
    if table.layout is Layout.WINS:
        # A blank did not play, unless only winners are marked.
        present = [key for key in by_key if not (row.score(key).absent or row.score(key).dash)]
        marked = [key for key in present if key in points]
        totals = dict.fromkeys(marked if any(points[key] != 1 for key in marked) else present)
        winners = winners or {key for key in marked if points[key] == 1}
    else:
        winners = winners or {key for key in by_key if row.score(key).starred}
        totals = _totals(row, winners, findings)
    if not everyone or not all(entry.score for entry in row.entries.values()):
        return None
    if not (names := _seat_names(game, [by_key[key] for key in totals], findings)):
        return None
    if (seats is None or not winners <= totals.keys()) and f"winner.{at.key}" not in options.given:
        fields = [AnswerField(f"winner.{at.key}", [*names, NOBODY])]
        message = N_("The winner “%(text)s” is not one of this game's players.")
        findings.ask(text_at, "winner_unknown", message, fields, text=quote(text))
    rules = options.rules_for(len(names))
    phases = _phases_completed([row.score(key).phase for key in totals], len(rules.phases))
    won = [seat for seat, key in enumerate(totals) if key in winners]
    if not won and phases.count(len(rules.phases)) == 1:
        won = [phases.index(len(rules.phases))]
    written = {
        k: own.written for k, own in row.entries.items() if own.written is not None and not row.score(k).dash
    }
    known = written or {key: int(key in winners) for key in totals}
    return GameRecord(
        fingerprint=fingerprint([*known], [[*known.values()]], day),
        rules=rules,
        players=names,
        timeline=timeline_of([Totals.of([*totals.values()], won, phases)]),
    )


def _totals(row: Row, winners: set[str], findings: Findings) -> dict[str, int | None]:
    """Return the totals of those who played. A 0 that has not won would take going out in every hand."""
    points, totals = row.points, dict[str, int | None]()
    listed = any(isinstance(owner, int) for owner in row.table.players)
    enough = sum(map(bool, points.values())) >= MIN_PLAYERS
    for key, entry in row.entries.items():
        if row.score(key).absent or row.score(key).dash:
            continue
        if points.get(key) == 0 and enough and not entry.corrected and key not in winners:
            message = N_("%(name)s has 0 points for a whole game, and was taken as not having played.")
            findings.note(row.points_at(entry.name), "zero_left_out", message, name=entry.name)
        elif key in points or listed or (row.table.layout is Layout.PHASES and row.score(key).phase):
            # Whoever is named in the row played, even if their total is not known.
            totals[key] = points.get(key)
    return totals


def _lineup(row: Row, options: ImportOptions, findings: Findings) -> list[str]:
    """Return who played on a sheet that lists only the winners, as the user has to say."""
    given, lines = options.get("lineup") or "", row.table.lines(RowRole.GAME)[:100]
    cells = (row.table.cell(line, ColumnRole.WINNER) for line in lines)
    fields = [AnswerField("lineup", label=", ".join(dict.fromkeys(n for c in cells for n in split_names(c))))]
    message = N_("The sheet says who won, but not who played. Who played these games?")
    findings.ask(row.at, "lineup_missing", message, fields, answered=bool(given))
    return split_names(given)


def _phases_completed(written: Sequence[int | None], last: int) -> list[int]:
    """Return how many phases each completed. With someone beyond the last, they are the phases reached."""
    beyond = any(phase == last + 1 for phase in written)
    return [min(last, max(0, (phase or 0) - beyond)) for phase in written] if any(written) else []
