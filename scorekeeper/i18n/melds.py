"""Why a lay-down is not legal."""

from collections.abc import Callable

from ..rules.phases import GroupKind
from ..rules.problems import N_
from .cards import card_names, colour_name
from .problems import Params, add_messages
from .translate import _, all_of, ngettext, one_of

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


def subject(params: Params) -> str:
    """Return the group that a problem is about, such as "The second set", to start a sentence with."""
    kind, nth = params["group"].kind, params.get("nth", 0)
    if kind in _OTHERS:
        return _(_OTHERS[kind]) + (f" ({nth})" if nth else "")
    return _((_SETS if kind is GroupKind.SET else _RUNS)[nth])


def _short(p: Params) -> str:
    kind, like, count, group = p["group"].kind, p["like"], p["count"], subject(p)
    if like and kind.is_set:
        return ngettext(
            "%(group)s needs one more %(number)s.",
            "%(group)s needs %(num)s more %(number)ss.",
            count,
            group=group,
            number=like.number,
        )
    if like and like.colour and kind is GroupKind.COLOR:
        return ngettext(
            "%(group)s needs one more card in %(colour)s.",
            "%(group)s needs %(num)s more cards in %(colour)s.",
            count,
            group=group,
            colour=colour_name(like.colour),
        )
    return ngettext(
        "%(group)s needs one more card.", "%(group)s needs %(num)s more cards.", count, group=group
    )


def _gap(p: Params) -> str:
    if p["count"] == len(p["numbers"]):
        return _("%(group)s has a gap at %(numbers)s.", group=subject(p), numbers=all_of(p["numbers"]))
    return ngettext(
        "%(group)s has more gaps than Wilds. It needs one of %(numbers)s.",
        "%(group)s has more gaps than Wilds. It needs %(num)s of %(numbers)s.",
        p["count"],
        group=subject(p),
        numbers=one_of(p["numbers"]),
    )


def _misfit(message: str) -> Callable[[Params], str]:
    return lambda p: _(message, group=subject(p), cards=card_names(p.get("cards", ())))


add_messages(
    {
        "skip_in_group": N_("A Skip is never part of a group."),
        "mixed_colours": _misfit(N_("%(group)s must be all one colour, which rules out %(cards)s.")),
        "mixed_numbers": _misfit(N_("%(group)s must be all one number, which rules out %(cards)s.")),
        "mixed_parity": _misfit(N_("%(group)s must be all even or all odd, which rules out %(cards)s.")),
        "run_repeats": _misfit(N_("%(group)s takes each number once, and already has %(cards)s.")),
        "run_wraps": N_("Runs stop at 12 and don't wrap to 1."),
        "run_gap": _gap,
        "run_too_long": N_("A run from 1 to 12 is full, and takes no more cards (convention)."),
        "group_short": _short,
        "group_count": lambda p: ngettext(
            "This phase is one group, not %(given)s.",
            "This phase is %(num)s groups, not %(given)s.",
            p["count"],
            given=p["given"],
        ),
        "natural_per_group": _misfit(
            N_("%(group)s is all Wilds. By your house rule it needs a natural card.")
        ),
        "stray_cards": lambda p: ngettext(
            "%(cards)s belongs to no group of this phase.",
            "%(cards)s belong to no group of this phase.",
            len(p["cards"]),
            cards=card_names(p["cards"]),
        ),
        "colours_needed": N_("This depends on the colours. Which colour is each card?"),
    }
)
