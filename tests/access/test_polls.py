"""Polls say whether a game has changed, to those who may still see it."""

import re
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from scorekeeper.models import Family, Game, db, now
from tests.support.clients import Visitor, csrf_token, poll_of

pytestmark = pytest.mark.both_databases


@pytest.fixture
def table(app, api, member):
    game = api.start("Ann", "Ben")
    live = f"/games/{game['id']}/live"
    guest, viewer = (Visitor(app, api.game_link(game, kind)) for kind in ("guest", "view"))
    phones = {"member": member, "guest": guest, "viewer": viewer}
    return SimpleNamespace(game=game, live=live, poll=poll_of(member, game), **phones)


def test_a_poll_is_empty_until_the_game_changes(api, table, stranger):
    answers = [table.guest.get(table.poll) for _ in range(3)]
    assert {(r.status_code, r.headers["Cache-Control"], "Set-Cookie" in r.headers) for r in answers} == {
        (204, "no-store", False)
    }
    assert stranger.get(table.poll).status_code == 404
    api.play(table.game, (0, 15))
    assert table.guest.get(table.poll).status_code == 200
    assert table.guest.get(table.poll + "0" * 30).status_code == 200


def test_a_poll_that_names_the_history_learns_of_other_games(api, table):
    history = re.search(r'"history": ?"(\w+)"', table.guest.get(table.live).text)[1]
    assert table.guest.get(f"{table.poll}&history={history}").status_code == 204
    api.play(api.start("Ann", "Ben", phases=[1]), (0, 15))
    assert table.guest.get(f"{table.poll}&history={history}").status_code == 200


@pytest.mark.parametrize(
    ("who", "change"),
    [
        ("member", update(Family).values(key="replaced")),
        ("guest", update(Game).values(guest_secret="replaced")),
        ("viewer", update(Game).values(view_secret="replaced")),
        ("viewer", update(Game).values(deleted_at=now())),
        ("guest", update(Family).values(deleted_at=now())),
    ],
)
def test_what_another_process_changes_shuts_a_poller_out_at_once(app, table, who, change):
    phone = getattr(table, who)
    assert [phone.get(path).status_code for path in (table.poll, table.poll, table.live)] == [204, 204, 200]
    with app.app_context():
        db.session.execute(change)
        db.session.commit()
    assert [phone.get(path).status_code for path in (table.poll, table.live)] == [404, 404]


def test_phones_see_the_same_game_with_their_own_token_and_role(app, api, table):
    game = api.play(api.start("Ann", "Ben", phases=[1]), (0, 60))
    live, other = f"/games/{game['id']}/live", Visitor(app, api.link)
    first, second = table.member.get(live), other.get(live)
    assert first.text.replace(csrf_token(first), "") == second.text.replace(csrf_token(second), "")
    assert "csrf_token" not in Visitor(app, api.game_link(game, "view")).get(live).text
    rematch = f"/games/{game['id']}/rematch"
    assert other.post(rematch, {"csrf_token": csrf_token(first)}).status_code == 400
    assert other.post(rematch, {"csrf_token": csrf_token(second)}).status_code == 200
