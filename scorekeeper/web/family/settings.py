"""The family's own page: its link, its name, and deleting it."""

from flask import Blueprint, abort, flash, render_template, session
from flask.typing import ResponseReturnValue

from ...games import families
from ...i18n.translate import _
from ...rules.problems import N_
from ..access import Role, current_family, needs
from ..access.grants import MAX_GRANTS, admit_member, forget_family, my_families, prefer
from ..forms import (
    EditForm,
    Form,
    TextField,
    accepted_by,
    all_or_nothing,
    ask_first,
    form_status,
    redirect_back,
    redirect_to,
)
from ..http.addresses import link_url, qr_code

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
    return render_template("family/page.html", family=family, form=form, families=my_families()), form_status(
        form
    )


@bp.get("/link")
@needs(Role.MEMBER)
def link() -> str:
    url = link_url(current_family().key)
    return render_template("family/link.html", url=url, qr=qr_code(url))


@bp.post("/link/saved")
@needs(Role.MEMBER)
def link_saved() -> ResponseReturnValue:
    session["link_saved"] = [*_saved_elsewhere(), current_family().id][-MAX_GRANTS:]
    return redirect_back()


@bp.post("/link/replace")
@needs(Role.MEMBER)
def replace_link() -> ResponseReturnValue:
    ask_first(
        "would_shut_out_family",
        N_("The old link stops working, and every other phone will need the new one."),
    )
    families.replace_family_key(current_family())
    admit_member(current_family())
    session["link_saved"] = _saved_elsewhere()
    flash(_("This is the new link. Save it, and show it to the rest of the family."))
    return redirect_to(".link")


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


def _saved_elsewhere() -> list[str]:
    return [family_id for family_id in session.get("link_saved", ()) if family_id != current_family().id]
