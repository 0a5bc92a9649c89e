"""The rules again, as plainly and slowly as they can be put. Cards are text, and no engine code is used."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations


def deck(decks=1):
    numbered = [f"{colour}{number}" for colour in "RBGY" for number in range(1, 13)]
    return (numbered * 2 + ["W"] * 8 + ["S"] * 4) * decks


def is_group(kind, size, cards, *, natural_each=False, guess_colours=False):
    naturals = [card for card in cards if card != "W"]
    if len(cards) < size or "S" in cards or (natural_each and not naturals):
        return False
    if kind.startswith("color"):
        colours = {card.rstrip("0123456789") for card in naturals}
        if len(colours - {""}) > 1 or ("" in colours and not guess_colours):
            return False
    numbers = [int(card.lstrip("RBGY")) for card in naturals]
    if kind.endswith("run"):
        spans = [range(start, start + len(cards)) for start in range(1, 14 - len(cards))]
        return len(set(numbers)) == len(numbers) and any(all(n in span for n in numbers) for span in spans)
    if kind.endswith("evenodd"):
        return len({number % 2 for number in numbers}) <= 1
    return kind == "color" or len(set(numbers)) <= 1


def is_meld(groups, cards, **options):
    """Whether exactly these cards make the groups, trying every way to share them out."""

    @cache
    def share(todo, left):
        if len(todo) == 1:
            return is_group(*todo[0], left, **options)
        most = len(left) - sum(size for _, size in todo[1:])
        piles = {pile for size in range(todo[0][1], most + 1) for pile in combinations(left, size)}
        return any(
            share(todo[1:], tuple(sorted((Counter(left) - Counter(pile)).elements())))
            for pile in piles
            if is_group(*todo[0], pile, **options)
        )

    return set(cards) != {"W"} and share(tuple(groups), tuple(sorted(cards)))


def are_groups(groups, piles, **options):
    return any(set(pile) != {"W"} for pile in piles) and any(
        all(is_group(*group, pile, **options) for group, pile in zip(groups, order, strict=True))
        for order in permutations(piles)
    )


def verdict(check, groups, cards, natural_each):
    if check(groups, cards, natural_each=natural_each):
        return "legal"
    return "undecided" if check(groups, cards, natural_each=natural_each, guess_colours=True) else "illegal"


def kind_of(card):
    return {"W": "wild", "S": "skip"}.get(card) or ("low" if int(card.lstrip("RBGY")) < 10 else "high")


def points(cards, values):
    prices = [(card, values[kind_of(card)]) for card in cards]
    return sum(int(card.lstrip("RBGY")) if price == "face" else price for card, price in prices)


def holdings(supply, counts):
    """Every handful of these sizes that the supply, a Counter, allows."""
    for count in counts:
        for cards in combinations_with_replacement(sorted(+supply), count):
            if Counter(cards) <= supply:
                yield cards


def supply(values, decks=1):
    """The deck by number. Numbers that cost the same are counted as 1s or 10s."""

    def face(card):
        kind = kind_of(card)
        return card.lstrip("RBGY") if values[kind] == "face" else {"low": "1", "high": "10"}.get(kind, card)

    return Counter(map(face, deck(decks)))


def can_hold_together(left, values, players):
    """Whether each (total, card counts) can be taken from what is left."""
    ways = [
        [Counter(cards) for cards in holdings(left, counts) if points(cards, values) == total]
        for total, counts in players
    ]

    @cache
    def take(player, cards):
        rest = Counter(dict(cards))
        return player == len(ways) or any(
            take(player + 1, frozenset((rest - way).items())) for way in ways[player] if way <= rest
        )

    return take(0, frozenset(left.items()))


class Sheet:
    """A game kept as on paper: a line per player, in seat order."""

    def __init__(self, phases, progress, seats, dealer):
        self.phases, self.progress = phases, progress
        self.lines = [self._line(seat) for seat in seats]
        self.tied, self.winners = [], []
        self.chosen, self.dealt_last = self.line(dealer), None

    def _line(self, seat, done=(), total=0):
        return {"seat": seat, "done": list(done), "total": total, "left": False, "sits_out": None}

    def line(self, seat):
        return next(line for line in self.lines if line["seat"] == seat)

    @property
    def present(self):
        return [line for line in self.lines if not line["left"]]

    @property
    def playing(self):
        return self.tied or [line["seat"] for line in self.present if line["sits_out"] is None]

    @property
    def dealer(self):
        at = self.lines.index(self.chosen) if self.chosen else self.lines.index(self.dealt_last) + 1
        while self.lines[at % len(self.lines)]["seat"] not in self.playing:
            at += 1
        return self.lines[at % len(self.lines)]["seat"]

    def join(self, seat, done, total):
        self.lines.append(self._line(seat, done, total))

    def hand(self, results):
        """`results` maps a seat to (out, the phase laid or None, points)."""
        self.chosen, self.dealt_last = None, self.line(self.dealer)
        if self.tied:
            self.winners = [seat for seat, (out, _, _) in results.items() if out]
            return
        for line in self.present:
            _, laid, cost = results.get(line["seat"], (False, None, line["sits_out"]))
            line["total"] += cost
            line["sits_out"] = None
            if self.progress == "everyone_advances" or laid:
                line["done"].append(laid if self.progress == "any_order" else self.phases[len(line["done"])])
        finishers = [line for line in self.present if sorted(line["done"]) == sorted(self.phases)]
        best = [a["seat"] for a in finishers if all(a["total"] <= b["total"] for b in finishers)]
        if len(best) > 1 and self.progress != "everyone_advances":
            self.tied = best
        else:
            self.winners = best

    def _ahead(self, a, b):
        if a["left"] != b["left"]:
            return b["left"]
        if (a["seat"] in self.winners) != (b["seat"] in self.winners):
            return a["seat"] in self.winners
        if self.progress != "everyone_advances" and len(a["done"]) != len(b["done"]):
            return len(a["done"]) > len(b["done"])
        return a["total"] < b["total"]

    def standings(self):
        return [
            (b["seat"], tuple(b["done"]), b["total"], 1 + sum(self._ahead(a, b) for a in self.lines))
            for b in self.lines
        ]
