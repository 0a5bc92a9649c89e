"""Groups that lie on the table, and what each accepts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..cards import NUMBERS, WILD, Card, natural, parse_cards, require_numbers
from ..groups import ALL_WILDS, LaidGroup, blaming, check_group, lay_out
from ..phases import MIN_GROUP_SIZE, Group, GroupKind, Phase
from ..problems import N_, AsTyped, Problem, Refused, quote, refuse
from ..ruleset import Rules
from ..shapes import UNKNOWN_CHOICE, as_list, as_object, text
from .solver.shapes import Shape, shapes_of

MAX_TABLE_GROUPS = 60


@dataclass(frozen=True)
class TableGroup(LaidGroup):
    #: `illegal_table_group` if these cards are no such group. It then takes nothing.
    problems: tuple[Problem, ...] = ()

    @property
    def open(self) -> bool:
        """Whether it is all Wilds. By convention, the first natural cards hit settle what they stand for."""
        return not self.problems and not any(card.natural for card in self.cards)

    @property
    def colour_unknown(self) -> bool:
        return self.group.kind.one_colour and not (self.colour or self.open or self.problems)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """The shapes that the group may have: several if it is open, none if it is illegal, or else one."""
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


def shortest_groups(phases: Iterable[Phase]) -> dict[GroupKind, int]:
    """Return the kinds of group in these phases, each with its smallest size."""
    groups = [group for phase in phases for group in phase.groups]
    sizes = {kind: [group.size for group in groups if group.kind is kind] for kind in GroupKind}
    return {kind: min(found) for kind, found in sizes.items() if found}


def table_group(
    kind: GroupKind,
    cards: Sequence[Card],
    rules: Rules,
    *,
    shortest: int = MIN_GROUP_SIZE,
    wilds: Mapping[int, int] | None = None,
) -> TableGroup:
    """Return the group that these cards make on the table. If they make none, it has `problems`.

    That is so too with fewer cards than `shortest`. `wilds` gives the numbers of Wilds that are already
    settled, by their position in `cards`. For the others, an order that is a run fixes what they stand for.

    Raises `Refused` if a card is only `low` or `high`.

    >>> table_group(GroupKind.RUN, parse_cards("W 5 6 7"), CLASSIC).numbers
    (4, 5, 6, 7)
    """
    require_numbers(cards)
    settled = wilds if wilds and (kind.is_run or kind.is_set) else {}
    entered = [(i, natural(settled[i]) if i in settled else card) for i, card in enumerate(cards)]
    group = Group(kind, max(len(cards), shortest))
    # Any length from the shortest may lie on the table, so the cards are held to that and not to their own.
    faults = check_group(Group(kind, shortest), entered)
    if rules.natural_per_group and not faults and not any(card.natural for card in cards):
        faults.append(blaming(ALL_WILDS, entered))
    reasons = tuple(fault.adding(group=group, index=0, nth=0) for fault in faults)
    message = N_("“%(cards)s” cannot lie on the table. %(reasons)s")
    problem = Problem.of("illegal_table_group", message, group=group, cards=AsTyped(cards), reasons=reasons)
    laid = lay_out(group, entered)
    laid = replace(laid, cards=tuple(cards[i] for i in laid.positions))
    return TableGroup(**vars(laid), problems=(problem,) if faults else ())


def read_table_group(
    data: object, rules: Rules, field: str = "group", *, phases: Sequence[Phase] = ()
) -> TableGroup:
    """Return a group on the table from plain data with its `kind` and `cards`.

    A run that is shorter than any in `phases` is illegal. Other groups may be given in part, since what they
    take does not depend on their length.

    Raises `Refused`, naming `field`, if the kind or the cards cannot be read.

    >>> group = read_table_group({"kind": "run", "cards": "4 W 6 7"}, CLASSIC)
    >>> [str(card) for card in group.accepts]
    ['3', '8', 'W']
    """
    given = as_object(field, data)
    kind = given.get("kind")
    name = kind.strip().lower().replace("colour", "color") if isinstance(kind, str) else ""
    if name not in list(GroupKind):
        raise Refused(
            UNKNOWN_CHOICE.adding(field=f"{field}.kind", text=quote(kind or ""), known=", ".join(GroupKind))
        )
    kind, cards = GroupKind(name), text(f"{field}.cards", given.get("cards"))
    shortest = shortest_groups(phases if kind.is_run else ()).get(kind, MIN_GROUP_SIZE)
    return table_group(kind, parse_cards(cards), rules, shortest=shortest)


def read_table(data: object, rules: Rules, *, phases: Sequence[Phase] = ()) -> tuple[TableGroup, ...]:
    """Return the groups on the table from a list of what `read_table_group` takes. `None` is no groups.

    Raises `Refused` for each group that cannot be read, or for more than `MAX_TABLE_GROUPS`.

    >>> [str(laid.group) for laid in read_table([{"kind": "set", "cards": "7 7 W"}], CLASSIC)]
    ['set3']
    """
    if data is None:
        return ()
    items = as_list("table", data)
    require_table_size(len(items))
    groups, problems = [], list[Problem]()
    for index, item in enumerate(items):
        try:
            groups.append(read_table_group(item, rules, "table", phases=phases))
        except Refused as refused:
            problems += [problem.adding(table_index=index) for problem in refused.problems]
    if problems:
        raise Refused(*problems)
    return tuple(groups)


def require_table_size(groups: int) -> None:
    if groups > MAX_TABLE_GROUPS:
        raise refuse(
            "too_many_table_groups",
            N_("That is too many groups on the table: at most %(limit)s."),
            limit=MAX_TABLE_GROUPS,
        )


def _next_numbers(shape: Shape) -> Sequence[int]:
    if not shape.is_run:
        return shape.numbers
    return [number for number in (shape.numbers.start - 1, shape.numbers.stop) if number in NUMBERS]
