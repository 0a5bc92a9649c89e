"""Answers with what went wrong: as JSON for the API and the scripts, and otherwise as a page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NotRequired, TypedDict

from flask import Flask, Response, current_app, g, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError, generate_csrf
from sqlalchemy import exc
from sqlalchemy.orm.exc import ObjectDeletedError
from werkzeug.exceptions import HTTPException, NotFound

from ...errors import Conflict, Forbidden, Missing, Unconfirmed
from ...i18n.problems import describe, describe_alone, describe_with_key
from ...importing.limits import TOO_LARGE, TooLarge
from ...models import db
from ...rules.problems import N_, Problem, Refused
from ...settings import current_settings
from ...storage.backups import database_file
from ...storage.damage import DamagedDatabase, record_damage
from ...storage.engine import is_damaged, is_disk_full
from ..access import Role, current_role
from ..access.gate import is_api
from ..access.throttling import Throttled


def seat_names() -> dict[int, str]:
    """Return the names by seat of the game that this request is about, if any."""
    return {seat.number: seat.player.name for seat in g.game.seats} if "game" in g else {}


class ProblemJson(TypedDict):
    code: str
    message: str
    player: str | None
    forceable: Annotated[bool, "Only doubted: `force` saves it anyway"]
    field: NotRequired[str]
    seat: NotRequired[Annotated[int, "The same for one player throughout a game"]]
    cards: NotRequired[Annotated[list[int], "The places of the cards at fault among those sent, from 0"]]


def problems_json(problems: Iterable[Problem], names: Mapping[int, str] | None = None) -> list[ProblemJson]:
    return [_problem_json(problem, names or {}) for problem in problems]


def _problem_json(problem: Problem, names: Mapping[int, str]) -> ProblemJson:
    player = problem.params.get("player") if problem.seat is None else names.get(problem.seat)
    found: ProblemJson = {
        "code": problem.code,
        "message": (describe_with_key if is_api() else describe)(problem, player),
        "player": player,
        "forceable": problem.forceable,
    }
    if field := problem.params.get("within") or problem.params.get("field"):
        found["field"] = field
    if problem.seat is not None:
        found["seat"] = problem.seat
    if problem.cards:
        found["cards"] = list(problem.cards)
    return found


#: No real hand has so many; a made-up body could have thousands.
MAX_PROBLEMS = 100
_BY_STATUS = {
    401: Problem.of("key_needed", N_("Send a valid family key as “Authorization: Bearer <key>”.")),
    403: Problem.of(
        "members_only", N_("Only members of the family can do that. Open the family's link to join.")
    ),
    404: Problem.of(
        "not_found", N_("There is nothing here, or this browser has not been given the link to it.")
    ),
    405: Problem.of("wrong_method", N_("This address does not take that kind of request.")),
    500: Problem.of(
        "server_error", N_("Something went wrong on our side. If you were saving, check whether it arrived.")
    ),
}
_BAD_REQUEST = Problem.of("bad_request", N_("That request could not be read."))
_VIEW_ONLY = Problem.of("view_only", N_("This link lets you watch the game, but not change it."))
_FORM_EXPIRED = Problem.of(
    "form_expired",
    N_("This page was open too long, or cookies are blocked. Nothing was saved; send it again."),
)
_STORAGE_FULL = Problem.of(
    "storage_full", N_("The server's disk is full, so nothing was saved. Free some space and try again.")
)
_STORAGE_AWAY = Problem.of(
    "storage_away", N_("The scores cannot be reached just now. Try again in a moment.")
)
STORAGE_DAMAGED = Problem.of(
    "storage_damaged",
    N_(
        "The server's database is damaged, and is no longer backed up. Whoever runs the server should run"
        " “scorekeeper restore”, which lists the good backups."
    ),
)
_STATUSES = {Forbidden: 403, Missing: 404, Conflict: 409, Unconfirmed: 409, TooLarge: 413}
_STORAGE_ERRORS = (exc.DBAPIError, exc.TimeoutError, OSError)


class HTTPError(Refused):
    """A refusal with a status of its own."""

    def __init__(self, status: int, problem: Problem) -> None:
        super().__init__(problem)
        self.status = status


def install(app: Flask) -> None:
    app.register_error_handler(Refused, _refused)
    app.register_error_handler(HTTPException, _http_error)
    # The game was erased between the gate and the write.
    app.register_error_handler(ObjectDeletedError, lambda _: _http_error(NotFound()))
    for kind in _STORAGE_ERRORS:
        app.register_error_handler(kind, _storage_error)


def wants_json() -> bool:
    """Return whether one of the pages' scripts is asking."""
    return request.accept_mimetypes.best == "application/json"


