"""What is exported comes back the same."""

import csv
import io
import json
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from scorekeeper.exporting import document as limits
from scorekeeper.models import Game, db
from tests.exporting import varied_family
from tests.importing.files import SAMPLES, as_csv, import_file, outcomes, read, refusal, sample, stored
from tests.storage.test_upgrading import only
from tests.support.clients import Api


@pytest.fixture(scope="module")
def source(shared_app):
    api = Api(shared_app, "The Smiths")
    varied_family.fill(api)
    return api


def games(api):
    """As the API shows them, without what a database gives out for itself."""
    listed = api.call("GET", "/games").json["games"]
    for part in [*listed, *(change for game in listed for change in game["changes"])]:
        part |= {"id": None, "version": None}
    return listed


def rows_of(response, separator=","):
    return list(csv.reader(io.StringIO(response.data.decode("utf-8-sig")), delimiter=separator))


@pytest.mark.both_databases
def test_json_loses_nothing(source, app):
    target = Api(app, "")
    answer = import_file(target, source.call("GET", "/export").data)
    assert answer["notes"] == []
    assert stored(target) == stored(source)
    assert games(target) == games(source)


def test_json_holds_what_was_done(source):
    export = stored(source)
    first = next(game for game in export["games"] if game.get("note"))
    assert (first["note"], first["place"], first["skipped"]) == (varied_family.NOTE, "@Gran's", ["Ben"])
    assert first["unfinished_hand"] == {"Ann": {"out": True}, "Ben": {"cards": "W 3"}}
    one, two, three = first["timeline"][:3]
    assert one["results"]["Ann"]["melds"] == "7 7 7 + 11 11 W"
    assert one["results"]["Cy"] == {"points": 25, "laid": True, "phase": 1, "cards": "2 5 9 10"}
    assert (two["flags"], three["undone"]) == (["impossible_total"], True)
    corrected = next(entry for entry in first["log"] if entry["action"] == "corrected")
    assert corrected["before"]["Ann"]["points"] == 5
    assert {event["type"] for game in export["games"] for event in game["timeline"]} == {
        *("hand", "tiebreak", "join", "sit_out", "leave", "take_over", "reseat", "dealer", "rules"),
        *("share", "end", "abandon", "totals"),
    }
    assert sum("deleted_at" in game for game in export["games"]) == 1
    assert sum("rematch" in game for game in export["games"]) == 1
    look = {"name": "Grandpa", "colour": 9, "emoji": "🦊", "retired": True}
    assert any(look.items() <= player.items() for player in export["players"])
    assert [(saved["name"], saved["default"]) for saved in export["rule_sets"]] == [
        ("Quick", True),
        ("Faces", False),
    ]


@pytest.mark.parametrize("format", ["json", "csv"])
def test_an_export_holds_no_keys(source, format):
    text = source.call("GET", f"/export?format={format}").text
    with source.app.app_context():
        own = db.session.query(Game).filter_by(family_id=source.id).all()
        secrets = [part for game in own for part in (game.id, game.guest_secret, game.view_secret)]
    assert secrets
    assert not [secret for secret in (source.key, source.id, *secrets) if secret in text]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_spreadsheets_bring_back_every_game(source, api, format):
    answer = import_file(api, source.call("GET", f"/export?format={format}").data)
    assert answer["notes"] == []
    assert games(api) == games(source)
    assert varied_family.NOTE in [game.get("note") for game in stored(api)["games"]]


@pytest.mark.parametrize("format", ["csv", "xlsx", "bgsplay"])
def test_one_game_comes_back_and_is_known_at_home(source, reader, format):
    for game in source.call("GET", "/games").json["games"]:
        if format == "bgsplay" and game["status"] == "abandoned":
            continue
        data = source.call("GET", f"/games/{game['id']}/export?format={format}").data
        (back,), (expected,) = outcomes(read(reader, data)), outcomes({"games": [game]})
        assert back == ({**expected, "hands": 0} if format == "bgsplay" else expected)
        assert read(source, data)["duplicates"] == 1


@pytest.mark.parametrize("format", ["json", "csv", "xlsx"])
def test_an_export_adds_nothing_to_its_own_family(source, format):
    before = stored(source)
    answer = import_file(source, source.call("GET", f"/export?format={format}").data)
    assert (answer["games"], answer["id"], stored(source)) == ([], None, before)


def test_a_sheet_is_still_known_after_the_family_has_moved(source, api):
    import_file(api, source.call("GET", "/export").data)
    assert read(api, sample("excel-german.csv"))["duplicates"] == 1


def test_no_cell_of_a_csv_is_a_formula(source):
    cells = {cell for row in rows_of(source.call("GET", "/export?format=csv")) for cell in row}
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_no_cell_of_a_workbook_is_a_formula(source):
    awkward = next(game for game in source.call("GET", "/games").json["games"] if len(game["players"]) > 10)
    for path in ("/export", f"/games/{awkward['id']}/export"):
        book = load_workbook(io.BytesIO(source.call("GET", f"{path}?format=xlsx").data))
        for sheet in book:
            cells = [cell for row in sheet.iter_rows() for cell in row]
            assert {"=1+1", "#N/A", "007"} <= {cell.value for cell in cells}
            assert not [cell for cell in cells if cell.data_type in "fe"]


def test_a_csv_survives_being_sorted_and_saved_by_a_german_excel(source, api):
    heading, *rows = rows_of(source.call("GET", "/export?format=csv", headers={"Accept-Language": "de"}), ";")
    rows = [[row[0], ".".join(row[1].split("-")[::-1]), *row[2:]] for row in sorted(rows, key=lambda r: r[5])]
    import_file(api, as_csv([heading, *rows], ";"))
    assert games(api) == games(source)


