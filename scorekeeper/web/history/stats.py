"""The leaderboard, the records, and each player's page."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from flask import Blueprint, render_template, request

from ...games.players import player_by_id
from ...history.past_games import history_of, rules_played, years_played
from ...history.profiles import profile_of
from ...history.ratings import SETTLED_AFTER, LeaderboardRow, ratings_in
from ...history.ratings import leaderboard as rank_players
from ...history.records import personal_bests, records_under
from ...history.standings import champions
from ...i18n.history import best_title, best_words, record_title, record_unit
from ...models import Player
from ...rules.shapes import choice
from ..access import Role, current_family, needs
from ..http.locale import viewer_zone
from .charts import rating_chart
from .filters import asked_scope, players_of, rules_labels

bp = Blueprint("stats", __name__, url_prefix="/history")

#: More lines than this cannot be told apart on a phone.
MAX_LINES = 8
#: What each column of the leaderboard sorts by, the best first. A minus before its name turns that round.
_ORDERS: dict[str, Callable[[Player, LeaderboardRow], str | float]] = {
    "name": lambda player, row: unicodedata.normalize("NFD", player.name_key),
    "games": lambda player, row: -row.games,
    "wins": lambda player, row: -row.wins,
    "win_rate": lambda player, row: -row.win_rate,
    "rating": lambda player, row: row.place,
}


@bp.get("/leaderboard")
@needs(Role.VIEWER)
def leaderboard() -> str:
    family, scope = current_family(), replace(asked_scope(), rules_key=None)
    history, players = history_of(family), players_of(family)
    rows = [(players[row.player_id], row) for row in rank_players(history, scope)]
    ratings = ratings_in(history, scope)
    asked = request.args.get("sort") or "wins"
    sort = choice("sort", asked.removeprefix("-"), _ORDERS)
    chart = rating_chart(ratings, [player for player, _ in rows[:MAX_LINES]]) if rows else None
    if sort != "rating":
        rows = _placed_by_wins(rows)
    return render_template(
        "history/leaderboard.html",
        rows=rows,
        sorted_rows=sorted(rows, key=lambda each: _ORDERS[sort](*each), reverse=asked != sort),
        sort=sort,
        backwards=asked != sort,
        champions=champions(family),
        year=scope.year,
        years={year: year for year in years_played(history, viewer_zone())},
        games=len(ratings.games),
        chart=chart,
        settled_after=SETTLED_AFTER,
    )


def _placed_by_wins(rows: list[tuple[Player, LeaderboardRow]]) -> list[tuple[Player, LeaderboardRow]]:
    wins = sorted((row.wins for _, row in rows), reverse=True)
    placed = [(player, row._replace(place=wins.index(row.wins) + 1)) for player, row in rows]
    return sorted(placed, key=lambda each: each[1].place)


@bp.get("/records")
@needs(Role.VIEWER)
def records() -> str:
    family = current_family()
    history = history_of(family)
    played = rules_played(history.games)
    key = asked_scope().rules_key or next(iter(played), "")
    return render_template(
        "history/records.html",
        records=records_under(history, key),
        key=key,
        played=played,
        labels=rules_labels(family, {key: history.rules[key] for key in played}),
        title_of=record_title,
        unit_of=record_unit,
    )


@bp.get("/players/<int:player_id>")
@needs(Role.VIEWER)
def player(player_id: int) -> str:
    family, scope = current_family(), asked_scope()
    person, history = player_by_id(family, player_id), history_of(family)
    row = next((row for row in rank_players(history, scope) if row.player_id == player_id), None)
    return render_template(
        "history/player.html",
        player=person,
        players=players_of(family),
        profile=profile_of(history, player_id, scope),
        row=row,
        reign=champions(family).get(player_id),
        bests=personal_bests(history, player_id, scope),
        best_title=best_title,
        best_words=best_words,
        chart=rating_chart(ratings_in(history, scope), [person]) if row else None,
        scope=scope,
        years={year: year for year in years_played(history, viewer_zone())},
        rules=rules_labels(family, history.rules),
    )
