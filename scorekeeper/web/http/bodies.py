"""Reads request bodies."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from flask import request

from ...importing.json_text import unique_keys
from ...rules.problems import N_, Problem, Refused
from ...rules.shapes import as_object, read_json, record_of
from .errors import HTTPError

MAX_DEPTH = 20

T = TypeVar("T")

_TOO_DEEP = Problem.of("too_deep", N_("The JSON is nested more than %(limit)s levels deep."), limit=MAX_DEPTH)


def read_body(cls: type[T]) -> T:
    """Return the JSON body as this dataclass declares it. Raises `Refused` with every problem."""
    return read_json(cls, json_body(), "body")


def read_query(cls: type[T], *, refuse_unknown: bool = False) -> T:
    """Return the query as this dataclass declares it. Raises `Refused` with every problem."""
    members = record_of(cls).members
    query: dict[str, object] = {
        key: value for key, value in request.args.items() if refuse_unknown or key in members
    }
    for key in query.keys() & members.keys():
        if members[key].shape.schema().get("type") == "integer":
            # objectthing else stays text, which is then refused.
            with suppress(ValueError):
                query[key] = int(request.args[key])
    return read_json(cls, query, "query")


def json_body() -> Mapping[str, object]:
    """Return the body as a JSON object, whatever the Content-Type: curl's default is not JSON's."""
    return json_object(request.get_data() or "{}", "body")


def json_object(source: str | bytes, field: str) -> Mapping[str, object]:
    """Return the JSON text's object. Raises `Refused` for anything else, or for one nested too deep."""
    try:
        body = json.loads(source, object_pairs_hook=unique_keys, parse_constant=_refuse_constant)
    except RecursionError:
        raise Refused(_TOO_DEEP) from None
    except Refused:
        raise
    except ValueError as error:
        problem = Problem.of("not_json", N_("The body is not JSON: %(cause)s"), cause=str(error)[:80])
        raise HTTPError(400, problem) from None
    level = [body]
    for _ in range(MAX_DEPTH):
        level = [child for item in level for child in _children(item)]
    if any(isinstance(item, dict | list) for item in level):
        raise Refused(_TOO_DEEP)
    return as_object(field, body)


def _children(item: object) -> list[object]:
    return list(item.values()) if isinstance(item, dict) else item if isinstance(item, list) else []


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")
