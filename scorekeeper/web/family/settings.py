"""The family's own page: its name, leaving it, and deleting it."""

from flask import Blueprint, abort, flash, render_template
from flask.typing import ResponseReturnValue

from ...games import families
from ...i18n.translate import _
from ...rules.problems import N_
from ..access import Role, current_family, needs
from ..access.grants import forget_family, my_families, prefer
from ..forms import (
    EditForm,
    Form,
    TextField,
    accepted_by,
    all_or_nothing,
    ask_first,
    redirect_to,
    render_form,
)

bp = Blueprint("family", __name__, url_prefix="/family")


class FamilyNameForm(EditForm):
    name = TextField(validators=[accepted_by(families.clean_family_name)])


class SwitchForm(Form):
    family = TextField()


@bp.route("", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page() -> ResponseReturnValue:
    family = current_family()
    form = FamilyNameForm(name=family.name)
    if form.validate_on_submit():
        with all_or_nothing(form, family):
            form.merge(name=family.name)
            families.rename_family(family, form.name.data)
        if not form.errors:
            flash(_("Saved."))
            return redirect_to(".page")
    return render_form("family/page.html", form, family=family, families=my_families())


@bp.post("/switch")
@needs(Role.MEMBER, deleted=True)
def switch() -> ResponseReturnValue:
    chosen = SwitchForm().family.data
    if chosen not in [family.id for family in my_families()]:
        abort(404)
    prefer(chosen)
    return redirect_to("home.page")


@bp.post("/leave")
@needs(Role.MEMBER, deleted=True)
def leave() -> ResponseReturnValue:
    ask_first(
        "would_forget_family",
        N_("This browser will need the family's link to get back in. No game is deleted."),
    )
    forget_family(current_family())
    return redirect_to("home.page")


@bp.post("/delete")
@needs(Role.MEMBER)
def delete() -> ResponseReturnValue:
    ask_first(
        "would_delete_family",
        N_(
            "The family, its players and all its games will be erased for everyone in %(days)s days."
            " Until then, any member can take this back."
        ),
        days=families.GRACE.days,
    )
    families.delete_family(current_family())
    return redirect_to(".deleted")


@bp.get("/deleted")
@needs(Role.MEMBER, deleted=True)
def deleted() -> ResponseReturnValue:
    family = current_family()
    if not family.deleted_at:
        return redirect_to("home.page")
    erased_at = families.erased_at(family)
    return render_template("family/deleted.html", family=family, erased_at=erased_at, families=my_families())


@bp.post("/restore")
@needs(Role.MEMBER, deleted=True)
def restore() -> ResponseReturnValue:
    families.restore_family(current_family())
    flash(_("The family and all its games are back."))
    return redirect_to("home.page")
