"""`scorekeeper import`, `undo-import` and `export`."""

import sys
from pathlib import Path
from typing import BinaryIO

import click
from dateutil.tz import tzlocal

from .. import create_app
from ..exchange.exporting.files import (
    FAMILY_FORMATS,
    GAME_FORMATS,
    ExportFile,
    ExportStyle,
    export_family,
    export_game,
)
from ..exchange.formats.readers import read_file
from ..exchange.importing.batches import count_replaced, find_import, undo_import
from ..exchange.importing.choices import KEYS, OPTIONS, Choices
from ..exchange.importing.plan import CheckedGame, make_plan
from ..exchange.importing.reading import Question, Reading, Stage
from ..exchange.importing.saving import import_games
from ..exchange.limits import MAX_FILE
from ..i18n.exports import export_words
from ..i18n.imports import how_read, notes_without_preview
from ..i18n.problems import describe
from ..models import Game, db
from ..rules.problems import Refused
from ..settings import StartupError
from ..web.http.files import chosen_format
from .families import family_option, find_family

_MAX_SHOWN = 50
_EXAMPLES = {"cell": "POINTS|absent", "date": "YYYY-MM-DD", "rules": "EDITION|JSON"}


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
    reading = Reading(
        Choices([*((key, value or "") for key, value in options.items()), *given]), _ProgressLine(), tzlocal()
    )
    lines = list[str]()

    def show(found: CheckedGame) -> None:
        if len(lines) < _MAX_SHOWN:
            lines.append(_game_line(found))

    with create_app().app_context():
        family = find_family(wanted)
        read_file(file.read(MAX_FILE + 1), reading)
        try:
            imported = (
                None
                if dry_run
                else import_games(family, reading, Path(getattr(file, "name", "-")).name, show)
            )
            plan = imported.plan if imported else make_plan(family, reading, show)
        except Refused:
            _stop_at_questions(reading)
            raise
        _stop_at_questions(reading)
        listed = plan.new + plan.duplicates + len(plan.copies)
        lines += [f"… and {more} more"] if (more := listed - len(lines)) > 0 else []
        notes = [f"Note: {note}" for note in notes_without_preview(plan)]
        _print(f"Read as: {how_read(reading)}", *lines, *notes)
    _print(f"{'Would add' if dry_run else 'Added'} {_games(plan.new)}; {plan.duplicates} already here.")
    if plan.replaced:
        _print(f"{'Would update' if dry_run else 'Updated'} {_games(len(plan.replaced))}.")
    if plan.binned:
        _print(f"{'Would move' if dry_run else 'Moved'} {_games(len(plan.binned))} to the bin.")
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
            files = export_family(family, chosen_format(format, FAMILY_FORMATS), style)
        elif game_id.isalnum() and (game := db.session.get(Game, game_id)) and game.family_id == family.id:
            files = [export_game(game, chosen_format(format, GAME_FORMATS), style)]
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
    totals = ", ".join(f"{names[standing.seat]} {standing.total}" for standing in state.ranking)
    winners = " and ".join(names[seat] for seat in state.winners)
    outcome = f"won by {winners}" if winners else "no winner" if state.status == "finished" else state.status
    hands = f"{len(state.hands)} hand{'s' * (len(state.hands) != 1)}" if state.hands else "no hands"
    fate = " - already here" if found.duplicate else " - updates the one here" if found.replaces else ""
    return f"  {day}: {totals} ({hands}, {outcome}){' - goes to the bin' if found.bins else fate}"


def _stop_at_questions(reading: Reading) -> None:
    if asked := [question for question in reading.asked if not question.answered]:
        raise StartupError("\n".join([*map(_with_answers, asked), "Nothing was imported."]))


def _with_answers(question: Question) -> str:
    ways = [f"--set '{b.key}={'|'.join(b.options) or _EXAMPLES[b.kind]}'" for b in question.blanks]
    return f"{describe(question.problem)}\n  Answer with {' '.join(ways)}"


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
