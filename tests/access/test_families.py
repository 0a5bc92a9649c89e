from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from scorekeeper.games import families
from scorekeeper.jobs import finish_jobs
from scorekeeper.models import Family, db, now
from scorekeeper.storage.damage import DamagedDatabase
from tests.storage.files import scramble, sql
from tests.support.clients import Api, Visitor, words

YES = {"confirmed": "1"}


def deleted_ago(api, **time):
    with api.app.app_context():
        db.session.execute(update(Family).filter_by(id=api.id).values(deleted_at=now() - timedelta(**time)))
        db.session.commit()


@pytest.fixture
def run_on_days(app, monkeypatch):
    """Runs the job that erases, with the clock so many days ahead each time."""

    def run(*days):
        for day in days:
            monkeypatch.setattr(families, "now", lambda day=day: now() + timedelta(days=day))
            with app.app_context():
                families.erase_deleted_families()

    return run


def row_counts(app):
    with app.app_context():
        tables = db.metadata.sorted_tables
        return {table.name: db.session.scalar(select(func.count()).select_from(table)) for table in tables}


def test_an_unknown_browser_sees_no_data_and_gets_no_family_unasked(app, api, stranger):
    api.start("Zoë", "Ben")
    page = words(stranger.get("/"))
    assert "Join your family" in page and "Start a new family" in page
    assert "Zoë" not in page and "Testers" not in page
    assert row_counts(app)["family"] == 1


def test_a_new_family_starts_empty_and_a_bad_name_is_kept(api, stranger):
    api.start("Zoë", "Ben")
    refused = stranger.post("/welcome", {"name": "x" * 61})
    assert (refused.status_code, "x" * 61 in refused.text) == (422, True)
    page = words(stranger.post("/welcome", {"name": " The  Lees "}))
    assert "The Lees" in page and "Zoë" not in page


def test_scanning_at_a_new_address_brings_the_same_history(app, api):
    api.start("Zoë", "Ben")
    client = app.test_client()
    for address in ("http://192.0.2.7:8010", "http://192.0.2.99:8010"):
        assert "Zoë" not in words(client.get("/", base_url=address))
        assert "Zoë" in words(client.get(api.link, base_url=address, follow_redirects=True))


def test_a_browser_belongs_to_several_families(app, api, member):
    game, other = api.start("Zoë", "Ben"), Api(app, "Lees")
    other.start("Kim", "Lou")
    home = words(member.get(other.link))
    assert "Kim" in home and "Zoë" not in home
    assert "Zoë" in words(member.post("/family/switch", {"family": api.id}))
    assert member.post("/family/switch", {"family": Api(app).id}).status_code == 404

    member.post("/family/switch", {"family": other.id})
    assert member.get(f"/games/{game['id']}/sheet").status_code == 200
    assert "Zoë" in words(member.get("/"))
    assert "Kim" in words(member.post("/family/leave", YES))
    assert member.get(f"/games/{game['id']}/sheet").status_code == 404


def test_members_are_prompted_to_save_the_link_until_they_have(member):
    prompt = "Save your family's link"
    assert prompt in words(member.get("/"))
    assert prompt not in words(member.post("/family/link/saved"))
    member.post("/family/link/replace", YES)
    assert prompt in words(member.get("/"))


def test_renaming(member):
    assert member.post("/family", {"name": "a\x00"}).status_code == 422
    member.post("/family", {"name": "Ødegård"})
    assert "Ødegård" in words(member.get("/"))


@pytest.mark.both_databases
def test_deleting_asks_first_shuts_everything_and_can_be_taken_back(app, api, member):
    game = api.play(api.start(), (0, 15, 25, 95))
    sheet, guest = f"/games/{game['id']}/sheet", Visitor(app, api.game_link(game, "guest"))
    assert "30 days" in words(member.post("/family/delete"))
    assert api.game(game) == game

    assert "erased for good" in words(member.post("/family/delete", YES))
    assert api.call("GET", "/games").status_code == 401
    assert (member.get(sheet).status_code, guest.get(sheet).status_code) == (404, 404)
    assert "Ann" not in words(guest.get("/"))

    deleted_ago(api, days=29, hours=23)
    with app.app_context():
        families.erase_deleted_families()
    assert "Ann" in words(Visitor(app, api.link).post("/family/restore"))
    assert api.game(game) == game
    assert guest.get(sheet).status_code == 200


@pytest.mark.both_databases
def test_after_thirty_days_the_server_erases_that_family_and_no_other(
    make_app, app, api, member, monkeypatch, run_on_days
):
    monkeypatch.setattr(families, "ERASED_AT_ONCE", 2)
    staying = Api(app)
    kept = staying.play(staying.start(), (0, 15, 25, 95), id="one")
    before = row_counts(app)
    for _ in range(5):
        api.play(api.start(), (0, 15, 25, 95), id="one")
    member.post("/family/delete", YES)
    run_on_days(*range(32))
    assert row_counts(app)["game"] == 6

    monkeypatch.setattr(families, "now", lambda: now() + timedelta(days=32))
    serving = make_app(jobs=True)
    serving.test_client().get("/healthz")
    finish_jobs(serving)
    assert row_counts(app) == {**before, "family": 1}
    assert member.get(api.link).status_code == 404
    assert staying.game(kept) == kept


@pytest.mark.parametrize("days", [[4000], [0, 4000, 4001, 4020], [4000, 1, 4002, 3]])
def test_one_jump_of_the_clock_erases_nothing(app, api, member, run_on_days, days):
    game = api.start()
    member.post("/family/delete", YES)
    run_on_days(*days)
    with app.app_context():
        families.home_family()
    member.post("/family/restore")
    assert api.game(game) == game


def test_a_family_is_erased_only_once_a_good_backup_holds_it(app, api, member, run_on_days, tmp_path):
    api.play(api.start(), (0, 15, 25, 95))
    member.post("/family/delete", YES)
    run_on_days(40, 80)
    [backup] = (tmp_path / "data" / "backups").iterdir()
    assert (row_counts(app)["hand"], sql(backup, "SELECT count(*) FROM hand")) == (0, [(1,)])

    Visitor(app, Api(app).link).post("/family/delete", YES)
    scramble(tmp_path / "data" / "scorekeeper.db", "receipt")
    with pytest.raises(DamagedDatabase):
        run_on_days(120, 160)
    assert sql(tmp_path / "data" / "scorekeeper.db", "SELECT count(*) FROM family") == [(1,)]


def test_a_home_server_whose_family_was_erased_makes_a_new_one(app, run_on_days):
    with app.app_context():
        first = families.home_family()
        assert families.home_family().id == first.id
        families.delete_family(first)
    run_on_days(40, 80)
    with app.app_context():
        assert families.home_family().id != first.id
