"""Everything that the referee can say about one hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..cards import Card
from ..melds import COLOURS_NEEDED
from ..phases import Phase
from ..problems import N_, Problem
from ..ruleset import Rules
from .hits import check_copies_with
from .solver.draws import Discard, Draws, LookAhead
from .solver.missing import Distance, PartGroup, find_missing
from .solver.plan import DiscardStep, Plan, plan_turn
from .table_groups import TableGroup


@dataclass(frozen=True)
class Advice:
    #: The hand holds its phase, and that is not down yet.
    can_lay: bool
    #: 0 once the phase is down.
    missing: int
    #: As far as they go, in the phase's order; none once the phase is down. They hold the discard only
    #: if the hand is too short to spare a card.
    groups: tuple[PartGroup, ...]
    draws: Draws
    #: While cards are missing, the one that the phase needs least; otherwise the plan's, if it has one.
    discard: Discard | None
    plan: Plan
    #: What is doubtful or unknown about the cards. The answer holds for what is known.
    problems: tuple[Problem, ...]
    #: False if a search reached its limit.
    exact: bool

    @property
    def undecided(self) -> bool:
        """Whether the missing cards depend on colours that were not given."""
        return any(problem.code == "colours_needed" for problem in self.problems)

    @property
    def can_spare_discard(self) -> bool:
        """Whether there is a discard and `groups` do not use it."""
        used = [position for group in self.groups for position in group.positions]
        return self.discard is not None and self.discard.position not in used


def advise(
    phase: Phase, cards: Sequence[Card], rules: Rules, table: Sequence[TableGroup] = (), *, laid: bool = False
) -> Advice:
    """Return what a hand lacks for its phase, which draws would help, and its best turn and discard.

    With `laid`, the phase is down already and its groups belong in `table`.

    Raises `Refused` as `plan_turn` does.

    >>> advice = advise(CLASSIC.phase(1), parse_cards("7 7 7 9 9 1 2 4 12 S"), CLASSIC)
    >>> advice.missing, [str(card) for card in advice.draws.helpful]
    (1, ['9', 'W'])
    """
    plan = plan_turn(None if laid else phase, cards, table, rules)
    distance = Distance(0, ()) if laid else find_missing(phase, cards, rules)
    shown = [card for group in table for card in group.cards]
    problems = [problem.adding(table_index=i) for i, group in enumerate(table) for problem in group.problems]
    problems += check_copies_with(cards, shown, rules)
    problems += _colour_questions(None if laid else phase, cards, table, distance, plan)
    last = plan.steps[-1]
    advice = Advice(
        can_lay=distance.can_lay and not laid,
        missing=distance.missing,
        groups=distance.groups,
        draws=Draws(),
        discard=Discard(last.card, last.position) if isinstance(last, DiscardStep) else None,
        plan=plan,
        problems=tuple(problems),
        exact=plan.exact and distance.exact,
    )
    if not distance.can_lay:
        look_ahead = LookAhead(phase, cards, shown, rules)
        discard = look_ahead.best_discard()
        exact = advice.exact and look_ahead.nearest.budget.sufficed
        advice = replace(advice, draws=look_ahead.draws(), discard=discard, exact=exact)
    return _regroup_without_discard(advice, phase, cards, rules)


def _regroup_without_discard(advice: Advice, phase: Phase, cards: Sequence[Card], rules: Rules) -> Advice:
    if not advice.discard or advice.can_spare_discard or len(cards) == 1:
        return advice
    kept = [i for i in range(len(cards)) if i != advice.discard.position]
    rest = find_missing(phase, [cards[i] for i in kept], rules)
    if rest.missing != advice.missing:
        return advice
    groups = (replace(group, positions=tuple(kept[i] for i in group.positions)) for group in rest.groups)
    return replace(advice, groups=tuple(groups))


def _colour_questions(
    phase: Phase | None, cards: Sequence[Card], table: Sequence[TableGroup], distance: Distance, plan: Plan
) -> list[Problem]:
    unshown = tuple(i for i, card in enumerate(cards) if card.natural and not card.colour)
    own_colours = bool(phase and phase.needs_colour)
    if distance.missing:
        return [replace(COLOURS_NEEDED, cards=unshown)] if own_colours and unshown else []
    unknown = tuple(i for i, group in enumerate(table) if group.colour_unknown)
    any_colours = own_colours or any(group.group.kind.one_colour for group in table)
    if plan.left and any_colours and (unshown or (unknown and any(card.natural for card in cards))):
        message = N_("With the colours filled in, more cards might be played.")
        return [Problem("colours_could_help", {"table_indexes": unknown}, cards=unshown, message=message)]
    return []
