"""The commands that read and write files: `import`, `undo-import`, `export` and `pocket`."""

import sys
from pathlib import Path
from typing import BinaryIO

import click
from dateutil.tz import tzlocal

from .. import create_app
from ..exporting.document import MAX_FILE
from ..exporting.files import (
    FAMILY_FORMATS,
    GAME_FORMATS,
    ExportFile,
    ExportStyle,
    export_family,
    export_game,
)
from ..i18n.games import export_words
from ..i18n.imports import how_read, notes_without_preview
from ..i18n.problems import describe
from ..importing.findings import AnswerField, Question
from ..importing.options import BIN, FILE, KEYS, OPTIONS, ImportContext, ImportOptions, Stage
from ..importing.plan import CheckedGame, Fate, Unanswered, make_plan
from ..importing.read import read_file
from ..importing.save import import_games
from ..importing.undo import count_replaced, find_import, undo_import
from ..models import Game, db
from ..pocket.build import build_pocket
from ..pocket.bundle import VERSION
from ..rules.shapes import choice
from ..settings import StartupError
from .families import family_option, find_family

_MAX_SHOWN = 50
_EXAMPLES = {
    "cell": "POINTS",
    "date": "YYYY-MM-DD",
    "year": "YYYY",
    "rules": "EDITION|JSON",
    "owner": "NAME",
    "lineup": "NAME,NAME",
}
_FATES = {
    Fate.NEW: "",
    Fate.DUPLICATE: "already here",
    Fate.REPLACES: "updates the one here",
    Fate.LEFT_OUT: "left out",
}


@click.command("import")
@click.argument("file", type=click.File("rb"))
@family_option
@click.option("--dry-run", is_flag=True, help="Show how the file is read, and save nothing.")
@click.option(
    "--layout", type=click.Choice([*map(str, OPTIONS["layout"][:-1])]), help="What the numbers are."
)
@click.option(
    "--dates", type=click.Choice(OPTIONS["dates"]), help="Whether 03/04 has the day or month first."
)
@click.option("--date", metavar="YYYY-MM-DD", help="For a single game, and for games without a date.")
@click.option("--rules", metavar="EDITION|JSON", help="As the API takes them.  [default: classic]")
@click.option(
    "--set", "answers", metavar="KEY=VALUE", multiple=True, help="Answer a question, or name.Old=New."
)
def import_file(
    file: BinaryIO, wanted: str | None, dry_run: bool, answers: tuple[str, ...], **options: str | None
) -> None:
    """Import a score sheet (CSV, XLSX, XLS, ODS), a file of BG Stats or Phase10Counter, or an export.

    FILE may be -.
    """
    given = [(key, value) for key, _, value in (answer.rpartition("=") for answer in answers)]
    if unknown := [
        answer for answer, (key, _) in zip(answers, given, strict=True) if key.partition(".")[0] not in KEYS
    ]:
        raise click.BadParameter(
            f"“{unknown[0]}” is not KEY=VALUE with one of: {', '.join(KEYS)}.", param_hint="--set"
        )
    flags = [(key, value or "") for key, value in options.items()]
    context = ImportContext(ImportOptions([*flags, *given]), tzlocal(), _ProgressLine())
    lines = list[str]()

    def show(found: CheckedGame) -> None:
        if len(lines) < _MAX_SHOWN:
            lines.append(_game_line(found))

    with create_app().app_context():
        family = find_family(wanted)
        contents, name = read_file(file.read(MAX_FILE + 1), context), Path(getattr(file, "name", "-")).name
        try:
            imported = None if dry_run else import_games(family, contents, context, name, show)
            plan = imported.plan if imported else make_plan(family, contents, context, show)
            plan.require_answers()
        except Unanswered as refused:
            asked = map(_with_answers, refused.plan.findings.open_questions)
            raise StartupError("\n".join([*asked, "Nothing was imported."])) from None
        lines += [f"… and {more} more"] if (more := len(contents.games) - len(lines)) > 0 else []
        notes = notes_without_preview(plan, lambda key: f"--{key}" if key in options else f"--set {key}")
        _print(f"Read as: {how_read(contents)}", *lines, *(f"Note: {note}" for note in notes))
    new, duplicates = plan.fates[Fate.NEW], plan.fates[Fate.DUPLICATE]
    _print(f"{'Would add' if dry_run else 'Added'} {_games(new)}; {duplicates} already here.")
    if replaced := len(plan.stored_ids(FILE)):
        _print(f"{'Would update' if dry_run else 'Updated'} {_games(replaced)}.")
    if binned := len(plan.stored_ids(BIN)):
        _print(f"{'Would move' if dry_run else 'Moved'} {_games(binned)} to the bin.")
    if imported and imported.batch_id:
        _print(f"To take this back: scorekeeper undo-import {imported.batch_id} --family {family.id}")


