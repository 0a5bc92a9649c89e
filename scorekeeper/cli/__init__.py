"""The `scorekeeper` command."""

import sys
from io import TextIOWrapper

import click

from ..i18n.problems import describe_with_key
from ..rules.problems import Refused
from ..settings import StartupError
from . import database, families, files, serve

COMMANDS = [
    serve.serve, serve.demo,
    families.list_families, families.add_family, families.link,
    files.import_file, files.undo, files.export, files.pocket,
    database.backup, database.restore, database.after_restore, database.rebuild,
]  # fmt: skip


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the arguments name, or `serve` if they name none."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, TextIOWrapper):
        # Not every console can print every name.
        sys.stdout.reconfigure(errors="replace")
    group = click.Group(
        commands=COMMANDS, help="Keeps score for Phase 10. With no command, it serves the app."
    )
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")):
        arguments = ["serve", *arguments]
    try:
        click.version_option(package_name="scorekeeper")(group).main(arguments, "scorekeeper")
    except StartupError as error:
        sys.exit(str(error))
    except Refused as refused:
        sys.exit("\n".join(map(describe_with_key, refused.problems)))
