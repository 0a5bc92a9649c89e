"""Puts a question to the rules engine, and gathers what the page shows of the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...rules.cards import MAX_CARDS, SKIP, Card, format_groups, parse_groups
from ...rules.groups import LaidGroup
from ...rules.melds import MeldVerdict, check_meld
from ...rules.phases import Phase
from ...rules.problems import Problem
from ...rules.referee import HitStep, check_hit, find_missing, phases_made, plan_turn
from ...rules.referee.hits import check_copies_with
from ...rules.rulings import hand_miscount, rule_on_hand, rule_on_meld
from .question import RefereeQuestion, Setting, shortest_of_kinds

#: Faults that more cards can mend.
_UNFINISHED = {"group_short", "run_gap"}


@dataclass(frozen=True)
class Ruling:
    #: The template that shows it, and what else that needs.
    view: str
    facts: dict[str, Any] = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    #: Whether the pad offers colours. None leaves it as it is.
    colours: bool | None = False
    #: The positions of the cards whose colour is asked for. Those in one list share a colour.
    asked: Sequence[Sequence[int]] = ()
    #: Shown above the verdict: the player cannot hold that number of cards.
    miscount: Sequence[Problem] = ()

    @property
    def faults(self) -> list[int]:
        """The positions of the cards to mark as wrong."""
        questions = ("colours_needed", "colours_could_help")
        return sorted(
            {i for problem in self.problems if problem.code not in questions for i in problem.cards}
        )


def rule_on(question: RefereeQuestion, setting: Setting) -> Ruling:
    """Return the answer to the question, or the verdict on the table's group that is being edited."""
    if question.editing:
        return _rule_on_group(question, setting)
    rule = {"meld": _rule_on_meld, "hit": _rule_on_hit, "hand": _rule_on_hand}[question.ask]
    return rule(question, setting)


def _rule_on_meld(question: RefereeQuestion, setting: Setting) -> Ruling:
    typed, cards, rules = question.typed, question.cards, setting.rules
    colours = any(phase.needs_colour for phase in setting.phases)
    if not cards:
        return Ruling("empty", colours=colours)
    phase = _meant_phase(question, setting)
    ruling = rule_on_meld(phase, typed, rules)
    verdict = ruling.verdict
    facts = {
        "phase": phase,
        "verdict": verdict,
        "unfinished": _only_lacks_cards(verdict.problems),
        "remarks": ruling.remarks,
        "others": ruling.other_phases,
        "melds": format_groups(group.cards for group in verdict.groups),
        "recorded": _is_recorded(phase, verdict, setting),
    }
    # Until the grouping is certain, a card may yet belong to a group that has no colour.
    certain = verdict.undecided or len(phase.groups) == 1
    asked = [positions for group in verdict.groups if certain and (positions := _needing_colour(group))]
    return Ruling("meld", facts, verdict.problems, colours, asked, ruling.miscount)


def _is_recorded(phase: Phase, verdict: MeldVerdict, setting: Setting) -> bool:
    """Return whether the unfinished hand has this meld for the player, in whatever order it was entered."""

    def contents(meld: MeldVerdict) -> list[list[tuple[str, int]]]:
        places = (zip(group.cards, group.numbers, strict=True) for group in meld.groups)
        return sorted(sorted((str(card), number or 0) for card, number in group) for group in places)

    entry = setting.entry
    if "melds" not in entry or phase not in setting.own or entry.get("phase", phase.number) != phase.number:
        return False
    return contents(check_meld(phase, parse_groups(entry["melds"]), setting.rules)) == contents(verdict)


def _rule_on_group(question: RefereeQuestion, setting: Setting) -> Ruling:
    spread = question.table[question.target or 0]
    laid = spread.laid
    reasons = [reason for problem in laid.problems for reason in problem.params["reasons"]]
    kinds = list(shortest_of_kinds(setting))
    facts = {"spread": spread, "kinds": kinds, "unfinished": _only_lacks_cards(reasons)}
    positions = _needing_colour(laid)
    return Ruling("group", facts, reasons, laid.group.kind.one_colour, [positions] if positions else [])


