"""What one request draws never reaches another."""

import pytest
from jinja2.defaults import DEFAULT_FILTERS
from jinja2.nodes import Const, Filter, Impossible

from tests.support.clients import Visitor


def is_folded(environment, name, value):
    call = Filter(Const(value), name, [], [], None, None).set_environment(environment)
    try:
        call.as_const()
    except Impossible:
        return False
    return True


def test_no_filter_of_ours_is_worked_out_when_a_template_is_compiled(app):
    environment = app.jinja_env
    ours = environment.filters.keys() - DEFAULT_FILTERS.keys()
    assert {"colour_name", "decimalformat"} <= ours and is_folded(environment, "upper", "b")
    with app.test_request_context():
        assert not [name for name in ours for value in ("B", 5, ()) if is_folded(environment, name, value)]


@pytest.mark.own_app
def test_a_german_ravensburger_phone_leaves_the_english_referee_alone(app, api):
    app.jinja_env.bytecode_cache = None
    purple, classic = api.start(edition="ravensburger"), api.start()
    german = Visitor(app, api.link).get(f"/games/{purple['id']}/referee", headers={"Accept-Language": "de"})
    english = Visitor(app, api.link).get(f"/games/{classic['id']}/referee")
    assert "Lila" in german.text and english.status_code == 200 and "Lila" not in english.text
