"""A past game of which the result is remembered, but not its hands."""

from collections.abc import Sequence
from datetime import date, datetime, tzinfo

from ...games.details import MAX_NOTE, MAX_PLACE, MIDDAY, today
from ...games.names import clean_names, clean_text
from ...models import Family
from ...rules.problems import refuse
from ...rules.ruleset import MAX_PLAYERS, MIN_PLAYERS
from .choices import Choices
from .incoming import IncomingGame, fingerprint, totals_only_events
from .locations import Location
from .reading import Reading
from .saving import ImportResult, import_games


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
    """Save the game as an import of its own, so that it can be undone and a second tap adds nothing.

    `phases` has how many each player completed. With them and no `winners`, the lowest finisher wins.
    """
    if day > today(zone):
        raise refuse("date_ahead", day=day)
    names = clean_names(names)
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise refuse("player_count", least=MIN_PLAYERS, most=MAX_PLAYERS, count=len(names))
    reading, start = Reading(Choices(), zone=zone), datetime.combine(day, MIDDAY)
    rules = reading.choices.rules_for(len(names))
    finishers = {seat: totals[seat] for seat, done in enumerate(phases) if done == len(rules.phases)}
    lowest = [seat for seat, total in finishers.items() if total == min(finishers.values())]
    game = IncomingGame(
        names,
        rules,
        totals_only_events(totals, winners or lowest, phases),
        Location(),
        start,
        place=clean_text("place", place, MAX_PLACE),
        note=clean_text("note", note, MAX_NOTE, lines=True),
        fingerprint=fingerprint(names, [totals], start),
    )
    reading.add(lambda: game)
    return import_games(family, reading, "")
