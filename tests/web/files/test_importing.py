"""The import and export pages, in a browser without scripts."""

import io
import json

import pytest

from scorekeeper.web.files import importing as views
from tests.importing.files import as_workbook, outcomes, sample, stored
from tests.support.clients import Api, Visitor, words
from tests.support.world import Page


def upload(member, data, name="old.csv", **options):
    return member.post("/import", {"file": (io.BytesIO(data), name)}, **options)


def resend(member, preview, do="import", headers=None, **changes):
    """Sends the preview's form as it stands, with these fields changed."""
    (form,) = [form for form in Page(preview).forms if "carried" in form.data]
    return member.post(form.action, {**form.data, **changes, "do": do}, headers=headers)


def games(api):
    return api.call("GET", "/games").json


def test_a_preview_says_what_was_found_and_saves_nothing(api, member):
    api.start("Oma", "Zed")
    before = stored(api)
    text = words(upload(member, sample("excel-german.csv")))
    for part in (
        "Points per hand · Windows-1252",
        "Oma won",
        "Dec 24, 2025 · 13 hands · Classic",
        "Import 1 game",
    ):
        assert part in text
    assert (text.count("On the roster"), text.count(" New ") - text.count(" New game ")) == (1, 2)
    assert stored(api) == before


def test_another_server_process_can_finish_what_one_previewed(api, member, make_app):
    preview = upload(member, sample("results-only.csv"))
    elsewhere = Visitor(make_app(), api.link)
    done = resend(elsewhere, preview, csrf_token=elsewhere.token)
    assert "3 games added" in words(done)
    assert "3 games are here already" in words(resend(member, preview))
    assert len(games(api)["games"]) == 3


def test_layout_rules_date_and_names_can_be_corrected(api, member):
    preview = member.post("/import", {"pasted": "Ann\tBen\n0\t60\n5\t0"})
    offered = Page(preview).forms[0].offered["rules"]
    five = next(value for value in offered if value and len(json.loads(value)["phases"]) == 5)
    changes = {"layout.1": "running", "rules": five, "date.2": "2019-07-06", "name.Ben": "Benjamin"}
    preview = resend(member, preview, "preview", **changes)
    assert "Jul 6, 2019 · 2 hands · First 5 phases" in words(preview)
    resend(member, preview)
    (game,) = games(api)["games"]
    assert (game["started_at"][:10], game["rules"]["numbers"]) == ("2019-07-06", [1, 2, 3, 4, 5])
    assert outcomes(games(api))[0]["totals"] == {"Ann": 5, "Benjamin": 60}


def test_nothing_is_imported_until_every_question_is_answered(api, member):
    preview = member.post("/import", {"pasted": "03/04/2025\nAnn,Ben,Cy,Hand\n0,10,60,1\n,,70,2\n5,0,?,3"})
    assert "Import 1 game" not in words(preview)
    preview = resend(member, preview, dates="mdy", **{"cell.B4": "20"})
    assert games(api)["games"] == []
    assert "1 game added" in words(resend(member, preview, **{"cell.C5": ["", "absent"]}))
    assert outcomes(games(api))[0]["totals"] == {"Ann": 5, "Ben": 30, "Cy": 130}
    assert games(api)["games"][0]["started_at"].startswith("2025-03-04")


def test_a_wrong_correction_is_explained_and_can_be_put_right(api, member):
    preview = resend(
        member, upload(member, sample("per-hand.csv")), **{"name.Ben": "ann", "date.2": "2020-01-02"}
    )
    assert (preview.status_code, "Ann is in this game twice" in words(preview)) == (422, True)
    resend(member, preview, **{"name.Ben": "Bo"})
    (game,) = games(api)["games"]
    assert (game["winners"], game["started_at"][:10]) == (["Bo"], "2020-01-02")


def test_a_worksheet_that_is_refused_can_be_left_out(api, member):
    book = as_workbook(Bad=[["Ann", "Ann"], ["0", 5]], Good=[["Ann", "Ben"], ["0", 5]])
    preview = upload(member, book, "old.xlsx")
    assert "What is “Ann”?" in words(preview)
    assert "1 game added" in words(resend(member, preview, **{"layout.1": "skip"}))


def test_a_winner_is_picked_in_the_preview_or_later(api, member):
    preview = member.post("/import", {"pasted": "Date,Ann,Ben\n2020-01-01,100,200\n2020-01-02,150,250"})
    done = resend(member, preview, **{"winner.2": "Ben"})
    later, picked = games(api)["games"]
    assert (later["winners"], picked["winners"]) == ([], ["Ben"])
    assert f"/games/{later['id']}/details" in Page(done).links


def test_pasted_cells_survive_a_refusal(member):
    response = member.post("/import", {"pasted": "Dear <Ann>"})
    assert response.status_code == 422
    assert "No Phase 10 scores" in words(response)
    assert "Dear &lt;Ann&gt;</textarea>" in response.text


@pytest.mark.parametrize("carried", ["!", "eJxLTAQAAQ", "ü"])
def test_a_file_that_did_not_arrive_whole(member, carried):
    assert "did not arrive whole" in words(member.post("/import/preview", {"carried": carried}))


