"""Plays a plan card by card, to prove that it is legal."""

from scorekeeper.rules.cards import WILD
from scorekeeper.rules.referee import DiscardStep, HitStep, LayStep
from tests.referee import brute


def replay(plan, phase, cards, table, rules):
    """`phase` is None if it is down already, and `table` holds (kind, cards)."""
    hand = dict(enumerate(cards))
    states = [brute.readings(kind, laid) for kind, laid in table]
    down = phase is None
    for step in plan.steps:
        if isinstance(step, LayStep):
            assert not down
            _lay(step, phase, hand, rules)
            down = True
        elif isinstance(step, HitStep):
            assert down and step.hits
            for hit in step.hits:
                assert hand.pop(hit.position) == hit.card
                states[step.table_index] = play_hit(states[step.table_index], hit)
        else:
            assert step is plan.steps[-1]
            assert hand.pop(step.position) == step.card
    discarded = isinstance(plan.steps[-1], DiscardStep)
    assert discarded or (not hand and (rules.floating or not rules.must_discard))
    assert plan.left == tuple(hand.values())
    assert plan.points_left == rules.values.total(hand.values())
    assert plan.can_go_out == (not hand and (discarded or not rules.must_discard))


def _lay(step, phase, hand, rules):
    assert tuple(laid.group for laid in step.groups) == phase.groups
    for laid in step.groups:
        assert tuple(hand.pop(position) for position in laid.positions) == laid.cards
        assert len(laid.cards) >= laid.group.size
        readings = brute.readings(laid.group.kind, laid.cards)
        assert readings
        if laid.group.kind.is_run:
            assert any(laid.numbers == tuple(range(low, high + 1)) for _, low, high, _ in readings)
    has_natural = [set(laid.cards) != {WILD} for laid in step.groups]
    assert all(has_natural) if rules.natural_per_group else any(has_natural)


def play_hit(states, hit):
    grown = [
        after
        for before in states
        for after in brute.hit_once(before, hit.card)
        if not before[0].is_run or {hit.number} == set(after[1:3]) - set(before[1:3])
    ]
    assert grown
    return grown
