"""Finds the articles that best answer a few words, or a whole question."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import log

from babel import Locale

from ...i18n.disputes import Article
from ...i18n.rulebook import stop_words, synonyms
from ...i18n.translate import _, language

MAX_QUERY_LENGTH = 200
#: What a word counts for in an article's title, among its keywords, and in its text.
_WEIGHTS = (4, 4, 1)
#: What it counts for if every word of the title is in the query.
_TITLE_ASKED = 4
#: A house rule overrides a printed one that matches about as well.
_HOUSE_RULE = 1.25
#: Articles that score less than this share of the best one are left out.
_GOOD_ENOUGH = 0.5


def search(articles: Sequence[Article], query: str) -> list[Article]:
    """Return the articles that answer the query, best first. A word counts for more the rarer it is."""
    read = _reader()
    fields, idle = [_fields(article, read) for article in articles], read(stop_words())
    known = {stem for article in fields for field in article for stem in field}
    given = read(query[:MAX_QUERY_LENGTH])
    # Of two that match alike, the one whose own question was asked more nearly comes first.
    scores = [
        _TITLE_ASKED * len(given & title - idle) / max(1, len(title - idle)) for title, *_rest in fields
    ]
    for stem in (given - idle) or given:
        # A word that is found nowhere may be one that is still being typed.
        meant = {stem} if stem in known or stem.isdigit() else {s for s in known if s.startswith(stem)}
        weights = [
            max((weight for weight, field in zip(_WEIGHTS, article, strict=True) if field & meant), default=0)
            for article in fields
        ]
        rarity = log(1 + len(articles) / (1 + sum(weights) / max(_WEIGHTS)))
        scores = [score + weight * rarity for score, weight in zip(scores, weights, strict=True)]
    scores = [
        score * (_HOUSE_RULE if each.house else 1) for score, each in zip(scores, articles, strict=True)
    ]
    ranked = sorted(zip(scores, articles, strict=True), key=lambda pair: -pair[0])
    return [article for score, article in ranked if score >= _GOOD_ENOUGH * ranked[0][0] > 0]


def is_question(articles: Sequence[Article], words: Sequence[str]) -> bool:
    """Return whether these words, which are no cards, are mostly words of the rules rather than slips."""
    read = _reader()
    known = read(stop_words()).union(*(field for article in articles for field in _fields(article, read)))
    return bool(words) and 2 * sum(bool(read(word) & known) for word in words) >= len(words)


def _fields(article: Article, read: Callable[[str], set[str]]) -> list[set[str]]:
    # A phase is found by its number alone, since most questions have a "set", a "run" or a number in them.
    if article.phase:
        return [read(_("Phase %(number)s", number=article.phase.number)), read(article.keywords), set()]
    return [
        read(article.title),
        read(article.keywords),
        read(" ".join([*article.text, *article.conventions])),
    ]


def _reader() -> Callable[[str], set[str]]:
    """Return a function that gives the stems of a text's words, in the page's language.

    Synonyms get one stem, and "Phase 8" counts as one word.
    """
    code, word = language(), re.compile(rf"{re.escape(_('Phase').casefold())} \d+|\w+")

    def stems(text: str) -> list[str]:
        return [_stem(each, code) for each in word.findall(text.casefold())]

    same = {stem: alike[0] for alike in map(stems, synonyms()) for stem in alike}
    return lambda text: {same.get(stem, stem) for stem in stems(text)}


@lru_cache(maxsize=8192)
def _stem(word: str, code: str) -> str:
    # Imported late, because it loads some thirty languages.
    from snowballstemmer import stemmer

    stem = stemmer(str(Locale(code).english_name).lower()).stemWord(word)
    return "".join(c for c in unicodedata.normalize("NFKD", stem) if not unicodedata.combining(c))