def test_what_a_file_says_stays_text(member):
    hostile = "<x-x a='\">"
    response = upload(
        member,
        as_workbook(
            **{"<x-x>": [[hostile, "Ben"], ["0", 5]], "B": [[hostile, "Ben"], ["0", hostile], [5, "0"]]}
        ),
        "<x-x>.xlsx",
    )
    assert hostile in words(response)
    assert "x-x" not in [tag for tag, _ in Page(response).elements]


def test_htmx_is_told_where_to_go_after_the_import(api, member):
    rows = "".join(f"2024-01-01,{5 * (n % 60 + 1)},{3000 - 5 * n},Ann\n" for n in range(1, 601))
    preview = upload(member, f"Date,Ann,Ben,Winner\n{rows}".encode())
    assert "Show from game" in words(preview)
    done = resend(member, preview, headers={"HX-Request": "true"})
    assert "600 games added" in words(member.get(done.headers["HX-Redirect"]))


def test_a_failure_while_saving_ends_in_the_usual_message(member, monkeypatch):
    def fail(*_):
        raise TimeoutError

    monkeypatch.setattr(views, "import_games", fail)
    response = resend(member, upload(member, sample("per-hand.csv")), headers={"HX-Request": "true"})
    assert (response.status_code, 'role="alert"' in response.text) == (503, True)


@pytest.mark.parametrize("field", ["pasted", "carried", "filename", "rules"])
def test_a_file_in_place_of_a_text_is_ignored(member, field):
    response = member.post("/import/preview", {field: (io.BytesIO(b"x"), "x.csv")})
    assert "Choose a file, or paste some cells." in words(response)


def test_undoing_asks_first_and_is_for_the_family_only(api, member, app):
    path = resend(member, upload(member, sample("results-only.csv"))).request.path
    assert f"{path}?family_id={api.id}" in Page(member.get("/import")).links
    assert Visitor(app, Api(app).link).post(f"{path}/undo", {"confirmed": "1"}).status_code == 404
    assert "The 3 games that this import added will be removed" in words(member.post(f"{path}/undo"))
    assert len(games(api)["games"]) == 3
    assert "The import was undone" in words(member.post(f"{path}/undo", {"confirmed": "1"}))
    assert games(api)["games"] == []


REMEMBERED = {
    "date": "1998-12-25",
    "name": ["Ann", "", "Ben", "Cy"],
    "total": ["215", "", "180", "390"],
    "won": "3",
}


def test_a_game_from_memory(api, member):
    assert "1 game added" in words(member.post("/history/add", REMEMBERED))
    assert "This game is here already" in words(member.post("/history/add", REMEMBERED))
    assert outcomes(games(api)) == [
        {"hands": 0, "totals": {"Ann": 215, "Ben": 180, "Cy": 390}, "winners": ["Cy"]}
    ]
    assert games(api)["games"][0]["started_at"].startswith("1998-12-25")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"date": "Xmas"}, "“Xmas” is not a date"),
        ({"date": "2098-01-01"}, "in the future"),
        ({"total": ["215", "", "lots", "390"]}, "The total for Ben must be a whole number"),
        ({"total": ["215", "", "", "390"]}, "The total for Ben must be a whole number"),
        ({"name": ["Ann", "", "ann", "Cy"]}, "listed twice"),
        ({"name": ["Ann", "", "", "Cy"]}, "A name cannot be empty"),
        ({"name": ["", "", "", "Cy"], "total": ["", "", "", "390"]}, "2 to 12 players"),
    ],
)
def test_a_game_from_memory_keeps_what_was_typed_when_refused(api, member, change, message):
    response = member.post("/history/add", {**REMEMBERED, **change})
    assert (response.status_code, message in words(response), games(api)["games"]) == (422, True, [])
    assert (Page(response).forms[0].data["name"][3], Page(response).forms[0].data["won"]) == ("Cy", ["3"])


def test_every_export_that_the_pages_offer_is_a_download(api, member):
    game = api.play(api.start(), (0, 15, 25, 95))
    assert f"/games/{game['id']}/export" in Page(member.get(f"/games/{game['id']}/sheet")).links
    pages = [Page(member.get(path)) for path in ("/export", f"/games/{game['id']}/export")]
    files = [member.get(link) for page in pages for link in page.links if "format=" in link]
    endings = [file.headers["Content-Disposition"].rpartition(".")[2].strip('"') for file in files]
    assert endings == ["json", "xlsx", "csv", "xlsx", "csv", "bgsplay"]


def test_a_question_about_a_short_row_or_a_gap_keeps_its_answer(api, member):
    preview = member.post("/import", {"pasted": "Ann,Ben,Cy\n0,10,60\n5,70\n\n60,0,5\n0,60,5"})
    assert "Whose cell is missing?" in words(preview)
    preview = resend(member, preview, "preview", **{"missing.3": "Ben", "game.5": "new"})
    assert "2 games added" in words(resend(member, preview))
    assert {"Ann": 5, "Ben": 10, "Cy": 130} in [game["totals"] for game in outcomes(games(api))]
