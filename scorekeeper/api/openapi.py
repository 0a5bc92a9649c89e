"""The API's description in OpenAPI 3.1, gathered from its routes. Tests hold it against their answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import getdoc
from typing import Annotated, TypedDict, TypeVar

from flask import Blueprint, current_app
from werkzeug.routing import Rule

from ..rules.shapes import About, Schema, record_of, shape_of
from ..web.access import Role, needs
from ..web.http.errors import ProblemJson

bp = Blueprint("api_description", __name__)

View = TypeVar("View", bound=Callable[..., object])
PREFIX = "/api/v1"
_ERRORS = {
    400: "The body cannot be read",
    401: "No valid key",
    403: "This server takes no new family from the sender",
    404: "Not there, or another family's",
    409: "The game is not as the sender saw it",
    413: "The body is too large",
    422: "Bad input",
    429: "Too fast, or too much slow work is waiting; see Retry-After",
    503: "The database is away or full. Nothing was saved; send it again",
}
_PATH_EXAMPLES = {"game_id": "k3v9xq7m2h8d", "number": 1, "change_id": 2, "import_id": 1}


class ErrorJson(TypedDict):
    problems: Annotated[list[ProblemJson], About({"minItems": 1})]


@dataclass(frozen=True)
class Operation:
    """What a route's address, role and docstring do not say about it."""

    name: str
    #: The type of a good answer, or the schema of each media type.
    gives: object
    statuses: Mapping[int, str]
    #: A dataclass, or the request's whole `content`.
    body: type | Schema | None = None
    query: type | None = None
    #: Of the body and the query together.
    example: Mapping[str, object] = field(default_factory=dict)
    #: Besides those that follow from a body, a parameter or a key.
    errors: Sequence[int] = ()

    def __call__(self, view: View) -> View:
        vars(view)["operation"] = self
        return view


@bp.get("/openapi.json")
@needs(Role.STRANGER)
@Operation("describe", dict[str, object], {200: "OpenAPI 3.1"})
def describe_api() -> Schema:
    """Describe the API."""
    paths, schemas = dict[str, dict[str, object]](), dict[str, object]()
    for rule in current_app.url_map.iter_rules():
        if rule.rule.startswith(PREFIX):
            [method] = set(rule.methods or ()) - {"HEAD", "OPTIONS"}
            path = rule.rule.removeprefix(PREFIX).replace("<int:", "<").translate(str.maketrans("<>", "{}"))
            paths.setdefault(path, {})[method.lower()] = _with_references(_describe(rule), schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Scorekeeper",
            "version": "1",
            "description": (
                "Scores and rules of Phase 10. A null in a body is the same as leaving the field out, and an"
                " unknown field is refused. Answers may gain fields. Messages follow Accept-Language."
            ),
        },
        "servers": [{"url": PREFIX}],
        "paths": paths,
        "components": {
            "securitySchemes": {"familyKey": {"type": "http", "scheme": "bearer"}},
            "schemas": schemas,
        },
    }


def _describe(rule: Rule) -> Schema:
    view = current_app.view_functions[rule.endpoint]
    operation: Operation = vars(view)["operation"]
    needs_key, body = vars(view)["policy"].role > Role.STRANGER, operation.body
    query = record_of(operation.query).members if operation.query else {}
    parameters = [
        _parameter("path", name, shape_of(type(example)).schema(), example, True)
        for name, example in _PATH_EXAMPLES.items()
        if name in rule.arguments
    ] + [
        _parameter("query", name, member.shape.schema(), operation.example[name], member.required)
        for name, member in query.items()
    ]
    if isinstance(body, type):
        examples = {"usual": {"value": operation.example}}
        body = {"application/json": {"schema": shape_of(body).schema(), "examples": examples}}
    errors = {
        *operation.errors,
        *((400, 413, 422) if body else ()),
        *((401, 429, 503) if needs_key else ()),
        *((404,) if rule.arguments else ()),
        *((422,) if query else ()),
    }
    answers = {status: (text, operation.gives) for status, text in operation.statuses.items()}
    answers |= {status: (_ERRORS[status], ErrorJson) for status in sorted(errors)}
    return {
        "operationId": operation.name,
        "summary": (getdoc(view) or "").removesuffix("."),
        "security": [{"familyKey": []}] if needs_key else [],
        "parameters": parameters,
        **({"requestBody": {"required": True, "content": body}} if body else {}),
        "responses": {str(status): _response(*answer) for status, answer in answers.items()},
    }


def _parameter(place: str, name: str, schema: Schema, example: object, required: bool) -> Schema:
    return {"in": place, "name": name, "schema": schema, "example": example, "required": required}


def _response(text: str, gives: object) -> Schema:
    schemas = gives if isinstance(gives, dict) else {"application/json": shape_of(gives).schema()}
    return {"description": text, "content": {media: {"schema": schema} for media, schema in schemas.items()}}


def _with_references(node: object, schemas: dict[str, object]) -> object:
    """Return the description with each schema that has a title moved into `schemas`."""
    if isinstance(node, list):
        return [_with_references(item, schemas) for item in node]
    if not isinstance(node, Mapping):
        return node
    copy = {key: _with_references(value, schemas) for key, value in node.items()}
    if not isinstance(title := copy.get("title"), str):
        return copy
    # What a field says of itself belongs to that one use.
    own = {"description": copy.pop("description")} if "description" in copy and "properties" in copy else {}
    schemas.setdefault(title, copy)
    return {"$ref": f"#/components/schemas/{title}", **own}
