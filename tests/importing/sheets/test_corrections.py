"""Any number of a sheet can be changed by the key of its cell."""

import pytest

from scorekeeper.exchange.formats.readers import read_file
from scorekeeper.exchange.importing.choices import Choices
from scorekeeper.exchange.importing.reading import Reading
from tests.importing.files import EXPECTED, as_workbook, import_file, outcomes, read, refusal, sample

RUNNING = "Hand,Ann,Ben,Cy\n1,0,10,60\n2,5,10,130\n3,65,20,130\n4,65,25,140"
RESULTS = "Date,Ann,Ben,Cy,Winner\n2024-01-01,,200,300,Ben\n2024-01-02,100,210,,Ann"


def games_in(data, answers=()):
    reading = Reading(Choices(dict(answers).items()))
    read_file(data if isinstance(data, bytes) else data.encode(), reading)
    return [build() for build in reading.games]


def points(answer, name):
    return [hand["results"][name]["points"] for hand in answer["games"][0]["hands"]]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_last_number_of_each_sample_can_be_changed_and_the_file_is_still_known(api, name):
    game, expected = games_in(sample(name))[0], EXPECTED[name][0]
    key, written = game.cell_of(expected["hands"], 1)
    changed = outcomes(import_file(api, sample(name), {key: str(written + 5)}))[0]
    player = game.names[1]
    assert changed["totals"] == {**expected["totals"], player: expected["totals"][player] + 5}
    assert import_file(api, sample(name))["games"] == []


@pytest.mark.parametrize(
    ("data", "hand", "seat", "cell"),
    [
        ("Hand,Ann,Ben\n2,5,0\n1,0,10", 1, 1, ("cell.C3", 10)),
        ("Hand,Ann,Ben\n1,,10\n2,5,", 1, 0, ("cell.B2", None)),
        ("Ann,Ben\n1|0,1|10\n2|5,2|0", 1, 1, ("cell.B2", 10)),
        ("Player,Hand 1,Hand 2\nAnn,0,5\nBen,10,0", 2, 0, ("cell.C2", 5)),
        (RUNNING, 3, 1, ("cell.C4", 20)),
        (RESULTS, 0, 0, ("cell.C2", 200)),
        (as_workbook(Notes=[["Hello"]], Two=[["Ann", "Ben"], ["0", 5], [15, "0"]]), 2, 0, ("cell.2!A3", 15)),
    ],
    ids=range(7),
)
def test_a_game_knows_the_cell_of_each_number(data, hand, seat, cell):
    assert games_in(data)[0].cell_of(hand, seat) == cell
    assert games_in(data, {cell[0]: "15"})[0].cell_of(hand, seat) == cell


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
