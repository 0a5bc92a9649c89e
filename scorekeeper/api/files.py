"""Importing and exporting."""

from dataclasses import dataclass
from typing import Annotated, TypedDict

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from ..exporting.document import write_document
from ..exporting.files import FAMILY_FORMATS, GAME_FORMATS, export_family, export_game, json_parts
from ..i18n.imports import how_read, notes_without_preview
from ..importing.options import BIN, BOTH, FILE, HERE, OPTIONS, ImportContext, ImportOptions
from ..importing.plan import CheckedGame, Fate, make_plan
from ..importing.read import read_file
from ..importing.save import import_games
from ..importing.undo import past_imports, undo_import
from ..models import Game
from ..rules.problems import N_, Refused, quote, refuse
from ..rules.shapes import UNKNOWN_CHOICE, About, Schema, one_of, shape_of, whole_number
from ..web.access import Role, current_family, needs
from ..web.access.throttling import take_turn
from ..web.files.exporting import MEDIA_TYPES, download, viewer_style
from ..web.files.importing import MAX_UPLOAD
from ..web.http.bodies import read_query
from ..web.http.locale import viewer_zone
from .answers import GameJson, game_json
from .openapi import Operation

bp = Blueprint("api_files", __name__)

_SWITCH = {"1": True, "true": True, "0": False, "false": False}
_SHEET = "Hand,Ann,Ben\n1,0,15\n2,60,0\n"
_ZONE = "America/Los_Angeles"
Zone = Annotated[str, "The time zone of dates; by default UTC"]


@dataclass(frozen=True)
class ImportQuery:
    dry_run: Annotated[str, one_of(_SWITCH)] = "0"
    zone: Zone = ""


@dataclass(frozen=True)
class Upload:
    file: Annotated[str, About({"contentMediaType": "application/octet-stream"})]
    layout: Annotated[str, one_of(OPTIONS["layout"])] = ""
    dates: Annotated[str, one_of(OPTIONS["dates"])] = ""
    date: Annotated[str, About({"format": "date"}), "For a single game, and for games without a date"] = ""
    rules: Annotated[str, "An edition, or `Rules` as JSON"] = ""


@dataclass(frozen=True)
class ExportQuery:
    part: int | None = None
    format: Annotated[str, one_of(FAMILY_FORMATS)] = "json"
    zone: Zone = ""


@dataclass(frozen=True)
class GameExportQuery:
    format: Annotated[str, one_of(GAME_FORMATS)] = "csv"
    zone: Zone = ""


class ImportedJson(TypedDict):
    id: Annotated[int | None, "To undo it by; null if nothing was saved"]
    games: Annotated[list[GameJson], "The new ones; in a dry run they have no id"]
    updated: Annotated[list[str], "The ids of stored games that the file's copies replace"]
    binned: Annotated[list[str], "The ids of stored games that the `bin` answers move to the bin"]
    kept: Annotated[int, "Games changed in both places whose stored copy was chosen"]
    duplicates: int
    dated_today: Annotated[int, "New games that have no date in the file; send `date` to give one"]
    notes: Annotated[list[str], "What was doubted or left out"]
    read_as: str


class PastImportJson(TypedDict):
    id: int
    filename: str
    created_at: str
    games: int


class PastImportsJson(TypedDict):
    imports: list[PastImportJson]


class UndoneJson(TypedDict):
    erased: int
    binned: int


_ANSWERS = {"type": "string", "description": "The answer to a problem, under that problem's `field`"}
_UPLOAD = {
    "schema": {**shape_of(Upload).schema(), "additionalProperties": _ANSWERS},
    "example": {"file": _SHEET},
}
_EXPORT = {"title": "Export", "type": "object", "description": "As docs/export-format.md describes it"}


def _files(*formats: str) -> dict[str, Schema]:
    return {MEDIA_TYPES[format]: _EXPORT if format == "json" else {} for format in formats}


