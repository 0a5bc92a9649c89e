"""The score sheet: every hand of a game with running totals, the story they tell, and a picture of it."""

from textwrap import wrap

from flask import Blueprint, Response, render_template, request

from ...games.hands import hand_on_sheet
from ...games.loading import LoadedGame, load_game
from ...history.charts import estimate_width, shorten
from ...history.highlights import best_highlight, highlights
from ...history.records import firsts_and_bests
from ...i18n.games import why_won, winners_words
from ...i18n.history import highlight_title, highlight_words
from ...i18n.translate import _
from ...models import Game
from ...rules.cards import parse_groups
from ...rules.events import TakeOver
from ...rules.state import GameState, PlayedHand, Status
from ..access import Role, current_role, needs
from ..access.grants import my_child
from ..cards import recorded_groups
from ..history.charts import game_charts
from ..http.locale import game_day

bp = Blueprint("sheet", __name__)
for _function in (estimate_width, parse_groups, recorded_groups, shorten):
    bp.add_app_template_filter(_function)

#: Hands and changes. Few games have more, and the longest would take seconds to draw.
ROWS_ON_A_PAGE = 60
#: At full size, what fits on A4 and on Letter paper under the heading, and what leaves room for charts.
PRINTED_ROWS, PRINTED_COLUMNS, ROWS_BESIDE_CHARTS = 30, 7, 20
#: In percent, as sheet.css has them.
PRINT_SIZES = (100, 85, 70, 55, 42, 32, 24, 16, 10, 5)


@bp.get("/games/<game_id>/sheet")
@needs(Role.VIEWER)
def page(game: Game) -> str:
    loaded = load_game(game)
    columns, rows = sheet_columns(loaded), _rows_asked_for(loaded.state)
    sees_history = current_role() is Role.MEMBER or my_child(game.family)
    return render_template(
        "play/sheet/page.html",
        game=game,
        loaded=loaded,
        columns=columns,
        rows=loaded.state.timeline[rows.start : rows.stop],
        earlier=rows.start or None,
        later=rows.stop + 1 if rows.stop < len(loaded.state.timeline) else None,
        charts=game_charts(loaded, columns),
        highlights=[
            (each, highlight_title(each), highlight_words(each, loaded.name(each.seat)))
            for each in highlights(loaded.state, firsts_and_bests(game))
            if not (each.is_mishap and loaded.players[each.seat].is_child)
        ],
        winners=[loaded.name(seat) for seat in loaded.state.winners],
        why=why_won(loaded.state, loaded.names),
        via="history" if request.args.get("via") == "history" and sees_history else None,
        print_size=_print_size(loaded, rows, len(columns)),
    )


@bp.get("/games/<game_id>/sheet/<int:hand_id>")
@needs(Role.VIEWER)
def hand(game: Game, hand_id: int) -> str:
    loaded = load_game(game)
    shown, hands = hand_on_sheet(loaded, hand_id), loaded.state.hands
    earlier = next((other for other in reversed(hands) if other.id < hand_id), None)
    return render_template(
        "play/sheet/hand.html",
        game=game,
        loaded=loaded,
        hand=shown,
        earlier=earlier,
        later=loaded.hand_after(hand_id),
    )


@bp.get("/games/<game_id>/picture")
@needs(Role.VIEWER)
def picture(game: Game) -> str:
    loaded = load_game(game)
    filename = f"phase-10-{game_day(game).isoformat()}"
    return render_template(
        "play/picture/page.html", game=game, loaded=loaded, headline=_headline(loaded), filename=filename
    )


@bp.get("/games/<game_id>/picture.svg")
@needs(Role.VIEWER)
def picture_drawing(game: Game) -> Response:
    """Return it as SVG. The browser makes the PNG, since it has fonts for the family's names."""
    loaded = load_game(game)
    best = best_highlight(loaded.state, firsts_and_bests(game))
    svg = render_template(
        "play/picture/drawing.html",
        game=game,
        loaded=loaded,
        headline=_headline(loaded),
        highlight=best and (highlight_title(best), wrap(highlight_words(best, loaded.name(best.seat)), 46)),
    )
    return Response(svg, mimetype="image/svg+xml")


def _headline(loaded: LoadedGame) -> str:
    state = loaded.state
    if state.winners:
        return winners_words([loaded.name(seat) for seat in state.winners])
    if state.status is Status.ABANDONED:
        return _("Abandoned")
    return _("Totals only") if state.ended else _("The game so far")


def sheet_columns(loaded: LoadedGame) -> list[int]:
    """Return the seats in today's order. A seat that was taken over stays just before who took it."""
    columns = [standing.seat for standing in loaded.state.standings]
    for change in reversed(loaded.events):
        if isinstance(change, TakeOver) and change.seat in columns and change.other not in columns:
            columns.insert(columns.index(change.seat), change.other)
    return list(dict.fromkeys([*columns, *(seat for hand in loaded.state.hands for seat in hand.results)]))


def _rows_asked_for(state: GameState) -> range:
    """Return the page of the timeline that has the `?hand=` or the `?row=`, and by default the last page."""
    count, number = len(state.timeline), request.args.get("hand", type=int)
    hands = {item.number: row for row, item in enumerate(state.timeline, 1) if isinstance(item, PlayedHand)}
    row = hands.get(number or 0) or request.args.get("row", count, type=int)
    # Counted from the end, so that the latest page is a full one.
    stop = count - (count - min(max(row, 1), count)) // ROWS_ON_A_PAGE * ROWS_ON_A_PAGE
    return range(max(stop - ROWS_ON_A_PAGE, 0), stop)


def _print_size(loaded: LoadedGame, shown: range, columns: int) -> str:
    """Return the classes that shrink the sheet to one page."""
    state, note = loaded.state, loaded.game.note
    hands = [item for item in state.timeline[shown.start : shown.stop] if isinstance(item, PlayedHand)]
    asides = sum(len(hand.flags) or hand.tiebreak for hand in hands)
    rows = len(shown) + asides + sum(1 + len(line) // 90 for line in note.splitlines())
    needed = 100 * min(PRINTED_ROWS / max(rows, 1), PRINTED_COLUMNS / columns)
    size = next((size for size in PRINT_SIZES if size <= needed), PRINT_SIZES[-1])
    return f"size-{size}" + (" roomy" if rows * size <= ROWS_BESIDE_CHARTS * 100 else "")
