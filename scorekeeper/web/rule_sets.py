"""A family's saved rule sets."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, StringField

from ..access import Role, current_family, needs
from ..games import rule_sets
from ..rules.editions import CLASSIC
from ..wording.translate import _
from .forms import Form, ask_first, refusals_on, see
from .rules_form import RulesForm

bp = Blueprint("rule_sets", __name__, url_prefix="/rule-sets")


class NameForm(Form):
    name = StringField(default="")
    is_default = BooleanField()


@bp.get("")
@needs(Role.MEMBER)
def page() -> str:
    saved = sorted(rule_sets.rule_sets(current_family()), key=lambda rule_set: rule_set.id)
    return render_template("setup/rule_sets.html", saved=saved, rules_of=rule_sets.rules_of)


@bp.route("/new", methods=["GET", "POST"])
@bp.route("/<int:rule_set_id>", methods=["GET", "POST"])
@needs(Role.MEMBER)
def edit(rule_set_id: int | None = None) -> ResponseReturnValue:
    family = current_family()
    saved = None if rule_set_id is None else rule_sets.find_rule_set(family, rule_set_id)
    rules_form = RulesForm(family, rule_sets.rules_of(saved) if saved else CLASSIC)
    if rules_form.redraw_only:
        return rules_form.draw()
    form = NameForm(obj=saved)
    if rules_form.sent and rules_form.rules:
        with refusals_on(form.name):
            name, default = form.name.data or "", form.is_default.data
            rule_sets.save_rule_set(family, name, rules_form.rules, rule_set_id, default=default)
            flash(_("Saved."))
            return see(".page")
    html = render_template("setup/rule_set.html", form=form, rules_form=rules_form, saved=saved)
    return html, 422 if rules_form.sent else 200


@bp.post("/default")
@needs(Role.MEMBER)
def choose_default() -> ResponseReturnValue:
    rule_sets.choose_default(current_family(), request.form.get("rule_set", type=int))
    return see(".page")


@bp.post("/<int:rule_set_id>/delete")
@needs(Role.MEMBER)
def delete(rule_set_id: int) -> ResponseReturnValue:
    ask_first("would_delete_rule_set", name=rule_sets.find_rule_set(current_family(), rule_set_id).name)
    rule_sets.delete_rule_set(current_family(), rule_set_id)
    return see(".page")
