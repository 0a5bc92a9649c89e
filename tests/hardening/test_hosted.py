import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, date
from io import BytesIO

import psutil
import pytest
from sqlalchemy import make_url

from scorekeeper.importing.remembered import import_from_memory
from scorekeeper.models import Family, db
from scorekeeper.rules.problems import Refused
from scorekeeper.settings import NewFamilies
from scorekeeper.web.access.throttling import WRONG_KEYS
from tests.storage.relay import Relay
from tests.support.clients import Api, Visitor, codes, csrf_token, words
from tests.support.processes import Process, endless_hand, environment, gunicorn, marks_in

FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "scores.example"}


@pytest.mark.slow
@pytest.mark.both_databases
def test_workers_that_start_together_serve_as_one(tmp_path, database_url):
    pytest.importorskip("gunicorn")
    # On PostgreSQL they stand for two computers, which share the database but no folder.
    folders = [tmp_path / "one", tmp_path / ("other" if database_url else "one")]
    secret = {"SCOREKEEPER_SECRET_KEY": "s" * 32} if database_url else {}
    command = gunicorn(2, "--access-logfile", "-")
    with ExitStack() as stack:
        servers = [
            stack.push(Process(environment(folder, database_url, HOME=str(tmp_path), **secret), command))
            for folder in folders
        ]
        one = servers[0].ready().client().found_family()
        clients, game = [one, servers[1].ready().client(one.key)], one.start()

        def save(attempt):
            return clients[attempt % 2].call("POST", f"{game}/hands", endless_hand(1 + attempt // 2)).status

        with ThreadPoolExecutor(16) as pool:
            assert sorted(pool.map(save, range(64))) == [200] * 32 + [201] * 32
        assert sorted(marks_in(one.call("GET", game).json)) == list(range(1, 33))

        one.call("GET", f"/join/{one.key}")
        cookie = {"Cookie": one.headers["Cookie"]}
        assert {client.call("GET", "/family", headers=cookie).status for client in clients * 4} == {200}
        servers[0].wait_for("GET /join/- ")
        for server in servers:
            assert one.key not in server.output
            assert server.output.count("Booting worker") == 2, server.output
            assert "Traceback" not in server.output


@pytest.mark.slow
@pytest.mark.parametrize(("proxies", "host"), [("0", "inner.test"), ("1", "scores.example")])
def test_the_command_sees_a_proxy_but_trusts_it_only_when_told_to(tmp_path, proxies, host):
    with Process(environment(tmp_path, SCOREKEEPER_PROXIES=proxies)) as server:
        headers = FORWARDED | {"Host": "inner.test"}
        made = server.client(server.key).call("POST", "/api/v1/families", headers=headers)
        assert made.json["link"].startswith(f"https://{host}/join/")
        assert server.client().call("POST", "/api/v1/families", headers=FORWARDED).status == 403


@pytest.mark.parametrize(
    ("settings", "base_url", "headers", "address"),
    [
        ({}, "http://inner.test", {}, "http://inner.test"),
        ({}, "http://inner.test", {"X-Forwarded-Proto": "http"}, "http://inner.test"),
        ({}, "https://scores.example", {}, "https://scores.example"),
        ({}, "http://inner.test", FORWARDED, "https://inner.test"),
        ({}, "http://scores.example", {"Forwarded": "for=192.0.2.1;proto=https"}, "https://scores.example"),
        ({}, "http://scores.example", {"Referer": "https://scores.example/"}, "https://scores.example"),
        ({}, "http://scores.example", {"Sec-Fetch-Site": "none"}, "https://scores.example"),
        ({"proxies": 1}, "http://inner.test", FORWARDED, "https://scores.example"),
        ({"public_url": "https://scores.example"}, "http://scores.example", {}, "https://scores.example"),
    ],
)
def test_links_and_cookies_use_https_wherever_the_browser_does(
    make_app, settings, base_url, headers, address
):
    client = make_app(new_families=NewFamilies.OPEN, **settings).test_client(use_cookies=False)
    link = client.post("/api/v1/families", base_url=base_url, headers=headers).json["link"]
    assert link.startswith(f"{address}/join/")
    joined = client.get(link.removeprefix(address), base_url=base_url, headers=headers)
    assert ("Secure" in joined.headers["Set-Cookie"]) is address.startswith("https")


def test_a_proxy_that_names_no_scheme_or_host_gets_no_plain_link(member):
    page = member.get("/family/link", headers={"X-Forwarded-For": "192.0.2.1"})
    assert 'value="https://localhost/join/' in page.text
    assert "Set SCOREKEEPER_PUBLIC_URL" in words(page)


def test_a_form_works_behind_an_https_proxy(make_app):
    client = make_app(proxies=1, new_families=NewFamilies.OPEN).test_client(use_cookies=False)
    page = client.get("/welcome", headers=FORWARDED)
    form = {"csrf_token": csrf_token(page)}
    headers = {**FORWARDED, "Cookie": page.headers["Set-Cookie"].partition(";")[0]}
    for referrer, status in (("https://scores.example/welcome", 303), ("https://other.example/", 400)):
        response = client.post("/welcome", data=form, headers={**headers, "Referer": referrer})
        assert response.status_code == status


@pytest.mark.parametrize(("proxies", "neighbour_status"), [(0, 429), (1, 404)])
def test_nobody_escapes_a_limit_by_claiming_another_address(make_app, proxies, neighbour_status):
    client = make_app(proxies=proxies).test_client()

    def guess(forwarded_for):
        return client.get("/join/wrong", headers={"X-Forwarded-For": forwarded_for}).status_code

    statuses = [guess(f"198.51.100.{n}, 192.0.2.1") for n in range(WRONG_KEYS.amount + 1)]
    assert statuses[-2:] == [404, 429]
    assert guess("192.0.2.2") == neighbour_status


def test_a_closed_server_takes_no_new_family_and_keeps_its_own(make_app):
    api = Api(make_app())
    closed = make_app(new_families=NewFamilies.CLOSED)
    visitor = Visitor(closed, api.link)
    response = closed.test_client().post("/api/v1/families", json={"name": "Late"})
    assert (response.status_code, codes(response)) == (403, ["families_closed"])
    assert "Start a new family" not in words(visitor.get("/welcome"))
    assert visitor.post("/welcome", {"name": "Late"}).status_code == 403
    assert "Testers" in words(visitor.get("/"))


def test_workers_that_start_while_postgresql_is_down_serve_once_it_is_back(tmp_path, postgres_url):
    pytest.importorskip("gunicorn")
    url = make_url(postgres_url)
    with Relay((url.host, url.port or 5432)) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        relayed = url.set(host="127.0.0.1", port=relay.server_address[1]).render_as_string(False)
        relay.cut()
        with Process(environment(tmp_path, relayed, HOME=str(tmp_path)), gunicorn(1)) as server:
            client = server.client()
            assert client.call("GET", "/healthz").status == 503
            relay.connected = True
            game = client.found_family().start()

            relay.cut()
            [worker] = psutil.Process(server.process.pid).children()
            worker.kill()
            server.wait_for(r"(?s)(Cannot open the database.*){2}")
            assert client.call("GET", game).status == 503
            relay.connected = True
            assert client.call("GET", game).status == 200
        relay.shutdown()


@pytest.mark.both_databases
def test_a_cap_on_games_holds_for_every_way_to_add_one(make_app):
    app = make_app(max_games=2)
    api = Api(app)
    member = Visitor(app, api.link)

    def import_games(*days):
        sheet = "Date,Ann,Ben,Winner\n" + "".join(f"2019-12-{day},120,95,Ann\n" for day in days)
        return api.call("POST", "/imports", data={"file": (BytesIO(sheet.encode()), "old.csv")})

    game = api.play(api.start("Ann", "Ben", phases=["set3"]), (0, 15))
    assert codes(import_games(24, 25)) == ["family_full"]
    assert import_games(24).status_code == 201
    assert import_games(24).status_code == 201, "a duplicate takes no room"
    assert codes(api.call("POST", "/games", {"players": ["Ann", "Cy"]})) == ["family_full"]
    rematch = member.post(f"/games/{game['id']}/rematch")
    assert "at most 2 games for a family, and this would make 3" in words(rematch)
    with app.app_context(), pytest.raises(Refused) as refused:
        import_from_memory(
            db.session.get(Family, api.id), date(2020, 1, 1), UTC, ["Ann", "Ben"], [10, 20], [0]
        )
    assert [problem.code for problem in refused.value.problems] == ["family_full"]
    assert len(api.call("GET", "/games").json["games"]) == 2
    assert Api(app).start()["next_hand"] == 1
