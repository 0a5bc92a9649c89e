"""Problems as JSON, for the API and the pages' scripts."""

from collections.abc import Iterable, Mapping
from typing import Annotated, NotRequired, TypedDict

from flask import g

from ..rules.problems import Problem
from ..wording.problems import describe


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
        "message": describe(problem, player),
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
