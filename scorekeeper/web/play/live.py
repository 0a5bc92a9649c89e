"""What the screens of a game in progress show, and how they learn of a change."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ...games.drafts import draft_of
from ...games.listing import latest_rematch
from ...games.loading import LoadedGame, load_game
from ...games.log import Action
from ...games.seats import can_adjust
from ...history.standings import champions, series_at
from ...i18n.games import why_won, winners_words
from ...i18n.history import series_words
from ...i18n.pad import standings_words
from ...i18n.problems import describe
from ...i18n.table import announcement, heading
from ...models import Game, Json, LogEntry, db
from ...rules.cards import parse_groups
from ...rules.hands import Deal
from ...rules.melds import check_meld
from ...rules.phases import Phase
from ...rules.problems import Problem
from ...rules.ruleset import Rules
from ...rules.state import GameState, PlayedHand, Standing
from ..access.seats import only_own_cards, seats_freed
from ..http.assets import assets_digest
from .sheet import sheet_columns


def snapshot(table: LoadedGame, follow: str = "table.page") -> Json:
    """Return the game as the pad reads it. `follow` is the screen on which to open a rematch."""
    game, state, draft = table.game, table.state, draft_of(table)
    rematch = latest_rematch(game) if state.ended else None
    powers = f"{only_own_cards():d}-{seats_freed(game)}"
    winners = [table.name(seat) for seat in state.winners]
    return {
        "revision": game.revision,
        "version": game.version,
        "history": game.family.revision,
        # A page that was made for other rules or powers, or with other scripts, loads again.
        "build": f"{game.rules_key}-{state.rules.decks}-{powers}-{assets_digest()}",
        "rematch": rematch and url_for(follow, game_id=rematch.id),
        "heading": heading(state, table.names),
        "players": [_player(table, seat) for seat in sheet_columns(table)],
        "hands": [_hand(hand) for hand in state.hands],
        "next": _next_deal(state, state.deal) if state.deal else None,
        "draft": draft,
        "melds": _meld_faults(state.deal, draft) if state.deal else {},
        "said": winners_words(winners) if winners else standings_words(state, table.names),
        "news": winners_words(winners) if winners else announcement(state, table.names),
    }


def _player(table: LoadedGame, seat: int) -> Json:
    player, standing = table.players[seat], table.state.standing(seat)
    return {
        "seat": seat,
        "id": player.id,
        "name": player.name,
        "colour": player.colour,
        "total": standing.total if standing else None,
    }


def _hand(hand: PlayedHand) -> Json:
    added = hand.counted and not hand.tiebreak
    return {
        "id": hand.id,
        "counted": hand.counted,
        "tiebreak": hand.tiebreak,
        "seats": [_seat(hand.deal, seat, choices) for seat, choices in hand.deal.choices.items()],
        "results": {
            seat: {"out": result.out, "laid": result.laid, "points": result.points, "phase": result.phase}
            for seat, result in hand.results.items()
        },
        "totals": dict(hand.totals) if added else {},
    }


def _next_deal(state: GameState, deal: Deal) -> Json:
    """Return those dealt in, and those who sit this hand out with the points that costs them."""
    seats = [
        _seat(deal, standing.seat, deal.choices.get(standing.seat, standing.choices))
        | ({} if standing.seat in deal.choices else {"sitsOut": _sit_out_cost(standing)})
        for standing in state.standings
        if standing.seat in deal.choices or standing.sitting_out
    ]
    return {"seats": seats, "dealer": state.dealer, "tiebreak": deal.tiebreak}


def _seat(deal: Deal, seat: int, choices: Sequence[Phase]) -> Json:
    tries = {"tries": deal.tries[seat]} if seat in deal.tries else {}
    return {"seat": seat, "choices": [phase.number for phase in choices], **tries}


def _sit_out_cost(standing: Standing) -> int | str:
    return "highest" if standing.sits_out_for_highest else standing.sit_out_points


def _meld_faults(deal: Deal, draft: dict[int, Json]) -> dict[int, str]:
    """Return, by seat, what is wrong with the melds entered so far: "" if they are legal."""
    faults = {}
    for seat, entry in draft.items():
        phases = [phase for phase in deal.choices[seat] if entry.get("phase") in (None, phase.number)]
        if entry.get("melds") and len(phases) == 1:
            faults[seat] = " ".join(map(describe, _meld_problems(phases[0], entry["melds"], deal.rules)))
    return faults


@lru_cache(maxsize=256)
def _meld_problems(phase: Phase, melds: str, rules: Rules) -> tuple[Problem, ...]:
    return check_meld(phase, parse_groups(melds), rules).problems


def answer_poll(game: Game, render: Callable[[LoadedGame], str]) -> ResponseReturnValue:
    """Return 204 if the game and the history are still as the phone shows them, or else the rendered game."""
    # The series and the crown come from other games.
    same_history = request.args.get("history") == game.family.revision
    if request.args.get("revision") == str(game.revision) and same_history:
        return "", 204
    return render(load_game(game))


def live_html(table: LoadedGame) -> str:
    return render_template("play/table/live.html", **table_context(table))


def table_context(table: LoadedGame) -> dict[str, Any]:
    """Return `live_context`, with what only the table screen shows."""
    melds = {seat: parse_groups(entry.get("melds", "")) for seat, entry in draft_of(table).items()}
    return live_context(table) | {
        "recorded_melds": melds,
        "undone": _last_undo(table),
        "can_adjust": can_adjust(table.state),
    }


def live_context(table: LoadedGame, follow: str = "table.page") -> dict[str, Any]:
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


def _last_undo(table: LoadedGame) -> LogEntry | None:
    """Return the log's entry for the hand that was undone last, unless a hand was saved after it."""
    undone = [row for row in table.game.hands if row.deleted and row.position > table.last_hand]
    if not undone:
        return None
    position = max(undone, key=lambda row: row.version).position
    entries = select(LogEntry).filter_by(game_id=table.game.id, position=position, action=Action.DELETED)
    return db.session.scalar(entries.order_by(LogEntry.id.desc()).limit(1))
