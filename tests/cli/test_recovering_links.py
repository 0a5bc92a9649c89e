import re

import pytest

from scorekeeper.settings import NewFamilies
from tests.support.clients import Api, Visitor, words


def link_in(outcome):
    return re.search(r"http://scores\.test(/join/\S+)", outcome.output)[1]


@pytest.mark.both_databases
def test_the_only_family_needs_no_naming(run_command, api):
    assert link_in(run_command("link")) == api.link


def test_a_family_is_found_by_id_or_name(run_command, app, api):
    other = Api(app, "The Müllers")
    other.start()
    assert link_in(run_command("link", "--family", "the müllers")) == other.link
    assert link_in(run_command("link", "--family", api.id)) == api.link
    assert run_command("link").error.startswith("Several families match")
    assert run_command("link", "--family", "nobody").error.startswith("No family matches")
    listing = run_command("families").output
    assert re.search(rf"{other.id} .* 1 games  The Müllers", listing)
    assert other.key not in listing


def test_replacing_shuts_out_the_old_link(run_command, app, api, member):
    api.start("Zoë", "Ben")
    new = link_in(run_command("link", "--replace"))
    assert api.call("GET", "/games").status_code == 401
    assert "Zoë" not in words(member.get("/"))
    assert "Zoë" in words(Visitor(app, new).get("/"))


def test_before_the_first_start_there_is_nothing_to_recover(run_command):
    assert run_command("link").error.startswith("There is no family yet")


def test_a_family_can_be_added_to_a_closed_server(run_command, make_app):
    link = link_in(run_command("add-family", "Lees", NEW_FAMILIES="closed"))
    assert "Lees" in words(Visitor(make_app(new_families=NewFamilies.CLOSED), link).get("/"))
    assert "60" in run_command("add-family", "x" * 61).error
