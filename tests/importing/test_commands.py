import json

import pytest

from tests.importing.files import SAMPLES, outcomes, stored
from tests.support.clients import Api

GERMAN = SAMPLES / "excel-german.csv"


def test_a_dry_run_then_the_import_then_its_undoing(api, run_command):
    output = run_command("import", GERMAN, "--dry-run").output
    assert "2025-12-24: Oma 270, Jörg 295, Käthe 490 (13 hands, won by Oma)" in output
    assert ("Would add 1 game" in output, stored(api)["games"]) == (True, [])
    undo = run_command("import", GERMAN).output.rpartition("scorekeeper ")[2].split()
    assert "Added 0 games; 1 already here" in run_command("import", GERMAN).output
    assert len(stored(api)["games"]) == 1
    assert run_command(*undo).output.startswith("Removed 1 game")
    assert stored(api)["games"] == []


def test_a_question_says_how_to_answer_it(api, run_command, tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("03/04/2025\nAnn,Ben,Cy\n0,10,60\n,,70")
    error = run_command("import", path).error
    assert "--set 'dates=dmy|mdy'" in error
    assert "Row 4: The cells of Ann and Ben are blank" in error
    assert stored(api)["games"] == []
    run_command("import", path, "--dates", "dmy", "--set", "cell.A4=5", "--set", "name.Cy=Cyril")
    assert outcomes(api.call("GET", "/games").json)[0]["totals"] == {"Ann": 5, "Ben": 10, "Cyril": 130}


def test_a_game_changed_in_both_places_is_asked_about_updated_and_put_back(api, run_command, tmp_path):
    api.play(api.start("Ann", "Ben"), (0, 5))
    before, other, path = stored(api), stored(api), tmp_path / "other.json"
    other["games"][0] |= {"place": "Cabin", "marks": "elsewhere"}
    path.write_text(json.dumps(other))
    error = run_command("import", path).error
    assert "changed in both places" in error and "Cabin" in error
    key = error.partition("--set '")[2].partition("=here|file|both'")[0]
    output = run_command("import", path, "--set", f"{key}=file").output
    assert ("Updated 1 game" in output, stored(api)["games"][0]["place"]) == (True, "Cabin")
    assert "Put back 1 game" in run_command(*output.rpartition("scorekeeper ")[2].split()).output
    game, set_aside = stored(api)["games"]
    assert ([game], "deleted_at" in set_aside) == (before["games"], True)


def test_a_note_names_the_flag_that_bins_a_game_as_the_file_does(api, run_command, tmp_path):
    api.play(api.start("Ann", "Ben"), (0, 5))
    other, path = stored(api), tmp_path / "other.json"
    game = other["games"][0]
    game |= {"deleted_at": game["started_at"], "marks": game["marks"] + " deleted1"}
    path.write_text(json.dumps(other))
    answer = run_command("import", path).output.partition("unless you give ")[2].partition(".\n")[0]
    assert "Moved 1 game to the bin" in run_command("import", path, *answer.split()).output


@pytest.mark.parametrize("ending", ["json", "csv", "xlsx"])
def test_one_family_to_another(api, app, run_command, tmp_path, ending):
    other, path = Api(app, "Others"), tmp_path / f"all.{ending}"
    api.play(api.start(), (0, 15, 25, 95))
    assert run_command("export", path, "--family", "Testers").error is None
    assert "exists already" in run_command("export", path, "--family", "Testers").error
    run_command("import", path, "--family", "Others")
    assert outcomes(other.call("GET", "/games").json) == outcomes(api.call("GET", "/games").json) != []


def test_one_game_into_a_folder_or_to_standard_output(api, run_command, tmp_path):
    game = api.start()
    run_command("export", tmp_path, "--game", game["id"], "--format", "bgsplay")
    assert len(list(tmp_path.glob("phase-10-*.bgsplay"))) == 1
    assert len(json.loads(run_command("export", "-").output)["games"]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", SAMPLES / "expected.json"], "No Phase 10 scores"),
        (["export", "all.pdf"], "cannot be “pdf”"),
        (["export", "--game", "nothing"], "no game 'nothing'"),
        (["export", SAMPLES / "nowhere" / "all.json"], "Cannot write"),
        (["undo-import", "7"], "no such import"),
    ],
)
def test_what_cannot_be_done_is_said_plainly(api, run_command, arguments, message):
    assert message in run_command(*arguments).error
