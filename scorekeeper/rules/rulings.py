"""The referee's rulings, for the page and the API: a verdict with its notes.

A note tells of a miscount, a house rule that would reverse the verdict, or another phase that fits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .cards import Card
from .melds import MeldVerdict, check_meld
from .options import toggled
from .phases import Phase
from .problems import N_, Nn_, Problem
from .referee import Advice, TableGroup, advise, find_missing, phases_made, plan_turn
from .ruleset import DECKS, Rules

_STRICTER_NATURALS = Problem.of(
    "stricter_naturals", N_("Not at tables whose house rule asks for a natural card in every group.")
)
_LOOSER_NATURALS = Problem.of(
    "looser_naturals", N_("Without the house rule of a natural card in every group, this could be laid.")
)
_STRICTER_DISCARD = Problem.of(
    "stricter_discard", N_("At tables whose house rule asks for a last discard, this would not go out.")
)
_LOOSER_DISCARD = Problem.of(
    "looser_discard", N_("Without the house rule that you must discard, this would go out.")
)

_COUNT_AFTER_LAYING = Nn_(
    "That is one card. With the phase down, you hold at most %(most)s.",
    "That is %(num)s cards. With the phase down, you hold at most %(most)s.",
)
_COUNT_AFTER_DRAWING = Nn_(
    "That is one card. After drawing, you hold %(most)s.",
    "That is %(num)s cards. After drawing, you hold %(most)s.",
)
_MORE_DECKS = Problem.of(
    "more_decks",
    Nn_("With one deck this would be legal.", "With %(num)s decks this would be legal.", by="decks"),
)


@dataclass(frozen=True)
class MeldRuling:
    verdict: MeldVerdict
    miscount: list[Problem]
    remarks: list[Problem]
    other_phases: tuple[Phase, ...]


@dataclass(frozen=True)
class HandRuling:
    advice: Advice
    miscount: list[Problem]
    remarks: list[Problem]


def rule_on_meld(phase: Phase, typed: Sequence[Sequence[Card]], rules: Rules) -> MeldRuling:
    verdict, miscount = check_meld(phase, typed, rules), meld_miscount(sum(map(len, typed)), rules)
    remarks = _meld_remarks(phase, typed, rules, verdict)
    return MeldRuling(verdict, miscount, remarks, _other_phases(phase, typed, rules))


def rule_on_hand(
    phase: Phase, cards: Sequence[Card], table: Sequence[TableGroup], rules: Rules, *, laid: bool
) -> HandRuling:
    advice = advise(phase, cards, rules, table, laid=laid)
    miscount = hand_miscount(len(cards), phase, rules, laid=laid, can_lay=advice.can_lay)
    return HandRuling(advice, miscount, _hand_remarks(None if laid else phase, cards, table, rules, advice))


def meld_miscount(count: int, rules: Rules) -> list[Problem]:
    """Return `unusual_count` if a lay-down has more cards than a player holds after drawing."""
    return _miscount(count, 0, rules.hand_size + 1, rules, laid=False)


def hand_miscount(
    count: int, phase: Phase, rules: Rules, *, laid: bool, can_lay: bool = False
) -> list[Problem]:
    """Return `unusual_count` if the player cannot hold so many cards, or so few.

    What is missing may be asked before the draw, but a hand that `can_lay` is played only after it.
    """
    drawn = rules.hand_size + 1
    if laid:
        return _miscount(count, 0, drawn - phase.size, rules, laid=True)
    return _miscount(count, drawn if can_lay else rules.hand_size, drawn, rules, laid=False)


def _miscount(count: int, least: int, most: int, rules: Rules, *, laid: bool) -> list[Problem]:
    if least <= count <= most or not rules.doubts_counts:
        return []
    message = _COUNT_AFTER_LAYING if laid else _COUNT_AFTER_DRAWING
    return [Problem.of("unusual_count", message, count=count, most=most)]


def _meld_remarks(
    phase: Phase, typed: Sequence[Sequence[Card]], rules: Rules, verdict: MeldVerdict
) -> list[Problem]:
    """Return a note for each house rule or number of decks that would reverse the verdict on a lay-down."""
    remarks = []
    if check_meld(phase, typed, toggled(rules, "natural_per_group")).legal != verdict.legal:
        remarks.append(_STRICTER_NATURALS if verdict.legal else _LOOSER_NATURALS)
    if {problem.code for problem in verdict.problems} == {"too_many_copies"}:
        enough = [decks for decks in DECKS if check_meld(phase, typed, replace(rules, decks=decks)).legal]
        remarks += [_MORE_DECKS.adding(decks=decks) for decks in enough[:1]]
    return remarks


def _other_phases(phase: Phase, typed: Sequence[Sequence[Card]], rules: Rules) -> tuple[Phase, ...]:
    """Return the other phases of which the cards, as they were grouped, are a lay-down."""
    made = phases_made([card for part in typed for card in part], rules, besides=phase)
    return tuple(other for other in made if len(typed) == 1 or check_meld(other, typed, rules).legal)


def _hand_remarks(
    phase: Phase | None, cards: Sequence[Card], table: Sequence[TableGroup], rules: Rules, advice: Advice
) -> list[Problem]:
    """Return a note for each house rule that would change the advice. `phase` is None once it is laid."""
    remarks = []
    if phase and len(phase.groups) > 1:
        other = toggled(rules, "natural_per_group")
        if find_missing(phase, cards, other).can_lay != advice.can_lay:
            remarks.append(_STRICTER_NATURALS if advice.can_lay else _LOOSER_NATURALS)
    # With more cards than the phase takes, one can always be held back for the discard.
    if phase and advice.can_lay and len(cards) == phase.size:
        other = toggled(rules, "must_discard")
        if plan_turn(phase, cards, table, other).can_go_out != advice.plan.can_go_out:
            remarks.append(_LOOSER_DISCARD if rules.must_discard else _STRICTER_DISCARD)
    return remarks
