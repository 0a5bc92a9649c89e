"""No answer that was given in the preview is lost, and none is made up."""

import io
from urllib.parse import parse_qsl

import pytest

from tests.importing.counter_backups import BACKUP
from tests.importing.files import outcomes, sample
from tests.support.clients import words
from tests.support.world import Page
from tests.web.files.test_importing import games, resend, upload

TWO_MOMS = "Hand,mom,Ben\n1,0,60\n2,5,0\n\nHand,Mom,Cy\n1,0,70\n2,10,0"
SHEET = "Hand,Ann,Ben,Cy\n1,0,60,5\n2,5,0,70\n3,0,15,10"


def paste(member, text):
    return member.post("/import", {"pasted": text})


def fields(page):
    return next(form for form in Page(page).forms if "csrf_token" in form.data).data


def answers(page):
    return dict(parse_qsl(fields(page)["choices"][0]))


def totals(api):
    return [game["totals"] for game in outcomes(games(api))]


def test_a_name_written_in_two_ways_is_listed_and_corrected_once(api, member):
    preview = paste(member, TWO_MOMS)
    assert [key for key in fields(preview) if key.startswith("name.")] == ["name.mom", "name.Ben", "name.Cy"]
    resend(member, resend(member, preview, "preview", **{"name.mom": "Maria"}))
    assert totals(api) == [{"Maria": 10, "Cy": 70}, {"Maria": 5, "Ben": 60}]


@pytest.mark.parametrize(
    "detour",
    [
        {"layout.1": "results"},
        {"layout.1": "running"},
        {"players": "rows"},
        {"name.Cy": "Ann"},
        {"column.C": "skip"},
    ],
    ids=str,
)
def test_answers_outlast_any_other_reading_of_the_file(api, member, detour):
    given = {"name.Ben": "Benjamin", "date.2": "2020-01-02", "cell.C4": "20", "unfinished": "end"}
    preview = resend(member, paste(member, SHEET), "preview", **given)
    preview = resend(member, resend(member, preview, "preview", **detour), "preview")
    assert answers(preview) == given | detour
    assert detour.keys() <= fields(preview).keys()
    resend(member, preview, **dict.fromkeys(detour, ""))
    (game,) = games(api)["games"]
    assert totals(api) == [{"Ann": 5, "Benjamin": 80, "Cy": 85}]
    assert (game["started_at"][:10], game["status"]) == ("2020-01-02", "finished")


@pytest.mark.parametrize("name", ["per-hand.csv", "running-totals.csv", "results-only.csv", "bgstats.json"])
def test_a_preview_that_is_sent_back_untouched_gives_no_answer(api, member, name):
    api.start("ANN", "ben")
    preview = upload(member, sample(name))
    again = resend(member, preview, "preview")
    assert (answers(again), words(again)) == ({}, words(preview))


def test_a_name_that_is_refused_stays_in_its_field(member):
    preview = resend(member, paste(member, SHEET), **{"name.Ben": "B" * 41})
    assert (preview.status_code, fields(preview)["name.Ben"]) == (422, ["B" * 41])


def test_a_winner_who_is_then_left_out_is_asked_for_again(api, member):
    preview = resend(
        member, paste(member, "Date,Ann,Ben,Cy\n2020-01-01,100,200,300"), "preview", **{"winner.2": "Cy"}
    )
    preview = resend(member, preview, **{"player.Cy": "skip"})
    assert Page(preview).forms[0].offered["winner.2"] == ["Ann", "Ben", "-"]
    assert "Ben won" in words(resend(member, preview, **{"winner.2": "Ben"}))


def test_back_brings_the_cells_and_the_answers_which_a_file_does_not_inherit(member):
    start = resend(member, paste(member, SHEET), "back", **{"name.Ben": "Benjamin"})
    assert fields(start)["pasted"][0].strip() == SHEET
    assert answers(member.post("/import", fields(start))) == {"name.Ben": "Benjamin"}
    assert answers(member.post("/import", {**fields(start), "file": (io.BytesIO(BACKUP), "backup")})) == {}


def test_a_corrected_number_does_not_land_on_another_once_the_cells_have_moved(member):
    given = {"name.Ben": "Benjamin", "cell.C2": "55"}
    start = fields(resend(member, paste(member, SHEET), "back", **given))
    assert answers(member.post("/import", {**start, "pasted": SHEET + "\r\n4,5,0,5"})) == given
    moved = member.post("/import", {**start, "pasted": SHEET.replace("\n1,", "\n1,5,0,5\n1,")})
    assert answers(moved) == {"name.Ben": "Benjamin"} and "The pasted cells have changed" in words(moved)


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        (SHEET, "cell.C2", {"Ann": 5, "Ben": 70, "Cy": 85}),
        ("Hand,Ann,Ben\n1,0,50\n2,5,50\n3,5,60\n4,70,60", "cell.C4", {"Ann": 70, "Ben": 60}),
        ("Date,Ann,Ben,Winner\n2020-01-01,100,200,Ann", "cell.C2", {"Ann": 100, "Ben": 55}),
    ],
    ids=["points", "running totals", "results"],
)
def test_any_number_of_a_sheet_can_be_changed(api, member, text, key, expected):
    preview = paste(member, text)
    assert fields(preview)[key] == [""]
    preview = resend(member, preview, "preview", **{key: "55"})
    assert fields(preview)[key] == ["55"]
    resend(member, preview)
    assert totals(api) == [expected]


def test_a_long_sheet_is_corrected_page_by_page(member):
    rows = "".join(f"1,0,{50 + 5 * (game % 9)}\n2,{5 + 5 * (game // 9)},0\n" for game in range(40))
    preview = paste(member, f"Hand,Ann,Ben\n{rows}1,0,33\n2,5,0")
    assert "Row 82" in words(preview)
    preview = resend(member, preview, "preview", rows_page="1")
    assert fields(resend(member, preview, "preview", **{"cell.C82": "35"}))["cell.C82"] == ["35"]