@click.command("undo-import")
@click.argument("number", type=click.IntRange(1, 10**9))
@family_option
def undo(number: int, wanted: str | None) -> None:
    """Remove what an import added, and put back what it updated. Games changed since go to the bin."""
    with create_app().app_context():
        family = find_family(wanted)
        replaced, _ = count_replaced(find_import(family, number))
        erased, binned = undo_import(family, number)
    _print(f"Removed {_games(erased)}, and moved {_games(binned)} to the bin.")
    if replaced:
        _print(f"Put back {_games(replaced)}.")


@click.command("export")
@click.argument("target", required=False, type=click.Path(allow_dash=True, path_type=Path))
@family_option
@click.option("--game", "game_id", metavar="ID", help="One game, by the id in its address.")
@click.option(
    "--format",
    type=click.Choice(list(dict.fromkeys(FAMILY_FORMATS + GAME_FORMATS))),
    help="[default: from TARGET's ending, else json, or csv for a game]",
)
@click.option("--force", is_flag=True, help="Replace TARGET if it exists.")
def export(
    target: Path | None, wanted: str | None, game_id: str | None, format: str | None, force: bool
) -> None:
    """Export the family's games to TARGET: a file, a folder, or - for standard output."""
    target = target or Path()
    ending = "" if target.is_dir() else target.suffix[1:].lower()
    format = format or ending or ("csv" if game_id else "json")
    with create_app().app_context():
        family, style = find_family(wanted), ExportStyle(export_words(), tzlocal())
        if game_id is None:
            files = export_family(family, choice("format", format, FAMILY_FORMATS), style)
        elif game_id.isalnum() and (game := db.session.get(Game, game_id)) and game.family_id == family.id:
            files = [export_game(game, choice("format", format, GAME_FORMATS), style)]
        else:
            raise StartupError(f"This family has no game {game_id!r}.")
    _write(files, target, force)


def _write(files: list[ExportFile], target: Path, force: bool) -> None:
    if str(target) == "-":
        if files[1:]:
            raise StartupError(f"This export comes in {len(files)} parts; give a file or a folder for them.")
        sys.stdout.buffer.write(files[0].data)
        return
    numbered = [
        target.with_name(f"{target.stem}-part-{n}{target.suffix}")
        for n in range(1, len(files) + 1)
        if target.name
    ]
    paths = [target / file.name for file in files] if target.is_dir() else numbered if files[1:] else [target]
    if taken := [path for path in paths if path.exists() and not force]:
        raise StartupError(f"{taken[0]} exists already; choose another name, or add --force.")
    for path, file in zip(paths, files, strict=True):
        try:
            path.write_bytes(file.data)
        except OSError as error:
            raise StartupError(f"Cannot write {path} ({error.strerror}).") from None
        _print(f"Wrote {path}")


def _game_line(found: CheckedGame) -> str:
    state, names = found.state, found.names
    day = "no date" if found.record.undated else found.day(tzlocal())
    totals = ", ".join(
        f"{names[standing.seat]} {standing.total if standing.total_known else '–'}"
        for standing in state.ranking
    )
    winners = " and ".join(names[seat] for seat in state.winners)
    outcome = f"won by {winners}" if winners else "no winner" if state.status == "finished" else state.status
    hands = f"{len(state.hands)} hand{'s' * (len(state.hands) != 1)}" if state.hands else "no hands"
    fate = (
        "goes to the bin" if found.fate is Fate.REPLACES and found.record.deleted_at else _FATES[found.fate]
    )
    return f"  {day}: {totals} ({hands}, {outcome}){fate and ' - '}{fate}"


def _with_answers(question: Question) -> str:
    def way(field: AnswerField) -> str:
        return f"--set '{field.key}={'|'.join(filter(None, [_EXAMPLES.get(field.kind), *field.options]))}'"

    for_all = ""
    if question.for_all:
        for_all = (
            f"\n  or, for all of them, --set '{question.for_all.key}={'|'.join(question.for_all.options)}'"
        )
    return f"{describe(question.problem)}\n  Answer with {' '.join(map(way, question.fields))}{for_all}"


def _games(count: int) -> str:
    return f"{count} game{'s' * (count != 1)}"


def _print(*lines: str) -> None:
    click.echo("\n".join(lines))


class _ProgressLine:
    """Progress on one line of a terminal, which is left blank at the end of each stage."""

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, stage: Stage, done: int, of: int) -> None:
        text = "" if done >= of - 1 else f"{stage.capitalize()}: {100 * done // of}%"
        if text != self._shown and sys.stderr.isatty():
            click.echo(f"\r{text:16}\r", nl=False, err=True)
        self._shown = text


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--runtime",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help=f"The file from `npm pack pyodide@{VERSION}`, instead of fetching it.",
)
def pocket(folder: Path, runtime: Path | None) -> None:
    """Write static files that run the app on one phone, with no computer and no network."""
    size = build_pocket(folder, runtime, click.echo)
    click.echo(f"Put {folder} on any HTTPS host. A phone downloads {size / 1e6:.1f} MB, once.")
