"""Groups that lie on the table, and what each accepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..cards import NUMBERS, WILD, Card, natural, parse_cards, require_numbers
from ..groups import LaidGroup, check_group, lay_out
from ..phases import MIN_GROUP_SIZE, Group, GroupKind
from ..problems import Problem, Refused, quote, refuse
from ..ruleset import Rules
from .shapes import Shape, shapes_of

MAX_TABLE_GROUPS = 60


@dataclass(frozen=True)
class TableGroup(LaidGroup):
    #: `illegal_table_group` if these cards are no such group. It then takes nothing.
    problems: tuple[Problem, ...] = ()

    @property
    def open(self) -> bool:
        """All Wilds. By convention, the first natural cards hit on it settle what they stand for."""
        return not self.problems and not any(card.natural for card in self.cards)

    @property
    def colour_unknown(self) -> bool:
        return self.group.kind.one_colour and not (self.colour or self.open or self.problems)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """What the group may be: one thing, unless it is open or illegal."""
        if self.problems:
            return ()
        if self.open:
            return shapes_of(self.group)
        known = [number for number in self.numbers if number]
        span = next(s.numbers for s in shapes_of(self.group) if all(n in s.numbers for n in known))
        return (Shape(self.group, span, self.colour),)

    @property
    def accepts(self) -> tuple[Card, ...]:
        """Each card that could be hit next, rising, with a colour only where the group has one."""
        numbers = {number for shape in self.shapes for number in _next_numbers(shape)}
        return (*(natural(number, self.colour) for number in sorted(numbers)), WILD) if numbers else ()


def table_group(kind: GroupKind, cards: Sequence[Card], rules: Rules) -> TableGroup:
    """The group that these cards make. Where their order is a run, it fixes what the Wilds stand for."""
    require_numbers(cards)
    group, entered = Group(kind, max(len(cards), MIN_GROUP_SIZE)), list(enumerate(cards))
    # Any length from the shortest may lie on the table, so a stray card does not also make it short.
    faults = check_group(Group(kind, MIN_GROUP_SIZE), entered)
    if rules.natural_per_group and not faults and not any(card.natural for card in cards):
        faults.append(Problem("natural_per_group", {"group": group}, cards=tuple(range(len(cards)))))
    reasons = tuple(replace(f, params={**f.params, "group": group, "index": 0, "nth": 0}) for f in faults)
    problem = Problem("illegal_table_group", {"group": group, "cards": tuple(cards), "reasons": reasons})
    return TableGroup(**vars(lay_out(group, entered)), problems=(problem,) if faults else ())


def read_table_group(data: object, rules: Rules, field: str = "group") -> TableGroup:
    """A group from plain data, such as `{"kind": "run", "cards": "4 W 6 7"}`."""
    if not isinstance(data, Mapping):
        raise refuse("expected_object", field=field)
    kind, cards = data.get("kind"), data.get("cards")
    name = kind.strip().lower().replace("colour", "color") if isinstance(kind, str) else ""
    if name not in list(GroupKind):
        raise refuse(
            "unknown_choice", field=f"{field}.kind", text=quote(kind or ""), known=", ".join(GroupKind)
        )
    if not isinstance(cards, str):
        raise refuse("expected_text", field=f"{field}.cards")
    return table_group(GroupKind(name), parse_cards(cards), rules)


def read_table(data: object, rules: Rules) -> tuple[TableGroup, ...]:
    """A list of groups from plain data. `None` is an empty table."""
    if data is None:
        return ()
    if not isinstance(data, list | tuple):
        raise refuse("expected_list", field="table")
    require_table_size(len(data))
    groups, problems = [], list[Problem]()
    for index, item in enumerate(data):
        try:
            groups.append(read_table_group(item, rules, "table"))
        except Refused as refused:
            problems += on_table(refused.problems, index)
    if problems:
        raise Refused(*problems)
    return tuple(groups)


def require_table_size(groups: int) -> None:
    if groups > MAX_TABLE_GROUPS:
        raise refuse("too_many_table_groups", limit=MAX_TABLE_GROUPS)


def on_table(problems: Sequence[Problem], index: int) -> list[Problem]:
    return [replace(problem, params={**problem.params, "table_index": index}) for problem in problems]


def _next_numbers(shape: Shape) -> Sequence[int]:
    if not shape.is_run:
        return shape.numbers
    return [number for number in (shape.numbers.start - 1, shape.numbers.stop) if number in NUMBERS]