def _rule_on_hit(question: RefereeQuestion, setting: Setting) -> Ruling:
    cards, target = question.cards, question.target
    spreads = question.table if target is None else [question.table[target]]
    colours = any(spread.laid.group.kind.one_colour for spread in spreads)
    if not cards or not spreads:
        return Ruling("accepts", {"spreads": spreads}, colours=colours)
    # Hits are often asked about without choosing the player, so any phase may be the one that is down.
    smallest = _smallest((*setting.rules.phases, *setting.phases))
    miscount = hand_miscount(len(cards), smallest, setting.rules, laid=True)
    tried = [(spread, check_hit(spread.laid, cards, setting.rules)) for spread in question.table]
    spread, verdict = max(
        (pair for pair in tried if target is None or pair[0] is spreads[0]),
        key=lambda pair: (pair[1].legal, pair[1].undecided, len(pair[1].hits)),
    )
    if len(spreads) > 1 and not verdict.legal and (steps := _hits_on_several(question, setting)):
        return Ruling("hits", {"steps": steps}, colours=colours, miscount=miscount)
    if len(spreads) > 1 and not verdict.hits:
        return Ruling("accepts", {"spreads": spreads}, colours=colours)
    others = [other for other, found in tried if found.legal and other is not spread]
    asked = [[i] for i in _uncoloured(cards)] if verdict.undecided else []
    facts = {"spread": spread, "verdict": verdict, "others": others}
    return Ruling("hit", facts, verdict.problems, colours, asked, miscount)


def _hits_on_several(question: RefereeQuestion, setting: Setting) -> list[HitStep]:
    """Return where each card goes, if the groups on the table take them all between them."""
    cards, table = question.cards, [spread.laid for spread in question.table]
    if len(cards) >= MAX_CARDS or check_copies_with(
        cards, [c for g in table for c in g.cards], setting.rules
    ):
        return []
    # A turn ends with a discard. A Skip is good for nothing else, so every other card must be hit.
    plan = plan_turn(None, [*cards, SKIP], table, setting.rules)
    return [step for step in plan.steps if isinstance(step, HitStep)] if plan.can_go_out else []


def _rule_on_hand(question: RefereeQuestion, setting: Setting) -> Ruling:
    cards, rules, laid = question.cards, setting.rules, question.laid
    table = [spread.laid for spread in question.table]
    colours = any(group.group.kind.one_colour for group in table) or (
        not laid and any(phase.needs_colour for phase in setting.phases)
    )
    if not cards:
        return Ruling("empty", colours=colours)
    phase = _smallest(setting.phases) if laid else _nearest_phase(cards, setting)
    ruling = rule_on_hand(phase, cards, table, rules, laid=laid)
    advice = ruling.advice
    facts = {"phase": phase, "advice": advice, "remarks": ruling.remarks}
    wanted = any(problem.code.startswith("colours_") for problem in advice.problems)
    asked = [[i] for i in _uncoloured(cards) if wanted]
    return Ruling("hand", facts, advice.problems, colours, asked, ruling.miscount)


def _smallest(phases: Sequence[Phase]) -> Phase:
    return min(phases, key=lambda phase: phase.size)


def _meant_phase(question: RefereeQuestion, setting: Setting) -> Phase:
    """Return the largest of the player's open phases that the cards make, or else the nearest."""
    if len(setting.phases) == 1:
        return setting.phases[0]
    made = [
        phase
        for phase in phases_made(question.cards, setting.rules)
        if phase in setting.phases and check_meld(phase, question.typed, setting.rules).legal
    ]
    if made:
        return max(made, key=lambda phase: phase.size)

    def distance(phase: Phase) -> int:
        found = find_missing(phase, question.cards, setting.rules)
        return found.missing + 2 * (len(question.cards) - sum(len(group.cards) for group in found.groups))

    return min(setting.phases, key=distance)


def _nearest_phase(cards: Sequence[Card], setting: Setting) -> Phase:
    if len(setting.phases) == 1:
        return setting.phases[0]
    return min(
        setting.phases, key=lambda phase: (find_missing(phase, cards, setting.rules).missing, -phase.size)
    )


def _only_lacks_cards(problems: Sequence[Problem]) -> bool:
    return bool(problems) and all(problem.code in _UNFINISHED for problem in problems)


def _uncoloured(cards: Sequence[Card]) -> list[int]:
    return [i for i, card in enumerate(cards) if card.natural and not card.colour]


def _needing_colour(group: LaidGroup) -> list[int]:
    """Return the positions of the cards that have no colour, if the group is of one colour."""
    return [group.positions[i] for i in _uncoloured(group.cards) if group.group.kind.one_colour]
