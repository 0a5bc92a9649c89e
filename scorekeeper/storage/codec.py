"""The engine's values as the JSON that is stored, and back. Defaults are left out."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from ..models import Change, Hand, Json
from ..rules.events import ChangeEvent, ChangeKind, Event, HandEvent, read_change, write_change
from ..rules.hands import Deal, Result
from ..rules.ruleset import OPTIONS, Rules
from ..rules.shapes import STORED

#: The options that are in the key even at their defaults. Adding one would change every stored key.
_ALWAYS_IN_KEY = ("progress", "hand_size", "values", "natural_per_group", "must_discard", "floating")


@lru_cache(maxsize=256)
def rules_key(rules: Rules) -> str:
    """Return the key by which games under the same rules are grouped.

    The number of decks follows the size of the table, so it does not count. An option that is newer than
    the key counts only away from its default, so that adding one changes no stored game's key.
    """
    unused = {name for name, option in OPTIONS.items() if getattr(rules, name) == option.default}
    keyed = {name: v for name, v in rules.to_dict().items() if name in _ALWAYS_IN_KEY or name not in unused}
    return sha256(json.dumps({**keyed, "decks": 0}, sort_keys=True).encode()).hexdigest()[:12]


def dump_results(results: Mapping[int, Result]) -> Json:
    return {
        str(seat): {name: value for name, value in vars(result).items() if value is not None}
        for seat, result in results.items()
    }


def dump_entered(deal: Deal, results: Mapping[int, Result]) -> Json:
    """Return `dump_results` without the phases that the replay can work out: those nobody chose."""
    chosen = {
        seat: None if deal.tiebreak else deal.rules.order.chosen(r.phase) for seat, r in results.items()
    }
    return dump_results({seat: replace(result, phase=chosen[seat]) for seat, result in results.items()})


def load_results(data: Json) -> dict[int, Result]:
    return {int(seat): Result(**result) for seat, result in data.items()}


def dump_details(change: ChangeEvent) -> Json:
    return write_change(change, STORED)


def change_row(change: ChangeEvent, position: int) -> Change:
    return Change(position=position, kind=change.kind.value, details=dump_details(change))


def load_change(row: Change) -> ChangeEvent:
    return read_change(ChangeKind(row.kind), row.position, row.details, STORED)


def load_event(row: Hand | Change) -> Event:
    if isinstance(row, Change):
        return load_change(row)
    return HandEvent(row.position, load_results(row.results), row.tiebreak)
