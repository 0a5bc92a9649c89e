"""Importing and exporting."""

from ...exchange.exporting.files import FAMILY_FORMATS, GAME_FORMATS
from ...exchange.formats.native import FORMAT, VERSION
from ...exchange.importing.choices import OPTIONS
from ...models.base import Json
from ...serving.downloads import MEDIA_TYPES
from ..schemas import INTEGER, STRING, array_of, described, enum, object_of, or_null, ref
from . import games
from .operations import Operation, operation, parameter

_GAME = games.SCHEMAS["Game"]
_UPLOAD = object_of(
    file={**STRING, "contentMediaType": "application/octet-stream"},
    optional={
        "layout": enum(OPTIONS["layout"]),
        "dates": enum(OPTIONS["dates"]),
        "date": described({**STRING, "format": "date"}, "For a single game, and for games without a date"),
        "rules": described(STRING, "An edition, or `Rules` as JSON"),
    },
) | {"additionalProperties": described(STRING, "The answer to a problem, under that problem's `field`")}
_ZONE = parameter("zone", described(STRING, "The time zone of dates; by default UTC"), "America/Los_Angeles")
_OBJECTS = array_of({"type": "object"})
_SHEET = "Hand,Ann,Ben\n1,0,15\n2,60,0\n"
_PAST_IMPORT = object_of(id=INTEGER, filename=STRING, created_at=STRING, games=INTEGER)

SCHEMAS = {
    "Imported": object_of(
        id=described(or_null(INTEGER), "To undo it by; null if nothing was saved"),
        games=described(
            array_of({**_GAME, "properties": {**_GAME["properties"], "id": or_null(STRING)}}),
            "The new ones; in a dry run they have no id",
        ),
        updated=described(array_of(STRING), "The ids of stored games that the file's copies replace"),
        binned=described(array_of(STRING), "The ids of stored games that the `bin` answers move to the bin"),
        kept=described(INTEGER, "Games changed in both places whose stored copy was chosen"),
        duplicates=INTEGER,
        dated_today=described(INTEGER, "New games that have no date in the file; send `date` to give one"),
        notes=described(array_of(STRING), "What was doubted or left out"),
        read_as=STRING,
    ),
    "Export": object_of(
        format={"const": FORMAT},
        version={"const": VERSION},
        exported_at=STRING,
        family=object_of(name=STRING),
        **dict.fromkeys(("players", "rule_sets"), _OBJECTS),
        usual_rules=ref("Rules"),
        games=described(_OBJECTS, "As docs/export-format.md describes them"),
        optional={
            "identities": described({"type": "object"}, "By name, the ids that outlast a renaming"),
            "part": INTEGER,
            "parts": INTEGER,
            "part_urls": described(
                array_of(STRING), "If this is more than one import takes: the same games, in parts"
            ),
        },
    ),
}


def _download(route: str, name: str, summary: str, formats: tuple[str, ...], *query: Json) -> Operation:
    format = parameter("format", enum(formats), formats[0])
    download = operation(route, name, summary, {200: ("The file", {})}, query=[*query, format, _ZONE])
    download.description["responses"]["200"]["content"] = {
        MEDIA_TYPES[kind]: {"schema": ref("Export") if kind == "json" else {}}
        for kind in ((*formats, "zip") if "json" in formats else formats)
    }
    return download


OPERATIONS = [
    operation(
        "POST /imports",
        "importFile",
        "Import a score sheet, another app's file or an export: all of it or nothing",
        {201: ("Saved", ref("Imported")), 200: ("What would be saved", ref("Imported"))},
        {"multipart/form-data": {"schema": _UPLOAD, "example": {"file": _SHEET}}},
        [parameter("dry_run", enum(["0", "1", "false", "true"]), "1"), _ZONE],
    ),
    operation(
        "GET /imports",
        "listImports",
        "List the imports, newest first",
        {200: ("The imports", object_of(imports=array_of(_PAST_IMPORT)))},
    ),
    operation(
        "DELETE /imports/{import_id}",
        "undoImport",
        "Remove what an import added and put back what it replaced; games changed since go to the bin",
        {200: ("How many games", object_of(erased=INTEGER, binned=INTEGER))},
    ),
    _download(
        "GET /export", "exportFamily", "Export the family", FAMILY_FORMATS, parameter("part", INTEGER, 1)
    ),
    _download("GET /games/{game_id}/export", "exportGame", "Export one game", GAME_FORMATS),
]
