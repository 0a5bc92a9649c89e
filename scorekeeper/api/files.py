"""Importing and exporting."""

from typing import Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from ..access import Role, current_family, needs
from ..exchange.exporting.files import FAMILY_FORMATS, GAME_FORMATS, export_family, export_game, json_parts
from ..exchange.formats.native.document import write_document
from ..exchange.formats.readers import read_file
from ..exchange.importing.batches import past_imports, undo_import
from ..exchange.importing.choices import Choices
from ..exchange.importing.plan import CheckedGame, make_plan, require_answers
from ..exchange.importing.reading import Reading
from ..exchange.importing.saving import import_games
from ..models import Game
from ..rules.options import whole_number
from ..rules.problems import quote, refuse
from ..serving.downloads import chosen_format, download, viewer_style
from ..serving.locale import viewer_zone
from ..serving.turns import take_turn
from ..serving.uploads import MAX_UPLOAD, too_large_as_413
from ..wording.imports import how_read, notes_without_preview
from .answers import game_json

bp = Blueprint("api_files", __name__)

_SWITCH = {"1": True, "true": True, "0": False, "false": False}


@bp.post("/imports")
@needs(Role.MEMBER, max_body=MAX_UPLOAD)
def import_file() -> ResponseReturnValue:
    take_turn()
    given = request.values.get("dry_run", "0")
    # A misspelt "yes" must not save anything.
    dry_run = _SWITCH.get(given.lower())
    if dry_run is None:
        raise refuse("unknown_choice", field="dry_run", text=quote(given), known=", ".join(_SWITCH))
    uploads = request.files.getlist("file")
    if len(uploads) != 1:
        raise refuse("one_file_needed", field="file")
    answers = (pair for pair in request.values.items() if pair[0] not in ("dry_run", "zone"))
    reading = Reading(Choices(answers), zone=viewer_zone())
    games = list[dict[str, Any]]()

    def answer(found: CheckedGame) -> None:
        if not (found.replaces or found.duplicate):
            games.append(game_json(found.table()) | ({"id": None} if dry_run else {}))

    with too_large_as_413():
        read_file(uploads[0].read(), reading)
    if dry_run:
        plan, import_id = make_plan(current_family(), reading, answer), None
        require_answers(reading)
    else:
        imported = import_games(current_family(), reading, uploads[0].filename or "", answer)
        plan, import_id = imported.plan, imported.batch_id
        games = [game for game in games if game["id"] in imported.game_ids]
    body = {
        "id": import_id,
        "games": games,
        "updated": [copy.stored.id for copy in plan.replaced],
        "binned": [copy.stored.id for copy in plan.binned],
        "kept": len(plan.kept),
        "duplicates": plan.duplicates,
        "dated_today": plan.dated_today,
        "notes": notes_without_preview(plan),
        "read_as": how_read(reading),
    }
    return body, 200 if dry_run else 201


@bp.get("/imports")
@needs(Role.MEMBER)
def imports() -> ResponseReturnValue:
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
def undo(import_id: int) -> ResponseReturnValue:
    erased, binned = undo_import(current_family(), import_id)
    return {"erased": erased, "binned": binned}


@bp.get("/export")
@needs(Role.MEMBER)
def export() -> ResponseReturnValue:
    take_turn()
    format = chosen_format(request.args.get("format", "json"), FAMILY_FORMATS)
    if format == "json" and "part" not in request.args:
        head, parts = json_parts(current_family(), zone=viewer_zone())
        # More than one import takes: say where the same games can be had in parts that it does take.
        links = [
            url_for(".export", part=number, zone=request.args.get("zone"), _external=True)
            for number in range(1, len(parts) + 1)
        ]
        whole = {**head, "parts": len(parts), "part_urls": links} if parts[1:] else head
        return write_document(whole, [game for part in parts for game in part]), {
            "Content-Type": "application/json"
        }
    files = export_family(current_family(), format, viewer_style())
    if "part" in request.args:
        part = request.args.get("part", type=int) or request.args["part"]
        files = [files[whole_number("part", part, range(1, len(files) + 1)) - 1]]
    return download(*files)


@bp.get("/games/<game_id>/export")
@needs(Role.MEMBER)
def export_one_game(game: Game) -> ResponseReturnValue:
    format = chosen_format(request.args.get("format", "csv"), GAME_FORMATS)
    return download(export_game(game, format, viewer_style()))
