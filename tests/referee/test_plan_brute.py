import random

import pytest

from scorekeeper.rules.referee import plan_turn, table_group
from tests.referee import brute
from tests.referee.cases import KINDS, RUNS, some_group, some_hand, some_phase, some_rules
from tests.referee.replay import replay


@pytest.mark.parametrize("seed", range(50))
def test_plan(seed):
    rng = random.Random(seed)
    rules, kinds = some_rules(rng), rng.choice([KINDS, KINDS, RUNS])
    cards = some_hand(rng, rng.randint(4, 11))
    phase = some_phase(rng, max(4, len(cards) - rng.randint(0, 4)), kinds) if rng.random() < 0.75 else None
    table = [some_group(rng, rules, kinds) for _ in range(rng.randint(0, 4))]
    plan = plan_turn(phase, cards, [table_group(kind, laid, rules) for kind, laid in table], rules)
    replay(plan, phase, cards, table, rules)
    assert plan.exact
    assert (plan.points_left, len(plan.left), plan.can_go_out) == brute.best_turn(
        phase, cards, table, rules
    ), seed
    brute.forget()
