"""The commands that serve the app: `serve` and `demo`."""

import ctypes
import errno
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from flask import Flask
from sqlalchemy.exc import DBAPIError
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from .. import create_app
from ..exporting.document import MEGABYTE
from ..games.families import home_family, rename_family
from ..history.sample import fill_family, start_sample_game
from ..jobs import finish_jobs, start_check
from ..models import db
from ..settings import NewFamilies, Settings, StartupError
from ..startup import cannot_open
from ..web.access.throttling import MAX_IN_LINE
from ..web.files.importing import MAX_CARRIED
from ..web.http.addresses import base_url, phone_has_come, reachable_hosts
from .awake import awake_while_scoring
from .families import host_option, port_option, show_link

MAX_CONNECTIONS = 1500
#: A connection that sends nothing for so long, and awaits no answer, is closed.
SILENT_SECONDS = 10


@click.command()
@host_option
@port_option
@click.option("--no-keep-awake", is_flag=True, help="Let the computer sleep while a game is being scored.")
def serve(host: str, port: int, no_keep_awake: bool) -> None:
    """Serve the app, and print the family's link."""
    with listen(host, port) as listener:
        app = create_app()
        with app.app_context():
            try:
                key = home_family().key
            except DBAPIError as error:
                raise cannot_open(error) from None
        with nullcontext() if no_keep_awake else awake_while_scoring():
            run(app, listener, key)


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket. Raises `StartupError`."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # Links name IPv4 addresses, so "all addresses" must include those.
        return socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise StartupError(f"Port {port} is already in use; choose another with --port.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise StartupError(f"Cannot listen on {host}, port {port} ({cause}).") from None


def run(app: Flask, listener: socket.socket, key: str) -> None:
    """Serve until interrupted. The link with this key is shown at a terminal, or until a phone has joined."""
    settings: Settings = app.config["SETTINGS"]
    host, port = listener.getsockname()[:2]
    server = _server(app, listener)
    _stop_cleanly(app)
    if sys.stdout.isatty() or settings.demo or not phone_has_come(settings):
        url = show_link(settings, key, host, port)
        if sys.stdout.isatty() and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    else:
        # This goes to a log, which others may read.
        address = settings.public_url or base_url(reachable_hosts(host)[0], port)
        click.echo(f"Serving at {address}. `scorekeeper link` prints the family's link.")
    click.echo(f"Data is kept in {settings.data_dir}. Press Ctrl+C to stop.")
    start_check(app)
    try:
        server.run()
    finally:
        finish_jobs(app)
        with app.app_context():
            # Closing the last connection folds SQLite's log into the one file, and lets Windows remove it.
            db.engine.dispose()


def _server(app: Flask, listener: socket.socket) -> BaseWSGIServer | MultiSocketServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return create_server(
        app,
        sockets=[listener],
        # Pages choose their links' address by it.
        server_name=listener.getsockname()[0],
        # Some are always left for polls and saves.
        threads=MAX_IN_LINE + 8,
        asyncore_use_poll=True,
        connection_limit=_room_for_connections(),
        channel_timeout=SILENT_SECONDS,
        cleanup_interval=1,
        # Waitress stores a whole body before the app sees it. This is just above the app's own limits,
        # so that its refusals, which name them, are the ones people see.
        max_request_body_size=MAX_CARRIED + MEGABYTE,
        max_request_header_size=64 * 1024,
        # The app must see that there is a proxy, also one that it does not trust.
        clear_untrusted_proxy_headers=False,
    )


def _room_for_connections() -> int:
    """Return how many connections may be open, having asked the system for the files that they need."""
    if sys.platform == "win32":
        # `select` watches at most 512 sockets there.
        return 500
    import resource

    # Each may also need a file for a large body, and the database needs some.
    wanted = 2 * MAX_CONNECTIONS + 100
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < wanted:
        allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
        return (allowed - 100) // 2
    return MAX_CONNECTIONS


def _stop_cleanly(app: Flask) -> None:
    """Wind up also when the system stops the server, or its terminal is closed."""
    stopping = False

    def stop(*_: object) -> None:
        nonlocal stopping
        # A closing terminal and its shell each send one, and the second must not cut the backup short.
        if not stopping:
            stopping = True
            sys.exit()

    signal.signal(signal.SIGTERM, stop)
    if sys.platform == "win32":

        def on_console_event(event: int) -> bool:
            if event == signal.CTRL_C_EVENT:
                return False
            signal.raise_signal(signal.SIGTERM)
            # Windows ends the process as soon as this returns, so it waits for the main thread to exit.
            threading.Event().wait()
            return True

        # The app keeps the handler from being collected.
        app.extensions["console_handler"] = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(app.extensions["console_handler"], True)
    elif signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # Under nohup it goes on.
        signal.signal(signal.SIGHUP, stop)


def _has_desktop() -> bool:
    """Return whether a browser has a screen to open on. If not, Python would start a text browser."""
    return sys.platform in ("win32", "darwin") or any(
        map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )


@click.command()
@host_option
@port_option
@click.option("--games", default=120, type=click.IntRange(0, 20_000), show_default=True)
def demo(host: str, port: int, games: int) -> None:
    """Serve a sample family of simulated games, from a temporary database."""
    with listen(host, port) as listener, TemporaryDirectory(prefix="scorekeeper-demo-") as folder:
        app, key = demo_app(Path(folder), games)
        click.echo("This is a sample family. Its games are simulated, and are erased when you stop.")
        run(app, listener, key)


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
