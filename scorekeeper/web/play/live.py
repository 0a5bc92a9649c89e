"""What the screens of a game in progress show, and how they learn of a change."""

from collections.abc import Callable, Sequence
from typing import Literal, NotRequired, TypedDict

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
from ...i18n.problems import describe
from ...i18n.table import announcement, heading, standings_words
from ...models import Game, LogEntry, db
from ...rules.cards import parse_groups
from ...rules.hands import Deal, Entry
from ...rules.melds import check_meld
from ...rules.phases import Phase
from ...rules.state import GameState, PlayedHand
from ..access.seats import only_own_cards, seats_freed
from ..http.assets import assets_digest
from .hand_form import entries_json
from .sheet import sheet_columns


class SeatJson(TypedDict):
    """A player as they are dealt in."""

    seat: int
    choices: list[int]
    stuck: NotRequired[int]
    #: The points that it costs them, if they miss the hand.
    sitsOut: NotRequired[int | Literal["highest"]]


class DealJson(TypedDict):
    seats: list[SeatJson]
    dealer: int | None
    tiebreak: bool


class HandJson(TypedDict):
    id: int
    counted: bool
    tiebreak: bool
    seats: list[SeatJson]
    results: dict[int, dict[str, int | None]]
    totals: dict[int, int]


class PlayerJson(TypedDict):
    seat: int
    id: int
    name: str
    colour: int
    total: int | None


class Snapshot(TypedDict):
    """The game as the pad reads it."""

    revision: int
    version: int
    #: The family's revision.
    history: str
    #: A page that was made for other rules or powers, or with other scripts, loads again.
    build: str
    rematch: str | None
    heading: Sequence[str]
    players: list[PlayerJson]
    hands: list[HandJson]
    next: DealJson | None
    draft: dict[int, object]
    #: What is wrong with the melds entered so far: "" if they are legal.
    melds: dict[int, str]
    #: How the game stands, and what the last hand changed, in words.
    said: str
    news: str


def snapshot(loaded: LoadedGame, follow: str = "table.page") -> Snapshot:
    """Return the game as it stands. `follow` is the screen on which to open a rematch."""
    game, state, draft = loaded.game, loaded.state, draft_of(loaded)
    rematch = latest_rematch(game) if state.ended else None
    powers = f"{only_own_cards():d}-{seats_freed(game)}"
    winners = [loaded.name(seat) for seat in state.winners]
    return {
        "revision": game.revision,
        "version": game.version,
        "history": game.family.revision,
        "build": f"{game.rules_key}-{state.rules.decks}-{powers}-{assets_digest()}",
        "rematch": url_for(follow, game_id=rematch.id) if rematch else None,
        "heading": heading(state, loaded.names),
        "players": [_player(loaded, seat) for seat in sheet_columns(loaded)],
        "hands": [_hand(hand) for hand in state.hands],
        "next": _next_deal(state, state.deal) if state.deal else None,
        "draft": entries_json(draft),
        "melds": _meld_faults(state.deal, draft) if state.deal else {},
        "said": winners_words(winners) if winners else standings_words(state, loaded.names),
        "news": winners_words(winners) if winners else announcement(state, loaded.names),
    }


def _player(loaded: LoadedGame, seat: int) -> PlayerJson:
    player, standing = loaded.players[seat], loaded.state.standing(seat)
    return {
        "seat": seat,
        "id": player.id,
        "name": player.name,
        "colour": player.colour,
        "total": standing.total if standing else None,
    }


def _hand(hand: PlayedHand) -> HandJson:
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


def _next_deal(state: GameState, deal: Deal) -> DealJson:
    seats = []
    for standing in state.standings:
        if standing.seat in deal.choices:
            seats.append(_seat(deal, standing.seat, deal.choices[standing.seat]))
        elif standing.sitting_out:
            seats.append(away := _seat(deal, standing.seat, standing.choices))
            away["sitsOut"] = "highest" if standing.sits_out_for_highest else standing.sit_out_points
    return {"seats": seats, "dealer": state.dealer, "tiebreak": deal.tiebreak}


def _seat(deal: Deal, seat: int, choices: Sequence[Phase]) -> SeatJson:
    found = SeatJson(seat=seat, choices=[phase.number for phase in choices])
    if seat in deal.stuck:
        found["stuck"] = deal.stuck[seat]
    return found


def _meld_faults(deal: Deal, draft: dict[int, Entry]) -> dict[int, str]:
    faults = {}
    for seat, entry in draft.items():
        phases = [phase for phase in deal.choices[seat] if entry.phase in (None, phase.number)]
        if entry.melds and len(phases) == 1:
            verdict = check_meld(phases[0], parse_groups(entry.melds), deal.rules)
            faults[seat] = " ".join(map(describe, verdict.problems))
    return faults


def answer_poll(game: Game, render: Callable[[LoadedGame], str]) -> ResponseReturnValue:
    """Return 204 if the game and the history are still as the phone shows them, or else the rendered game."""
    # The series and the crown come from other games.
    same_history = request.args.get("history") == game.family.revision
    if request.args.get("revision") == str(game.revision) and same_history:
        return "", 204
    return render(load_game(game))


def live_html(loaded: LoadedGame) -> str:
    return render_template("play/table/live.html", **table_context(loaded))


def table_context(loaded: LoadedGame) -> dict[str, object]:
    """Return `live_context`, with what only the table screen shows."""
    melds = {seat: parse_groups(entry.melds or "") for seat, entry in draft_of(loaded).items()}
    return live_context(loaded) | {
        "recorded_melds": melds,
        "undone": _last_undo(loaded),
        "can_adjust": can_adjust(loaded.state),
    }


def live_context(loaded: LoadedGame, follow: str = "table.page") -> dict[str, object]:
    """Return what the live templates need. `follow` is the screen on which to open a rematch."""
    state = loaded.state
    live, why = snapshot(loaded, follow), why_won(state, loaded.names)
    return {
        "game": loaded.game,
        "loaded": loaded,
        "live": live,
        "why": why,
        "series": series_words(series_at(loaded), loaded.names) if state.deal or state.winners else "",
        "champions": champions(loaded.game.family),
    }


def _last_undo(loaded: LoadedGame) -> LogEntry | None:
    """Return the log's entry for the hand that was undone last, unless a hand was saved after it."""
    undone = [row for row in loaded.game.hands if row.deleted and row.position > loaded.last_hand]
    if not undone:
        return None
    position = max(undone, key=lambda row: row.version).position
    entries = select(LogEntry).filter_by(game_id=loaded.game.id, position=position, action=Action.DELETED)
    return db.session.scalar(entries.order_by(LogEntry.id.desc()).limit(1))
