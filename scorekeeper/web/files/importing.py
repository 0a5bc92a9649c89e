"""The pages that import a file, and undo that.

The preview carries the file and every answer in its form, so the server keeps nothing in between.
"""

import base64
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.file import FileField
from sqlalchemy import select
from wtforms import Field

from ...errors import Unconfirmed
from ...exporting.document import MAX_FILE, MEGABYTE
from ...games.listing import games_of
from ...i18n.problems import describe_with_key
from ...i18n.translate import _
from ...importing.findings import strip_invisible
from ...importing.limits import TOO_LARGE, TooLarge, check_size
from ...importing.options import KEYS, ImportContext, ImportOptions
from ...importing.plan import Unanswered, make_plan
from ...importing.read import lacks_encoding, read_file
from ...importing.save import Added, import_games
from ...importing.undo import count_games, count_replaced, find_import, past_imports, undo_import
from ...models import Game, ReplacedGame, db
from ...rules.problems import N_, Nn_, Problem, Refused, refuse
from ..access import Role, current_family, needs
from ..access.throttling import take_turn
from ..forms import Form, TextField, is_confirmed, redirect_to
from ..http.locale import viewer_zone
from .preview import Preview

bp = Blueprint("importing", __name__, url_prefix="/import")

_MAX_LISTED_IMPORTS = 100
_MAX_LISTED_GAMES = 50
_UNDO_CONSEQUENCES = (
    Problem.of(
        "would_undo_import",
        Nn_(
            "The game that this import added will be removed.",
            "The %(num)s games that this import added will be removed.",
        ),
    ),
    Problem.of(
        "would_bin_changed",
        Nn_(
            "One game has been changed since, so it goes to the bin instead.",
            "%(num)s games have been changed since, so they go to the bin instead.",
        ),
    ),
    Problem.of(
        "would_put_back",
        Nn_(
            "The game that this import updated will be as it was before.",
            "The %(num)s games that this import updated will be as they were before.",
        ),
    ),
    Problem.of(
        "would_bin_copy",
        Nn_(
            "One game has been changed since, so a copy of it as it is now goes to the bin.",
            "%(num)s games have been changed since, so copies of them as they are now go to the bin.",
        ),
    ),
)
_ABOUT_NO_PLACE = ("name", "player", "layout")
#: The file, and room for the answers that come with it. A refusal still rounds this to the file's limit.
MAX_UPLOAD = MAX_FILE + 512 * 1024
#: Base64 adds a third.
MAX_CARRIED = MAX_UPLOAD * 4 // 3


class Upload(NamedTuple):
    #: Empty for pasted cells.
    filename: str
    data: bytes

    def carried(self) -> str:
        return base64.urlsafe_b64encode(zlib.compress(self.data, 3)).decode()


def unpack_carried(text: str) -> bytes:
    """Return the bytes that `Upload.carried` packed. Raises `Refused` if they are cut off."""
    unpacker = zlib.decompressobj()
    with suppress(ValueError, zlib.error):
        data = unpacker.decompress(base64.urlsafe_b64decode(text), MAX_FILE + 1)
        if unpacker.eof or len(data) > MAX_FILE:
            return data
    raise refuse("upload_lost", N_("The file did not arrive whole. Choose it again."))


class ChoicesField(Field):
    """Every answer about the file, under whatever keys its questions have.

    A page carries all the answers so far in this field, whichever of them it shows. One changes only where
    the form has a field of its key, and is withdrawn if that is empty. So a checkbox needs an empty twin.
    An answer that makes no sense goes to `problems`, and the others are kept.
    """

    data: ImportOptions

    def process(self, formdata: Any, data: object = None, extra_filters: object = None) -> None:
        def texts(key: str) -> list[str]:
            return [value for value in formdata.getlist(key) if isinstance(value, str) and value.strip()]

        # The answers about pasted cells say nothing about a file that is chosen instead.
        earlier = texts(self.name) if formdata and not formdata.get("file") else []
        #: Also those that make no sense, to be shown again.
        self.typed = dict(parse_qsl("&".join(earlier)))
        self.dropped = self._drop_moved("".join(texts("pasted")) if formdata else "")
        self.typed |= {key: "".join(texts(key)[-1:]) for key in formdata or ()}
        # A button that answers a question sends "key=value", which overrules the field of that key.
        self.typed |= (
            {key: text for tapped in texts("answer") for key, _, text in [tapped.rpartition("=")]}
            if formdata
            else {}
        )
        self.typed = {} if formdata and formdata.get("do") == "reset" else self.typed
        self.typed = {key: text for key, text in self.typed.items() if text and key.partition(".")[0] in KEYS}
        usable, self.problems = [], list[Problem]()
        for answer in self.typed.items():
            try:
                ImportOptions([answer])
                usable.append(answer)
            except Refused as refused:
                self.problems += refused.problems
        self.data = ImportOptions(usable, from_preview=True)

    def carried(self, pasted: str = "") -> str:
        """Return the value that carries these answers on. `pasted` is the text that can still be edited."""
        lines = pasted.rstrip().splitlines()
        about = {"lines": str(len(lines)), "digest": _digest(lines)} if lines and self.data.given else {}
        return urlencode(self.data.given | about)

    def _drop_moved(self, pasted: str) -> bool:
        """Drop the answers about places in the text if it has changed, other than by rows at its end."""
        count = self.typed.get("lines", "")
        if not re.fullmatch("[0-9]{1,9}", count):
            return False
        if _digest(pasted.splitlines()[: int(count)]) == self.typed.get("digest"):
            return False
        placed = [key for key in self.typed if "." in key and key.partition(".")[0] not in _ABOUT_NO_PLACE]
        self.typed = {key: text for key, text in self.typed.items() if key not in placed}
        return bool(placed)


