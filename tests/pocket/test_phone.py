"""What runs in the browser's Python, tried in this one."""

import json
import re
from html import unescape
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from werkzeug.datastructures import Headers
from werkzeug.test import TestResponse

from scorekeeper.models import db
from scorekeeper.pocket.phone import Phone
from scorekeeper.settings import resource_folder
from tests.support.clients import csrf_token

APP = "https://pages.test/some/where/app/"
_FOR_OTHER_PHONES = (
    "links.",
    "table.board",
    "family.leave",
    "home.welcome",
)


@pytest.fixture
def new_python(tmp_path):
    phones = []
    yield lambda: phones.append(Phone(tmp_path, APP, "en")) or phones[-1]
    for phone in phones:
        with phone.app.app_context():
            db.engine.dispose()


def ask(phone, url, form=None):
    headers = {"referer": APP, "content-type": "application/x-www-form-urlencoded"}
    request = {
        "url": urljoin(APP, url),
        "method": "POST" if form else "GET",
        "headers": headers,
        "zone": "UTC",
    }
    head, body = phone.answer(json.dumps(request), memoryview(urlencode(form or {}, doseq=True).encode()))
    head = json.loads(head)
    return TestResponse([body], str(head["status"]), Headers(head["headers"]), None)


def start_game(phone):
    form = {"csrf_token": csrf_token(ask(phone, "games/new")), "name": ["Ann", "Ben"]}
    return ask(phone, "games/new", form).location


def test_no_page_leads_outside_the_sub_path_or_to_what_needs_other_phones(new_python):
    phone = new_python()
    routes = phone.app.url_map.bind("pages.test")
    waiting, seen = [start_game(phone), ""], set()
    while waiting:
        page = ask(phone, url := waiting.pop())
        assert page.status_code < 400, url
        text = page.text if page.mimetype == "text/html" else ""
        for attribute, link in re.findall(r' (href|src|action|hx-get|hx-post)="(/[^"]*)"', text):
            assert link.startswith(urlsplit(APP).path), (url, link)
            path = urlsplit(link).path.removeprefix(urlsplit(APP).path[:-1])
            posts = attribute in ("action", "hx-post") and routes.test(path, "POST")
            endpoint, _ = routes.match(path, "POST" if posts else "GET")
            assert not endpoint.startswith(_FOR_OTHER_PHONES), (url, link)
            if attribute == "href" and endpoint not in seen:
                seen.add(endpoint)
                waiting.append(unescape(link).partition("#")[0])
    assert {"family.page", "history.page", "sheet.page", "importing.page"} <= seen


def test_the_owner_stays_in_the_one_family_with_or_without_the_cookie(new_python, tmp_path):
    table = start_game(new_python())
    assert ask(new_python(), table).status_code == 200
    (tmp_path / "cookie").unlink()
    assert ask(new_python(), table).status_code == 200


def test_the_cookie_that_an_earlier_build_stored_keeps_its_language(new_python, tmp_path):
    app = new_python().app
    signed = app.session_interface.get_signing_serializer(app).dumps({"language": "de"})
    (tmp_path / "cookie").write_text(f"scorekeeper={signed}")
    for phone in (new_python(), new_python()):
        assert '<html lang="de"' in ask(phone, "").text


def test_only_the_shell_may_frame_a_page_and_the_rest_of_the_policy_stays(new_python):
    policy = ask(new_python(), "").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert policy.endswith("frame-ancestors 'self'")


def test_no_template_leaves_the_sub_path_out_of_its_own_address():
    texts = {path: path.read_text("utf-8") for path in resource_folder("templates").rglob("*.html")}
    assert [
        name for name, text in texts.items() if re.search(r"(?<!script_root ~ )request\.path", text)
    ] == []


def test_the_log_that_each_save_compares_shrinks_again_after_a_large_write(new_python, tmp_path):
    phone, log = new_python(), tmp_path / "scorekeeper.db-wal"
    with phone.app.app_context(), db.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE large AS SELECT zeroblob(6000000)")
    assert log.stat().st_size > 6_000_000
    start_game(phone)
    assert log.stat().st_size < 1_000_000
