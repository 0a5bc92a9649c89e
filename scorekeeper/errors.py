"""Refusals that are not about the input itself."""

from .rules.problems import Message, Problem, Refused


class Conflict(Refused):
    """The game is no longer as the sender saw it."""


class Missing(Refused):
    """What the sender points to is not there."""


class Forbidden(Refused):
    """This phone may not do that."""


class Unconfirmed(Refused):
    """Allowed, but with consequences that the user should see first."""


class Outdated(Exception):
    """The sender decided on an older revision of the game, and should see the newer one first."""


def conflict(code: str, message: Message, /, **params: object) -> Conflict:
    return Conflict(Problem(code, params, message=message))
