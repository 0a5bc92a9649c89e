"""Keeps polls cheap. Every phone asks every second, and nearly always nothing has changed."""

import re
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from hashlib import sha256
from typing import Generic, TypeVar
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, current_app, g, request
from flask_wtf.csrf import generate_csrf

from ..access import current_role
from ..access.doors import Door, DoorWatch
from ..models import db
from ..wording.translate import language
from .locale import viewer_zone

Value = TypeVar("Value")

_ASKED = re.compile("revision=(0|[1-9][0-9]{0,8})")
#: No text that is stored can hold this.
_TOKEN = "\x00"


class _Recent(Generic[Value]):
    """Forgets everything at once, when it is old or full."""

    def __init__(self, seconds: float, most: int) -> None:
        self.seconds, self.most, self.until = seconds, most, 0.0
        self.values: dict[Hashable, Value] = {}

    def now(self) -> dict[Hashable, Value]:
        if time.monotonic() > self.until or len(self.values) > self.most:
            self.values, self.until = {}, time.monotonic() + self.seconds
        return self.values


class _Part:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.html: str | None = None


def install(app: Flask) -> None:
    """Once a browser's poll has passed the gate, one query answers its next, unless something changed."""
    admitted = _Recent[tuple[str, Door]](seconds=300, most=2000)
    app.extensions["shared_parts"] = _Recent[_Part](seconds=5, most=200)
    with app.app_context():
        watch = DoorWatch(db.engine)
    flask = app.wsgi_app

    @app.after_request
    def remember(response: Response) -> Response:
        if response.status_code in (200, 204) and request.method == "GET" and "door" in g:
            admitted.now()[_asker(request.environ)] = g.game_id, g.door
        return response

    def answer_unchanged(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asked = _ASKED.fullmatch(environ.get("QUERY_STRING", ""))
        earlier = asked and admitted.now().get(_asker(environ))
        if asked and earlier and watch.is_unchanged(*earlier, revision=int(asked[1])):
            start_response("204 NO CONTENT", [("Cache-Control", "no-store")])
            return []
        return flask(environ, start_response)

    app.wsgi_app = answer_unchanged  # type: ignore[method-assign]


def render_once(subject: Hashable, render: Callable[[], str]) -> str:
    """All the phones at a table ask for a change within a second, and differ only in their CSRF token.

    The `subject` says what is rendered, and must change whenever that does.
    """
    key = subject, request.host_url, current_role(), language(), viewer_zone()
    part: _Part = current_app.extensions["shared_parts"].now().setdefault(key, _Part())
    # Or a server that has fallen behind would render it for each phone, and fall further.
    with part.lock:
        if part.html is None:
            html = render()
            part.html = html.replace(g.csrf_token, _TOKEN) if "csrf_token" in g else html
    return part.html.replace(_TOKEN, generate_csrf()) if _TOKEN in part.html else part.html


def _asker(environ: WSGIEnvironment) -> Hashable:
    parts = ("REQUEST_METHOD", "PATH_INFO", "HTTP_COOKIE")
    # A digest, because a cookie can be large.
    return sha256(ascii([environ.get(part) for part in parts]).encode()).digest()
