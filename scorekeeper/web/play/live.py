"""What the screens of a game in progress show, and how they learn that it has changed."""

from collections.abc import Callable
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ...games.drafts import draft_of
from ...games.log import Action
from ...games.table import Table, load_table
from ...history.crown import champions
from ...history.series import series_at
from ...models import Game, LogEntry, db
from ...rules.cards import parse_groups
from ...wording.games import why_won
from ...wording.standings import series_words
from .snapshot import snapshot


def answer_poll(game: Game, render: Callable[[Table], str]) -> ResponseReturnValue:
    """Return 204 if the game and the history are still as the phone shows them, or else the rendered game."""
    # The series and the crown come from other games. Scripts of version 1.0 do not ask about those.
    same_history = request.args.get("history") == game.family.revision
    if request.args.get("revision") == str(game.revision) and same_history:
        return "", 204
    return render(load_table(game))


def live_html(table: Table) -> str:
    return render_template("play/table/live.html", **table_context(table))


def table_context(table: Table) -> dict[str, Any]:
    """Return `live_context`, with what only the table screen shows."""
    melds = {seat: parse_groups(entry.get("melds", "")) for seat, entry in draft_of(table).items()}
    return live_context(table) | {"recorded_melds": melds, "undone": _last_undo(table)}


def live_context(table: Table, follow: str = "table.page") -> dict[str, Any]:
    """Return what the live templates need. `follow` is the screen on which to open a rematch."""
    state = table.state
    live, why = snapshot(table, follow), why_won(state, table.names)
    return {
        "game": table.game,
        "table": table,
        "live": live,
        "why": why,
        "series": series_words(series_at(table), table.names) if state.deal or state.winners else "",
        "champions": champions(table.game.family),
    }


def _last_undo(table: Table) -> LogEntry | None:
    """Return the log's entry for the hand that was undone last, unless a hand was saved after it."""
    undone = [row for row in table.game.hands if row.deleted and row.position > table.last_hand]
    if not undone:
        return None
    position = max(undone, key=lambda row: row.version).position
    entries = select(LogEntry).filter_by(game_id=table.game.id, position=position, action=Action.DELETED)
    return db.session.scalar(entries.order_by(LogEntry.id.desc()).limit(1))
