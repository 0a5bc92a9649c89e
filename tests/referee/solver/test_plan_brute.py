"""Plans against brute force: each is replayed card by card, and no turn may leave less."""

import random

import pytest

from scorekeeper.rules.cards import WILD
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.referee import phases_made, plan_turn, table_group
from tests.referee import brute
from tests.referee.cases import KINDS, RUNS, some_group, some_hand, some_phase, some_rules
from tests.referee.replay import replay


def check_plan(phase, cards, table, rules):
    plan = plan_turn(phase, cards, [table_group(kind, laid, rules) for kind, laid in table], rules)
    replay(plan, phase, cards, table, rules)
    assert plan.exact
    assert (plan.points_left, len(plan.left), plan.can_go_out) == brute.best_turn(phase, cards, table, rules)


def any_turn(rng):
    rules, kinds = some_rules(rng), rng.choice([KINDS, KINDS, RUNS])
    cards = some_hand(rng, rng.randint(4, 11))
    phase = some_phase(rng, max(4, len(cards) - rng.randint(0, 4)), kinds) if rng.random() < 0.75 else None
    return phase, cards, [some_group(rng, rules, kinds) for _ in range(rng.randint(0, 4))], rules


def classic_turn(rng):
    rules, phase = some_rules(rng), rng.choice(CLASSIC.phases)
    kinds = [group.kind for listed in CLASSIC.phases for group in listed.groups]
    while brute.missing(phase, cards := some_hand(rng, 11), rules):
        pass
    return phase, cards, [some_group(rng, rules, kinds) for _ in range(rng.randint(0, 12))], rules


def nearly_full_runs(rng):
    """With little room, Wilds and natural cards compete for the same places."""
    rules, cards = some_rules(rng), [*some_hand(rng, rng.randint(1, 7)), *[WILD] * rng.randint(0, 7)]
    phase = some_phase(rng, 9, RUNS) if rng.random() < 0.5 else None
    table = [some_group(rng, rules, RUNS, shortest=9, longest=12) for _ in range(rng.randint(0, 2))]
    return phase, cards, table, rules


def all_wild_groups(rng):
    rules, cards = some_rules(rng), some_hand(rng, rng.randint(3, 9))
    table = [(rng.choice([*KINDS, *RUNS]), (WILD,) * rng.randint(2, 5)) for _ in range(rng.randint(1, 3))]
    table += [some_group(rng, rules, RUNS) for _ in range(rng.randint(0, 2))]
    phase = some_phase(rng, 5) if rng.random() < 0.3 else None
    return phase, cards, [] if rules.natural_per_group else table, rules


@pytest.mark.slow
@pytest.mark.parametrize(
    ("turn", "count"), [(any_turn, 600), (classic_turn, 150), (nearly_full_runs, 400), (all_wild_groups, 300)]
)
def test_plans_are_legal_and_the_best_there_is(turn, count):
    for seed in range(count):
        check_plan(*turn(random.Random(seed)))


def test_phases_made():
    made = 0
    for seed in range(300):
        rng = random.Random(seed)
        rules, cards = some_rules(rng), tuple(some_hand(rng, rng.randint(6, 10)))
        expected = [phase for phase in rules.phases if () in brute.lay_downs(phase.groups, cards, rules)]
        assert list(phases_made(cards, rules)) == expected, seed
        made += bool(expected)
    assert made > 30
