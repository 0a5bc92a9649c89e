"""Puts problems into words."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import singledispatch
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal

from ..rules.problems import N_, Problem
from .translate import _, labelled, language

Params = Mapping[str, Any]
#: Text marked with `N_`, filled in from the problem's parameters; or a function of those.
Messages = Mapping[str, str | Callable[[Params], str]]

#: Parameters that are written with separators between their thousands.
_LIMITS = ("limit", "rows", "columns", "cells", "characters", "containers", "values", "texts")
#: To begin with, what any request or file can get wrong.
_MESSAGES: dict[str, str | Callable[[Params], str]] = {
    "repeated_key": N_("The key “%(key)s” appears twice in one object."),
    "too_large": N_("That is too large: at most %(limit)s."),
    "expected_object": N_("%(field)s must be an object of keys and values."),
    "field_missing": N_("%(field)s is required."),
    "unknown_choice": N_("%(field)s cannot be “%(text)s”. It is one of: %(known)s."),
}


def add_messages(messages: Messages) -> None:
    """Give words to problems that bring none of their own."""
    _MESSAGES.update(messages)


@singledispatch
def spell(value: object, key: str = "") -> object:
    """Return a parameter as a message shows it. Subjects register their own types."""
    if key in _LIMITS and isinstance(value, int):
        return format_decimal(value, locale=language())
    return format_date(value, "long", locale=language()) if isinstance(value, date) else value


def describe(problem: Problem, player: str | None = None) -> str:
    """Return one sentence, meant to stand beside the `player`. Only some repeat the name."""
    message = problem.message or _MESSAGES[problem.code]
    params = {"player": player, **problem.params}
    if isinstance(message, str):
        used = {key: spell(own, key) for key, own in params.items() if f"%({key})" in message}
        text = _(message, **used)
    else:
        text = message(params)
    if params.get("likewise"):
        text = f"{text} {spell(params['likewise'])}"
    if params.get("at") and (place := spell(params["at"])):
        text = labelled(str(place), text)
    return text


def describe_with_key(problem: Problem, player: str | None = None) -> str:
    """Return the sentence after the key that it is about, for whoever wrote the JSON."""
    text = describe(problem, player)
    return labelled(problem.params["within"], text) if "within" in problem.params else text


def describe_alone(problem: Problem, names: Mapping[int, str]) -> str:
    """Return a sentence that names its player, for a list of problems."""
    player = names.get(problem.seat) if problem.seat is not None else None
    text = describe(problem, player)
    return text if player is None or text != describe(problem) else labelled(player, text)
