"""How long the referee takes: `python -m benchmarks.referee`. Times are CPU time, one call each."""

import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from scorekeeper.rules.cards import Card, parse_cards
from scorekeeper.rules.deck import full_deck
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.phases import GroupKind, Phase, parse_phase
from scorekeeper.rules.referee import advise, deal_odds, find_missing, generate_phases, table_group
from tests.referee.cases import KINDS, RUNS, group, some_group, some_hand, some_phase, some_rules

Call = Callable[[], object]

#: The slowest turns that random search and hill climbing found: phase (None once down), hand and table.
HARD = [
    (
        "colorrun2+colorrun2",
        "Y11 B7 Y7 G5 W W B7 R9 Y6 Y7 W",
        "colorrun: W Y7 | run: R4 B5 G6 | run: G9 W W | colorrun: W G8 W | run: W R2 | run: R4 R5"
        " | run: B5 R6 Y7 | colorrun: Y9 W W | colorrun: W B4 B5 | colorrun: G2 W G4 G5 | colorrun: R6 R7"
        " | run: Y7 R8 Y9",
    ),
    (
        "set2+colorrun2+run2+set2+colorrun2",
        "B3 Y2 Y1 B4 R6 R10 R9 G8 B11 R10 R8",
        " | ".join(f"run: {low} {low + 1} W | set: {low} {low} {low}" for low in range(4, 10)),
    ),
    (
        None,
        "Y5 B5 G3 R9 B12 R9 G3 Y7 G9 B9 G4",
        "colorrun: W W | run: G2 G3 B4 Y5 | run: G2 W | colorrun: G7 G8 G9 W | colorrun: W W | run: B2 B3"
        " | run: B8 W B10 B11 | colorrun: B5 W B7 B8 | run: G5 R6 | run: G5 G6 W B8 | colorrun: B8 W"
        " | colorrun: W W W",
    ),
    (
        None,
        "Y5 Y3 G3 Y5 G5 W G5 G4 Y5 Y3 Y3",
        "colorrun: W W W | colorrun: W W W | colorrun: W W W W | colorrun: W W | colorrun: W W W"
        " | colorrun: W G9 G10 | colorrun: W W B10 W | colorrun: B11 B12 | colorrun: G5 G6 G7"
        " | colorrun: R8 R9 R10 | colorrun: R4 R5 R6 R7 | colorrun: Y10 Y11 Y12",
    ),
    (
        None,
        "Y5 Y3 G3 Y5 G5 W G5 S Y5 Y3 G8",
        "colorrun: W W W | run: Y1 R2 G3 R4 | colorrun: W W W W"
        " | colorrun: W W | colorrun: W W W | run: Y8 R9"
        " | colorrun: W W B10 W | run: W W W | colorrun: W W W W W W"
        " | colorrun: R8 R9 R10 | colorrun: R4 R5 R6 R7 | colorrun: Y10 Y11 Y12",
    ),
]


def classic_hands(count: int) -> Iterator[tuple[Phase, list[Card]]]:
    """Half are dealt from a deck. The others are Wild-heavy, or from few numbers and colours."""
    rng = random.Random(1)
    for i in range(count):
        yield rng.choice(CLASSIC.phases), some_hand(rng, 11) if i % 2 else rng.sample(full_deck(), 11)


def classic_turns(count: int) -> Iterator[Call]:
    """Every hand holds its phase or has it down, so that each is planned in full."""
    rng = random.Random(2)
    for phase, cards in classic_hands(count):
        kinds = rng.choice([[GroupKind.RUN], [GroupKind.RUN, GroupKind.SET, GroupKind.COLOR]])
        table = [table_group(*some_group(rng, CLASSIC, kinds, shortest=4), CLASSIC) for _ in range(12)]
        laid = not find_missing(phase, cards, CLASSIC).can_lay
        yield partial(advise, phase, cards, CLASSIC, table, laid=laid)


def custom_turns(count: int, cards: int, groups: Iterable[int]) -> Iterator[Call]:
    rng = random.Random(3)
    for size in list(groups) * count:
        rules, kinds = some_rules(rng), rng.choice([KINDS, RUNS])
        table = [table_group(*some_group(rng, rules, kinds), rules) for _ in range(size)]
        phase = some_phase(rng, min(12, cards - 1), kinds)
        yield partial(advise, phase, some_hand(rng, cards), rules, table, laid=rng.random() < 0.2)


def hard_turns() -> Iterator[Call]:
    for phase, cards, table in HARD:
        groups = [group(text) for text in table.split("|")]
        yield partial(
            advise, parse_phase(phase or "set2"), parse_cards(cards), CLASSIC, groups, laid=not phase
        )


def custom_odds(count: int) -> Iterator[Call]:
    rng = random.Random(4)
    for _ in range(count):
        yield partial(deal_odds, some_phase(rng, 12), some_rules(rng), rng.choice([12, 12, 30]))


def report(name: str, calls: Iterable[Call], share: float = 1.0, target: float | None = None) -> bool:
    """Prints the time within which this share of the calls finish, and says whether it meets the target."""
    times, cut_short = [], 0
    for call in calls:
        start = time.process_time()
        answer = call()
        times.append((time.process_time() - start) * 1000)
        cut_short += getattr(answer, "exact", True) is False
    times.sort()
    figure = times[round(share * (len(times) - 1))]
    met = target is None or (figure < target and not cut_short)
    label = "worst" if share == 1 else f"p{share * 100:.0f}"
    verdict = f"  target {target:g} ms: {'met' if met else 'MISSED'}" if target else ""
    print(
        f"{name:<46} median {times[len(times) // 2]:7.2f} ms  {label:>5} {figure:8.2f} ms"
        f"  ({len(times)} calls, {cut_short} not exact){verdict}"
    )
    return met


def main() -> int:
    hands, twelve = list(classic_hands(3000)), replace(CLASSIC, hand_size=12)
    met = [
        report(
            "Verdict with missing, 11 cards", (partial(find_missing, *h, CLASSIC) for h in hands), 0.99, 2
        ),
        report("The same with draws, discard and plan", (partial(advise, *h, CLASSIC) for h in hands), 0.99),
        report("Plan, 11 cards, 12 groups, classic", classic_turns(1000), target=100),
        report("Plan, 11 cards, 12 groups, custom", custom_turns(1000, 11, [12]), target=100),
        report("Plan, 11 cards, 12 groups, hard cases", hard_turns(), target=100),
        report("Plan, 30 cards, up to 60 groups", custom_turns(40, 30, [3, 12, 60])),
        report("Odds, classic phases", (partial(deal_odds, phase, CLASSIC) for phase in CLASSIC.phases)),
        report("Odds, custom phases", custom_odds(40)),
        report("Generating 10 phases", (partial(generate_phases, 10, CLASSIC, seed) for seed in range(5))),
        report("Generating 30 phases, 12 cards", (partial(generate_phases, 30, twelve, s) for s in range(3))),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
