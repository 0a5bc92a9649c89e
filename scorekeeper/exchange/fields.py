"""Reads JSON from a file, naming the path of whatever makes no sense."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..models.base import Json
from ..rules.problems import Refused, quote, refuse


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except Refused:
        raise
    except json.JSONDecodeError as error:
        raise refuse("json_damaged", line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError):  # a number of thousands of digits, or nesting as deep
        raise refuse("not_scores") from None


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def an_object(field: str, value: object) -> Json:
    """Nothing counts as an empty one."""
    if value is not None and not isinstance(value, dict):
        raise refuse("expected_object", field=field)
    return value or {}


def a_list(field: str, value: object) -> list[Any]:
    """Nothing counts as an empty one."""
    if value is not None and not isinstance(value, list):
        raise refuse("expected_list", field=field)
    return value or []


@contextmanager
def within(path: str) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        paths = [".".join(filter(None, [path, p.params.get("within")])) for p in refused.problems]
        moved = zip(refused.problems, paths, strict=True)
        raise Refused(*(replace(p, params={**p.params, "within": full}) for p, full in moved)) from None


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set[str]()
        for key, _ in pairs:
            if key in seen:
                raise refuse("repeated_key", key=quote(key))
            seen.add(key)
    return found
