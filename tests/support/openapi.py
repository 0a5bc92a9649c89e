"""Holds real answers against the API's description."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from jsonschema import Draft202012Validator

from scorekeeper import create_app
from scorekeeper.settings import Settings


@cache
def served_description():
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        app = create_app(Settings(Path(folder), jobs=False))
        return app.test_client().get("/api/v1/openapi.json").json


def described_path(route):
    return re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route.rule.rule.removeprefix("/api/v1"))


def operation_of(description, route):
    return description["paths"][described_path(route)][route.method.lower()]


def examples_of(operation):
    """As the arguments of a test client's request."""
    query = {given["name"]: given["example"] for given in operation["parameters"] if given["in"] == "query"}
    content = operation.get("requestBody", {}).get("content", {})
    if "multipart/form-data" in content:
        sheet = content["multipart/form-data"]["example"]["file"]
        bodies = [{"data": {"file": (BytesIO(sheet.encode()), "scores.csv")}}]
    else:
        examples = content.get("application/json", {}).get("examples", {})
        bodies = [{"json": example["value"]} for example in examples.values()]
    return [{"query_string": query, **body} for body in bodies or [{}]]


def check_answer(route, response):
    answers = operation_of(_strict_description(), route)["responses"]
    assert str(response.status_code) in answers, f"{route} is not said to answer {response.status_code}"
    check_json(answers[str(response.status_code)]["content"][response.mimetype]["schema"], response.json)


def check_json(schema, value):
    Draft202012Validator({**schema, "components": _strict_description()["components"]}).validate(value)


@cache
def _strict_description():
    """Clients must allow for new fields, but here a field that is not described is a fault."""

    def strict(node):
        if isinstance(node, dict):
            closed = {"additionalProperties": False} if "properties" in node else {}
            return closed | {key: strict(value) for key, value in node.items()}
        return [strict(item) for item in node] if isinstance(node, list) else node

    return strict(served_description())
