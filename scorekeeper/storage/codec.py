"""The engine's values as the JSON that is stored, and back. Defaults are left out."""

from collections.abc import Mapping
from dataclasses import replace

from ..models import Change, Hand, Json
from ..rules.events import ChangeEvent, ChangeKind, Event, HandEvent, read_change, write_change
from ..rules.hands import Deal, Result
from ..rules.shapes import STORED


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
