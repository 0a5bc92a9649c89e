"""`scorekeeper pocket`."""

from pathlib import Path

import click

from ..pocket.build import build_pocket
from ..pocket.bundle import VERSION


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
