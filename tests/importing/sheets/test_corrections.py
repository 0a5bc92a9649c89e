"""Any number of a sheet can be changed by the key of its cell."""

import pytest

from tests.importing.files import EXPECTED, as_workbook, import_file, outcomes, read, refusal, sample

RUNNING = "Hand,Ann,Ben,Cy\n1,0,10,60\n2,5,10,130\n3,65,20,130\n4,65,25,140"
RESULTS = "Date,Ann,Ben,Cy,Winner\n2024-01-01,,200,300,Ben\n2024-01-02,100,210,,Ann"


def points(answer, name):
    return [hand["results"][name]["points"] for hand in answer["games"][0]["hands"]]


@pytest.mark.parametrize(
    ("data", "key", "totals"),
    [
        ("Hand,Ann,Ben\n2,5,0\n1,0,10", "cell.C3", [5, 15]),
        ("Hand,Ann,Ben\n1,,10\n2,5,", "cell.C2", [5, 15]),
        ("Ann,Ben\n1|0,1|10\n2|5,2|0", "cell.B2", [5, 15]),
        ("Player,Hand 1,Hand 2\nAnn,0,5\nBen,10,0", "cell.C2", [15, 10]),
        ("Round,Player,Score\n1,Ann,0\n1,Ben,10\n2,Ben,0\n2,Ann,5", "cell.C5", [15, 10]),
        (RUNNING, "cell.C3", [65, 25, 140]),
        (RESULTS, "cell.C2", [15, 300]),
        (as_workbook(Notes=[["Hello"]], Two=[["Ann", "Ben"], ["0", 5], [20, "0"]]), "cell.2!A3", [15, 5]),
    ],
    ids=range(8),
)
def test_a_number_is_changed_by_its_cell_and_the_file_is_still_known(api, data, key, totals):
    assert [*outcomes(import_file(api, data, {key: "15"}))[0]["totals"].values()] == totals
    assert import_file(api, data)["games"] == []


def test_a_running_total_is_corrected_as_a_total(reader):
    assert points(read(reader, RUNNING, {"cell.D3": "125", "cell.D4": "125"}), "Cy") == [60, 65, 0, 15]
    raised = {"cell.D3": "150", "cell.D4": "150", "cell.D5": "160"}
    assert points(read(reader, RUNNING, raised), "Cy") == [60, 90, 0, 10]


def test_a_total_that_falls_is_mended_in_the_row_above(reader):
    text = sample("running-totals.csv").replace(b"7,125,300,210,200", b"7,125,300,2100,200")
    assert outcomes(read(reader, text, {"cell.D8": "210"})) == EXPECTED["running-totals.csv"]


def test_a_correction_keeps_the_phase_and_the_sum_below_stays_a_sum(reader):
    answer = read(reader, "Ann,Ben\n0|1,10|1\n5|2,0|2\n5,10", {"cell.B2": "50"})
    assert [hand["results"]["Ben"]["laid"] for hand in answer["games"][0]["hands"]] == [True, True]
    assert answer["notes"][0] == "Row 4: The total for Ben is given as 10, but the scores add up to 50."


def test_a_correction_seats_or_removes_a_player(reader):
    answer = read(reader, RESULTS, {"cell.B2": "250", "cell.D2": "absent"})
    assert outcomes(answer)[0]["totals"] == {"Ann": 250, "Ben": 200}


@pytest.mark.parametrize("answer", ["lots", "70000"])
def test_a_correction_that_is_no_score_is_asked_for_again(reader, answer):
    message = refusal(reader, sample("per-hand.csv"), {"cell.C2": answer})[1]
    assert message.startswith(f"Row 2, column C: “{answer}” cannot be read")
