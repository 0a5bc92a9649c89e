"""The routes of importing."""

from collections.abc import Sequence

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ....errors import Unconfirmed
from ....exchange.formats.readers import read_file
from ....exchange.importing.batches import count_games, count_replaced, find_import, past_imports, undo_import
from ....exchange.importing.reading import Reading
from ....exchange.importing.saving import import_games
from ....exchange.limits import MAX_FILE, MEGABYTE, TooLarge
from ....games.listing import games_of
from ....i18n.problems import describe
from ....i18n.translate import _
from ....models import Game, ReplacedGame, db
from ....rules.problems import Problem, Refused
from ....settings import current_settings
from ...access import Role, current_family, needs
from ...forms import is_confirmed, redirect_to
from ...http.files import MAX_UPLOAD
from ...http.locale import viewer_zone
from ...http.turns import take_turn
from .forms import PreviewForm, UploadForm
from .preview import Preview
from .upload import MAX_CARRIED, Upload

bp = Blueprint("importing", __name__, url_prefix="/import")

_MAX_LISTED_IMPORTS = 100
_MAX_LISTED_GAMES = 50
_UNDO_CONSEQUENCES = ("would_undo_import", "would_bin_changed", "would_put_back", "would_bin_copy")


@bp.route("", methods=["GET", "POST"])
@needs(Role.MEMBER, max_body=MAX_UPLOAD)
def page() -> ResponseReturnValue:
    form = UploadForm()
    return _receive(form, save=False) if form.is_submitted() else _start_page(form)


@bp.post("/preview")
@needs(Role.MEMBER, max_body=MAX_CARRIED)
def preview() -> ResponseReturnValue:
    form = PreviewForm()
    return _receive(form, save=form.do.data == "import")


@bp.get("/<int:import_id>")
@needs(Role.MEMBER)
def batch(import_id: int) -> str:
    family = current_family()
    found = find_import(family, import_id)
    replaced = select(ReplacedGame.game_id).where(ReplacedGame.import_id == found.id)
    games = games_of(family).where((Game.import_id == found.id) | Game.id.in_(replaced))
    return render_template(
        "files/batch.html",
        batch=found,
        games=db.session.scalars(games.limit(_MAX_LISTED_GAMES)).all(),
        count=sum(count_games(found)),
        updated=max(0, count_replaced(found)[0] - found.added.get("binned", 0)),
    )


@bp.post("/<int:import_id>/undo")
@needs(Role.MEMBER)
def undo(import_id: int) -> ResponseReturnValue:
    found = find_import(current_family(), import_id)
    counts = (*count_games(found), *count_replaced(found))
    codes = zip(_UNDO_CONSEQUENCES, counts, strict=True)
    if any(counts) and not is_confirmed():
        raise Unconfirmed(*(Problem(code, {"count": count}) for code, count in codes if count))
    undo_import(current_family(), import_id)
    flash(_("The import was undone."))
    return redirect_to(".page")


def _receive(form: UploadForm, *, save: bool) -> ResponseReturnValue:
    take_turn()
    try:
        upload = form.upload()
    except Refused as refused:
        return _start_page(form, refused)
    if isinstance(form, PreviewForm) and form.do.data == "back":
        form.pasted.data = upload.data.decode(errors="replace")
        return _start_page(form)
    return _import_or_preview(form, upload, save=save)


def _import_or_preview(form: UploadForm, upload: Upload, *, save: bool) -> ResponseReturnValue:
    reading = Reading(form.choices.data, zone=viewer_zone())
    if form.choices.dropped:
        reading.note("corrections_dropped")
    shown = Preview(upload, reading, list(form.choices.problems))
    try:
        read_file(upload.data, reading, pure_python=not current_settings().reachable)
        if not save or shown.refusals:
            shown.check_games()
        else:
            imported = import_games(current_family(), reading, upload.filename or _("Pasted cells"))
            if imported.batch_id:
                return _go_to_batch(imported.batch_id)
            shown.plan = imported.plan
    except Refused as refused:
        if save and reading.open_problems:
            # The last answers raised new questions.
            return _import_or_preview(form, upload, save=False)
        # A preview is worth showing if it holds answers, or offers another encoding or to leave a sheet out.
        has_answers = isinstance(form, PreviewForm) and form.carried.data
        if not (has_answers or shown.offers_encodings or reading.sheets[1:]):
            return _start_page(form, refused)
        shown.refusals += refused.problems
    return shown.render(form.choices)


def _go_to_batch(import_id: int) -> ResponseReturnValue:
    response = redirect_to(".batch", import_id=import_id)
    return ("", {"HX-Redirect": response.location}) if "HX-Request" in request.headers else response


def _start_page(form: UploadForm, refused: Refused | None = None) -> ResponseReturnValue:
    problems: Sequence[Problem] = refused.problems if refused else ()
    page = render_template(
        "files/start.html",
        form=form,
        messages=[describe(problem) for problem in problems],
        imports=past_imports(current_family(), _MAX_LISTED_IMPORTS),
        most_bytes=MAX_FILE,
        too_large=Problem("too_large", {"limit": f"{MAX_FILE // MEGABYTE} MB"}),
    )
    return page, 413 if isinstance(refused, TooLarge) else 422 if refused else 200
