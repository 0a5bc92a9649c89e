"""`scorekeeper demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
from flask import Flask

from .. import create_app
from ..families.family import home_family, rename_family
from ..history.sample import fill_family, start_sample_game
from ..models import db
from ..settings import NewFamilies, Settings
from .serve import host_option, listen, port_option, run


@click.command()
@host_option
@port_option
@click.option("--games", default=120, type=click.IntRange(0, 20_000), show_default=True)
def demo(host: str, port: int, games: int) -> None:
    """Serve a sample family of simulated games, from a temporary database."""
    with listen(host, port) as listener, TemporaryDirectory(prefix="scorekeeper-demo-") as folder:
        app, key = demo_app(Path(folder), games)
        click.echo("This is a sample family. Its games are simulated, and are erased when you stop.")
        try:
            run(app, listener, key)
        finally:
            # Windows cannot remove a file that is still open.
            with app.app_context():
                db.engine.dispose()


def demo_app(folder: Path, games: int) -> tuple[Flask, str]:
    """Return the app and its family's key. It ignores the environment's settings, which name real data."""
    app = create_app(Settings(data_dir=folder, demo=True, new_families=NewFamilies.CLOSED))
    # One name for all demos, or each would leave another cookie in the browser.
    app.config["SESSION_COOKIE_NAME"] = "scorekeeper_demo"
    with app.app_context():
        family = home_family()
        rename_family(family, "Sample family")
        fill_family(family, games, seed=10)
        start_sample_game(family, seed=10)
        return app, family.key
