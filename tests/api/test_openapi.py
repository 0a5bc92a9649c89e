import re

import pytest
from openapi_spec_validator import validate

from scorekeeper.web.access import Role
from tests.support.openapi import (
    check_answer,
    check_json,
    described_path,
    examples_of,
    operation_of,
    served_description,
)
from tests.support.world import World, routes

SAVING = {"query_string": {"dry_run": "0"}}


@pytest.fixture
def api_routes(app):
    return [route for route in routes(app) if route.is_api]


def test_it_is_valid_openapi():
    validate(served_description())


def test_it_describes_every_route_and_no_other(app, api_routes):
    described = {
        (path, method) for path, methods in served_description()["paths"].items() for method in methods
    }
    assert {(described_path(route), route.method.lower()) for route in api_routes} == described
    for route in api_routes:
        needs_key = app.view_functions[route.endpoint].policy.role > Role.STRANGER
        assert bool(operation_of(served_description(), route)["security"]) is needs_key, route


def test_every_example_works_and_is_answered_as_described(api, api_routes):
    for route in api_routes:
        operation = operation_of(served_description(), route)
        for request in examples_of(operation):
            game = api.play(api.start("Ann", "Ben", "Cy"), (0, 15, 60))
            values = {given["name"]: given["example"] for given in operation["parameters"]}
            if "change_id" in values:
                api.call("POST", f"/games/{game['id']}/changes", {"kind": "leave", "player": "Cy"})
            if "import_id" in values:
                api.call(
                    "POST",
                    "/imports",
                    **examples_of(served_description()["paths"]["/imports"]["post"])[0] | SAVING,
                )
            path = described_path(route).format_map(values | {"game_id": game["id"]})
            response = api.call(route.method, path, **request)
            assert response.status_code < 300, (route, response.json)
            check_answer(route, response)
            if "json" in request:
                check_json(operation["requestBody"]["content"]["application/json"]["schema"], request["json"])


def test_every_field_that_a_body_may_have_is_described(api, api_routes):
    game = api.start()
    for route in api_routes:
        content = operation_of(served_description(), route).get("requestBody", {}).get("content", {})
        schema = content.get("application/json", {}).get("schema", {})
        if "properties" in schema:
            path = described_path(route).format(game_id=game["id"], number=1)
            problems = api.call(route.method, path, {"unheard_of": 1}).json["problems"]
            missing = {problem["field"] for problem in problems if problem["code"] == "field_missing"}
            [refusal] = [problem["message"] for problem in problems if problem["code"] == "unknown_key"]
            assert missing == set(schema["required"]), route
            assert set(re.findall(r"\w+", refusal.rpartition(":")[2])) == set(schema["properties"]), route


def test_games_in_every_state_are_as_described(app, api_routes):
    [listing] = [route for route in api_routes if route.endpoint == "api_games.index"]
    response = World(app).api.call("GET", "/games")
    assert {game["status"] for game in response.json["games"]} == {"playing", "tiebreak", "finished"}
    check_answer(listing, response)


def test_refusals_are_as_described(app, api_routes):
    world = World(app)
    for route in api_routes:
        path = world.path(route).removeprefix("/api/v1")
        operation = operation_of(served_description(), route)
        takes_json = "application/json" in operation.get("requestBody", {}).get("content", {})
        for request, status in (
            ({"headers": {"Authorization": ""}}, operation["security"] and 401),
            ({"data": "{"}, takes_json and 400),
            ({"data": " " * 300_000}, takes_json and 413),
            ({}, None),
        ):
            response = world.api.call(route.method, path, **request)
            check_answer(route, response)
            if status:
                assert response.status_code == status, route