def status_of(refused: Refused) -> int:
    if isinstance(refused, HTTPError):
        return refused.status
    return next((status for kind, status in _STATUSES.items() if isinstance(refused, kind)), 422)


def _refused(refused: Refused) -> Response:
    resend = "confirm" if isinstance(refused, Unconfirmed) else None
    return _error_response(status_of(refused), refused.problems, seat_names(), resend)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    problem = _BY_STATUS.get(status, _BAD_REQUEST)
    if isinstance(error, CSRFError):
        problem = _FORM_EXPIRED
    elif isinstance(error, Throttled):
        problem = error.problem
    elif status == 403 and current_role() is Role.VIEWER:
        problem = _VIEW_ONLY
    elif status == 413:
        size = (request.max_content_length or 0) // 1024
        problem = TOO_LARGE.adding(limit=f"{size // 1024} MB" if size >= 1024 else f"{size} kB")
    response = _error_response(status, [problem], {}, "retry" if isinstance(error, CSRFError) else None)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _storage_error(error: Exception) -> Response:
    cause = getattr(error, "orig", error)
    full, damaged = is_disk_full(cause), is_damaged(cause)
    our_fault = isinstance(error, exc.IntegrityError | exc.DataError | exc.ProgrammingError | OSError)
    if our_fault and not full and not isinstance(error, TimeoutError):
        raise error
    if damaged and (database := database_file(current_settings())):
        record_damage(database)
        cause = DamagedDatabase(database)
    current_app.logger.error("The database failed: %s", cause)
    # The page must not try the database again, and the next request starts with a new connection.
    db.session().invalidate()
    g.pop("game", None)
    problem = STORAGE_DAMAGED if damaged else _STORAGE_FULL if full else _STORAGE_AWAY
    response = _error_response(503, [problem], {}, "retry")
    response.headers["Retry-After"] = "2"
    return response


def _error_response(
    status: int, problems: Sequence[Problem], names: dict[int, str], resend: str | None
) -> Response:
    """Return the problems as JSON or as a page. With `resend`, the page offers to send the form again."""
    problems = problems[:MAX_PROBLEMS]
    if is_api() or request.blueprint == "health":
        return make_response(jsonify(problems=problems_json(problems, names)), status)
    if wants_json():
        fresh = {"csrf": generate_csrf()} if problems[0].code == "form_expired" else {}
        return make_response(jsonify(problems=problems_json(problems, names), **fresh), status)
    if "HX-Request" in request.headers and request.method == "GET" and status in (403, 404):
        # The link was replaced, so the whole page has to go.
        return make_response("", status, {"HX-Refresh": "true"})
    from_here = request.origin is None or request.origin.partition("://")[2] == request.host
    can_resend = resend and request.method == "POST" and from_here and _is_plain_form()
    page = render_template(
        "error.html",
        status=status,
        messages=[describe_alone(problem, names) for problem in problems],
        resend=resend if can_resend else None,
        damaged=problems[0].code == "storage_damaged",
        binned=problems[0].code == "game_in_bin",
        shut_out=problems[0].code in ("not_found", "members_only") and current_role() is Role.STRANGER,
    )
    return make_response(page, status)


def _is_plain_form() -> bool:
    try:
        return not request.files
    except HTTPException:
        return False
