"""Throttles requests, so that no sender can guess keys or hold up the tables that are being scored.

A few things are counted for each address. Slow work is queued: Python runs one thread at a time, so each
slow request under way slows all the others. One runs, a few wait, and the rest are told to come back.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address, ip_network
from threading import Condition

from flask import Flask, current_app, g, request, session
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from ...models import Game, db
from ...rules.problems import N_, Problem
from ...rules.referee.solver.budget import checkpoint

WRONG_KEYS = RateLimitItemPerMinute(30, namespace="wrong_keys")
NEW_FAMILIES = RateLimitItemPerHour(240, namespace="new_families")
#: Slow requests that may be running or waiting, in all and for one family. Each holds a thread.
#: Visitors who are in no family count as one.
MAX_IN_LINE, MAX_FOR_ONE_FAMILY = 12, 6
#: The processor time after which one of the referee's searches counts as slow.
QUICK_SECONDS = 0.02
#: The hands, or the edits, above which a game's pages count as slow.
LONG_GAME = 150

_TOO_MANY = {
    WRONG_KEYS: N_("Too many wrong keys: at most %(limit)s a minute. Try again in %(seconds)s seconds."),
    NEW_FAMILIES: N_("Too many new families: at most %(limit)s an hour. Try again in %(seconds)s seconds."),
}
_SERVER_BUSY = Problem.of(
    "server_busy", N_("The server is busy with other long work. Try again in a moment.")
)
_REFEREE_BUSY = Problem.of(
    "referee_busy", N_("The referee is busy with other hard questions. Ask again in a moment.")
)


class Throttled(TooManyRequests):
    def __init__(self, problem: Problem, retry_after: int) -> None:
        super().__init__(retry_after=retry_after)
        self.problem = problem


def install(app: Flask) -> None:
    """Set up the queue. Call it after the gate is installed, which says whose request it is."""
    app.extensions["line"] = _Line()
    app.before_request(_queue_slow_work)
    app.teardown_request(lambda _error: g.pop("held", ExitStack()).close())


def count_use(limit: RateLimitItem) -> None:
    """Count one use by the sender. Raises `Throttled` if that is one too many."""
    # Made on first use, because its storage starts a thread, which the pocket edition cannot.
    if "throttle" not in current_app.extensions:
        current_app.extensions["throttle"] = FixedWindowRateLimiter(MemoryStorage())
    limiter: FixedWindowRateLimiter = current_app.extensions["throttle"]
    if not limiter.hit(limit, _sender()):
        seconds = 1 + int(limiter.get_window_stats(limit, _sender()).reset_time - time.time())
        problem = Problem.of(limit.namespace, _TOO_MANY[limit], limit=limit.amount, seconds=seconds)
        raise Throttled(problem, seconds)


def _sender() -> str:
    """Return the address to count against. For IPv6 that is its /64, which one household has to itself."""
    try:
        address = ip_address(request.remote_addr or "")
    except ValueError:
        return ""
    if address.version == 4 or address.ipv4_mapped:
        return str(address)
    return str(ip_network((int(address), 64), strict=False))


class _Line:
    """First come, first served. The request at its head has the turn."""

    def __init__(self) -> None:
        self._moved = Condition()
        self._families: dict[object, str | None] = {}

    @contextmanager
    def turn(self, family_id: str | None, busy: Problem) -> Iterator[None]:
        def has_room() -> bool:
            waiting = list(self._families.values())
            return len(waiting) < MAX_IN_LINE and waiting.count(family_id) < MAX_FOR_ONE_FAMILY

        ticket = object()
        with self._moved:
            # Waiting a little before refusing also slows down a client that asks again at once.
            if not self._moved.wait_for(has_room, timeout=0.25):
                raise Throttled(busy, retry_after=2)
            self._families[ticket] = family_id
            self._moved.wait_for(lambda: next(iter(self._families)) is ticket)
        try:
            yield
        finally:
            with self._moved:
                del self._families[ticket]
                self._moved.notify_all()


def take_turn(busy: Problem = _SERVER_BUSY) -> None:
    """Wait until no other slow request is running, and keep the turn to the end. Raises `Throttled`."""
    # Whoever has the turn may be waiting to write, and what was saved must not be answered with a refusal.
    if db.session.info.get("writing") or db.session.info.get("committed"):
        return
    if "held" not in g or "has_turn" in g:
        return
    family = g.game.family if "game" in g else g.get("family")
    line: _Line = current_app.extensions["line"]
    g.held.enter_context(line.turn(family.id if family else session.get("family"), busy))
    g.has_turn = True


def _queue_slow_work() -> None:
    quick_until = time.thread_time() + QUICK_SECONDS

    def queue_if_slow() -> None:
        if time.thread_time() > quick_until:
            take_turn(_REFEREE_BUSY)

    g.held = ExitStack()
    g.held.callback(checkpoint.reset, checkpoint.set(queue_if_slow))
    # Polls and saves never wait: they are what the turns protect.
    if request.method in ("GET", "HEAD") and "polling" not in g and _is_long(g.get("game")):
        take_turn()


def _is_long(game: Game | None) -> bool:
    return game is not None and max(game.hand_count, game.version - game.base_version) > LONG_GAME
