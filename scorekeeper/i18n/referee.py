"""The referee's answers in words: kinds of group, odds, and the steps of a turn."""

from collections.abc import Sequence

from babel import Locale
from babel.numbers import format_decimal, format_percent

from ..rules.phases import GroupKind
from ..rules.problems import N_
from ..rules.referee import HitStep, LayStep, Odds, Step, TableGroup
from .cards import card_name, card_text
from .translate import _, all_of, language

_KIND_NAMES = {
    GroupKind.SET: N_("Set"),
    GroupKind.RUN: N_("Run"),
    GroupKind.COLOR: N_("One colour"),
    GroupKind.COLORRUN: N_("Colour run"),
    GroupKind.COLORSET: N_("Colour set"),
    GroupKind.EVENODD: N_("Even or odd"),
    GroupKind.COLOREVENODD: N_("Even or odd, one colour"),
}


def kind_name(kind: GroupKind) -> str:
    return _(_KIND_NAMES[kind])


def _format_percent(chance: float, digits: str) -> str:
    # Languages differ on the space before the sign.
    pattern = Locale.parse(language()).percent_formats[None].pattern
    return format_percent(chance, pattern.replace("#,##0", digits), language())


def percent(chance: float) -> str:
    """Return a percentage to three figures, so that a small chance is not shown as none."""
    return _format_percent(chance, "@@@" if chance else "0")


def odds_words(odds: Odds) -> str:
    """Return the odds as a percentage; an estimate says "about" or "under"."""
    if odds.exact and odds.probability >= 0.01:
        return _format_percent(odds.probability, "0.00")
    if odds.exact:
        return percent(odds.probability)
    if odds.probability < odds.margin:
        return _("under %(chance)s", chance=_format_percent(odds.probability + odds.margin, "@"))
    return _("about %(chance)s", chance=_format_percent(odds.probability, "@@"))


def how_often(odds: Odds) -> str:
    """Return the odds as people say them, such as "about 1 deal in 5"."""
    chance = odds.probability
    if chance <= odds.margin:
        bound = chance + odds.margin
        return _("less than 1 deal in %(count)s", count=_one_in(bound)) if bound else _("never dealt")
    if chance >= 0.95:
        return _("nearly every deal")
    if chance >= 0.55:
        return _("about %(count)s deals in 10", count=round(10 * chance))
    return _("about 1 deal in %(count)s", count=_one_in(chance))


def _one_in(chance: float) -> str:
    return str(format_decimal(int(float(f"{round(1 / chance):.2g}")), locale=language()))


def step_words(step: Step, table: Sequence[TableGroup]) -> str:
    if isinstance(step, LayStep):
        return _("Lay %(groups)s.", groups=" + ".join(card_text(group.cards) for group in step.groups))
    if isinstance(step, HitStep):
        cards = all_of(
            _("Wild as %(card)s", card=hit.number)
            if hit.number and not hit.card.natural
            else card_name(hit.card)
            for hit in step.hits
        )
        return _("Hit %(cards)s on %(group)s.", cards=cards, group=card_text(table[step.table_index].cards))
    return _("Discard %(card)s.", card=card_name(step.card))
