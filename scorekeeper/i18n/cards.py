"""Cards, groups and phases in words."""

from collections import Counter
from collections.abc import Iterable

from flask import g, has_app_context

from ..rules.cards import Card, Colour, Kind
from ..rules.editions import PRINTED
from ..rules.phases import Group, GroupKind, Phase
from ..rules.problems import N_
from ..rules.ruleset import Rules
from .translate import _, ngettext, sentence_case

_COLOURS = {
    Colour.RED: N_("red"),
    Colour.BLUE: N_("blue"),
    Colour.GREEN: N_("green"),
    Colour.YELLOW: N_("yellow"),
}
_COLOURED = {
    Colour.RED: N_("red %(number)s"),
    Colour.BLUE: N_("blue %(number)s"),
    Colour.GREEN: N_("green %(number)s"),
    Colour.YELLOW: N_("yellow %(number)s"),
}
_KINDS = {Kind.WILD: N_("Wild"), Kind.SKIP: N_("Skip"), Kind.LOW: N_("1–9"), Kind.HIGH: N_("10–12")}
# Whole phrases, because the article and the ordinal follow the noun's gender.
_SETS = (
    N_("The set"),
    N_("The first set"),
    N_("The second set"),
    N_("The third set"),
    N_("The fourth set"),
    N_("The fifth set"),
)
_RUNS = (
    N_("The run"),
    N_("The first run"),
    N_("The second run"),
    N_("The third run"),
    N_("The fourth run"),
    N_("The fifth run"),
)
_OTHERS = {
    GroupKind.COLOR: N_("The colour group"),
    GroupKind.COLORSET: N_("The colour set"),
    GroupKind.COLORRUN: N_("The colour run"),
    GroupKind.EVENODD: N_("The even-or-odd group"),
    GroupKind.COLOREVENODD: N_("The one-colour even-or-odd group"),
}


def name_colours_as_in(rules: Rules) -> None:
    """Name the colours as this edition prints them, for the rest of the request."""
    g.edition = rules.edition


def is_purple() -> bool:
    """Return whether purple takes the place of blue in the rules, or else the game, of this request."""
    if not has_app_context():
        return False
    edition = g.get("edition", "game" in g and g.game.rules.edition)
    return bool(edition) and PRINTED[edition].purple


def colour_name(colour: Colour) -> str:
    return _("purple") if colour == Colour.BLUE and is_purple() else _(_COLOURS[colour])


def card_name(card: Card) -> str:
    if card.number is None:
        return _(_KINDS[card.kind])
    if card.colour is Colour.BLUE and is_purple():
        return _("purple %(number)s", number=card.number)
    return _(_COLOURED[card.colour], number=card.number) if card.colour else str(card.number)


def card_text(cards: Iterable[Card]) -> str:
    """Return the cards as they are typed. Purple has no letter, so it is spelled out."""
    return " ".join(
        card_name(card) if card.colour is Colour.BLUE and is_purple() else str(card) for card in cards
    )


def group_words(group: Group, count: int = 1) -> str:
    """Return words such as "set of 3", or with a `count`, "2 sets of 3"."""
    size = group.size
    match group.kind:
        # Other languages have a word for each of the small sets, such as "Drilling" or "brelan".
        case GroupKind.SET if size == 2:
            return ngettext("set of 2", "%(num)s sets of 2", count)
        case GroupKind.SET if size == 3:
            return ngettext("set of 3", "%(num)s sets of 3", count)
        case GroupKind.SET if size == 4:
            return ngettext("set of 4", "%(num)s sets of 4", count)
        case GroupKind.SET if size == 5:
            return ngettext("set of 5", "%(num)s sets of 5", count)
        case GroupKind.SET:
            return ngettext("set of %(size)s", "%(num)s sets of %(size)s", count, size=size)
        case GroupKind.RUN:
            return ngettext("run of %(size)s", "%(num)s runs of %(size)s", count, size=size)
        case GroupKind.COLORRUN:
            return ngettext("colour run of %(size)s", "%(num)s colour runs of %(size)s", count, size=size)
        case GroupKind.COLORSET:
            return ngettext("colour set of %(size)s", "%(num)s colour sets of %(size)s", count, size=size)
        case GroupKind.COLOR:
            words = _("%(size)s of one colour", size=size)
        case GroupKind.EVENODD:
            words = _("%(size)s even or odd", size=size)
        case GroupKind.COLOREVENODD:
            words = _("%(size)s even or odd of one colour", size=size)
    return words if count == 1 else f"{count} × {words}"


def group_subject(group: Group, nth: int) -> str:
    """Return words such as "The second set", to start a sentence with. `nth` is 0 if it has no like."""
    if group.kind in _OTHERS:
        return _(_OTHERS[group.kind]) + (f" ({nth})" if nth else "")
    return _((_SETS if group.kind is GroupKind.SET else _RUNS)[nth])


def phase_words(phase: Phase) -> str:
    return sentence_case(" + ".join(group_words(*counted) for counted in Counter(phase.groups).items()))
