"""The `scorekeeper` command. Each module here with a `COMMANDS` list adds to it."""

import gc
import pkgutil
import sys
from importlib import import_module

import click

from ..rules.problems import Refused
from ..settings import CannotStart
from ..wording.problems import describe


def main(arguments: list[str] | None = None) -> None:
    # At the usual threshold, collecting takes a good part of the start and finds nothing.
    gc.set_threshold(20_000)
    arguments = sys.argv[1:] if arguments is None else arguments
    group = click.Group("scorekeeper", help="Keeps score for Phase 10. With no command, it serves the app.")
    for module in pkgutil.iter_modules(__path__):
        for command in getattr(import_module(f"{__name__}.{module.name}"), "COMMANDS", ()):
            group.add_command(command)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")):
        arguments = ["serve", *arguments]
    try:
        click.version_option(package_name="scorekeeper")(group).main(arguments, "scorekeeper")
    except CannotStart as error:
        sys.exit(str(error))
    except Refused as refused:
        sys.exit("\n".join(map(describe, refused.problems)))
