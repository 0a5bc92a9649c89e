"""The family's history in words: highlights, records, the crown and cups."""

from collections.abc import Mapping, Sequence

from ..history.highlights import Highlight, HighlightKind
from ..history.records import Record, RecordKind
from ..history.standings import Series
from ..rules.problems import N_
from .translate import _, all_of, ngettext
from .variants import progress_style

_TITLES = {
    HighlightKind.FIRST_WIN: N_("First win"),
    HighlightKind.COMEBACK: N_("Comeback"),
    HighlightKind.POINTS_COMEBACK: N_("Comeback"),
    HighlightKind.CLOSE_FINISH: N_("Photo finish"),
    HighlightKind.FLAWLESS: N_("Flawless"),
    HighlightKind.STUCK: N_("Stuck"),
    HighlightKind.WILDS: N_("Caught out"),
    HighlightKind.OUT_RUN: N_("Unstoppable"),
    HighlightKind.LAID_RUN: N_("On a roll"),
    HighlightKind.WENT_OUT: N_("All cards gone"),
    HighlightKind.WORST_HAND: N_("Ouch"),
}
_BESTS = {
    HighlightKind.MOST_PHASES: N_("Most phases in a game"),
    HighlightKind.LOWEST_TOTAL: N_("Lowest total"),
    HighlightKind.FIRST_TRIES: N_("Phases at the first try"),
    HighlightKind.MOST_OUTS: N_("Went out most often in a game"),
    HighlightKind.COMEBACK: N_("Phases caught up to win"),
}


def highlight_title(highlight: Highlight) -> str:
    return _(_TITLES[highlight.moment]) if highlight.moment in _TITLES else _("Personal best")


def best_title(kind: HighlightKind) -> str:
    """Return what to call a personal best beside its number."""
    return _(_BESTS[kind])


def best_words(kind: HighlightKind, count: int) -> str:
    """Return a personal best as a headline for its player's page."""
    match kind:
        case HighlightKind.MOST_PHASES:
            return ngettext("Laid %(num)s phase in a game", "Laid %(num)s phases in a game", count)
        case HighlightKind.FIRST_TRIES:
            return ngettext(
                "Laid %(num)s phase at the first try", "Laid %(num)s phases at the first try", count
            )
        case HighlightKind.MOST_OUTS:
            return ngettext(
                "Went out in %(num)s hand of a game", "Went out in %(num)s hands of one game", count
            )
        case HighlightKind.COMEBACK:
            return ngettext("Won from %(num)s phase behind", "Won from %(num)s phases behind", count)
    return ngettext("Ended a game on %(num)s point", "Ended a game on %(num)s points", count)


def highlight_words(highlight: Highlight, player: str) -> str:
    count = highlight.amount
    values = {"player": player, "count": count, "hand": highlight.hand, "phase": highlight.phase}
    # Most of these are only told of two or more, so they need no singular.
    match highlight.moment:
        case HighlightKind.FIRST_WIN:
            return _("%(player)s won for the first time, at game number %(count)s.", **values)
        case HighlightKind.MOST_PHASES:
            return _("%(player)s laid %(count)s phases, more than ever before.", **values)
        case HighlightKind.LOWEST_TOTAL:
            return _("%(player)s ended on %(count)s, lower than ever before under these rules.", **values)
        case HighlightKind.FIRST_TRIES:
            return _("%(player)s laid %(count)s phases at the first try, more than ever before.", **values)
        case HighlightKind.MOST_OUTS:
            return _("%(player)s went out %(count)s times, more than ever before.", **values)
        case HighlightKind.WENT_OUT:
            return ngettext(
                "%(player)s went out in %(num)s hand.",
                "%(player)s went out in %(num)s hands.",
                count,
                **values,
            )
        case HighlightKind.COMEBACK:
            return _("%(player)s was %(count)s phases behind after hand %(hand)s, and won.", **values)
        case HighlightKind.POINTS_COMEBACK:
            return _("%(player)s was %(count)s points behind after hand %(hand)s, and won.", **values)
        case HighlightKind.CLOSE_FINISH:
            return ngettext(
                "%(player)s won by %(num)s point.", "%(player)s won by %(num)s points.", count, **values
            )
        case HighlightKind.FLAWLESS:
            return _("%(player)s laid a phase in every one of the %(count)s hands.", **values)
        case HighlightKind.STUCK if highlight.phase:
            return _("%(player)s was stuck on Phase %(phase)s for %(count)s hands.", **values)
        case HighlightKind.STUCK:
            return _("%(player)s laid nothing for %(count)s hands in a row.", **values)
        case HighlightKind.WILDS:
            return _("%(player)s was caught with %(count)s Wilds in hand %(hand)s.", **values)
        case HighlightKind.OUT_RUN:
            return _("%(player)s went out %(count)s hands in a row.", **values)
        case HighlightKind.LAID_RUN:
            return _("%(player)s laid a phase %(count)s hands in a row.", **values)
    return ngettext(
        "%(player)s took %(num)s point in hand %(hand)s.",
        "%(player)s took %(num)s points in hand %(hand)s.",
        count,
        **values,
    )


_RECORD_TITLES = {
    RecordKind.LOWEST_TOTAL: N_("Lowest winning total"),
    RecordKind.FEWEST_HANDS: N_("Fewest hands"),
    RecordKind.COMEBACK: N_("Biggest comeback"),
    RecordKind.WORST_HAND: N_("Worst hand"),
    RecordKind.STUCK: N_("Longest time stuck"),
}


def record_title(record: Record) -> str:
    return _(_RECORD_TITLES[record.feat])


def record_unit(record: Record) -> str:
    """Return the unit to show under the record's number, such as "hands"."""
    count = record.value
    match record.feat:
        case RecordKind.COMEBACK:
            return progress_style(record.rules).behind(count)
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
        case RecordKind.COMEBACK:
            return progress_style(record.rules).comeback_record(count, **values)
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


def series_words(series: Series, names: Mapping[int, str]) -> str:
    """Return a line such as "Game 3 · Wins so far: Dad 2, Mom 1", or "" for the first game."""
    if series.number == 1:
        return ""
    wins = ", ".join(f"{names[seat]} {count}" for seat, count in series.wins.items())
    game = _("Game %(number)s", number=series.number)
    return " · ".join([game, _("Wins so far: %(wins)s", wins=wins)]) if wins else game


def crown_words(names: Sequence[str], *, taken: bool) -> str:
    """Return what a game did for its winners, who wear the crown after it."""
    count, values = len(names), {"names": all_of(names)}
    if taken:
        return ngettext("%(names)s takes the crown.", "%(names)s share the crown.", count, **values)
    return ngettext("%(names)s keeps the crown.", "%(names)s keep the crown.", count, **values)


def cup_words(names: Sequence[str], *, awarded: bool) -> str:
    """Return a headline on those who are first in a cup."""
    count, values = len(names), {"names": all_of(names)}
    if not names:
        return _("No finished game yet")
    if awarded:
        return ngettext("%(names)s won the cup", "%(names)s share the cup", count, **values)
    return ngettext("%(names)s leads", "%(names)s share the lead", count, **values)
