"""The clock is set back, as on a Raspberry Pi without a battery."""

import time

import pytest
from flask.sessions import SecureCookieSessionInterface

from tests.support.clients import words

DAY = 24 * 3600


@pytest.fixture
def shift_clock(monkeypatch):
    real = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: real() + seconds)


@pytest.mark.parametrize("seconds", [5, 3 * DAY, 2000 * DAY])
def test_a_phone_stays_in_and_its_forms_work(member, shift_clock, seconds):
    shift_clock(-seconds)
    page = member.get("/")
    assert "Testers" in words(page)
    assert f"Max-Age={400 * DAY}" in page.headers["Set-Cookie"]
    assert member.post("/language", {"language": "de"}).status_code == 200
    shift_clock(0)
    assert "Name der Familie" in words(member.get("/family"))


def test_a_cookie_that_flask_itself_signed_still_opens(app, member, shift_clock):
    """As version 1.0 signed them."""
    flasks = SecureCookieSessionInterface().get_signing_serializer(app)
    grants = flasks.loads(member.cookie.value)
    member.client.delete_cookie(member.cookie.key)
    member.client.set_cookie("scorekeeper", flasks.dumps(grants))
    shift_clock(-DAY)
    assert member.get("/family").status_code == 200
    shift_clock(401 * DAY)
    assert member.get("/family").status_code == 403
