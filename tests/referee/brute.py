"""The rules by trying everything. It shares no code with the referee."""

from functools import cache
from itertools import combinations, product

from scorekeeper.rules.cards import SKIP, WILD, Colour, natural


def belong_together(kind, naturals):
    numbers = [card.number for card in naturals]
    colours = {card.colour for card in naturals}
    if kind.startswith("color") and (None in colours or len(colours) > 1):
        return False
    if kind.endswith("run"):
        return len(set(numbers)) == len(numbers)
    if kind.endswith("evenodd"):
        return len({number % 2 for number in numbers}) <= 1
    return kind == "color" or len(set(numbers)) <= 1


def could_be_in(kind, naturals, length):
    """Whether a group of this length can hold these natural cards."""
    numbers = [card.number for card in naturals]
    if kind.endswith("run") and (length > 12 or (numbers and max(numbers) - min(numbers) >= length)):
        return False
    return len(naturals) <= length and belong_together(kind, naturals)


def without(cards, taken):
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return tuple(rest)


@cache
def subsets(cards, kind):
    """Every choice of natural cards that belong together, with the cards that remain."""
    naturals = [card for card in cards if card.natural]
    found = []
    for count in range(len(naturals) + 1):
        more = [c for c in dict.fromkeys(combinations(naturals, count)) if belong_together(kind, c)]
        if not more:
            break
        found += more
    return [(taken, without(cards, taken)) for taken in found]


@cache
def _shortfalls(groups, naturals):
    """Each possible pair of empty places and groups without a natural card."""
    if not groups:
        return {(0, 0)}
    group = groups[0]
    return {
        (holes + group.size - len(taken), bare + (not taken))
        for taken, rest in subsets(naturals, group.kind)
        if could_be_in(group.kind, taken, group.size)
        for holes, bare in _shortfalls(groups[1:], rest)
    }


def missing(phase, cards, rules):
    naturals = tuple(sorted((card for card in cards if card.natural), key=str))
    return min(
        max(holes - cards.count(WILD), bare if rules.natural_per_group else int(bare == len(phase.groups)))
        for holes, bare in _shortfalls(phase.groups, naturals)
    )


def helpful(phase, cards, rules):
    now = missing(phase, cards, rules)
    colours = list(Colour) if phase.needs_colour else [None]
    drawable = [*(natural(number, colour) for number in range(1, 13) for colour in colours), WILD, SKIP]
    return [card for card in drawable if missing(phase, [*cards, card], rules) < now]


def readings(kind, cards):
    """What a legal group, with a run in rising order, may stand for: (kind, low, high, colour)."""
    colours = list(Colour) if kind.startswith("color") else [None]
    reach = len(cards) - 1 if kind.endswith("run") else 0
    return [
        state
        for low, colour in product(range(1, 13 - reach), colours)
        for state in [(kind, low, low + reach, colour)]
        if all(card == WILD or _stands_as(state, card, low + i * bool(reach)) for i, card in enumerate(cards))
        if low <= {"color": 1, "evenodd": 2, "colorevenodd": 2}.get(kind, 12)
    ]


def _stands_as(state, card, number):
    kind, _, _, colour = state
    if not card.natural or (colour and card.colour != colour):
        return False
    if kind.endswith("evenodd"):
        return card.number % 2 == number % 2
    return kind == "color" or card.number == number


def hit_once(state, card):
    """Each group that hitting one card can lead to."""
    kind, low, high, colour = state
    if not kind.endswith("run"):
        return [state] if card == WILD or _stands_as(state, card, low) else []
    return [
        (kind, min(low, number), max(high, number), colour)
        for number in (low - 1, high + 1)
        if 1 <= number <= 12 and (card == WILD or _stands_as(state, card, number))
    ]


@cache
def after_hits(state, cards):
    """Every hand that can remain after hitting on one group, card by card."""
    hands = {cards}
    for card in set(cards):
        for grown in hit_once(state, card):
            hands |= after_hits(grown, without(cards, [card]))
    return hands


def lay_downs(groups, cards, rules, any_natural=False):
    """Every hand that can remain after laying these groups, at any length."""
    if not groups:
        return {cards} if any_natural else set()
    group = groups[0]
    return {
        hand
        for taken, rest in subsets(cards, group.kind)
        if taken or not rules.natural_per_group
        for wilds in range(max(0, group.size - len(taken)), cards.count(WILD) + 1)
        if could_be_in(group.kind, taken, len(taken) + wilds)
        for hand in _lay_downs(groups[1:], without(rest, [WILD] * wilds), rules, any_natural or bool(taken))
    }


_lay_downs = cache(lay_downs)


def best_turn(phase, cards, table, rules):
    """The least (points, cards) left, and whether that goes out. `table` holds (kind, cards)."""
    cards = tuple(sorted(cards, key=str))
    hands = lay_downs(phase.groups, cards, rules) if phase else {cards}
    for kind, laid in table:
        hands = {left for state in readings(kind, laid) for hand in hands for left in after_hits(state, hand)}
    outcomes = []
    for hand in hands | {cards}:
        if hand:
            values = sorted(map(rules.values.of, hand))[:-1]
            outcomes.append((sum(values), len(values), bool(values)))
        elif rules.floating or not rules.must_discard:
            outcomes.append((0, 0, rules.floating))
    points, count, stays_in = min(outcomes)
    return points, count, not stays_in


def forget():
    for function in (subsets, _shortfalls, after_hits, _lay_downs):
        function.cache_clear()
