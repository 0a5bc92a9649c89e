"""Reads JSON from a file, naming the path of whatever makes no sense."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...models import Json
from ...rules.problems import Refused, quote, refuse
from ..limits import MAX_JSON_CONTAINERS, MAX_JSON_TEXTS, MAX_JSON_VALUES

_CHUNK = 1 << 18


def parse_json(text: str) -> Any:
    """Return the parsed text. Raises `Refused` if it is damaged, repeats a key or holds too much."""
    if len(text) > MAX_JSON_CONTAINERS:
        _check_json_size(text)
    try:
        return json.loads(text, object_pairs_hook=_object)
    except Refused:
        raise
    except json.JSONDecodeError as error:
        raise refuse("json_damaged", line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError):  # a number of thousands of digits, or nesting as deep
        raise refuse("not_scores") from None


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def expect_object(field: str, value: object) -> Json:
    """Return the value, or an empty object for None. Raises `Refused` if it is no object."""
    if value is not None and not isinstance(value, dict):
        raise refuse("expected_object", field=field)
    return value or {}


def expect_list(field: str, value: object, limit: int | None = None) -> list[Any]:
    """Return the value, or an empty list for None. Raises `Refused` if it is no list, or too long."""
    if value is not None and not isinstance(value, list):
        raise refuse("expected_list", field=field)
    if value and limit and len(value) > limit:
        raise refuse("too_many_entries", field=field, limit=limit)
    return value or []


@contextmanager
def within(path: str) -> Iterator[None]:
    """Add `path` to the problems of a refusal that is raised inside the block."""
    try:
        yield
    except Refused as refused:
        paths = [".".join(filter(None, [path, p.params.get("within")])) for p in refused.problems]
        moved = zip(refused.problems, paths, strict=True)
        raise Refused(*(replace(p, params={**p.params, "within": full}) for p, full in moved)) from None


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
                "json_too_large", containers=MAX_JSON_CONTAINERS, values=MAX_JSON_VALUES, texts=MAX_JSON_TEXTS
            )


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set[str]()
        for key, _ in pairs:
            if key in seen:
                raise refuse("repeated_key", key=quote(key))
            seen.add(key)
    return found