@bp.post("/imports")
@needs(Role.MEMBER, max_body=MAX_UPLOAD)
@Operation(
    "importFile",
    ImportedJson,
    {201: "Saved", 200: "What would be saved"},
    {"multipart/form-data": _UPLOAD},
    ImportQuery,
    {"dry_run": "1", "zone": _ZONE},
    errors=[409],
)
def import_file() -> ResponseReturnValue:
    """Import a score sheet, another app's file or an export: all of it or nothing."""
    take_turn()
    given = request.values.get("dry_run", "0")
    # A misspelt "yes" must not save anything.
    dry_run = _SWITCH.get(given.lower())
    if dry_run is None:
        raise Refused(UNKNOWN_CHOICE.adding(field="dry_run", text=quote(given), known=", ".join(_SWITCH)))
    uploads = request.files.getlist("file")
    if len(uploads) != 1:
        raise refuse("one_file_needed", N_("Send one file, as the multipart field “file”."), field="file")
    answers = (pair for pair in request.values.items() if pair[0] not in ("dry_run", "zone"))
    context = ImportContext(ImportOptions(answers), viewer_zone())
    games = list[GameJson]()

    def answer(found: CheckedGame) -> None:
        if found.fate is Fate.NEW:
            games.append({**game_json(found.as_loaded()), "id": None if dry_run else found.id})

    contents = read_file(uploads[0].read(), context)
    if dry_run:
        plan, import_id = make_plan(current_family(), contents, context, answer), None
        plan.require_answers()
    else:
        imported = import_games(current_family(), contents, context, uploads[0].filename or "", answer)
        plan, import_id = imported.plan, imported.batch_id
        games = [game for game in games if game["id"] in imported.game_ids]
    body: ImportedJson = {
        "id": import_id,
        "games": games,
        "updated": plan.stored_ids(FILE),
        "binned": plan.stored_ids(BIN),
        "kept": len(plan.stored_ids(HERE, BOTH)),
        "duplicates": plan.fates[Fate.DUPLICATE],
        "dated_today": plan.dated_today,
        "notes": notes_without_preview(plan),
        "read_as": how_read(contents),
    }
    return body, 200 if dry_run else 201


@bp.get("/imports")
@needs(Role.MEMBER)
@Operation("listImports", PastImportsJson, {200: "The imports"})
def imports() -> PastImportsJson:
    """List the imports, newest first."""
    return {
        "imports": [
            {
                "id": batch.id,
                "filename": batch.filename,
                "created_at": batch.created_at.isoformat(),
                "games": games,
            }
            for batch, games in past_imports(current_family())
        ]
    }


@bp.delete("/imports/<int:import_id>")
@needs(Role.MEMBER)
@Operation("undoImport", UndoneJson, {200: "How many games"})
def undo(import_id: int) -> UndoneJson:
    """Remove what an import added and put back what it replaced; games changed since go to the bin."""
    erased, binned = undo_import(current_family(), import_id)
    return {"erased": erased, "binned": binned}


@bp.get("/export")
@needs(Role.MEMBER)
@Operation(
    "exportFamily",
    _files(*FAMILY_FORMATS, "zip"),
    {200: "The file"},
    query=ExportQuery,
    example={"part": 1, "format": "json", "zone": _ZONE},
)
def export() -> ResponseReturnValue:
    """Export the family."""
    take_turn()
    query = read_query(ExportQuery)
    if query.format == "json" and query.part is None:
        head, parts = json_parts(current_family(), zone=viewer_zone())
        # More than one import takes: say where the same games can be had in parts that it does take.
        links = [
            url_for(".export", part=number, zone=query.zone or None, _external=True)
            for number in range(1, len(parts) + 1)
        ]
        more = {"parts": len(parts), "part_urls": links} if parts[1:] else {}
        return write_document(head, [game for part in parts for game in part], **more), {
            "Content-Type": "application/json"
        }
    files = export_family(current_family(), query.format, viewer_style())
    if query.part is not None:
        files = [files[whole_number("part", query.part, range(1, len(files) + 1)) - 1]]
    return download(*files)


@bp.get("/games/<game_id>/export")
@needs(Role.MEMBER)
@Operation(
    "exportGame",
    _files(*GAME_FORMATS),
    {200: "The file"},
    query=GameExportQuery,
    example={"format": "xlsx", "zone": _ZONE},
)
def export_one_game(game: Game) -> ResponseReturnValue:
    """Export one game."""
    return download(export_game(game, read_query(GameExportQuery).format, viewer_style()))
