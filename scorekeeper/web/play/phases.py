"""Putting a player on another phase. A phase follows from the hands, so this finds the one to correct."""

from dataclasses import replace

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ...errors import Conflict, conflict
from ...games import hands
from ...games.entries import judge_entries
from ...games.loading import NOT_SEATED, LoadedGame, editing, load_game
from ...games.stats import counted_hands
from ...models import Game
from ...rules.events import HeadStart
from ...rules.problems import N_, Refused
from ...rules.state import GameState, PlayedHand, Status
from ..access import Role, needs
from ..forms import Form, is_confirmed, optional_number, redirect_to
from .hand_form import entries_json, entries_of

bp = Blueprint("phases", __name__, url_prefix="/games/<game_id>/seats/<int:seat>/phase")

MAX_SUSPECTS = 20


class CorrectionForm(Form):
    #: The phase that the player is to end up on.
    phase = optional_number()
    #: The game's version on the sender's screen.
    seen = optional_number()


@bp.app_template_global()
def earned_phase(state: GameState, seat: int) -> int | None:
    """Return the phase that the player is on, if that depends on nothing but how often they laid."""
    standing, order = state.standing(seat), state.rules.order
    if not standing or state.status is not Status.PLAYING or order.moves_up(laid=False):
        return None
    return order.current_phase(standing.choices)


@bp.get("")
@needs(Role.GUEST)
def page(game: Game, seat: int) -> ResponseReturnValue:
    loaded = load_game(game)
    if not (now := earned_phase(loaded.state, seat)):
        return redirect_to("table.page", game_id=game.id)
    numbers, wanted = (
        [phase.number for phase in loaded.state.rules.phases],
        request.args.get("phase", type=int),
    )
    wanted = wanted if wanted and wanted in numbers else now
    steps = numbers.index(wanted) - numbers.index(now)
    return render_template(
        "play/seats/phase.html",
        game=game,
        loaded=loaded,
        seat=seat,
        now=now,
        wanted=wanted,
        steps=steps,
        suspects=_suspects(loaded.state, seat, laid=steps < 0) if steps else [],
        head_start=_head_start(loaded, seat, steps) if steps else None,
    )


@bp.post("/<int:hand_id>")
@needs(Role.GUEST)
def correct(game: Game, seat: int, hand_id: int) -> ResponseReturnValue:
    """Turn round whether the player laid in this hand, and ask for another if that is not enough."""
    form = CorrectionForm().require_valid()
    with editing(game) as loaded:
        hand = hands.hand_on_sheet(loaded, hand_id)
        if seat not in hand.results:
            raise Conflict(NOT_SEATED)
        # Sent twice, it would turn the hand back again.
        if form.seen.data != game.version:
            message = N_("The game has changed since this page was opened. Look again.")
            raise conflict("game_moved_on", message)
        after = hands.correct_hand(loaded, hand_id, _turned(hand, seat), confirmed=is_confirmed())
    if earned_phase(after.state, seat) == form.phase.data:
        return redirect_to("table.page", game_id=game.id)
    return redirect_to(".page", game_id=game.id, seat=seat, phase=form.phase.data)


def _turned(hand: PlayedHand, seat: int) -> dict[int, object]:
    entries = entries_of(hand)
    entries[seat] = replace(entries[seat], melds=None, laid=not hand.results[seat].laid)
    return entries_json(entries)


def _suspects(state: GameState, seat: int, *, laid: bool) -> list[tuple[PlayedHand, bool]]:
    """Return the latest hands saved as `laid`, each with whether its score also fits the other way.

    Those that fit come first.
    """
    saved = [step.hand for step in counted_hands(state) if seat in step.results]
    latest = [hand for hand in reversed(saved) if hand.results[seat].laid == laid][:MAX_SUSPECTS]
    return sorted(((hand, _fits_turned(hand, seat)) for hand in latest), key=lambda each: not each[1])


def _fits_turned(hand: PlayedHand, seat: int) -> bool:
    try:
        judge_entries(hand.deal, _turned(hand, seat), force=False)
    except Refused:
        return False
    return True


def _head_start(loaded: LoadedGame, seat: int, steps: int) -> dict[str, int] | None:
    """Return the fields of the head start that would move the player by so many phases, if one can."""
    had, phases = loaded.state.head_starts.get(seat, HeadStart(seat=seat)), loaded.state.rules.phases
    place = len(had.completed) + steps
    if seat not in loaded.game.first_seats or place not in range(len(phases)):
        return None
    return {"phase": phases[place].number, "total": had.points}
