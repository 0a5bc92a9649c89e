"""A short tip for any phase, from the groups that it is made of."""

from collections import Counter

from ..rules.cards import NUMBERS
from ..rules.option_kinds import N_
from ..rules.phases import GroupKind, Phase
from .translate import _

_PHASE_TIPS = {
    "set3+set3": N_("Keep every pair until two of them have grown. Throw high singles first."),
    "set3+run4": N_("A card may suit the set or the run. Do not decide until you can lay."),
    "set4+run4": N_("Save Wilds for the set. A run that is open at both ends fills far more easily."),
    "set4+set4": N_("Watch the discards, and drop a number that someone else is collecting."),
    "set5+set2": N_("Pairs come by themselves. Put all your effort, and your Wilds, into the five."),
    "set5+set3": N_("Collect two or three numbers, and let the draw decide which becomes the five."),
}
_KIND_TIPS = {
    GroupKind.SET: N_("Keep your pairs, and give the Wilds to the largest set."),
    GroupKind.RUN: N_("Middle numbers fit more runs than 1 and 12 do."),
    GroupKind.COLOR: N_("Pick your longest colour early. Numbers do not matter, so throw the costly cards."),
    GroupKind.COLORRUN: N_("Very few cards fit a run in one colour, so save your Wilds for it."),
    GroupKind.COLORSET: N_("A deck has each card only twice, so keep every Wild for the set in one colour."),
    GroupKind.EVENODD: N_("Count your evens and your odds, and follow the larger side. Repeats are fine."),
    GroupKind.COLOREVENODD: N_("Few cards fit, so build on the colour and side of which you hold most."),
}
#: Even a short group of these kinds is the hard part of its phase.
_HARD_KINDS = (GroupKind.COLORSET, GroupKind.COLORRUN, GroupKind.COLOREVENODD)


def tip(phase: Phase) -> str:
    """Return advice on collecting the phase: its own if it has any, else that of its hardest group."""
    if str(phase) in _PHASE_TIPS:
        return _(_PHASE_TIPS[str(phase)])
    largest = max(phase.groups, key=lambda group: group.size)
    if largest.kind.is_run and largest.size > len(NUMBERS) // 2:
        first, last = len(NUMBERS) + 1 - largest.size, largest.size
        return _(
            "Every run of %(size)s covers %(first)s to %(last)s. Keep one of each, and throw your doubles.",
            size=largest.size,
            first=first,
            last=last,
        )
    cards = Counter(group.kind for group in phase.groups for _place in range(group.size))
    hard = [kind for kind in _HARD_KINDS if kind in cards]
    return _(_KIND_TIPS[hard[0] if hard else cards.most_common(1)[0][0]])
