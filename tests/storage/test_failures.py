"""A full disk and a lost database: a friendly error, nothing half saved, and recovery without a restart."""

import errno
import os
import threading

import pytest
from sqlalchemy import event, make_url

from scorekeeper.api import games as api_games
from scorekeeper.models import db
from tests.storage.relay import Relay
from tests.support.apps import DATABASES
from tests.support.clients import Api, Visitor, codes, poll_of, words
from tests.support.processes import endless_hand, marks_in


@pytest.fixture(params=DATABASES)
def fragile(request, make_app, tmp_path):
    """An app, a way to take its database away, and a way to bring it back."""
    if request.param == "sqlite":
        here, away = tmp_path / "data", tmp_path / "unplugged"
        yield make_app(), lambda: here.rename(away), lambda: away.rename(here)
        return
    url = make_url(request.getfixturevalue("postgres_url"))
    with Relay((url.host, url.port or 5432)) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        relayed = url.set(host="127.0.0.1", port=relay.server_address[1]).render_as_string(False)
        yield make_app(database_url=relayed), relay.cut, lambda: setattr(relay, "connected", True)
        relay.shutdown()


def test_a_lost_database_is_said_plainly_and_recovered_from(fragile):
    app, lose, bring_back = fragile
    api = Api(app)
    member, game = Visitor(app, api.link), api.play(api.start("Ann", "Ben"), (0, 15))
    poll = poll_of(member, game)
    assert member.get(poll).status_code == 204
    lose()

    refused = api.send_hand(game, 20, 0, id="waiting")
    assert (refused.status_code, codes(refused)) == (503, ["storage_away"])
    assert refused.headers["Retry-After"] == "2"
    assert codes(member.get("/healthz")) == ["storage_away"]
    for path in (poll, "/", f"/games/{game['id']}", f"/games/{game['id']}/sheet", api.link):
        page = member.get(path)
        assert (page.status_code, "cannot be reached just now" in words(page)) == (503, True)
    form = member.post("/family", {"name": "Typed with care"})
    assert (form.status_code, 'value="Typed with care"' in form.text) == (503, True)

    bring_back()
    assert member.get("/healthz").status_code == 200
    assert len(api.play(game, (20, 0), id="waiting")["hands"]) == 2
    assert member.get(poll).status_code == 200
    assert "Ann" in words(member.get("/"))


@pytest.mark.skipif(os.name != "posix", reason="Windows lets nobody delete an open file")
def test_a_deleted_file_is_not_saved_into_and_a_restore_mends_it(api, run_command, tmp_path):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    run_command("backup", tmp_path / "saved.db")
    (tmp_path / "data" / "scorekeeper.db").unlink()
    assert api.send_hand(game, 20, 0).status_code == 503
    assert not (tmp_path / "data" / "scorekeeper.db").exists()
    assert run_command("restore", tmp_path / "saved.db").error is None
    assert len(api.play(game, (20, 0))["hands"]) == 2


@pytest.mark.own_app
def test_a_full_disk_is_said_plainly_and_recovered_from(app, api):
    game = api.start("Ann", "Ben")
    path = f"/games/{game['id']}/hands"

    def no_more_pages(connection, _record):
        connection.execute("PRAGMA max_page_count = 1")

    with app.app_context():
        engine = db.engine
    engine.dispose()
    event.listen(engine, "connect", no_more_pages)
    for mark in range(1, 200):
        if (refused := api.call("POST", path, endless_hand(mark))).status_code != 201:
            break
    assert (refused.status_code, codes(refused)) == (503, ["storage_full"])
    assert marks_in(api.game(game)) == list(range(1, mark))

    event.remove(engine, "connect", no_more_pages)
    # The limit lasts as long as the connection that it was set on.
    engine.dispose()
    assert marks_in(api.call("POST", path, endless_hand(mark)).json) == list(range(1, mark + 1))


def test_postgresqls_full_disk_reads_the_same(make_app, postgres_url):
    api = Api(make_app(database_url=postgres_url))
    game = api.start("Ann", "Ben")
    with api.app.app_context(), db.engine.begin() as connection:
        connection.exec_driver_sql(
            "CREATE FUNCTION fail() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;"
            "CREATE TRIGGER fail BEFORE INSERT ON log_entry EXECUTE FUNCTION fail()"
        )
    assert codes(api.send_hand(game, 0, 15)) == ["storage_full"]
    assert api.game(game) == game


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (OSError(errno.ENOSPC, "No space"), 503, "storage_full"),
        (TimeoutError(), 503, "storage_away"),
        (FileNotFoundError("a secret path"), 500, "server_error"),
    ],
)
def test_other_failures_give_nothing_away(app, api, monkeypatch, error, status, code):
    def fail(*_):
        raise error

    app.testing = False
    monkeypatch.setattr(api_games, "start_game", fail)
    response = api.call("POST", "/games", {"players": ["Ann", "Ben"]})
    assert (response.status_code, codes(response)) == (status, [code])
    assert "secret" not in response.text
