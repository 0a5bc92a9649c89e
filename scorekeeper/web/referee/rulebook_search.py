"""Finds the articles that best answer a few words, or a whole question."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from math import log

from babel import Locale

from ...i18n.disputes import Article
from ...i18n.rulebook import stop_words
from ...i18n.translate import _, language

MAX_QUERY_LENGTH = 200
#: What a word counts for in an article's title, among its keywords, and in its text.
_WEIGHTS = (4, 3, 1)
#: Articles that score less than this share of the best one are left out.
_GOOD_ENOUGH = 0.5


def search(articles: Sequence[Article], query: str) -> list[Article]:
    """Return the articles that answer the query, best first. A word counts for more the rarer it is."""
    fields = [
        [_stems(text) for text in (each.title, each.keywords, " ".join([*each.text, *each.conventions]))]
        for each in articles
    ]
    known = {stem for article in fields for field in article for stem in field}
    given = _stems(query[:MAX_QUERY_LENGTH])
    scores = [0.0] * len(articles)
    for stem in (given - _stems(stop_words())) or given:
        # A word that is found nowhere may be one that is still being typed.
        meant = (
            {stem} if stem in known or stem.isdigit() else {each for each in known if each.startswith(stem)}
        )
        weights = [
            max((weight for weight, field in zip(_WEIGHTS, article, strict=True) if field & meant), default=0)
            for article in fields
        ]
        rarity = log(1 + len(articles) / (1 + sum(map(bool, weights))))
        scores = [score + weight * rarity for score, weight in zip(scores, weights, strict=True)]
    ranked = sorted(zip(scores, articles, strict=True), key=lambda pair: -pair[0])
    return [article for score, article in ranked if score >= _GOOD_ENOUGH * ranked[0][0] > 0]


def _stems(text: str) -> set[str]:
    """Return the stems of the text's words. "Phase 8" counts as one word."""
    phase = re.escape(_("Phase").casefold())
    return {_stem(word, language()) for word in re.findall(rf"{phase} \d+|\w+", text.casefold())}


@lru_cache(maxsize=8192)
def _stem(word: str, code: str) -> str:
    # Imported late, because it loads some thirty languages.
    from snowballstemmer import stemmer

    stem = stemmer(str(Locale(code).english_name).lower()).stemWord(word)
    return "".join(c for c in unicodedata.normalize("NFKD", stem) if not unicodedata.combining(c))
