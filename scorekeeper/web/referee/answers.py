"""What the referee's page shows of an answer. The ruling itself is the API's too: see `rules.rulings`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...rules.cards import MAX_CARDS, SKIP, Card, format_groups, parse_groups
from ...rules.groups import LaidGroup
from ...rules.melds import MeldVerdict, check_meld
from ...rules.phases import Phase
from ...rules.problems import Problem
from ...rules.referee import HitStep, check_hit, find_missing, phases_made, plan_turn
from ...rules.referee.hits import check_copies_with
from ...rules.rulings import hand_miscount, rule_on_hand, rule_on_meld
from .context import RefereeContext
from .question import RefereeQuestion, shortest_of_kinds

#: Faults that more cards can mend.
_UNFINISHED = {"group_short", "run_gap"}


@dataclass(frozen=True)
class Answer:
    #: The template that shows it, and what else that needs.
    view: str
    facts: Mapping[str, object] = field(default_factory=dict)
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


def answer_to(question: RefereeQuestion, context: RefereeContext) -> Answer:
    """Return the answer to the question, or the verdict on the table's group that is being edited."""
    if question.editing:
        return _answer_group(question, context)
    rule = {"meld": _answer_meld, "hit": _answer_hit, "hand": _answer_hand}[question.ask]
    return rule(question, context)


def _answer_meld(question: RefereeQuestion, context: RefereeContext) -> Answer:
    typed, cards, rules = question.typed, question.cards, context.rules
    colours = any(phase.needs_colour for phase in context.phases)
    if not cards:
        return Answer("empty", colours=colours)
    phase = _meant_phase(question, context)
    ruling = rule_on_meld(phase, typed, rules)
    verdict = ruling.verdict
    facts = {
        "phase": phase,
        "verdict": verdict,
        "unfinished": _only_lacks_cards(verdict.problems),
        "remarks": ruling.remarks,
        "others": ruling.other_phases,
        "melds": format_groups(group.cards for group in verdict.groups),
        "recorded": _is_recorded(phase, verdict, context),
    }
    # Until the grouping is certain, a card may yet belong to a group that has no colour.
    certain = verdict.undecided or len(phase.groups) == 1
    asked = [positions for group in verdict.groups if certain and (positions := _needing_colour(group))]
    return Answer("meld", facts, verdict.problems, colours, asked, ruling.miscount)


def _is_recorded(phase: Phase, verdict: MeldVerdict, context: RefereeContext) -> bool:
    """Return whether the unfinished hand has this meld for the player, in whatever order it was entered."""

    def contents(meld: MeldVerdict) -> list[list[tuple[str, int]]]:
        places = (zip(group.cards, group.numbers, strict=True) for group in meld.groups)
        return sorted(sorted((str(card), number or 0) for card, number in group) for group in places)

    entry = context.entry
    if not entry.melds or phase not in context.own or entry.phase not in (None, phase.number):
        return False
    return contents(check_meld(phase, parse_groups(entry.melds), context.rules)) == contents(verdict)


def _answer_group(question: RefereeQuestion, context: RefereeContext) -> Answer:
    spread = question.table[question.target or 0]
    laid = spread.laid
    reasons = [reason for problem in laid.problems for reason in problem.params["reasons"]]
    kinds = list(shortest_of_kinds(context))
    facts = {"spread": spread, "kinds": kinds, "unfinished": _only_lacks_cards(reasons)}
    positions = _needing_colour(laid)
    return Answer("group", facts, reasons, laid.group.kind.one_colour, [positions] if positions else [])


