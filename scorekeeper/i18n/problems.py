"""Puts problems into words: it translates their sentences, and spells each parameter by its type."""

from collections.abc import Mapping, Sized
from datetime import date

from babel.dates import format_date
from babel.numbers import format_decimal

from ..importing.findings import Likewise, Location
from ..importing.matching import start_of
from ..importing.plan import CheckedGame
from ..rules.cards import Card, Colour
from ..rules.phases import Group, Phase
from ..rules.problems import AsTyped, Either, Plural, Problem, quote
from ..rules.ruleset import Rules
from .cards import card_name, card_text, colour_name, group_subject, phase_words
from .rulesets import rules_name
from .translate import _, all_of, labelled, language, ngettext, one_of

#: Parameters that are written with separators between their thousands.
_LIMITS = ("limit", "rows", "columns", "cells", "characters", "containers", "values", "texts")
_MAX_LISTED = 12


def describe(problem: Problem, player: str | None = None) -> str:
    """Return one sentence, meant to stand beside the `player`. Only some repeat the name."""
    message, params = problem.message, {"player": player, **problem.params}
    english = message.one + message.many if isinstance(message, Plural) else message
    used = {key: _spell(own, key, problem) for key, own in params.items() if f"%({key})" in english}
    if isinstance(message, Plural):
        counted = params[message.by]
        text = ngettext(
            message.one, message.many, len(counted) if isinstance(counted, Sized) else counted, **used
        )
    else:
        text = _(message, **used)
    if params.get("likewise"):
        text = f"{text} {_likewise_words(params['likewise'])}"
    if params.get("at") and (place := location_words(params["at"])):
        text = labelled(place, text)
    return text


def describe_with_key(problem: Problem, player: str | None = None) -> str:
    """Return the sentence after the key that it is about, for whoever wrote the JSON."""
    text = describe(problem, player)
    return labelled(problem.params["within"], text) if "within" in problem.params else text


def describe_alone(problem: Problem, names: Mapping[int, str]) -> str:
    """Return a sentence that names its player, for a list of problems."""
    player = names.get(problem.seat) if problem.seat is not None else None
    text = describe(problem, player)
    return text if player is None or text != describe(problem) else labelled(player, text)


def _spell(value: object, key: str, problem: Problem) -> object:
    match value:
        case int() if key in _LIMITS:
            return format_decimal(value, locale=language())
        case date():
            return format_date(value, "long", locale=language())
        case Card():
            return card_name(value)
        case Colour():
            return colour_name(value)
        case Group():
            return group_subject(value, problem.params.get("nth", 0))
        case Phase():
            return phase_words(value)
        case Rules():
            return rules_name(value)
        case Location():
            return location_words(value)
        case CheckedGame():
            return _copy_words(value)
        case Problem():
            return describe(value)
        case AsTyped():
            return card_text(value)
        case Either():
            return one_of(value)
        case tuple([Problem(), *_]):
            return " ".join(map(describe, value))
        case tuple():
            return all_of(_spell(each, "", problem) for each in value)
        case list():
            return all_of([*value[:_MAX_LISTED], "…"] if len(value) > _MAX_LISTED else value)
    return value


def location_words(spot: Location) -> str:
    values = {"row": spot.row, "column": spot.letters, "number": spot.game}
    if spot.game:
        return spot.title or _("Entry %(number)s", **values)
    places = {
        (True, True): _("Row %(row)s, column %(column)s", **values),
        (True, False): _("Row %(row)s", **values),
        (False, True): _("Column %(column)s", **values),
    }
    return " · ".join(filter(None, [spot.title, places.get((spot.row > 0, spot.column > 0))]))


def _likewise_words(others: Likewise) -> str:
    places = [(location_words(spot), name) for spot, name in others.places]
    listed = [f"{place} ({name})" if place and name else place or name for place, name in places]
    more = [_("%(count)s more", count=others.more)] if others.more > 0 else []
    return _("Likewise: %(places)s.", places="; ".join([*listed, *more]))


def _copy_words(copy: CheckedGame) -> str:
    """Return a line on one copy of a game, by which it can be told from another."""
    record, state = copy.record, copy.state
    parts = [
        format_date(start_of(record).date(), "medium", locale=language()),
        ngettext("%(num)s hand", "%(num)s hands", len(state.hands)),
        ", ".join(f"{copy.names[standing.seat]} {standing.total_shown}" for standing in state.ranking),
        "" if state.ended else _("Unfinished"),
        _("The next hand is partly entered") if record.unfinished_hand else "",
        record.place,
        quote(record.note),
        _("In the bin") if record.deleted_at else "",
    ]
    return " · ".join(filter(None, parts))
