"""Seeded hands, tables and rules."""

from dataclasses import replace

from scorekeeper.rules.cards import SKIP, WILD, Colour, natural, parse_cards
from scorekeeper.rules.editions import CLASSIC, EDITIONS
from scorekeeper.rules.options import read_phase, read_rules
from scorekeeper.rules.phases import Group, GroupKind, Phase
from scorekeeper.rules.referee import advise, read_table_group
from scorekeeper.rules.ruleset import Values

KINDS = list(GroupKind)
RUNS = [GroupKind.RUN, GroupKind.COLORRUN]
VALUES = [
    Values(),
    Values(),
    Values("face", "face"),
    Values(5, 10, 0, 0),
    Values(20, 3, 7, 4),
    Values(0, 0, 5, 9),
]


def group(text, rules=CLASSIC):
    """A table group from text such as `run: 4 W 6 7`."""
    kind, cards = text.split(":")
    return read_table_group({"kind": kind, "cards": cards}, rules)


def ask(phase, cards, *table, laid=False, **options):
    rules = read_rules(options)
    groups = [group(text, rules) for text in table]
    return advise(read_phase(phase, rules), parse_cards(cards), rules, groups, laid=laid)


def some_rules(rng):
    floating = rng.random() < 0.15
    return replace(
        CLASSIC,
        decks=3,
        hand_size=12,
        values=rng.choice(VALUES),
        natural_per_group=rng.random() < 0.35,
        must_discard=floating or rng.random() < 0.2,
        floating=floating,
    )


def some_phase(rng, most=9, kinds=KINDS):
    if kinds is KINDS and rng.random() < 0.3:
        printed = [phase for rules in EDITIONS.values() for phase in rules.phases if phase.size <= most]
        return rng.choice(printed)
    sizes = [2] * rng.randint(1, min(5, most // 2))
    for _ in range(rng.randint(0, most - sum(sizes))):
        sizes[rng.randrange(len(sizes))] += 1
    return Phase(0, tuple(Group(rng.choice(kinds), size) for size in sizes))


def some_hand(rng, count):
    """Often Wild-heavy, and often from few numbers or colours, so that groups compete for cards."""
    wild_share = rng.choice([0, 0.08, 0.2, 0.3, 0.6])
    width = rng.choice([3, 6, 12, 12])
    low = rng.randint(1, 13 - width)
    colours = rng.sample(list(Colour), rng.choice([1, 2, 4, 4]))

    def card():
        if rng.random() < wild_share:
            return WILD
        return SKIP if rng.random() < 0.04 else natural(rng.randrange(low, low + width), rng.choice(colours))

    return [card() for _ in range(count)]


def some_group(rng, rules, kinds=KINDS, shortest=2, longest=11):
    """The kind and cards of a legal group, with a run in rising order."""
    kind = rng.choice(kinds)
    size = shortest + rng.choice([0, 1, 2, rng.randint(0, longest - shortest)])
    low = rng.randint(1, 13 - size if kind.is_run else 12)
    if kind.is_run:
        numbers = range(low, low + size)
    else:
        numbers = rng.choices([n for n in range(1, 13) if kind.shared(n) == kind.shared(low)], k=size)
    colour = rng.choice(list(Colour))
    cards = [natural(n, colour if kind.one_colour else rng.choice(list(Colour))) for n in numbers]
    kept = rng.randrange(size) if rules.natural_per_group or rng.random() < 0.6 else None
    share = rng.choice([0, 0.2, 0.2, 1])
    return kind, tuple(WILD if i != kept and rng.random() < share else card for i, card in enumerate(cards))
