"""Keeps polls cheap. Every phone asks every second, and nearly always gets the answer it got before."""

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


def install(app: Flask) -> None:
    """A poll that passed the gate and got a 204 gets it again, for as long as its door is the same."""
    answered = _Recent[tuple[str, Door]](seconds=300, most=2000)
    app.extensions["shared_parts"] = _Recent[str](seconds=5, most=200)
    with app.app_context():
        watch = DoorWatch(db.engine)
    flask = app.wsgi_app

    @app.after_request
    def remember(response: Response) -> Response:
        if response.status_code == 204 and request.method == "GET" and "door" in g:
            answered.now()[_question(request.environ)] = g.game_id, g.door
        return response

    def answer_again(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        earlier = answered.now().get(_question(environ))
        if earlier and watch.is_the_same(*earlier):
            start_response("204 NO CONTENT", [("Cache-Control", "no-store")])
            return []
        return flask(environ, start_response)

    app.wsgi_app = answer_again  # type: ignore[method-assign]


def render_once(door: Door, render: Callable[[], str]) -> str:
    """All the phones at a table ask for a change within a second, and differ only in their CSRF token."""
    parts: dict[Hashable, str] = current_app.extensions["shared_parts"].now()
    key = request.base_url, door, current_role(), language(), viewer_zone()
    if (html := parts.get(key)) is None:
        html = render()
        parts[key] = html.replace(g.csrf_token, _TOKEN) if "csrf_token" in g else html
    return html.replace(_TOKEN, generate_csrf()) if _TOKEN in html else html


def _question(environ: WSGIEnvironment) -> Hashable:
    parts = ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "HTTP_COOKIE")
    # A digest, because a cookie can be large.
    return sha256(ascii([environ.get(part) for part in parts]).encode()).digest()
