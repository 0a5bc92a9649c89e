"""Groups, and the phases made of them."""

import re
from dataclasses import dataclass
from enum import StrEnum

from .cards import NUMBERS
from .problems import N_, quote, refuse

MAX_GROUPS = 5
MIN_GROUP_SIZE = 2


class GroupKind(StrEnum):
    SET = "set"
    RUN = "run"
    COLOR = "color"
    COLORRUN = "colorrun"
    EVENODD = "evenodd"
    COLOREVENODD = "colorevenodd"
    COLORSET = "colorset"

    @property
    def is_set(self) -> bool:
        return self in (GroupKind.SET, GroupKind.COLORSET)

    @property
    def is_run(self) -> bool:
        return self in (GroupKind.RUN, GroupKind.COLORRUN)

    @property
    def one_colour(self) -> bool:
        return self in (GroupKind.COLOR, GroupKind.COLORRUN, GroupKind.COLOREVENODD, GroupKind.COLORSET)

    @property
    def one_parity(self) -> bool:
        return self in (GroupKind.EVENODD, GroupKind.COLOREVENODD)

    def shared(self, number: int) -> int:
        """Return the trait of a number that this kind of group must share: itself, its parity, or nothing."""
        if self.is_set:
            return number
        return number % 2 if self.one_parity else 0


@dataclass(frozen=True, slots=True)
class Group:
    kind: GroupKind
    size: int

    def __str__(self) -> str:
        return f"{self.kind}{self.size}"


@dataclass(frozen=True, slots=True)
class Phase:
    """The groups that a player has to lay together. Its text form is such as `set3+run4`."""

    #: As the table calls it; 0 for a phase that is on no list.
    number: int
    groups: tuple[Group, ...]

    @property
    def size(self) -> int:
        return sum(group.size for group in self.groups)

    @property
    def needs_colour(self) -> bool:
        return any(group.kind.one_colour for group in self.groups)

    def __str__(self) -> str:
        return "+".join(map(str, self.groups))


_GROUP = re.compile(rf"({'|'.join(GroupKind)})([0-9]{{1,3}})")


def parse_phase(text: str, number: int = 0) -> Phase:
    """Return the phase for a text such as `set3+run4`. Raises `Refused` if it is unreadable or too large."""
    groups = []
    for part in "".join(text.lower().replace("colour", "color").split()).split("+")[: MAX_GROUPS + 1]:
        match = _GROUP.fullmatch(part)
        if not match:
            raise refuse(
                "unreadable_phase",
                N_("“%(text)s” is not a phase. Write its number, or groups such as set3+run4."),
                text=quote(text),
            )
        group = Group(GroupKind(match[1]), int(match[2]))
        if group.size < MIN_GROUP_SIZE:
            raise refuse(
                "group_too_small", N_("“%(text)s” has a group of fewer than 2 cards."), text=quote(text)
            )
        if group.kind.is_run and group.size > len(NUMBERS):
            raise refuse(
                "run_beyond_deck",
                N_("A run of %(size)s cannot be laid: the numbers stop at 12."),
                size=group.size,
            )
        groups.append(group)
    if len(groups) > MAX_GROUPS:
        raise refuse(
            "too_many_groups",
            N_("“%(text)s” has more than %(limit)s groups."),
            text=quote(text),
            limit=MAX_GROUPS,
        )
    return Phase(number, tuple(groups))


def phase_list(text: str) -> tuple[Phase, ...]:
    """Return the phases in a text, separated by spaces, numbered from 1."""
    return tuple(parse_phase(part, number) for number, part in enumerate(text.split(), 1))
