"""A row per hand: makes a game of its rows, with its date, place and winner."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...games.loading import MAX_EVENTS, MAX_HANDS
from ...rules.problems import quote, refuse
from ...rules.ruleset import MAX_PLAYERS, MIN_PLAYERS
from ..importing.choices import Layout
from ..importing.incoming import IncomingGame, fingerprint
from ..importing.reading import Reading, TooManyQuestions
from ..limits import MAX_NOTE, MAX_PLACE
from .date_reader import DateReader
from .game_builder import GameBuilder
from .keywords import Keyword
from .points import points_per_hand
from .sheet import ScoreRow, Sheet
from .titles import date_of_sheet, winner_named


def build_game(
    sheet: Sheet, calendar: DateReader, rows: Sequence[ScoreRow], layout: Layout, *, last: bool
) -> IncomingGame | None:
    names, at = sheet.columns.names, sheet.spot(rows[0])
    if sum(not row.total for row in rows) > MAX_HANDS:
        raise refuse("sheet_too_long", at=at, limit=MAX_HANDS)
    hands = points_per_hand(sheet, rows, layout)
    if not hands:
        return None
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise refuse("row_player_count", at=at, least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(names))
    game = GameBuilder(sheet, hands)
    game.play()
    if len(game.events) > MAX_EVENTS:
        raise refuse("too_many_events", limit=MAX_EVENTS)
    state = game.replay.state()
    claims = [
        winner_named(sheet) if last else None,
        *[(sheet.cell(row, Keyword.WINNER), sheet.spot(row)) for row in rows if row.total][-1:],
        (game.winner_in_margin, sheet.spot(hands[-1])),
    ]
    written, written_at = next((claim for claim in claims if claim and claim[0]), ("", at))
    if written and sheet.seats_named(written) not in (sorted(state.winners), []):
        sheet.reading.note("winner_differs", written_at, text=quote(written))
    dated = next((row for row in hands if sheet.cell(row, Keyword.DATE)), None)
    day, rough = sheet.date(dated, calendar) if dated else date_of_sheet(sheet, calendar, rows[0].remarks)
    notes = dict.fromkeys(filter(None, (sheet.text(row, Keyword.NOTE, MAX_NOTE) for row in hands)))
    return IncomingGame(
        names,
        game.rules,
        game.events,
        at,
        day,
        place=sheet.text(hands[0], Keyword.PLACE, MAX_PLACE),
        note="\n".join(notes)[:MAX_NOTE].strip(),
        dealer=game.first_dealer,
        fingerprint=fingerprint(names, _uncorrected_points(sheet, rows, layout, hands), day),
        state=state,
        rough_date=rough,
        cell_of=lambda hand, seat: sheet.source(hands[hand - 1], seat),
    )


def _uncorrected_points(
    sheet: Sheet, rows: Sequence[ScoreRow], layout: Layout, hands: Sequence[ScoreRow]
) -> list[list[int | None]]:
    """Return the points with only the answers that were asked for, so that the file is known again."""

    def as_asked(row: ScoreRow) -> ScoreRow:
        answers = (row.answers or {}).items()
        asked = {s: score for s, score in answers if sheet.reading.asks_for(sheet.blank_for(row, s).key)}
        return replace(row, answers=asked)

    if any(row.answers for row in rows):
        with suppress(TooManyQuestions):
            hands = points_per_hand(_silent(sheet), [as_asked(row) for row in rows], layout)
    return [[max(0, score.points or 0) for score in hand.scores] for hand in hands]


def _silent(sheet: Sheet) -> Sheet:
    """Return a copy whose notes and questions nobody sees."""
    return replace(sheet, reading=Reading(sheet.reading.choices))


def hands_until_the_end(
    sheet: Sheet, rows: Sequence[ScoreRow], layout: Layout
) -> tuple[list[ScoreRow], list[ScoreRow]] | None:
    """Return the hands of a finished game and those after it, or None. Notes and asks nothing."""
    trial = _silent(sheet)
    with suppress(TooManyQuestions):
        hands = points_per_hand(trial, rows, layout)
        if hands and MIN_PLAYERS <= len(sheet.columns.players) <= MAX_PLAYERS:
            game = GameBuilder(trial, hands)
            for count, _ in enumerate(game.hand_by_hand(), 1):
                if not game.replay.deal():
                    return hands[:count], hands[count:]
    return None
