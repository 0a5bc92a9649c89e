"""Words for problems. Each module of this package may bring a `MESSAGES` table for its own."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from ..rules.problems import Problem
from .messages import Messages
from .translate import _, labelled


def describe(problem: Problem, player: str | None = None) -> str:
    """One sentence. It is meant to stand beside the `player`, and only some repeat the name."""
    message = messages()[problem.code]
    params = {"player": player, **problem.params}
    text = _(message, **params) if isinstance(message, str) else message(params)
    return labelled(params["within"], text) if "within" in params else text


def describe_alone(problem: Problem, names: Mapping[int, str]) -> str:
    """For a list of problems, where nothing else says whom each is about."""
    player = names.get(problem.seat) if problem.seat is not None else None
    text = describe(problem, player)
    return text if player is None or text != describe(problem) else labelled(player, text)


@cache
def messages() -> Messages:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    tables = [getattr(import_module(f"{__package__}.{module.name}"), "MESSAGES", {}) for module in modules]
    return {code: message for table in tables for code, message in table.items()}
