"""Reads typed or dictated cards, such as "three 7s, eleven, eleven, wild", in each of the app's languages."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from itertools import groupby, product

from ..cards import (
    MAX_CARDS,
    NUMBERS,
    SKIP,
    TOO_MANY_CARDS,
    UNREADABLE_CARD,
    WILD,
    Card,
    Colour,
    natural,
    parse_cards,
    parse_groups,
)
from ..problems import N_, Refused, quote, refuse
from .vocabulary import VOCABULARIES

_LONGEST_PHRASE = 3
# A full stop between digits stays in its word, so that "7.5" is refused rather than read as two cards.
_TOKEN = re.compile(r"[+,;&!?\n–×*]|(?:[^\s+,;&.!?–×*]|(?<=\d)\.(?=\d))+|\.")
_TIMES = re.compile(r"(?<=\d)x(?=\d|\b|[rbgyws])|\bx(?=\d)", re.IGNORECASE)
_RANGE_DASH = re.compile(r"(?<=\d) ?- ?(?=[rbgy]?\d)", re.IGNORECASE)
_WORD_DASH = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")


class WordKind(Enum):
    CARD = auto()
    COLOUR = auto()
    COUNT = auto()
    TIMES = auto()
    THROUGH = auto()
    PLUS = auto()
    PAUSE = auto()
    FILLER = auto()


@dataclass(frozen=True)
class DictatedWord:
    role: WordKind
    #: As it was typed.
    text: str = ""
    card: Card = WILD
    colour: Colour | None = None
    count: int = 1
    #: Some words are both: "Joker" in German, every number in French.
    singular: bool = True
    plural: bool = False
    #: Card text such as `7` or `R7`, rather than a word of the language.
    plain: bool = False


def read_words(text: str, language: str) -> list[DictatedWord]:
    """Return the words of a text, without fillers. Raises `Refused` for each word that is unknown."""
    text = _TIMES.sub("×", unicodedata.normalize("NFKC", text))
    tokens = _TOKEN.findall(_WORD_DASH.sub(" ", _RANGE_DASH.sub("–", text)))
    words, unreadable = [], []
    while tokens:
        length, word = _next_word(tokens, _lexicon(language))
        typed = " ".join(tokens[:length])
        del tokens[:length]
        if not word:
            unreadable.append(quote(typed))
        elif word.role is not WordKind.FILLER:
            words.append(replace(word, text=typed))
    if unreadable:
        texts = list(dict.fromkeys(unreadable))[:MAX_CARDS]
        raise Refused(*(UNREADABLE_CARD.adding(text=typed) for typed in texts))
    return words


def _next_word(tokens: list[str], lexicon: dict[str, DictatedWord]) -> tuple[int, DictatedWord | None]:
    for length in range(min(_LONGEST_PHRASE, len(tokens)), 0, -1):
        if word := lexicon.get(_fold("_".join(tokens[:length]))):
            return length, word
    with suppress(Refused):
        return 1, DictatedWord(WordKind.CARD, card=parse_cards(tokens[0])[0], plain=True)
    return 1, None


def _fold(word: str) -> str:
    """Return the word in lower case, without accents or apostrophes."""
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")


@cache
def _lexicon(language: str) -> dict[str, DictatedWord]:
    spoken = VOCABULARIES[language]
    lexicon = {"\n": DictatedWord(WordKind.PAUSE)}

    def add(words: str, meaning: DictatedWord) -> None:
        for key in map(_fold, words.split()):
            both = meaning.plural and key in lexicon and lexicon[key].singular
            lexicon[key] = replace(meaning, singular=True) if both else meaning

    cards = [*map(natural, NUMBERS), WILD, SKIP]
    singulars = [*spoken.numbers.split(","), spoken.wild, spoken.skip]
    plurals = [*spoken.number_plurals.split(","), spoken.wilds, spoken.skips]
    for card, singular, plural in zip(cards, singulars, plurals, strict=True):
        add(singular, DictatedWord(WordKind.CARD, card=card))
        digits = [f"{card}{ending}" for ending in spoken.digit_endings.split() if card.number]
        add(" ".join([plural, *digits]), DictatedWord(WordKind.CARD, card=card, singular=False, plural=True))
    for colour, words in spoken.colours.items():
        add(f"{words} {colour.name} {colour.value}", DictatedWord(WordKind.COLOUR, colour=colour))
    for count, words in spoken.counts.items():
        add(words, DictatedWord(WordKind.COUNT, count=count))
    add(f"× * x {spoken.times}", DictatedWord(WordKind.TIMES))
    add(f"– {spoken.through}", DictatedWord(WordKind.THROUGH))
    add(f"+ {spoken.plus}", DictatedWord(WordKind.PLUS))
    add(f", ; & . ! ? {spoken.pauses}", DictatedWord(WordKind.PAUSE))
    add(spoken.fillers, DictatedWord(WordKind.FILLER))
    return lexicon


LANGUAGES = tuple(VOCABULARIES)
#: Beyond this, a number before a card that may be singular is far likelier to be a card too.
_LIKELY_COUNT = 6


def read_dictation(text: str, language: str = "en") -> list[list[Card]]:
    """Return the cards of each group, as `parse_groups` does, from words in one of `LANGUAGES`.

    Any other language is read as English.

    Raises `Refused` for words that are no cards, a plural without a count, or more than 30 cards.

    >>> [[str(card) for card in group] for group in read_dictation("three sevens plus four to six, wild")]
    [['7', '7', '7'], ['4', '5', '6', 'W']]
    """
    try:
        return parse_groups(text)
    except Refused as refused:
        if refused.problems[0].code != "unreadable_card":
            raise
    language = re.split("[-_]", language.lower())[0]
    language = language if language in VOCABULARIES else "en"
    follows = VOCABULARIES[language].colour_follows
    groups = [
        [card for clause in _split(part, WordKind.PAUSE) for card in _cards(_join_colours(clause, follows))]
        for part in _split(read_words(text, language), WordKind.PLUS)
    ]
    if sum(map(len, groups)) > MAX_CARDS:
        raise Refused(TOO_MANY_CARDS.adding(limit=MAX_CARDS))
    return [group for group in groups if group]


def _split(words: Sequence[DictatedWord], role: WordKind) -> list[list[DictatedWord]]:
    return [list(part) for between, part in groupby(words, lambda word: word.role is role) if not between]


def _join_colours(clause: Sequence[DictatedWord], usually_follows: bool) -> list[DictatedWord]:
    """Give each colour to the number beside it. One clause names all its colours on the same side."""
    at = [i for i, word in enumerate(clause) if word.role is WordKind.COLOUR]
    bare = {i for i, word in enumerate(clause) if word.card.number and not word.card.colour}
    # Skips are printed blue, and some decks' Wilds in colours. Those mean nothing.
    special = {i for i, word in enumerate(clause) if word.role is WordKind.CARD and word.card in (WILD, SKIP)}
    # In "two blue wilds" the number is a count.
    numbers_first = [bare] if all(clause[i].singular for i in special) else []
    for takers, side in product((*numbers_first, bare | special), (-1, 1) if usually_follows else (1, -1)):
        if all(i + side in takers for i in at):
            words = list(clause)
            for i in (i for i in at if i + side in bare):
                word = words[i + side]
                words[i + side] = replace(word, card=replace(word.card, colour=clause[i].colour))
            return [word for word in words if word.role is not WordKind.COLOUR]
    raise _unreadable(clause)


def _cards(words: Sequence[DictatedWord]) -> list[Card]:
    cards: list[Card] = []
    rest, listing = list(words), False
    while rest:
        roles = [word.role for word in rest[:3]]
        if roles == [WordKind.CARD, WordKind.THROUGH, WordKind.CARD]:
            used, found = 3, _run(rest[:3])
        elif roles == [WordKind.CARD, WordKind.TIMES, WordKind.CARD] and _count(rest[0]):
            used, found = 3, [rest[2].card] * _count(rest[0])
        elif roles == [WordKind.COUNT, WordKind.CARD, WordKind.THROUGH] and rest[0].count == 1:
            used, found = 1, []
        elif roles[:2] == [WordKind.COUNT, WordKind.CARD]:
            used, found = 2, [rest[1].card] * rest[0].count
        elif roles[:2] == [WordKind.CARD, WordKind.CARD] and _is_count(rest, listing):
            used, found = 2, [rest[1].card] * _count(rest[0])
        elif roles[0] is not WordKind.CARD:
            raise _unreadable(words)
        elif not rest[0].singular:
            raise refuse(
                "count_needed",
                N_("How many “%(text)s”? Put the count first, as in “three 7s”."),
                text=quote(rest[0].text),
            )
        else:
            used, found = 1, [rest[0].card]
        listing = used == 1
        cards += found
        del rest[:used]
    return cards


def _count(word: DictatedWord) -> int:
    """Return the count that this word would mean, or 0 if it cannot be one."""
    return word.card.number or 0 if word.singular and not word.card.colour else 0


def _is_count(words: Sequence[DictatedWord], listing: bool) -> bool:
    """Return whether the first word counts the second. `listing` means that a single card came before."""
    count, card, *after = words
    if not _count(count) or not card.singular:
        return bool(_count(count))
    if count.plain or listing or _count(count) > _LIKELY_COUNT:
        return False
    # "Vier Joker sechs sieben" is a run, but "zwei Joker drei Achten" is five cards.
    if after and after[0].role is not WordKind.COUNT and (len(after) < 2 or after[1].singular):
        return False
    if _count(count) == 1:
        return card.card.number != 2
    # Where numbers have no plural, speech recognition writes "trois 7".
    return card.plural or (card.plain and count.plural)


def _run(words: Sequence[DictatedWord]) -> list[Card]:
    first, last = words[0].card, words[2].card
    if not first.number or not last.number or len({first.colour, last.colour} - {None}) > 1:
        raise _unreadable(words)
    step = 1 if first.number <= last.number else -1
    return [natural(n, first.colour or last.colour) for n in range(first.number, last.number + step, step)]


def _unreadable(words: Sequence[DictatedWord]) -> Refused:
    return Refused(UNREADABLE_CARD.adding(text=quote(" ".join(word.text for word in words))))
