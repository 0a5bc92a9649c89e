"""The year in review: cards to swipe through, each drawn as a picture for the family chat."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, Response, abort, render_template, request

from ...games.details import today
from ...history.past_games import History, Scope, history_of, years_played
from ...history.records import RecordKind, personal_bests
from ...history.year_review import PlayerYear, YearReview, year_review
from ...i18n.history import best_title, record_title
from ...i18n.translate import _, all_of, ngettext
from ...models import Player
from ..access import Role, current_family, needs
from ..http.locale import format_date, viewer_zone
from .filters import asked_scope, players_of

bp = Blueprint("review", __name__, url_prefix="/history/review")

MAX_LINES = 5
MAX_PLAYERS = 20
_RECORDS = (RecordKind.LOWEST_TOTAL, RecordKind.FEWEST_HANDS, RecordKind.COMEBACK, RecordKind.WORST_HAND)


class CardLine(NamedTuple):
    number: int
    label: str
    detail: str = ""
    #: Whose colour the number has.
    player: Player | None = None


class ReviewCard(NamedTuple):
    key: str
    title: str
    lines: list[CardLine]
    #: The name of an icon, or the player that the card is about.
    face: str | Player


@bp.get("")
@needs(Role.VIEWER)
def page() -> str:
    history = history_of(current_family())
    years, scope = years_played(history, viewer_zone()), _scope(history)
    cards = _cards(history, scope)
    return render_template("history/review/page.html", cards=cards, year=scope.year, years=years)


@bp.get("/card.svg")
@needs(Role.VIEWER)
def drawing() -> Response:
    history = history_of(current_family())
    scope, key = _scope(history), request.args.get("card", "family")
    card = next((card for card in _cards(history, scope) if card.key == key), None) or abort(404)
    svg = render_template("history/review/card.html", card=card, year=scope.year, family=current_family())
    return Response(svg, mimetype="image/svg+xml")


def _scope(history: History) -> Scope:
    """Return the year asked for, or else the last in which a game was finished."""
    zone = viewer_zone()
    return Scope(asked_scope().year or next(iter(years_played(history, zone)), today(zone).year), zone)


def _cards(history: History, scope: Scope) -> list[ReviewCard]:
    family = current_family()
    review, players = year_review(family, history, scope), players_of(family)
    if review is None:
        return []
    cards = [
        ReviewCard("family", _("Our year at the table"), list(_family_lines(review)), "star"),
        ReviewCard("winners", _("Who won most"), list(_winner_lines(review, players)), "trophy"),
        ReviewCard("moments", _("Moments to remember"), list(_record_lines(review, players)), "flag"),
    ]
    for player_id, own in list(review.players.items())[:MAX_PLAYERS]:
        bests = personal_bests(history, player_id, scope)
        lines = [
            *_player_lines(own),
            *(CardLine(best.amount, best_title(best.kind), _("Best of the year")) for best in bests),
        ]
        cards.append(ReviewCard(str(player_id), players[player_id].name, lines, players[player_id]))
    # Nobody's card says that they won nothing.
    cards = [card._replace(lines=[line for line in card.lines if line.number][:MAX_LINES]) for card in cards]
    return [card for card in cards if card.lines]


def _family_lines(review: YearReview) -> Iterator[CardLine]:
    hours, (month, games) = round(review.minutes / 60), review.busiest_month
    yield CardLine(review.games, ngettext("game", "games", review.games))
    yield CardLine(review.hands, ngettext("hand", "hands", review.hands))
    yield CardLine(hours, ngettext("hour at the table", "hours at the table", hours))
    if games > 1:
        yield CardLine(
            games, _("games in %(month)s", month=format_date(month, "LLLL")), _("Our busiest month")
        )
    if review.favourite_place:
        place, games = review.favourite_place
        yield CardLine(games, place, _("Games at our favourite place"))


def _winner_lines(review: YearReview, players: dict[int, Player]) -> Iterator[CardLine]:
    for player, own in sorted(review.players.items(), key=lambda item: (-item[1].wins, item[1].games)):
        detail = ngettext(
            "Won %(wins)s of %(num)s game", "Won %(wins)s of %(num)s games", own.games, wins=own.wins
        )
        yield CardLine(own.wins, players[player].name, detail, players[player])


def _record_lines(review: YearReview, players: dict[int, Player]) -> Iterator[CardLine]:
    for record in (record for record in review.records if record.feat in _RECORDS):
        holders, day = [players[player] for player in record.player_ids], record.game.day(viewer_zone())
        detail = f"{all_of(player.name for player in holders)} · {format_date(day, 'medium')}"
        yield CardLine(record.value, record_title(record), detail, holders[0])


def _player_lines(own: PlayerYear) -> Iterator[CardLine]:
    yield CardLine(own.games, ngettext("game", "games", own.games))
    yield CardLine(own.wins, ngettext("win", "wins", own.wins))
    yield CardLine(own.phases_laid, ngettext("phase completed", "phases completed", own.phases_laid))
    yield CardLine(own.outs, ngettext("time gone out", "times gone out", own.outs))
