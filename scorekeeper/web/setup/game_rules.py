"""Correcting the rules of a game that is under way."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ...access import Role, needs
from ...errors import Unconfirmed, conflict
from ...games.changes import correct_rules
from ...games.table import editing, load_table
from ...models import Game
from ...rules.events import ChangeKind
from ...rules.state import PlayedChange
from ..fields import TextField
from ..forms import ConfirmForm, redirect_to, refusals_on
from .our_rules import OurRulesForm
from .rules_form import RulesForm, change_token

bp = Blueprint("game_rules", __name__)


class AgreementForm(ConfirmForm):
    #: The change of rules that the user was asked about.
    asked = TextField()

    def agrees_to(self, change: str) -> bool:
        return self.confirmed.data and self.asked.data in ("", change)


@bp.route("/games/<game_id>/rules/edit", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page(game: Game) -> ResponseReturnValue:
    table = load_table(game)
    state = table.state
    if state.ended and request.method == "POST":
        raise conflict("game_over")
    # In any order, saved hands name their phases by number.
    named = state.hands and state.rules.progress.players_choose
    form = RulesForm(game.family, state.rules, [phase.number for phase in state.rules.phases if named])
    if form.redraw_only:
        return form.draw()
    consequences, asked, status = None, None, 422 if form.sent else 200
    our_rules = OurRulesForm()
    if our_rules.save_rules.data:
        our_rules.save(game.family, form)
        status = 200 if our_rules.saved else 422
    elif form.sent and form.rules:
        try:
            with refusals_on(form), editing(game) as now:
                rules, clashes = form.applied_to(now.state.rules)
                asked = change_token(now.state.rules, rules)
                agreed = AgreementForm().agrees_to(asked)
                try:
                    correct_rules(game, rules, confirmed=agreed)
                except Unconfirmed as unconfirmed:
                    raise Unconfirmed(*clashes, *unconfirmed.problems) from None
                if clashes and not agreed:
                    raise Unconfirmed(*clashes)
                our_rules.save_if_named(game.family, rules)
                return redirect_to("table.page", game_id=game.id)
        except Unconfirmed as unconfirmed:
            consequences, status = unconfirmed.problems, 409
    changes = [item for item in state.timeline if isinstance(item, PlayedChange)]
    html = render_template(
        "setup/game_rules.html",
        game=game,
        table=table,
        rules_form=form,
        our_rules=our_rules,
        consequences=consequences,
        asked=asked,
        changes=[item for item in changes if item.change.kind is ChangeKind.RULES],
    )
    return html, status