def test_names_full_of_semicolons_do_not_make_that_the_separator(api, reader):
    game = api.start("A;1", "B;2")
    assert outcomes(read(reader, api.call("GET", f"/games/{game['id']}/export").data)) == outcomes(
        {"games": [game]}
    )


def test_changes_made_in_the_spreadsheet_count(api, reader):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    rows = rows_of(api.call("GET", f"/games/{game['id']}/export"))
    rows[1][1], rows[3][6] = "2020-02-03", "20"
    answer = read(reader, as_csv(rows))
    assert answer["games"][0]["started_at"].startswith("2020-02-03")
    assert outcomes(answer)[0]["totals"] == {"Ann": 0, "Ben": 20}
    assert answer["notes"] == ["Row 2: The total for Ben is given as 15, but the scores add up to 20."]
    assert refusal(reader, as_csv([*rows, rows[3]])) == (
        "step_repeated",
        "Row 7: This row repeats a step of its game.",
    )
    assert refusal(reader, as_csv([rows[0], *rows[2:]]))[0] == "game_row_missing"
    rows[3][5] = "Bert"
    assert (
        refusal(reader, as_csv(rows))[1] == "Row 2: In the game that starts here: “Bert” is not in this game."
    )
    rows[1][-1] = "?"
    assert refusal(reader, as_csv(rows))[1].startswith("Row 2, column P: These details")


@pytest.mark.parametrize("format", ["json", "csv", "xlsx"])
@pytest.mark.parametrize("limit", ["games", "bytes"])
def test_a_family_beyond_the_limits_is_exported_in_parts_within_them(source, api, monkeypatch, format, limit):
    if limit == "games":
        monkeypatch.setattr(limits, "MAX_GAMES", 4)
    elif format == "xlsx":
        monkeypatch.setattr(limits, "MAX_UNPACKED", 90_000)
    else:
        monkeypatch.setattr(limits, "MAX_FILE", 9000)
    whole = source.call("GET", f"/export?format={format}")
    if format == "json":
        assert refusal(api, whole.data, status=422 if limit == "games" else 413)
        parts = [source.call("GET", url.partition("/api/v1")[2]).data for url in whole.json["part_urls"]]
    else:
        archive = ZipFile(io.BytesIO(whole.data))
        parts = [archive.read(name) for name in archive.namelist()]
        assert refusal(api, whole.data)[0] == "unpack_first"
    assert len(parts) > 1
    for part in parts:
        import_file(api, part)
    assert games(api) == games(source)


def test_an_export_of_version_1_is_still_read_whole(app):
    kept = json.loads((SAMPLES / "export-version-1.json").read_text(encoding="utf-8"))
    target = Api(app, "")
    assert import_file(target, kept)["notes"] == []
    del kept["exported_at"]
    assert only(kept, stored(target)) == kept


def test_the_documented_example_is_read(reader):
    manual = (SAMPLES.parents[2] / "docs" / "export-format.md").read_text(encoding="utf-8")
    answer = read(reader, manual.partition("```json")[2].partition("```")[0])
    assert outcomes(answer) == [{"hands": 1, "totals": {"Ann": 0, "Ben": 25}, "winners": ["Ann"]}]


def test_unknown_keys_are_ignored_except_in_rules(reader):
    game = {"players": ["Ann", "Ben"], "weather": "rain"}
    export = {"format": "scorekeeper", "version": 1, "mood": "good", "games": [game]}
    assert len(read(reader, export)["games"]) == 1
    game["rules"] = {"jokers": 3}
    assert "jokers" in refusal(reader, export)[1]


def test_a_newer_export_is_refused(source, reader):
    code, message = refusal(reader, {**stored(source), "version": 2})
    assert code == "newer_export"
    assert "version 2" in message


def test_the_family_keeps_its_own_name_colours_and_rules(source, api):
    api.start("Zed", "grandpa")
    export = stored(source)
    import_file(api, export)
    export["rule_sets"][0]["rules"]["decks"] = 3
    assert import_file(api, export)["notes"][0].startswith("The rule set “Quick” was left out")
    now = stored(api)
    assert now["family"] == {"name": "Testers"}
    look = {"name": "grandpa", "colour": 1, "emoji": "", "retired": False}
    assert any(look.items() <= player.items() for player in now["players"])
    assert now["rule_sets"] == stored(source)["rule_sets"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"players": ["Ann"]}, "games[0]: A game has 2 to 12 players, not 1."),
        ({"started_at": "soon"}, "games[0]: started_at must be a date and time"),
        ({"timeline": [{"type": "deal"}]}, "games[0].timeline[0]: type cannot be “deal”."),
        ({"timeline": [{"type": "join"}]}, "games[0].timeline[0]: player is required."),
        (
            {"timeline": [{"type": "hand", "results": {"Cy": {"points": 5}}}]},
            "games[0].timeline[0]: “Cy” is not in",
        ),
        (
            {"timeline": [{"type": "hand", "results": {"Ann": {"points": -5}}}]},
            "games[0].timeline[0]: points must",
        ),
        ({"rules": {"decks": 9}}, "games[0].rules: decks must be"),
    ],
)
def test_a_fault_in_an_export_is_named_by_its_path(reader, change, message):
    export = {"format": "scorekeeper", "version": 1, "games": [{"players": ["Ann", "Ben"], **change}]}
    assert refusal(reader, export)[1].startswith(message)
