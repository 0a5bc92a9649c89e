"""Records in words."""

from ..history.records import Record, RecordKind
from ..rules.option_kinds import N_
from .translate import _, all_of, ngettext

_TITLES = {
    RecordKind.LOWEST_TOTAL: N_("Lowest winning total"),
    RecordKind.FEWEST_HANDS: N_("Fewest hands"),
    RecordKind.COMEBACK: N_("Biggest comeback"),
    RecordKind.WORST_HAND: N_("Worst hand"),
    RecordKind.STUCK: N_("Longest time stuck"),
}


def record_title(record: Record) -> str:
    return _(_TITLES[record.feat])


def record_unit(record: Record) -> str:
    """Return the unit to show under the record's number, such as "hands"."""
    count = record.value
    match record.feat:
        case RecordKind.COMEBACK if record.rules.progress.ranks_by_points:
            return ngettext("point behind", "points behind", count)
        case RecordKind.COMEBACK:
            return ngettext("phase behind", "phases behind", count)
        case RecordKind.STUCK if record.phase:
            return ngettext("hand on Phase %(phase)s", "hands on Phase %(phase)s", count, phase=record.phase)
        case RecordKind.STUCK | RecordKind.FEWEST_HANDS:
            return ngettext("hand", "hands", count)
    return ngettext("point", "points", count)


def record_words(record: Record) -> str:
    """Return a sentence for one of `history.records.records_broken_by`."""
    count = record.value
    values = {"names": all_of(player.name for player in record.players), "previous": record.previous}
    match record.feat:
        case RecordKind.LOWEST_TOTAL:
            return ngettext(
                "A family record for %(names)s: a win with only %(num)s point. It was %(previous)s.",
                "A family record for %(names)s: a win with only %(num)s points. It was %(previous)s.",
                count,
                **values,
            )
        case RecordKind.FEWEST_HANDS:
            return ngettext(
                "A family record for %(names)s: a win in only %(num)s hand. It was %(previous)s.",
                "A family record for %(names)s: a win in only %(num)s hands. It was %(previous)s.",
                count,
                **values,
            )
        case RecordKind.COMEBACK if record.rules.progress.ranks_by_points:
            return ngettext(
                "A family record for %(names)s: a win from %(num)s point behind. It was %(previous)s.",
                "A family record for %(names)s: a win from %(num)s points behind. It was %(previous)s.",
                count,
                **values,
            )
        case RecordKind.COMEBACK:
            return ngettext(
                "A family record for %(names)s: a win from %(num)s phase behind. It was %(previous)s.",
                "A family record for %(names)s: a win from %(num)s phases behind. It was %(previous)s.",
                count,
                **values,
            )
        case RecordKind.WORST_HAND:
            return ngettext(
                "A family record for %(names)s: %(num)s point in one hand. It was %(previous)s.",
                "A family record for %(names)s: %(num)s points in one hand. It was %(previous)s.",
                count,
                **values,
            )
    return ngettext(
        "A family record for %(names)s: stuck for %(num)s hand. It was %(previous)s.",
        "A family record for %(names)s: stuck for %(num)s hands. It was %(previous)s.",
        count,
        **values,
    )
