"""Corrections of the rules. Each holds only the options that it changes, so each can be undone alone."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from .option_kinds import Numbers
from .options import read_rules
from .ruleset import OPTIONS, Rules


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
