"""Seeded: no sheet is misread, no file crashes a reader, and nothing is half saved."""

import json
from itertools import accumulate
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.history.sample import simulate_game
from scorekeeper.rules.editions import CLASSIC
from tests.importing.files import EXPECTED, as_csv, as_workbook, outcomes, sample, sample_rows, send, stored
from tests.support.clients import Api, Visitor

WORDS = [
    ("Hand", "Total", "Score", "Phase"),
    ("Runde", "Summe", "Punkte", "Phase"),
    ("Mano", "Suma", "Puntos", "Fase"),
]
NAMES = ["Ann", "Jörg", "Mary Jo", "Zoë", "Player 2", "Max", "O'Neil"]
ODDITIES = [
    None,
    True,
    -1,
    0,
    1,
    2.5,
    10**30,
    "",
    "Ann",
    "hand",
    "totals",
    "W W",
    "\ud800",
    "\0",
    "9" * 5000,
    [],
    [[]],
    {},
    {"Ann": {}},
]
CELLS = [
    "",
    "-",
    "0",
    "5",
    "-5",
    "1e9",
    "x",
    "Total",
    "Hand 1",
    "Winner",
    "Date",
    "Phase",
    "Ann",
    "5|99",
    "3/4/25",
    '"',
    "²",
    "٣",
]


def written_down(rng):
    """A simulated game, or the start of one, with traits picked at random; and what it must come to."""
    names = rng.sample(NAMES, rng.randint(2, 6))
    hands, state = simulate_game(rng, CLASSIC, [1.0] * len(names))
    hands = [hand for hand in state.hands if not hand.tiebreak][: rng.choice([1, 2, 3, 5, 99, 99])]
    seats, (hand_word, total_word, score_word, phase_word) = range(len(names)), rng.choice(WORDS)
    running, zero, phases = (
        rng.random() < 0.4,
        rng.choice(["0", "0", "-", ""]),
        rng.choice(["", "|", "columns"]),
    )
    points = [[hand.results[seat].points for hand in hands] for seat in seats]
    shown = [list(accumulate(column)) for column in points] if running else points
    rows = [
        [f"{name} {score_word}" for name in names] + [f"{name} {phase_word}" for name in names]
        if phases == "columns"
        else names[:]
    ]
    for index, hand in enumerate(hands):
        cells = [str(shown[seat][index] or zero) for seat in seats]
        tried = [str(hand.results[seat].phase) for seat in seats]
        rows.append(
            cells + tried
            if phases == "columns"
            else list(map("|".join, zip(cells, tried, strict=True)))
            if phases
            else cells
        )
    if label := rng.choice(["", "%d", f"{hand_word} %d"]):
        rows = [[label % number if number else hand_word, *row] for number, row in enumerate(rows)]
        if rng.random() < 0.5:
            rows.append(
                [total_word, *(str(sum(column)) for column in points)]
                + [""] * (len(rows[0]) - len(names) - 1)
            )
        if rng.random() < 0.4:
            rows = [list(row) for row in zip(*rows, strict=True)]
    rows = [["Phase 10, 24.12.2023"], []] * rng.randint(0, 1) + rows
    totals = {name: sum(column) for name, column in zip(names, points, strict=True)}
    if rng.random() < 0.05:
        return as_workbook(One=rows), {}, len(hands), totals
    text, encoding = as_csv(rows, rng.choice(",;\t")), rng.choice(["utf-8", "cp1252", "utf-16"])
    # One accented name is too little to tell a code page by.
    answers = {"encoding": encoding} if encoding == "cp1252" else {}
    return text.encode(encoding), answers, len(hands), totals


@pytest.mark.slow
def test_a_sheet_is_read_right_or_asked_about(reader):
    asked = 0
    for seed in range(400):
        data, answers, hands, totals = written_down(Random(seed))
        answer = send(reader, data, answers, dry_run=True).json
        if "problems" in answer:
            # Only the first few hands leave room for doubt.
            assert hands < 6, data[:500]
            asked += 1
        else:
            assert [(game["hands"], game["totals"]) for game in outcomes(answer)] == [(hands, totals)], (
                seed,
                data,
            )
    assert asked < 25


@pytest.fixture(scope="module")
def survives(shared_app):
    """Imports a file, looks at what it brought, and undoes it again."""
    api = Api(shared_app)
    member, empty = Visitor(shared_app, api.link), stored(api)

    def check(data):
        response = send(api, data)
        assert response.status_code in (201, 422), data
        if response.status_code == 201 and response.json["id"]:
            # A game that arrives in the bin has no pages.
            binned = any("deleted_at" in game for game in stored(api)["games"])
            for game in [] if binned else response.json["games"][:1]:
                for page in ("", "/sheet", "/log", "/export?format=csv", "/export?format=bgsplay"):
                    assert member.get(f"/games/{game['id']}{page}").status_code == 200, (page, data)
            again = send(api, api.call("GET", "/export").data, dry_run=True)
            assert (again.status_code, again.json["games"]) == (200, [])
            api.call("DELETE", f"/imports/{response.json['id']}")
        assert stored(api) == empty
        return response.status_code

    return check


@pytest.mark.slow
@settings(max_examples=120)
@given(
    st.sampled_from(list(EXPECTED)),
    st.lists(st.tuples(st.integers(0, 17), st.integers(0, 11), st.sampled_from(CELLS)), max_size=6),
    st.integers(1, 18),
)
def test_sheets_with_odd_cells(survives, name, changes, length):
    rows = sample_rows(name)[:length]
    for row, column, text in changes:
        cells = rows[row % len(rows)]
        cells[column % len(cells)] = text
    survives(as_csv(rows))


@pytest.mark.slow
@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from([*CELLS, "Ben", "1", "2", "60"]), max_size=5), max_size=6))
def test_tables_of_anything(survives, rows):
    survives(as_csv(rows))


@pytest.mark.slow
@settings(max_examples=80)
@given(
    st.sampled_from(
        [
            *map(sample, ("excel-german.csv", "bgstats.json", "shapes/per-hand.xls", "shapes/per-hand.ods")),
            as_workbook(One=sample_rows("per-hand.csv")),
        ]
    ),
    st.floats(0, 1),
    st.integers(0, 40),
    st.binary(max_size=8),
)
def test_damaged_bytes(survives, data, where, length, noise):
    start = int(where * len(data))
    survives(data[:start] + noise + data[start + length :])


def places(node):
    for key, child in (
        node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    ):
        yield node, key
        yield from places(child)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["export-version-1.json", "bgstats.json"])
def test_json_with_odd_values(survives, name):
    statuses = set()
    for seed in range(100):
        rng, data = Random(seed), json.loads(sample(name))
        if "format" in data:
            data |= {
                "games": [rng.choice(data["games"])],
                "players": data["players"][:1],
                "rule_sets": [],
                "usual_rules": {},
            }
        node, key = rng.choice(list(places(data)))
        if rng.random() < 0.3:
            del node[key]
        else:
            node[key] = rng.choice(ODDITIES)
        statuses.add(survives(data))
    assert statuses == {201, 422}
