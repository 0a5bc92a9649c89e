"""Cards and their text form."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from .problems import N_, Problem, Refused, quote

NUMBERS = range(1, 13)
LOW_NUMBERS = range(1, 10)
HIGH_NUMBERS = range(10, 13)
MAX_CARDS = 30

TOO_MANY_CARDS = Problem.of("too_many_cards", N_("That is too many cards: at most %(limit)s at once."))
UNREADABLE_CARD = Problem.of(
    "unreadable_card", N_("“%(text)s” is not a card. Cards are 1 to 12, W for Wild and S for Skip.")
)
NUMBER_NEEDED = Problem.of(
    "number_needed", N_("The card's number matters here, so “%(text)s” is not enough.")
)


class Colour(StrEnum):
    RED = "R"
    BLUE = "B"
    GREEN = "G"
    YELLOW = "Y"


class Kind(StrEnum):
    """The four classes of card, by what they cost."""

    LOW = "low"
    HIGH = "high"
    SKIP = "skip"
    WILD = "wild"


@dataclass(frozen=True, slots=True)
class Card:
    """A card, as far as it is known: a natural card may lack its colour, or even its number."""

    kind: Kind
    number: int | None = None
    colour: Colour | None = None

    @property
    def natural(self) -> bool:
        """Whether this is a numbered card, rather than a Wild or a Skip."""
        return self.kind in (Kind.LOW, Kind.HIGH)

    def __str__(self) -> str:
        if self.number:
            return f"{self.colour or ''}{self.number}"
        return {Kind.WILD: "W", Kind.SKIP: "S"}.get(self.kind, self.kind.value)


WILD = Card(Kind.WILD)
SKIP = Card(Kind.SKIP)

_WORDS = {"w": WILD, "wild": WILD, "s": SKIP, "skip": SKIP, "low": Card(Kind.LOW), "high": Card(Kind.HIGH)}
_COLOURS = {word.lower(): colour for colour in Colour for word in (colour.name, colour.value)}
_COLOURS["purple"] = Colour.BLUE
_NUMBERED = re.compile(r"([a-z]*)(1[0-2]|0?[1-9])([a-z]*)")


def natural(number: int, colour: Colour | None = None) -> Card:
    """Return the card with this number."""
    return Card(Kind.LOW if number in LOW_NUMBERS else Kind.HIGH, number, colour)


def parse_groups(text: str, limit: int = MAX_CARDS) -> list[list[Card]]:
    """Return the cards of each group, where `+` separates groups. Cards are as for `parse_cards`.

    Raises `Refused` for each word that is no card, or if there are more than `limit` cards.

    >>> [len(group) for group in parse_groups("7 7 W + 1 2 3 4")]
    [3, 4]
    """
    # Most results name no cards, and an import asks about every one.
    if not text:
        return []
    if len(text) > limit * 20:
        raise Refused(TOO_MANY_CARDS.adding(limit=limit))
    parts = [_words(part) for part in unicodedata.normalize("NFKC", text).split("+")]
    unreadable = dict.fromkeys(quote(word) for part in parts for word in part if _read(word) is None)
    if unreadable:
        raise Refused(*(UNREADABLE_CARD.adding(text=word) for word in list(unreadable)[:limit]))
    if sum(map(len, parts)) > limit:
        raise Refused(TOO_MANY_CARDS.adding(limit=limit))
    return [[card for word in part if (card := _read(word))] for part in parts if part]


def parse_cards(text: str, limit: int = MAX_CARDS) -> list[Card]:
    """Return the cards in a text, separated by spaces or commas.

    A card is `7`, `R7`, `7r`, `red 7`, `W`, `wild`, `S` or `skip`, in any letter case. `low` and `high` stand
    for a 1 to 9 and a 10 to 12 whose number does not matter.
    `purple` is read as blue, `blue wild` as a Wild, and `blue skip` as a Skip.

    Raises `Refused` for each word that is no card, or if there are more than `limit` cards.

    >>> [str(card) for card in parse_cards("red 7, 12 wild")]
    ['R7', '12', 'W']
    """
    return [card for group in parse_groups(text, limit) for card in group]


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def format_groups(groups: Iterable[Iterable[Card]]) -> str:
    return " + ".join(map(format_cards, groups))


def require_numbers(cards: Iterable[Card]) -> None:
    """Raise `Refused` if any card is only `low` or `high`."""
    for card in cards:
        if card.natural and card.number is None:
            raise Refused(NUMBER_NEEDED.adding(text=str(card)))


def _words(text: str) -> list[str]:
    """Split the text into one item for each card, keeping a colour with its number."""
    words: list[str] = []
    for piece in re.split(r"[,;]", text):
        tokens = piece.split()
        last = next((word for word in map(str.lower, reversed(tokens)) if word not in _WORDS), "")
        either_way = [_pair_colours(tokens, follows) for follows in (last in _COLOURS, last not in _COLOURS)]
        words += next((paired for paired in either_way if all(map(_read, paired))), either_way[0])
    return words


def _pair_colours(tokens: list[str], colour_follows: bool) -> list[str]:
    """Return the tokens with each colour joined to its number, and without a Wild's or a Skip's."""
    words, rest = [], list(tokens)
    while rest:
        pair = rest[1::-1] if colour_follows else rest[:2]
        joined = len(pair) == 2 and pair[0].lower() in _COLOURS and pair[1].isdigit()
        if not (rest[0].lower() in _COLOURS and rest[1:] and _read(rest[1]) in (WILD, SKIP)):
            words.append(" ".join(rest[: 1 + joined]))
        del rest[: 1 + joined]
    return words


def _read(word: str) -> Card | None:
    word = word.lower().replace(" ", "")
    match = _NUMBERED.fullmatch(word)
    if not match:
        return _WORDS.get(word)
    before, number, after = match.groups()
    colour = before or after
    if (before and after) or (colour and colour not in _COLOURS):
        return None
    return natural(int(number), _COLOURS.get(colour))
