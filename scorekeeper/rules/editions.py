"""The printed editions and the ready-made lists. Where a fact is not known, the classic value stands in."""

from dataclasses import replace

from .phases import Phase, phase_list
from .ruleset import Progress, Rules, Values

CLASSIC = Rules(
    "classic",
    phase_list("set3+set3 set3+run4 set4+run4 run7 run8 run9 set4+set4 color7 set5+set2 set5+set3"),
)

EDITIONS = {
    rules.edition: rules
    for rules in (
        CLASSIC,
        Rules("masters", CLASSIC.phases, Progress.ANY_ORDER, deck_known=False),
        Rules(
            "master_de",
            phase_list(
                "set2+set2+set2+set2 color6 set4+run4 run8 color7 run9 set4+set4 colorrun4+set3"
                " set5+set3 set5+colorrun3"
            ),
            values=Values(skip=20, wild=20),
            deck_known=False,
        ),
        Rules(
            "flip",
            phase_list(
                "colorrun2+colorrun2 colorrun2+set2 colorrun2+set3 colorrun3+set2 colorrun4+set2"
                " set3+set3 colorrun3+set3 colorrun5+set2 colorrun2+set4 colorrun3+set2+set2"
            ),
            deck_known=False,
        ),
        Rules("ravensburger", CLASSIC.phases, values=Values(wild=20), deck_known=False),
    )
}
#: The editions whose fourth colour is purple. It is `Colour.BLUE` all the same, and only named otherwise.
PURPLE_EDITIONS = ("ravensburger",)


_ELEVEN_TO_TWENTY = (
    "set2+set2+set2+set2 set4+run5 set5+run5 run4+color4 run5+color4"
    " run10 set4+set5 color9 set6+set2 set6+set3"
)

PHASE_LISTS: dict[str, tuple[Phase, ...]] = {
    "children": phase_list("set2+set2 run3 color4 set3+set2 run5"),
    "11-20": tuple(replace(phase, number=phase.number + 10) for phase in phase_list(_ELEVEN_TO_TWENTY)),
}
