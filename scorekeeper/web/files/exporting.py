"""The pages that export the family's games or one of them, and an export as a download."""

from collections.abc import Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, Response, render_template, request, send_file
from flask.typing import ResponseReturnValue

from ...exporting.files import (
    FAMILY_FORMATS,
    GAME_FORMATS,
    ExportFile,
    ExportStyle,
    export_family,
    export_game,
)
from ...i18n.games import export_words
from ...models import Game
from ...rules.shapes import choice
from ..access import Role, current_family, needs
from ..access.grants import my_player_id
from ..access.throttling import take_turn
from ..http.locale import csv_separator, viewer_zone

bp = Blueprint("exporting", __name__)

MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    # As JSON, a phone would add ".json" to the name and not offer it to BG Stats.
    "bgsplay": "application/octet-stream",
    "zip": "application/zip",
}


@bp.get("/export")
@needs(Role.MEMBER)
def page() -> ResponseReturnValue:
    if "format" not in request.args:
        return render_template("files/export.html", game=None)
    format = choice("format", request.args["format"], FAMILY_FORMATS)
    take_turn()
    return download(*export_family(current_family(), format, viewer_style()))


@bp.get("/games/<game_id>/export")
@needs(Role.MEMBER)
def game(game: Game) -> ResponseReturnValue:
    if "format" not in request.args:
        return render_template("files/export.html", game=game)
    format = choice("format", request.args["format"], GAME_FORMATS)
    return download(export_game(game, format, viewer_style(my_player_id(game))))


def viewer_style(player_id: int | None = None) -> ExportStyle:
    return ExportStyle(export_words(), viewer_zone(), csv_separator(), player_id)


def download(*files: ExportFile) -> Response:
    """Return the file as an attachment, or several as one ZIP file."""
    name, data = _packed(files) if files[1:] else files[0]
    media_type = MEDIA_TYPES[name.rpartition(".")[2]]
    response = send_file(BytesIO(data), media_type, as_attachment=True, download_name=name, conditional=False)
    # For the scripts that save the file themselves.
    response.headers["X-File-Name"] = name
    # A family's games stay out of caches, and text is compressed like any page.
    response.headers["Cache-Control"] = "no-store"
    response.direct_passthrough = False
    response.make_sequence()
    return response


def _packed(files: Sequence[ExportFile]) -> ExportFile:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(*file)
    return ExportFile(files[0].name.partition("-part-")[0] + ".zip", packed.getvalue())
