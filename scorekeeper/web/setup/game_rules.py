"""Correcting the rules of a game that is under way."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ...errors import Conflict, Unconfirmed
from ...games.changes import make_change
from ...games.loading import GAME_OVER, LoadedGame, editing, load_game
from ...models import Game
from ...rules.events import CorrectRules
from ..access import Role, needs
from ..forms import ConfirmForm, TextField, digests, redirect_to, refusals_on
from .rules_form import OurRulesForm, RulesForm

bp = Blueprint("game_rules", __name__)


class AgreementForm(ConfirmForm):
    #: The change of rules that the user was asked about. A yes counts for no other.
    asked = TextField()

    def agrees_to(self, change: str) -> bool:
        return self.confirmed.data and self.asked.data in ("", change)


@bp.route("/games/<game_id>/rules/edit", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page(game: Game) -> ResponseReturnValue:
    if game.ended_at and request.method == "POST":
        raise Conflict(GAME_OVER)
    # In any order, saved hands name their phases by number.
    named = [phase.number for phase in game.rules.phases if game.rules.order.chosen(phase.number)]
    form = RulesForm(game.family, game.rules, [] if game.next_hand == 1 else named)
    if form.redraw_only:
        return form.draw()
    loaded: LoadedGame | None = None
    consequences, asked, status = None, None, 422 if form.sent else 200
    our_rules = OurRulesForm()
    if our_rules.save_rules.data:
        our_rules.save(game.family, form)
        status = 200 if our_rules.saved else 422
    elif form.sent and form.rules:
        try:
            with refusals_on(form), editing(game) as loaded:
                rules = form.applied_to(loaded.state.rules)
                asked = digests({"change": (loaded.state.rules, rules)})
                make_change(loaded, CorrectRules(rules=rules), confirmed=AgreementForm().agrees_to(asked))
                our_rules.save_if_named(game.family, rules)
                return redirect_to("table.page", game_id=game.id)
        except Unconfirmed as unconfirmed:
            consequences, status = unconfirmed.problems, 409
    loaded = loaded.after_rollback() if loaded else load_game(game)
    html = render_template(
        "setup/game_rules.html",
        game=game,
        loaded=loaded,
        rules_form=form,
        our_rules=our_rules,
        consequences=consequences,
        asked=asked,
        changes=[item for item in loaded.state.changes if isinstance(item.change, CorrectRules)],
    )
    return html, status
