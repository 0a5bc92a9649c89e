"""A family's saved rule sets."""

from flask import Blueprint, flash, render_template
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, HiddenField
from wtforms.widgets import TextArea

from ...games import rule_sets
from ...games.names import name_key
from ...games.rule_sets import RULE_SET_NAME_TAKEN
from ...i18n.translate import _
from ...models import RuleSet
from ...rules.editions import CLASSIC
from ...rules.problems import N_, Refused
from ...storage.transactions import writing
from ..access import Role, current_family, needs
from ..forms import EditForm, Form, TextField, ask_first, optional_number, redirect_to, refusals_on
from .rules_form import RulesForm

bp = Blueprint("rule_sets", __name__, url_prefix="/rule-sets")


class RuleSetForm(EditForm):
    name = TextField()
    is_default = BooleanField()
    own_rules = TextField(widget=TextArea())
    # The rules beside it have a `shown` of their own.
    shown = HiddenField(name="shown_name", id="shown-name")


class DefaultForm(Form):
    #: Empty for the classic game.
    rule_set = optional_number()


@bp.get("")
@needs(Role.MEMBER)
def page() -> str:
    saved = sorted(rule_sets.rule_sets(current_family()), key=lambda rule_set: rule_set.id)
    return render_template("setup/rule_sets.html", saved=saved)


@bp.route("/new", methods=["GET", "POST"])
@bp.route("/<int:rule_set_id>", methods=["GET", "POST"])
@needs(Role.MEMBER)
def edit(rule_set_id: int | None = None) -> ResponseReturnValue:
    family = current_family()
    saved = None if rule_set_id is None else rule_sets.find_rule_set(family, rule_set_id)
    rules_form = RulesForm(family, saved.rules if saved else CLASSIC)
    if rules_form.redraw_only:
        return rules_form.draw()
    form = RuleSetForm(**_stored(saved)) if saved else RuleSetForm()
    if rules_form.sent and (rules := rules_form.rules):
        with refusals_on(form.own_rules):
            form.own_rules.data = rule_sets.clean_own_rules(form.own_rules.data)
        with refusals_on(form.name), writing(family):
            if saved:
                saved = rule_sets.find_rule_set(family, saved.id)
                form.merge(**_stored(saved))
                with refusals_on(rules_form):
                    rules = rules_form.applied_to(saved.rules)
            name, classic = form.name.data, rules_form.preset_names["classic"]
            if name_key(name) == name_key(classic):
                raise Refused(RULE_SET_NAME_TAKEN.adding(name=classic))
            if not (form.errors or rules_form.errors):
                kept = rule_sets.save_rule_set(family, name, rules, rule_set_id, default=form.is_default.data)
                kept.own_rules = form.own_rules.data or ("" if saved else kept.own_rules)
                flash(_("Saved."))
                return redirect_to(".page")
    html = render_template("setup/rule_set.html", form=form, rules_form=rules_form, saved=saved)
    return html, 422 if rules_form.sent else 200


def _stored(saved: RuleSet) -> dict[str, object]:
    return {"name": saved.name, "is_default": saved.is_default, "own_rules": saved.own_rules}


@bp.post("/default")
@needs(Role.MEMBER)
def choose_default() -> ResponseReturnValue:
    rule_sets.choose_default(current_family(), DefaultForm().require_valid().rule_set.data)
    return redirect_to(".page")


@bp.post("/<int:rule_set_id>/delete")
@needs(Role.MEMBER)
def delete(rule_set_id: int) -> ResponseReturnValue:
    ask_first(
        "would_delete_rule_set",
        N_("“%(name)s” will be deleted. Games played with it keep their rules."),
        name=rule_sets.find_rule_set(current_family(), rule_set_id).name,
    )
    rule_sets.delete_rule_set(current_family(), rule_set_id)
    return redirect_to(".page")
