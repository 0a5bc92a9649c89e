"""Files that are sent to be imported, and exports as responses, for the pages and the API alike."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response, send_file

from ...exporting.document import MAX_FILE
from ...exporting.files import ExportFile, ExportStyle
from ...i18n.exports import export_words
from ...importing.limits import TooLarge
from ...rules.problems import quote, refuse
from .errors import HTTPError
from .locale import csv_separator, viewer_zone

#: The file, and room for the answers that come with it. A refusal still rounds this to the file's limit.
MAX_UPLOAD = MAX_FILE + 512 * 1024


@contextmanager
def too_large_as_413() -> Iterator[None]:
    try:
        yield
    except TooLarge as refused:
        raise HTTPError(413, refused.problems[0].code, **refused.problems[0].params) from None


MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    # As JSON, a phone would add ".json" to the name and not offer it to BG Stats.
    "bgsplay": "application/octet-stream",
    "zip": "application/zip",
}


def viewer_style(player_id: int | None = None) -> ExportStyle:
    return ExportStyle(export_words(), viewer_zone(), csv_separator(), player_id)


def chosen_format(given: str, formats: Sequence[str]) -> str:
    if given not in formats:
        raise refuse("unknown_choice", field="format", text=quote(given), known=", ".join(formats))
    return given


def download(*files: ExportFile) -> Response:
    """Return the file as an attachment, or several as one ZIP file."""
    name, data = _packed(files) if files[1:] else files[0]
    media_type = MEDIA_TYPES[name.rpartition(".")[2]]
    response = send_file(BytesIO(data), media_type, as_attachment=True, download_name=name, conditional=False)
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
