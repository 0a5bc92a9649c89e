"""What a check finds. Problems are values; `scorekeeper.wording` puts them into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Problem:
    code: str
    params: Mapping[str, Any] = field(default_factory=dict)
    seat: int | None = None
    #: Doubted rather than refused: the rules exclude it, but real tables misdeal.
    forceable: bool = False
    #: Positions of the cards at fault, in the order they were entered.
    cards: tuple[int, ...] = ()

    def about(self, seat: int, *, forceable: bool = False) -> Self:
        return replace(self, seat=seat, forceable=forceable)


class Refused(ValueError):
    """Input that cannot be used, with every problem found in it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(f"{p.code} {dict(p.params)}" for p in problems))
        self.problems = problems


def refuse(code: str, **params: Any) -> Refused:
    return Refused(Problem(code, params))


def quote(value: object) -> str:
    """Input as a message may repeat it: short, and safe to encode."""
    try:
        text = "".join(c if c.isprintable() else "?" for c in str(value)[:41])
    except (ValueError, RecursionError):  # too many digits, or nested too deep, to be written out
        return "…"
    return text if len(text) <= 40 else text[:40] + "…"
