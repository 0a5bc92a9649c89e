"""Answers with what went wrong: as JSON for the API and the scripts, and otherwise as a page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NotRequired, TypedDict

from flask import Flask, Response, current_app, g, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError, generate_csrf
from sqlalchemy import exc
from sqlalchemy.orm.exc import ObjectDeletedError
from werkzeug.exceptions import HTTPException, NotFound

from ...errors import Conflict, Forbidden, Missing, Unconfirmed
from ...i18n.problems import add_messages, describe, describe_alone, describe_with_key
from ...importing.limits import TooLarge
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
_CODES = {401: "key_needed", 404: "not_found", 405: "wrong_method", 500: "server_error"}
_STATUSES = {Forbidden: 403, Missing: 404, Conflict: 409, Unconfirmed: 409, TooLarge: 413}
_STORAGE_ERRORS = (exc.DBAPIError, exc.TimeoutError, OSError)


class HTTPError(Refused):
    """A refusal with a status of its own."""

    def __init__(self, status: int, code: str, **params: object) -> None:
        super().__init__(Problem(code, params))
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
    problem = Problem(_CODES.get(status, "bad_request"))
    if isinstance(error, CSRFError):
        problem = Problem("form_expired")
    elif isinstance(error, Throttled):
        problem = error.problem
    elif status == 403:
        problem = Problem("view_only" if current_role() is Role.VIEWER else "members_only")
    elif status == 413:
        size = (request.max_content_length or 0) // 1024
        problem = Problem("too_large", {"limit": f"{size // 1024} MB" if size >= 1024 else f"{size} kB"})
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
    code = "storage_damaged" if damaged else "storage_full" if full else "storage_away"
    response = _error_response(503, [Problem(code)], {}, "retry")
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


# Why a request was turned away before it got anywhere near a game.
add_messages(
    {
        "bad_request": N_("That request could not be read."),
        "not_json": N_("The body is not JSON: %(cause)s"),
        "too_deep": N_("The JSON is nested more than %(limit)s levels deep."),
        "key_needed": N_("Send a valid family key as “Authorization: Bearer <key>”."),
        "wrong_link": N_("This link is not valid any more. Ask someone at the table to show theirs."),
        "members_only": N_("Only members of the family can do that. Open the family's link to join."),
        "view_only": N_("This link lets you watch the game, but not change it."),
        "families_closed": N_("This server does not take new families."),
        "families_by_members": N_(
            "On this server, a new family is made by someone who is in one already, or on its own computer."
        ),
        "server_busy": N_("The server is busy with other long work. Try again in a moment."),
        "not_found": N_("There is nothing here, or this browser has not been given the link to it."),
        "wrong_method": N_("This address does not take that kind of request."),
        "wrong_keys": N_(
            "Too many wrong keys: at most %(limit)s a minute. Try again in %(seconds)s seconds."
        ),
        "new_families": N_(
            "Too many new families: at most %(limit)s an hour. Try again in %(seconds)s seconds."
        ),
        "form_expired": N_(
            "This page was open too long, or cookies are blocked. Nothing was saved; send it again."
        ),
        "storage_full": N_("The server's disk is full, so nothing was saved. Free some space and try again."),
        "storage_away": N_("The scores cannot be reached just now. Try again in a moment."),
        "storage_damaged": N_(
            "The server's database is damaged, and is no longer backed up. Whoever runs the server should run"
            " “scorekeeper restore”, which lists the good backups."
        ),
        "server_error": N_("Something went wrong on our side. If you were saving, check whether it arrived."),
    }
)
