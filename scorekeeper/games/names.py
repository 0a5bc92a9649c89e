"""Names and other text that people type."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from ..rules.events import MAX_NAME, SAME_PLAYER
from ..rules.problems import N_, Problem, Refused, quote, refuse

# Control characters, lone surrogates and non-characters: a database, a page or a spreadsheet rejects each.
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# These would turn round the text that follows a name.
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069\ufeff]")

NAME_MISSING = Problem.of("name_missing", N_("A name cannot be empty."))


def clean_text(field: str, text: str, limit: int, *, lines: bool = False) -> str:
    """Return the text without stray spacing. Raises `Refused` if it is too long or cannot be stored."""
    if _UNSTORABLE.search(text):
        raise refuse(
            "unstorable_text",
            N_("“%(text)s” contains a control character, which cannot be stored."),
            field=field,
            text=quote(text),
        )
    text = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text))
    text = "\n".join(" ".join(line.split()) for line in (text.splitlines() if lines else [text])).strip()
    if len(text) > limit:
        raise refuse(
            "text_too_long",
            N_("“%(text)s” is too long: at most %(limit)s characters."),
            field=field,
            text=quote(text),
            limit=limit,
        )
    return text


def clean_name(text: str) -> str:
    name = clean_text("name", text, MAX_NAME)
    if not name_key(name):
        raise Refused(NAME_MISSING)
    return name


def name_key(name: str) -> str:
    """Return a key that is equal for two spellings of one name."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


def clean_names(texts: Sequence[str]) -> list[str]:
    """Return the cleaned names. Raises `Refused` with every bad or repeated one."""
    names, problems = dict[str, str](), list[Problem]()
    for text in texts:
        try:
            name = clean_name(text)
        except Refused as refused:
            problems += refused.problems
            continue
        if name_key(name) in names:
            problems.append(SAME_PLAYER.adding(player=name))
        names.setdefault(name_key(name), name)
    if problems:
        raise Refused(*problems)
    return list(names.values())


def distinct_initials(names: Sequence[str]) -> dict[str, str]:
    """Return each name's first letter, with a second one where that is shared.

    >>> list(distinct_initials(["Dad", "Grandma", "Grandpa"]).values())
    ['D', 'Gm', 'Gp']
    """
    sharing = Counter((name[0].upper(), letter) for name in names for letter in enumerate(name.lower()))
    found, taken = dict[str, str](), set[str]()
    for name in names:
        first, letters = name[0].upper(), list(enumerate(name.lower()))
        # The letter that the fewest others have in the same place tells the most.
        telling = [letter for _, letter in sorted(letters[1:], key=lambda each: sharing[first, each])]
        seconds = [""] if sharing[first, letters[0]] == 1 else [*filter(str.isalnum, telling), ""]
        found[name] = next((first + each for each in seconds if first + each not in taken), first)
        taken.add(found[name])
    return found
