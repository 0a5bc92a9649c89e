"""The printed editions and the ready-made lists. Where a fact is not known, the classic value stands in."""

from dataclasses import dataclass, replace

from .phases import Phase, phase_list
from .problems import N_
from .ruleset import Progress, Rules, Values

CLASSIC = Rules(
    "classic",
    phase_list("set3+set3 set3+run4 set4+run4 run7 run8 run9 set4+set4 color7 set5+set2 set5+set3"),
)


@dataclass(frozen=True)
class Edition:
    rules: Rules
    name: str
    #: Beside its name in a form: what sets it apart, and then what is not known about it.
    notes: tuple[str, ...] = ()
    #: The same at more length, for the rules page.
    details: tuple[str, ...] = ()
    #: Its fourth colour is purple. That is `Colour.BLUE` all the same, and only named otherwise.
    purple: bool = False
    prints_tiebreak: bool = True


_MASTER_DE = phase_list(
    "set2+set2+set2+set2 color6 set4+run4 run8 color7 run9 set4+set4 colorrun4+set3 set5+set3 set5+colorrun3"
)
_FLIP = phase_list(
    "colorrun2+colorrun2 colorrun2+set2 colorrun2+set3 colorrun3+set2 colorrun4+set2"
    " set3+set3 colorrun3+set3 colorrun5+set2 colorrun2+set4 colorrun3+set2+set2"
)
_PRINTED = (
    Edition(CLASSIC, N_("Classic")),
    Edition(
        Rules("masters", CLASSIC.phases, Progress.ANY_ORDER, deck_known=False),
        N_("Masters"),
        notes=(
            N_("The classic phases in any order, declared after the deal. Each player has a save pile."),
            N_("Not known: the deck, the card values, and whether saved cards score."),
        ),
        details=(
            N_(
                "As printed, each player names a phase after the deal and has a save pile."
                " It is for 2 to 6 players; the older tin is for 2 to 4, and has 2 Skips."
            ),
            N_("Not known: the card values, whether saved cards score, and the current deck."),
        ),
    ),
    Edition(
        Rules("master_de", _MASTER_DE, values=Values(skip=20, wild=20), deck_known=False),
        N_("German Master"),
        notes=(
            N_("Ten phases of its own, and every special card costs 20."),
            N_("Not known: the full deck, and whether Phase 4 must be in one colour."),
        ),
        details=(
            N_(
                "As printed, every special card costs 20, jokers cover only 1 to 6 or 7 to 12,"
                " and one action card raises a hand to 11."
            ),
            N_("Not known: the full deck, and whether the run of 8 in Phase 4 must be in one colour."),
        ),
    ),
    Edition(
        Rules("flip", _FLIP, deck_known=False),
        N_("Flip"),
        notes=(
            N_("Ten phases of its own, most with a run in one colour."),
            N_("Not known: the deck and the card values."),
        ),
        details=(
            N_("On its wild side a card is any colour, and a star is any number. It is for 2 to 6 players."),
            N_("Not known: the card values and the deck."),
        ),
    ),
    Edition(
        Rules("ravensburger", CLASSIC.phases, values=Values(wild=20), deck_known=False),
        N_("Ravensburger"),
        notes=(
            N_("The classic phases. A Joker costs 20, and purple takes the place of blue."),
            N_("This edition's sheet prints no tie-break, so the classic one is used."),
        ),
        purple=True,
        prints_tiebreak=False,
    ),
)
PRINTED = {edition.rules.edition: edition for edition in _PRINTED}
EDITIONS = {name: edition.rules for name, edition in PRINTED.items()}

_ELEVEN_TO_TWENTY = (
    "set2+set2+set2+set2 set4+run5 set5+run5 run4+color4 run5+color4"
    " run10 set4+set5 color9 set6+set2 set6+set3"
)

PHASE_LISTS: dict[str, tuple[Phase, ...]] = {
    "children": phase_list("set2+set2 run3 color4 set3+set2 run5"),
    "11-20": tuple(replace(phase, number=phase.number + 10) for phase in phase_list(_ELEVEN_TO_TWENTY)),
}