def _answer_hit(question: RefereeQuestion, context: RefereeContext) -> Answer:
    cards, target = question.cards, question.target
    spreads = question.table if target is None else [question.table[target]]
    colours = any(spread.laid.group.kind.one_colour for spread in spreads)
    if not cards or not spreads:
        return Answer("accepts", {"spreads": spreads}, colours=colours)
    # Hits are often asked about without choosing the player, so any phase may be the one that is down.
    smallest = _smallest((*context.rules.phases, *context.phases))
    miscount = hand_miscount(len(cards), smallest, context.rules, laid=True)
    tried = [(spread, check_hit(spread.laid, cards, context.rules)) for spread in question.table]
    spread, verdict = max(
        (pair for pair in tried if target is None or pair[0] is spreads[0]),
        key=lambda pair: (pair[1].legal, pair[1].undecided, len(pair[1].hits)),
    )
    if len(spreads) > 1 and not verdict.legal and (steps := _hits_on_several(question, context)):
        return Answer("hits", {"steps": steps}, colours=colours, miscount=miscount)
    if len(spreads) > 1 and not verdict.hits:
        return Answer("accepts", {"spreads": spreads}, colours=colours)
    others = [other for other, found in tried if found.legal and other is not spread]
    asked = [[i] for i in _uncoloured(cards)] if verdict.undecided else []
    facts = {"spread": spread, "verdict": verdict, "others": others}
    return Answer("hit", facts, verdict.problems, colours, asked, miscount)


def _hits_on_several(question: RefereeQuestion, context: RefereeContext) -> list[HitStep]:
    """Return where each card goes, if the groups on the table take them all between them."""
    cards, table = question.cards, [spread.laid for spread in question.table]
    if len(cards) >= MAX_CARDS or check_copies_with(
        cards, [c for g in table for c in g.cards], context.rules
    ):
        return []
    # A turn ends with a discard. A Skip is good for nothing else, so every other card must be hit.
    plan = plan_turn(None, [*cards, SKIP], table, context.rules)
    return [step for step in plan.steps if isinstance(step, HitStep)] if plan.can_go_out else []


def _answer_hand(question: RefereeQuestion, context: RefereeContext) -> Answer:
    cards, rules, laid = question.cards, context.rules, question.laid
    table = [spread.laid for spread in question.table]
    colours = any(group.group.kind.one_colour for group in table) or (
        not laid and any(phase.needs_colour for phase in context.phases)
    )
    if not cards:
        return Answer("empty", colours=colours)
    phase = _smallest(context.phases) if laid else _nearest_phase(cards, context)
    ruling = rule_on_hand(phase, cards, table, rules, laid=laid)
    advice = ruling.advice
    facts = {"phase": phase, "advice": advice, "remarks": ruling.remarks}
    wanted = any(problem.code.startswith("colours_") for problem in advice.problems)
    asked = [[i] for i in _uncoloured(cards) if wanted]
    return Answer("hand", facts, advice.problems, colours, asked, ruling.miscount)


def _smallest(phases: Sequence[Phase]) -> Phase:
    return min(phases, key=lambda phase: phase.size)


def _meant_phase(question: RefereeQuestion, context: RefereeContext) -> Phase:
    """Return the largest of the player's open phases that the cards make, or else the nearest."""
    if len(context.phases) == 1:
        return context.phases[0]
    made = [
        phase
        for phase in phases_made(question.cards, context.rules)
        if phase in context.phases and check_meld(phase, question.typed, context.rules).legal
    ]
    if made:
        return max(made, key=lambda phase: phase.size)

    def distance(phase: Phase) -> int:
        found = find_missing(phase, question.cards, context.rules)
        return found.missing + 2 * (len(question.cards) - sum(len(group.cards) for group in found.groups))

    return min(context.phases, key=distance)


def _nearest_phase(cards: Sequence[Card], context: RefereeContext) -> Phase:
    if len(context.phases) == 1:
        return context.phases[0]
    return min(
        context.phases, key=lambda phase: (find_missing(phase, cards, context.rules).missing, -phase.size)
    )


def _only_lacks_cards(problems: Sequence[Problem]) -> bool:
    return bool(problems) and all(problem.code in _UNFINISHED for problem in problems)


def _uncoloured(cards: Sequence[Card]) -> list[int]:
    return [i for i, card in enumerate(cards) if card.natural and not card.colour]


def _needing_colour(group: LaidGroup) -> list[int]:
    """Return the positions of the cards that have no colour, if the group is of one colour."""
    return [group.positions[i] for i in _uncoloured(group.cards) if group.group.kind.one_colour]