def _digest(lines: list[str]) -> str:
    return sha256("\n".join(lines).rstrip().encode(errors="replace")).hexdigest()[:12]


class UploadForm(Form):
    file = FileField()
    pasted = TextField()
    choices = ChoicesField()

    def upload(self) -> Upload:
        """Return what was sent to be imported. Raises `Refused` if that is nothing, or too large."""
        if self.file.data:
            upload = Upload(strip_invisible(self.file.data.filename), self.file.data.read())
        elif self.pasted.data.strip():
            upload = Upload("", self.pasted.data.encode(errors="replace"))
        else:
            raise refuse("nothing_to_import", N_("Choose a file, or paste some cells."))
        check_size(len(upload.data))
        return upload


class PreviewForm(UploadForm):
    filename = TextField(filters=[strip_invisible])
    #: The file itself, as `Upload.carried` packs it.
    carried = TextField()
    #: The button that was tapped. Anything but "import", "reset" or "back" only shows the preview again.
    do = TextField()
    #: Which page is shown of a long sheet, and of many games.
    rows_page = TextField()
    games_page = TextField()

    def upload(self) -> Upload:
        if self.carried.data:
            check_size(len(data := unpack_carried(self.carried.data)))
            return Upload(self.filename.data, data)
        return super().upload()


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
        updated=max(0, count_replaced(found)[0] - Added(**found.added).binned),
    )


@bp.post("/<int:import_id>/undo")
@needs(Role.MEMBER)
def undo(import_id: int) -> ResponseReturnValue:
    found = find_import(current_family(), import_id)
    counts = (*count_games(found), *count_replaced(found))
    consequences = zip(_UNDO_CONSEQUENCES, counts, strict=True)
    if any(counts) and not is_confirmed():
        raise Unconfirmed(*(each.adding(count=count) for each, count in consequences if count))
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
    family, context = current_family(), ImportContext(form.choices.data, viewer_zone())
    pages = (form.rows_page.data, form.games_page.data) if isinstance(form, PreviewForm) else ("", "")
    shown = Preview(context.options, form.choices.typed, list(form.choices.problems), *pages)
    try:
        shown.contents = contents = read_file(upload.data, context)
        if form.choices.dropped:
            contents.findings.note(
                None,
                "corrections_dropped",
                N_(
                    "The pasted cells have changed, so your answers about single cells, rows and columns"
                    " were not kept."
                ),
            )
        if not save or shown.refusals:
            shown.plan = make_plan(family, contents, context, shown.add)
        else:
            imported = import_games(
                family, contents, context, upload.filename or _("Pasted cells"), shown.add
            )
            if imported.batch_id:
                return _go_to_batch(imported.batch_id)
            shown.show_nothing_new(imported.plan)
    except Unanswered as unanswered:
        shown.plan = unanswered.plan
    except Refused as refused:
        # A preview is worth showing if it holds answers, or offers another encoding.
        has_answers = isinstance(form, PreviewForm) and form.carried.data
        if not (has_answers or shown.contents or _offers_encodings(upload)):
            return _start_page(form, refused)
        shown.refusals += refused.problems
    return shown.render(
        upload=upload, carried=form.choices.carried(), offers_encodings=_offers_encodings(upload)
    )


def _offers_encodings(upload: Upload) -> bool:
    """Pasted cells arrive as text, so only a file can be in another encoding than it was read in."""
    return bool(upload.filename) and lacks_encoding(upload.data)


def _go_to_batch(import_id: int) -> ResponseReturnValue:
    response = redirect_to(".batch", import_id=import_id)
    return ("", {"HX-Redirect": response.location}) if "HX-Request" in request.headers else response


def _start_page(form: UploadForm, refused: Refused | None = None) -> ResponseReturnValue:
    problems: Sequence[Problem] = refused.problems if refused else ()
    page = render_template(
        "files/start.html",
        form=form,
        messages=[describe_with_key(problem) for problem in problems],
        imports=past_imports(current_family(), _MAX_LISTED_IMPORTS),
        most_bytes=MAX_FILE,
        too_large=TOO_LARGE.adding(limit=f"{MAX_FILE // MEGABYTE} MB"),
    )
    return page, 413 if isinstance(refused, TooLarge) else 422 if refused else 200
