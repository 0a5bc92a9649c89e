"""Reads rule sets and phases from plain data, and corrects them option by option."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any

from .cards import WILD, Colour, natural
from .deck import check_copies, copies
from .editions import CLASSIC, EDITIONS
from .option_kinds import Numbers
from .phases import GroupKind, Phase, parse_phase
from .problems import N_, Problem, Refused, quote, refuse
from .ruleset import MAX_PHASES, OPTIONS, SWITCHES, Rules
from .shapes import API, Member, Plain, Record, Shape, as_list, as_object, one_of, shape_of, whole_number

PHASE_SCHEMA = {
    "title": "Phase",
    "type": ["integer", "string"],
    "description": "Its number, or its groups such as `set3+run4`",
}
_PHASE_LIST = {"type": "array", "items": PHASE_SCHEMA, "minItems": 1, "maxItems": MAX_PHASES}
_SHAPES: dict[str, Shape] = {"edition": one_of(EDITIONS), "phases": Plain(as_list, _PHASE_LIST), **OPTIONS}


def read_rules(data: object) -> Rules:
    """Return the rules that plain data describes, as in the `rules` of the JSON API.

    Every key is optional, and takes the edition's value if left out. `None` is the classic game.

    Raises `Refused` with a problem for each key that is unknown or makes no sense, or for each phase that
    does not fit in a hand.

    >>> rules = read_rules({"phases": [2, "colorrun4+set3"], "values": {"wild": 20}})
    >>> [str(phase) for phase in rules.phases], rules.values.wild
    (['set3+run4', 'colorrun4+set3'], 20)
    """
    if data is None:
        return CLASSIC
    given = {key: value for key, value in as_object("rules", data).items() if value is not None}
    base = next((rules for name, rules in EDITIONS.items() if name == given.get("edition")), CLASSIC)
    numbers = given.pop("numbers", None)
    if numbers is not None:
        given.setdefault("phases", [phase.number for phase in base.phases])
    shapes = _SHAPES | {"phases": Plain(lambda _, value: _phases(value, numbers, base), {})}
    options = _record(shapes).read("rules", given, API)
    rules = replace(base, **options | {"values": replace(base.values, **options.get("values", {}))})
    oversize = [problem for phase in rules.phases for problem in _oversize(phase, rules)]
    if oversize:
        raise Refused(*(problem.adding(within="phases") for problem in oversize))
    rules.check_combination()
    included: dict[str, Any] = {name: SWITCHES[name].value(played=True) for name in included_switches(rules)}
    return replace(rules, **included)


def load_rules(data: object) -> Rules:
    """Return what `read_rules` does, for JSON. The games of a family have few rules among them."""
    return _load_rules(json.dumps(data))


@lru_cache(maxsize=256)
def _load_rules(text: str) -> Rules:
    return read_rules(json.loads(text))


def patched(rules: Rules, changes: Mapping[str, object]) -> dict[str, object]:
    """Return the rules as plain data with these keys changed. Another edition keeps only the decks."""
    given = {key: value for key, value in changes.items() if value is not None}
    same_edition = given.get("edition", rules.edition) == rules.edition
    kept: dict[str, object] = rules.to_dict() if same_edition else {"decks": rules.decks}
    if "phases" in given:
        kept.pop("numbers", None)
    if same_edition and isinstance(values := given.get("values"), dict):
        given["values"] = vars(rules.values) | values
    return kept | given


def included_switches(rules: Rules) -> set[str]:
    """Return the names of the switches that are played because another switch includes them."""
    return {each.includes for each in SWITCHES.values() if each.includes and each.is_played(rules)}


def toggled(rules: Rules, name: str) -> Rules:
    """Return the rules with this switch the other way, and without any switch that includes it."""
    changed: dict[str, Any] = {each.name: each.default for each in SWITCHES.values() if each.includes == name}
    changed[name] = not getattr(rules, name)
    return replace(rules, **changed)


def read_phase(value: object, rules: Rules) -> Phase:
    """Return a phase, given by its number under these rules or by its groups.

    A phase that is not on the rules' list has the number 0.

    Raises `Refused` if there is no such phase, or if it does not fit in a hand.

    >>> read_phase("set3+run4", CLASSIC).number, str(read_phase(8, CLASSIC))
    (2, 'color7')
    """
    phase = _phase(value, rules.phases)
    if oversize := _oversize(phase, rules):
        raise Refused(*oversize)
    return next((p for p in rules.phases if not phase.number and p.groups == phase.groups), phase)


def _phase(value: object, listed: tuple[Phase, ...]) -> Phase:
    if isinstance(value, str) and not value.strip().isdigit():
        return parse_phase(value)
    number = value.strip() if isinstance(value, str) else value
    for phase in listed:
        if not isinstance(value, bool) and number in (phase.number, str(phase.number)):
            return phase
    raise refuse(
        "unknown_phase",
        N_("There is no phase “%(text)s” in these rules. The phases are: %(known)s."),
        text=quote(value),
        known=", ".join(str(p.number) for p in listed),
    )


def _phases(data: object, numbers: object, base: Rules) -> tuple[Phase, ...]:
    if not isinstance(data, list | tuple) or not 1 <= len(data) <= MAX_PHASES:
        raise refuse(
            "phase_count",
            N_("%(field)s must be a list of 1 to %(limit)s phases."),
            field="phases",
            limit=MAX_PHASES,
        )
    phases, problems = [], list[Problem]()
    for value in data:
        try:
            phases.append(_phase(value, base.phases))
        except Refused as refused:
            problems += refused.problems
    if problems:
        raise Refused(*(problem.adding(within="phases") for problem in problems))
    if numbers is None:
        own = [phase.number for phase in phases]
    elif isinstance(numbers, list) and len(numbers) == len(phases):
        own = [whole_number("numbers", number, range(1, MAX_PHASES + 1)) for number in numbers]
    else:
        raise refuse(
            "numbers_mismatch", N_("%(field)s must give one number for each phase."), field="numbers"
        )
    # A custom or repeated phase has no number of its own, so the whole list counts from 1.
    if 0 in own or len(set(own)) < len(own):
        own = list(range(1, len(phases) + 1))
    return tuple(Phase(number, phase.groups) for number, phase in zip(own, phases, strict=True))


def _oversize(phase: Phase, rules: Rules) -> list[Problem]:
    if phase.size <= rules.hand_size:
        # A deck has each card only twice, so the rest of a set in one colour must be Wilds.
        sizes = [group.size for group in phase.groups if group.kind is GroupKind.COLORSET]
        wilds = sum(max(0, size - copies(natural(1, Colour.RED), rules.decks)) for size in sizes)
        return [replace(each, forceable=False, cards=()) for each in check_copies([WILD] * wilds, rules)]
    message = N_("“%(phase)s” takes %(size)s cards, and a hand holds only %(hand_size)s.")
    return [Problem.of("phase_beyond_hand", message, phase=phase, size=phase.size, hand_size=rules.hand_size)]


def _record(shapes: Mapping[str, Shape]) -> Record:
    return Record(dict, {name: Member(name, shape, False) for name, shape in shapes.items()}, "Rules")


PhaseNumber = Annotated[int, range(1, MAX_PHASES + 1)]
_NUMBERS = shape_of(Annotated[list[PhaseNumber], "What each of `phases` is called"])
RULES_SCHEMA = _record(_SHAPES | {"numbers": _NUMBERS}).schema()
#: Rules as a field of a declared shape.
RulesField = Annotated[Rules, Plain(lambda _, value: load_rules(value), RULES_SCHEMA, Rules.to_dict)]


def _paths(name: str, option: object) -> list[str]:
    return [f"{name}.{part}" for part in option.parts] if isinstance(option, Numbers) else [name]


#: All that a correction can change by itself, such as `decks` or `values.wild`.
AMENDABLE = (
    "edition",
    "phases",
    *chain.from_iterable(map(_paths, OPTIONS, OPTIONS.values())),
)


def option_values(rules: Rules) -> dict[str, object]:
    """Return the value of each name in `AMENDABLE`."""
    return {name: attrgetter(name)(rules) for name in AMENDABLE}


def changed_options(old: Rules, new: Rules) -> tuple[str, ...]:
    """Return the names in `AMENDABLE` of what differs between the two rule sets."""
    before = option_values(old)
    return tuple(name for name, value in option_values(new).items() if value != before[name])


def amend(rules: Rules, source: Rules, options: Collection[str]) -> Rules:
    """Return `rules` with these options taken from `source`.

    Raises `Refused` if a phase would then not fit in a hand.
    """
    taken = {name: attrgetter(name)(source) for name in options}
    values = {name.removeprefix("values."): taken.pop(name) for name in options if "." in name}
    return _checked(replace(rules, values=replace(rules.values, **values), **taken))


@lru_cache(maxsize=256)
def _checked(rules: Rules) -> Rules:
    return read_rules(rules.to_dict())
