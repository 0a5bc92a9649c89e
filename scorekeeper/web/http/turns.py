"""Slow work waits its turn, so that it cannot hold up the tables that are being scored.

Python runs one thread at a time, so each slow request under way slows all the others. Here one runs, a
few wait, and the rest are told to come back.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Condition
from typing import TypeVar

from flask import Flask, current_app, g, request, session
from werkzeug.exceptions import TooManyRequests

from ...models import Game, db
from ...rules.referee.solver.budget import checkpoint

Result = TypeVar("Result")

#: Slow requests that may be running or waiting, in all and for one family. Each holds a thread.
#: Visitors who are in no family count as one.
MAX_IN_LINE, MAX_FOR_ONE_FAMILY = 12, 6
#: The processor time after which one of the referee's searches counts as slow.
QUICK_SECONDS = 0.02
#: The hands, or the edits, above which a game's pages count as slow.
LONG_GAME = 150


class Busy(TooManyRequests):
    def __init__(self, code: str) -> None:
        super().__init__(retry_after=2)
        self.problem_code = code


class _Line:
    """First come, first served. The request at its head has the turn."""

    def __init__(self) -> None:
        self._moved = Condition()
        self._families: dict[object, str | None] = {}

    @contextmanager
    def turn(self, family_id: str | None, refusal: Busy) -> Iterator[None]:
        def has_room() -> bool:
            waiting = list(self._families.values())
            return len(waiting) < MAX_IN_LINE and waiting.count(family_id) < MAX_FOR_ONE_FAMILY

        ticket = object()
        with self._moved:
            # Waiting a little before refusing also slows down a client that asks again at once.
            if not self._moved.wait_for(has_room, timeout=0.25):
                raise refusal
            self._families[ticket] = family_id
            self._moved.wait_for(lambda: next(iter(self._families)) is ticket)
        try:
            yield
        finally:
            with self._moved:
                del self._families[ticket]
                self._moved.notify_all()


def install(app: Flask) -> None:
    """Call it after the gate is installed, which says whose request it is."""
    # A save waits so long for the slow thread after each of its database calls. The default is 5 ms.
    sys.setswitchinterval(0.001)
    app.extensions["line"] = _Line()
    app.before_request(_queue_slow_work)
    app.teardown_request(lambda _error: g.pop("held", ExitStack()).close())


def take_turn(code: str = "server_busy") -> None:
    """Wait until no other slow request is running. The turn lasts until this one ends. Raises `Busy`."""
    # Whoever has the turn may be waiting to write, and what was saved must not be answered with a refusal.
    if db.session.info.get("writing") or db.session.info.get("committed"):
        return
    if "held" not in g or "has_turn" in g:
        return
    family = g.game.family if "game" in g else g.get("family")
    line: _Line = current_app.extensions["line"]
    g.held.enter_context(line.turn(family.id if family else session.get("family"), Busy(code)))
    g.has_turn = True


def _queue_slow_work() -> None:
    quick_until = time.thread_time() + QUICK_SECONDS

    def queue_if_slow() -> None:
        if time.thread_time() > quick_until:
            take_turn("referee_busy")

    g.held = ExitStack()
    g.held.callback(checkpoint.reset, checkpoint.set(queue_if_slow))
    # Polls and saves never wait: they are what the turns protect.
    if request.method in ("GET", "HEAD") and "polling" not in g and _is_long(g.get("game")):
        take_turn()


def _is_long(game: Game | None) -> bool:
    return game is not None and max(game.hand_count, game.version - game.base_version) > LONG_GAME


class _Late(Exception):
    pass


def unless_late(deadline: float, search: Callable[[], Result]) -> Result | None:
    """Return what the search finds, or None if it is still running at this `time.monotonic()`."""

    def stop_if_late() -> None:
        if time.monotonic() > deadline:
            raise _Late

    with ExitStack() as stack, suppress(_Late):
        stack.callback(checkpoint.reset, checkpoint.set(stop_if_late))
        return search()
    return None
