"""Runs in the phone's browser, and answers the requests that static/js/pocket/python.js passes on."""

import json
import sqlite3
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, request_started
from sqlalchemy import event
from werkzeug.test import Client, TestResponse

from ..app import build_app
from ..games.families import home_family
from ..models import db
from ..settings import NewFamilies, Settings
from ..web.access.grants import admit_member, my_families

_FIRST_TEMPLATES = ("play/table/", "macros/")


class Phone:
    """The app for one family, in a folder that the browser stores.

    A new one has done the slow part of its first requests and holds no file open, so its memory can be
    stored and woken again. `address` is where the app's pages are, and ends with a slash.
    """

    def __init__(self, folder: Path, address: str, languages: str) -> None:
        self.app = build_app(Settings(folder, jobs=False, new_families=NewFamilies.CLOSED, reachable=False))
        self._address = address
        self._client = Client(self.app)
        # A service worker can neither read nor set cookies, and the client's memory is not kept.
        self._cookie_file = folder / "cookie"
        request_started.connect(_admit_owner, self.app)
        with self.app.app_context():
            event.listen(db.engine, "connect", _keep_log_short)
        self._warm_up(languages)

    def answer(self, request_json: str, body: memoryview) -> tuple[str, bytes]:
        """Return the response's status and headers as JSON, and its body.

        The request is a JSON object with the `url`, `method`, `headers` and the phone's time `zone`.
        """
        request = json.loads(request_json)
        path = request["url"].removeprefix(self._address)
        response = self._send(request["method"], path, request["headers"], bytes(body), request["zone"])
        headers = response.headers
        if policy := headers.get("Content-Security-Policy"):
            headers["Content-Security-Policy"] = policy.replace(
                "frame-ancestors 'none'", "frame-ancestors 'self'"
            )
        return json.dumps({"status": response.status_code, "headers": list(headers)}), response.get_data()

    def _send(
        self, method: str, path: str, headers: dict[str, str], body: bytes = b"", zone: str = ""
    ) -> TestResponse:
        client, host = self._client, urlsplit(self._address).hostname or ""
        client.set_cookie("zone", zone, domain=host)
        if self._cookie_file.exists():
            name, _, value = self._cookie_file.read_text().partition("=")
            client.set_cookie(name, value, domain=host)
        response = client.open(
            f"/{path}", self._address, method=method, headers=headers, data=body, buffered=True
        )
        if cookie := client.get_cookie(self.app.config["SESSION_COOKIE_NAME"], host):
            self._cookie_file.write_text(f"{cookie.key}={cookie.value}")
        return response

    def _warm_up(self, languages: str) -> None:
        for path in ("", "games/new"):
            self._send("GET", path, {"Accept-Language": languages})
        for name in self.app.jinja_env.list_templates(filter_func=lambda n: n.startswith(_FIRST_TEMPLATES)):
            self.app.jinja_env.get_template(name)
        with self.app.app_context():
            db.engine.dispose()


def _keep_log_short(connection: sqlite3.Connection, _record: object) -> None:
    """Have SQLite shrink its log after an import, since each save compares the whole log with its copy."""
    connection.execute("PRAGMA journal_size_limit=0")


def _admit_owner(_app: Flask) -> None:
    """Let whoever holds the phone into its one family, which is made at the first request."""
    if not my_families():
        admit_member(home_family())
