"""What a check finds. A problem brings its sentence, which `i18n.problems` translates and fills in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar

T = TypeVar("T")


def N_(text: str) -> str:
    """Mark text for the catalogues. It is translated when used."""
    return text


class Plural(NamedTuple):
    one: str
    many: str
    #: The parameter that is counted, for `%(num)s`: a number, or a list.
    by: str


def Nn_(one: str, many: str, by: str = "count") -> Plural:
    """Mark a singular and a plural for the catalogues."""
    return Plural(one, many, by)


Message = str | Plural


class Either(tuple[T, ...]):
    """A parameter that is worded as "4, 5 or 6". Any other list is "4, 5 and 6"."""


class AsTyped(tuple[T, ...]):
    """A parameter of cards that are worded as they are typed, rather than named."""


@dataclass(frozen=True)
class Problem:
    """One fault. `code` says which, and `params` has the details for its message."""

    code: str
    params: Mapping[str, Any] = field(default_factory=dict)
    seat: int | None = None
    #: Doubted rather than refused: the rules exclude it, but real tables misdeal.
    forceable: bool = False
    #: Positions of the cards at fault, in the order they were entered.
    cards: tuple[int, ...] = ()
    #: Its sentence in English, marked with `N_` or `Nn_`.
    message: Message = field(kw_only=True, compare=False, repr=False)

    @classmethod
    def of(cls, code: str, message: Message, /, *, seat: int | None = None, **params: object) -> Self:
        """Return the problem with this sentence, which `params` fill in."""
        return cls(code, params, seat, message=message)

    def about(self, seat: int) -> Self:
        """Return this problem as one of the player in that seat."""
        return replace(self, seat=seat, forceable=False)

    def adding(self, **params: object) -> Self:
        """Return this problem with more parameters."""
        return replace(self, params={**self.params, **params})


class Refused(ValueError):
    """Raised for input that cannot be used. `problems` has every fault found in it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(f"{p.code} {dict(p.params)}" for p in problems))
        self.problems = problems


def refuse(code: str, message: Message, /, *, seat: int | None = None, **params: object) -> Refused:
    """Return a `Refused` with one problem, for the caller to raise."""
    return Refused(Problem(code, params, seat, message=message))


def quote(value: object) -> str:
    """Return input in a form that a message may repeat: short, printable and safe to encode."""
    try:
        text = "".join(c if c.isprintable() else "?" for c in str(value)[:41])
    except (ValueError, RecursionError):  # too many digits, or nested too deep, to be written out
        return "…"
    return text if len(text) <= 40 else text[:40] + "…"
