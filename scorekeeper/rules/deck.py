"""What the decks allow: how many players, how many copies of a card, and which totals."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from .cards import HIGH_NUMBERS, LOW_NUMBERS, NUMBERS, SKIP, WILD, Card, Colour, Kind, natural
from .phases import Phase
from .problems import N_, Problem
from .ruleset import Rules, Values

DECK_SIZE = 108
_PER_DECK = {Kind.LOW: 72, Kind.HIGH: 24, Kind.SKIP: 4, Kind.WILD: 8}

DECKS_UNASKED = Problem.of(
    "decks_unasked", N_("With more than %(most)s players, say how many decks you are using.")
)


def copies(card: Card, decks: int = 1) -> int:
    """Return how many cards in the decks match this one: two red 7s, eight 7s or 72 low cards in each."""
    return decks * (2 if card.colour else 8 if card.number else _PER_DECK[card.kind])


def full_deck(decks: int = 1) -> list[Card]:
    cards = [*(natural(number, colour) for number in NUMBERS for colour in Colour), WILD, SKIP]
    return [card for card in cards for _ in range(copies(card, decks))]


def ways_to_name(card: Card) -> set[Card]:
    """Return the card and each vaguer way to name it: a red 7 is also a 7, and a low card."""
    return {card, Card(card.kind, card.number), Card(card.kind)}


def check_copies(cards: Sequence[Card], rules: Rules) -> list[Problem]:
    """Return a problem for each card that is entered more often than the decks hold it."""
    if not rules.doubts_counts:
        return []
    counts = Counter(name for card in cards for name in ways_to_name(card))
    return [
        Problem(
            "too_many_copies",
            {"card": name, "count": counts[name], "limit": copies(name, rules.decks)},
            forceable=True,
            cards=tuple(i for i, card in enumerate(cards) if name in ways_to_name(card)),
            message=N_("The deck has only %(limit)s of the card “%(card)s”, and this takes %(count)s."),
        )
        for name in sorted(counts, key=str)
        if counts[name] > copies(name, rules.decks)
    ]


def check_deal(players: int, rules: Rules) -> list[Problem]:
    """Return a problem if the decks are too small to deal to so many players."""
    # One card starts the discard pile, and one must be left to draw.
    needed = players * rules.hand_size + 2
    if needed <= rules.decks * DECK_SIZE:
        return []
    params = {"players": players, "hand_size": rules.hand_size, "cards": rules.decks * DECK_SIZE}
    message = N_("%(cards)s cards are too few to deal %(hand_size)s each to %(players)s players. Add a deck.")
    return [Problem("deck_too_small", {**params, "within": "decks"}, message=message)]


_KINDS = (Kind.WILD, Kind.SKIP, Kind.HIGH, Kind.LOW)


def cards_left(rules: Rules, laid: Phase | None) -> range:
    """Return how many cards a player who is not out can hold, with this phase laid or with none."""
    if laid is None:
        return range(rules.hand_size, rules.hand_size + 1)
    return range(0 if rules.floating else 1, rules.hand_size - laid.size + 1)


def possible_totals(rules: Rules, laid: Phase | None) -> frozenset[int]:
    """Return the totals that a player who is not out can have, with this phase laid or with none."""
    return _possible_totals(rules.values, rules.decks, cards_left(rules, laid))


@lru_cache(maxsize=512)
def _possible_totals(values: Values, decks: int, counts: range) -> frozenset[int]:
    sums = _sums(values, decks, (), counts)
    return frozenset(total for total in range(sums.bit_length()) if sums >> total & 1)


def fit_together(rules: Rules, shown: Sequence[Card], totals: Sequence[tuple[int, range]]) -> bool:
    """Return whether the deck, less the cards shown, can supply each total with its number of cards.

    This is exact for fixed card values. With face values it tests the four kinds of card and the grand total,
    so it may pass a table that is short of one number, but never fails a possible one.
    """
    used = Counter(card.kind for card in shown)
    supply = [max(0, copies(Card(kind), rules.decks) - used[kind]) for kind in _KINDS]
    if not _can_supply(supply, [_makeups(rules.values, rules.decks, *total) for total in totals]):
        return False
    if not rules.values.face:
        return True
    counts = range(sum(n.start for _, n in totals), sum(n.stop - 1 for _, n in totals) + 1)
    return bool(_sums(rules.values, rules.decks, shown, counts) >> sum(total for total, _ in totals) & 1)


def _sums(values: Values, decks: int, shown: Sequence[Card], counts: range) -> int:
    """Return a bit mask of the totals that so many of the cards not shown can make."""
    gone = Counter(Card(card.kind, card.number) for card in shown)
    by_count = [1] + [0] * (counts.stop - 1)
    for card in (WILD, SKIP, *map(natural, NUMBERS)):
        value = values.of(card)
        for _ in range(min(copies(card, decks) - gone[card], counts.stop - 1)):
            for held in range(counts.stop - 1, 0, -1):
                by_count[held] |= by_count[held - 1] << value
    sums = 0
    for held in counts:
        sums |= by_count[held]
    return sums


@lru_cache(maxsize=2048)
def _makeups(values: Values, decks: int, total: int, counts: range) -> tuple[tuple[int, ...], ...]:
    """Return each count of (Wilds, Skips, high cards, low cards) that can make this total."""
    high = HIGH_NUMBERS if values.high == "face" else (values.high,)
    low = LOW_NUMBERS if values.low == "face" else (values.low,)
    found = []
    for wilds, skips in product(*(range(min(copies(c, decks) + 1, counts.stop)) for c in (WILD, SKIP))):
        rest = total - wilds * values.wild - skips * values.skip
        for held in counts if rest >= 0 else ():
            for highs in range(held - wilds - skips + 1):
                lows = held - wilds - skips - highs
                if highs * high[0] + lows * low[0] <= rest <= highs * high[-1] + lows * low[-1]:
                    found.append((wilds, skips, highs, lows))
    return tuple(found)


def _can_supply(supply: Sequence[int], players: Sequence[Sequence[tuple[int, ...]]]) -> bool:
    """Return whether one make-up per player stays within the supply of each kind.

    Every combination of cards used so far is one bit of a large integer, with an axis for each
    kind that could run out; taking cards is a shift, and running out falls outside the mask.
    """
    strides, mask, stride = [], 1, 1
    for axis, available in enumerate(supply):
        demands = [max((makeup[axis] for makeup in makeups), default=0) for makeups in players]
        scarce = sum(demands) > available
        strides.append(stride if scarce else 0)
        if scarce:
            mask = sum(mask << stride * taken for taken in range(available + 1))
            stride *= available + 1 + max(demands)
    reached = 1
    for makeups in players:
        after = 0
        for shift in {sum(n * step for n, step in zip(makeup, strides, strict=True)) for makeup in makeups}:
            after |= reached << shift
        reached = after & mask
    return bool(reached)
