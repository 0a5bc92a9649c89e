"""A past game that is typed in from memory."""

from collections.abc import Sequence
from datetime import date, datetime, tzinfo

from ..games.details import MAX_NOTE, MAX_PLACE, MIDDAY, today
from ..games.names import clean_names, clean_text
from ..games.record import GameRecord, timeline_of
from ..games.seats import check_player_count
from ..models import Family
from ..rules.events import Totals
from ..rules.problems import N_, Refused, refuse
from .findings import IncomingGame, Location
from .matching import fingerprint
from .options import ImportContext, ImportOptions
from .read import Contents
from .save import ImportResult, import_games


def import_from_memory(
    family: Family,
    day: date,
    zone: tzinfo,
    names: Sequence[str],
    totals: Sequence[int],
    winners: Sequence[int],
    phases: Sequence[int] = (),
    place: str = "",
    note: str = "",
) -> ImportResult:
    """Save a remembered result as an import, so that it can be undone and a second tap adds nothing.

    `phases` has how many each player completed. With them and no `winners`, the lowest finisher wins.
    """
    if day > today(zone):
        raise refuse("date_ahead", N_("The date, %(day)s, is in the future."), day=day)
    names = clean_names(names)
    if problems := check_player_count(len(names)):
        raise Refused(*problems)
    options, start = ImportOptions(), datetime.combine(day, MIDDAY)
    rules = options.rules_for(len(names))
    finishers = {seat: totals[seat] for seat, done in enumerate(phases) if done == len(rules.phases)}
    lowest = [seat for seat, total in finishers.items() if total == min(finishers.values())]
    record = GameRecord(
        started_at=start,
        place=clean_text("place", place, MAX_PLACE),
        note=clean_text("note", note, MAX_NOTE, lines=True),
        fingerprint=fingerprint(names, [totals], start),
        rules=rules,
        players=(*names,),
        timeline=timeline_of([Totals.of(totals, winners or lowest, phases)]),
    )
    contents = Contents("memory", [IncomingGame(record, Location())])
    return import_games(family, contents, ImportContext(options, zone), "")
