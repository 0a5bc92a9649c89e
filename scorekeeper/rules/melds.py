"""Checks whether exactly these cards are a lay-down of a phase."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count, permutations

from .cards import SKIP, WILD, Card, require_numbers
from .deck import check_copies
from .grouping import find_grouping
from .groups import (
    ALL_WILDS,
    SKIP_IN_GROUP,
    Entered,
    LaidGroup,
    blaming,
    check_group,
    lay_out,
    typed_run,
    wrapped_numbers,
)
from .phases import Group, Phase
from .problems import N_, Nn_, Problem
from .ruleset import Rules

Piles = Sequence[Sequence[Entered]]

_STRAY_CARDS = Problem.of(
    "stray_cards",
    Nn_(
        "%(cards)s belongs to no group of this phase.",
        "%(cards)s belong to no group of this phase.",
        by="cards",
    ),
)

COLOURS_NEEDED = Problem.of("colours_needed", N_("This depends on the colours. Which colour is each card?"))


class Verdict:
    problems: tuple[Problem, ...]

    @property
    def legal(self) -> bool:
        return not self.problems

    @property
    def undecided(self) -> bool:
        """Whether the only problem is that colours were not given."""
        return [problem.code for problem in self.problems] == ["colours_needed"]


@dataclass(frozen=True)
class MeldVerdict(Verdict):
    #: In the phase's order. For an illegal meld, the nearest that the cards come.
    groups: tuple[LaidGroup, ...]
    problems: tuple[Problem, ...]


def check_meld(phase: Phase, typed: Sequence[Sequence[Card]], rules: Rules) -> MeldVerdict:
    """Return a verdict on whether exactly these cards are a legal lay-down of the phase.

    `typed` is as `parse_groups` returns it. With one part, the cards may be in any order and are grouped
    here. Several parts fix the grouping.

    Raises `Refused` if a card is only `low` or `high`.

    >>> check_meld(CLASSIC.phase(2), parse_groups("8 4 9 4 W 4 11"), CLASSIC).legal
    True
    >>> verdict = check_meld(CLASSIC.phase(2), parse_groups("4 4 4 + 11 12 1 2"), CLASSIC)
    >>> [problem.code for problem in verdict.problems]
    ['run_wraps']
    """
    cards = [card for part in typed for card in part]
    require_numbers(cards)
    position = count()
    parts = [[(next(position), card) for card in part] for part in typed]
    if len(parts) > 1:
        verdict = _judge_parts(phase, parts, rules)
    else:
        verdict = _judge_loose(phase, list(enumerate(cards)), rules)
    problems = [replace(problem, cards=tuple(sorted(problem.cards))) for problem in verdict.problems]
    return replace(verdict, problems=(*problems, *check_copies(cards, rules)))


def _judge_parts(phase: Phase, parts: Piles, rules: Rules) -> MeldVerdict:
    wanted = len(phase.groups)
    if len(parts) != wanted:
        extra = tuple(i for part in parts[wanted:] for i, _ in part)
        message = Nn_(
            "This phase is one group, not %(given)s.", "This phase is %(num)s groups, not %(given)s."
        )
        problem = Problem("group_count", {"count": wanted, "given": len(parts)}, cards=extra, message=message)
        return MeldVerdict((), (problem,))
    return min((_judge(phase, order, rules) for order in permutations(parts)), key=_distance)


def _judge_loose(phase: Phase, entered: Sequence[Entered], rules: Rules) -> MeldVerdict:
    if len(phase.groups) == 1:
        return _judge(phase, [entered], rules)
    if (piles := _split_as_typed(phase, entered, rules)) and (verdict := _judge(phase, piles, rules)).legal:
        return verdict
    unshown = phase.needs_colour and any(card.number and not card.colour for _, card in entered)
    for colours_shown in (True, False) if unshown else (True,):
        piles, strays = find_grouping(
            phase.groups, entered, natural_each=rules.natural_per_group, colours_shown=colours_shown
        )
        verdict = _judge(phase, piles, rules, [*strays, *(item for item in entered if item[1] == SKIP)])
        if verdict.legal:
            break
    return verdict


def _split_as_typed(phase: Phase, entered: Sequence[Entered], rules: Rules) -> Piles | None:
    """Cut the cards into groups without reordering them, so that a typed run keeps its Wilds in place."""

    @cache
    def holds(group: Group, start: int, end: int) -> bool:
        pile = entered[start:end]
        cards = [card for _, card in pile]
        if not any(card.number for card in cards):
            return not rules.natural_per_group and not check_group(group, pile)
        return (not group.kind.is_run or bool(typed_run(cards))) and not check_group(group, pile)

    @cache
    def split(start: int, todo: frozenset[int]) -> dict[int, Sequence[Entered]] | None:
        if not todo:
            return {} if start == len(entered) else None
        for index in sorted(todo):
            for end in range(start + phase.groups[index].size, len(entered) + 1):
                if not holds(phase.groups[index], start, end):
                    continue
                if (rest := split(end, todo - {index})) is not None:
                    return {index: entered[start:end], **rest}
        return None

    found = split(0, frozenset(range(len(phase.groups))))
    return [found[index] for index in sorted(found)] if found else None


def _judge(phase: Phase, piles: Piles, rules: Rules, strays: Sequence[Entered] = ()) -> MeldVerdict:
    problems: list[Problem] = []
    unshown: list[int] = []
    any_natural = any(card.number for pile in piles for _, card in pile)
    for index, (group, pile) in enumerate(zip(phase.groups, piles, strict=True)):
        found = check_group(group, pile)
        if strays and (wrap := _wrap(group, pile, strays)):
            found = wrap
            strays = [item for item in strays if not item[1].number]
        if rules.natural_per_group and any_natural and pile and all(card == WILD for _, card in pile):
            found.append(blaming(ALL_WILDS, pile, group=group))
        # Words such as "the second set" need the group's place among those of its kind.
        alike = [i for i, other in enumerate(phase.groups) if other.kind is group.kind]
        place = {"index": index, "nth": alike.index(index) + 1 if len(alike) > 1 else 0}
        problems += [problem.adding(**place) for problem in found]
        unshown += [i for i, card in pile if group.kind.one_colour and card.number and not card.colour]

    for problem, at in (
        (SKIP_IN_GROUP, [item for item in strays if item[1] == SKIP]),
        (_STRAY_CARDS, [item for item in strays if item[1] != SKIP]),
    ):
        if at:
            problems.append(blaming(problem, at))
    if not any_natural and not problems:
        message, wilds = N_("A phase cannot be all Wilds: it needs one natural card."), chain(*piles)
        problems.append(Problem("natural_needed", cards=tuple(i for i, _ in wilds), message=message))
    if unshown and not problems:
        problems.append(replace(COLOURS_NEEDED, cards=tuple(unshown)))
    return MeldVerdict(tuple(map(lay_out, phase.groups, piles)), tuple(problems))


def _wrap(group: Group, pile: Sequence[Entered], strays: Sequence[Entered]) -> list[Problem]:
    """Return the run's problems with the stray cards put back, if they seem meant to continue it past 12."""
    meant = [*pile, *(item for item in strays if item[1].number)]
    numbers = sorted({card.number for _, card in meant if card.number})
    if not group.kind.is_run or not wrapped_numbers(numbers, len(meant)):
        return []
    problems = check_group(group, meant)
    marked = {i for problem in problems for i in problem.cards}
    # A run that is whole without the strays is not at fault.
    return problems if check_group(group, pile) or marked.isdisjoint(i for i, _ in pile) else []


def _distance(verdict: MeldVerdict) -> tuple[bool, bool, int, int]:
    """Return a sort key that is lowest for the best match of typed parts to the phase's groups."""
    blamed = {problem.params.get("index") for problem in verdict.problems}
    exact = sum(
        len(laid.cards) == laid.group.size for i, laid in enumerate(verdict.groups) if i not in blamed
    )
    wrong = sum(max(len(problem.cards), problem.params.get("count", 1)) for problem in verdict.problems)
    return (
        not verdict.legal,
        not verdict.undecided,
        0 if verdict.legal or verdict.undecided else -exact,
        wrong,
    )
