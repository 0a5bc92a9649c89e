"""Parses a file's JSON, within limits that keep it from filling the memory."""

import json

from ..rules.problems import N_, Refused, quote, refuse
from .limits import not_scores

#: An export has at least 26 bytes to an object.
MAX_JSON_CONTAINERS, MAX_JSON_VALUES, MAX_JSON_TEXTS = 850_000, 2_500_000, 400_000
_CHUNK = 1 << 18


def parse_json(text: str) -> object:
    """Return the parsed text. Raises `Refused` if it is damaged, repeats a key or holds too much."""
    if len(text) > MAX_JSON_CONTAINERS:
        _check_json_size(text)
    try:
        return json.loads(text, object_pairs_hook=unique_keys)
    except Refused:
        raise
    except json.JSONDecodeError as error:
        raise refuse(
            "json_damaged",
            N_("This file is damaged or incomplete, at line %(line)s, character %(column)s."),
            line=error.lineno,
            column=error.colno,
        ) from None
    except (ValueError, RecursionError):  # a number of thousands of digits, or nesting as deep
        raise not_scores() from None


def _check_json_size(text: str) -> None:
    """Count before parsing, since three bytes of JSON can become ninety in memory."""
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    containers, values, texts, in_string = 0, 0, set[str](), False
    for start in range(0, len(unescaped), _CHUNK):
        pieces = unescaped[start : start + _CHUNK].split('"')
        structure = "".join(pieces[in_string::2])
        texts.update(pieces[not in_string :: 2])
        in_string ^= len(pieces) % 2 == 0
        containers += structure.count("[") + structure.count("{")
        values += structure.count(",")
        if containers > MAX_JSON_CONTAINERS or values > MAX_JSON_VALUES or len(texts) > MAX_JSON_TEXTS:
            raise refuse(
                "json_too_large",
                N_(
                    "A JSON file may have at most %(containers)s lists and objects, %(values)s values and"
                    " %(texts)s different texts."
                ),
                containers=MAX_JSON_CONTAINERS,
                values=MAX_JSON_VALUES,
                texts=MAX_JSON_TEXTS,
            )


def unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Return the pairs as a dict, refusing a repeated key, which would silently drop a score."""
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set[str]()
        for key, _ in pairs:
            if key in seen:
                raise refuse(
                    "repeated_key", N_("The key “%(key)s” appears twice in one object."), key=quote(key)
                )
            seen.add(key)
    return found
