"""Puts problems into words."""

from collections.abc import Callable, Mapping
from typing import Any

from ..rules.problems import Problem
from .translate import _, labelled

Params = Mapping[str, Any]
#: Text marked with `N_`, filled in from the problem's parameters; or a function of those.
Messages = Mapping[str, str | Callable[[Params], str]]


_MESSAGES: dict[str, str | Callable[[Params], str]] = {}


def add_messages(messages: Messages) -> None:
    """Give words to problems that bring none of their own."""
    _MESSAGES.update(messages)


def describe(problem: Problem, player: str | None = None) -> str:
    """Return one sentence, meant to stand beside the `player`. Only some repeat the name."""
    message = problem.message or _MESSAGES[problem.code]
    params = {"player": player, **problem.params}
    return _(message, **params) if isinstance(message, str) else message(params)


def describe_with_key(problem: Problem, player: str | None = None) -> str:
    """Return the sentence after the key that it is about, for whoever wrote the JSON."""
    text = describe(problem, player)
    return labelled(problem.params["within"], text) if "within" in problem.params else text


def describe_alone(problem: Problem, names: Mapping[int, str]) -> str:
    """Return a sentence that names its player, for a list of problems."""
    player = names.get(problem.seat) if problem.seat is not None else None
    text = describe(problem, player)
    return text if player is None or text != describe(problem) else labelled(player, text)
