"""The API's answers, the exports and the sample imports, as the files in `golden/` have them.

After a change that is meant, run with GOLDEN=write, read the difference, and list it in CHANGELOG.md.
"""

import json
import os
import re
from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import load_workbook

GOLDEN = Path(__file__).parent / "golden"
SAMPLES = Path(__file__).parents[1] / "importing" / "samples"
#: What differs from run to run.
_RANDOM = [
    (r"20[2-9]\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(\+00:00)?", "MOMENT"),
    (r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", "UUID"),
    (r'(?<="marks":")[a-z0-9 ]+', "MARKS"),
    (r'(?<="id":")[a-z2-9]{12}', "ID"),
    (r'(?<=\[)[\\"]+[a-z2-9]{12}[\\"]+(?=\])', "ID"),
]
RUN = {"kind": "run", "cards": "4 W 6 7"}
REFEREE = [
    ("points", {"cards": "11 12 S W 3"}),
    ("points", {"cards": "W " * 9, "rules": {"values": {"low": "face", "wild": 20}}}),
    ("points", {"cards": 7, "rules": {"decks": 9, "jokers": 1, "values": {"low": "x"}}, "more": 1}),
    ("meld", {"phase": 2, "cards": "4 4 4 8 9 W 11"}),
    ("meld", {"phase": 1, "cards": "5 5 5 + W W W", "rules": {"natural_per_group": True}}),
    ("meld", {"phase": "color7", "cards": "1 2 3 4 5 6 7", "rules": {"edition": "ravensburger"}}),
    ("meld", {"phase": 12, "cards": "13"}),
    ("meld", {}),
    ("hit", {"group": RUN, "cards": "8 9"}),
    ("hit", {"group": RUN, "cards": "5"}),
    ("hit", {"group": {"kind": "heap"}, "cards": "5"}),
    ("hand", {"phase": 2, "cards": "7 7 7 4 5 6 11 12 W S 2", "table": [RUN]}),
    ("hand", {"phase": 4, "cards": "1 2 3 5 9 9 11 12 12 S"}),
    ("hand", {"phase": 1, "cards": "8 3", "laid": "yes", "table": 4}),
]
BAD_GAMES = [
    {},
    {"players": "Ann"},
    {"players": ["Ann", 3, {"phase": 2, "hat": 1}], "dealer": 4, "cup": [], "rules": []},
    {"players": ["Ann", "ann"], "rules": {"progress": "everyone_advances", "keep_points": False}},
    {"players": ["Ann", "Ben"], "rules": {"phases": ["run13", 11], "hand_size": 7, "edition": "x"}},
    {"players": ["Ann", "Ben"], "dealer": "Cy"},
]
BAD_HANDS = [
    {},
    {"results": [], "force": 1, "number": 0, "id": []},
    {"results": {"Ann": {"points": -1, "out": "y", "x": 1}, "Zed": {}, "Ben": 3}},
    {"results": {"Ann": {"out": True}, "Ben": {"points": 7}, "Cy": {"cards": "W W W W W"}}},
]
BAD_CHANGES = [
    {},
    {"kind": "join"},
    {"kind": "join", "player": 1, "phase": 0, "completed": [0, "x"], "missed": -1, "decks": 4},
    {"kind": "join", "player": "Eve", "after": "Zed"},
    {"kind": "join", "player": "Eve", "missed": 5},
    {"kind": "take_over", "player": "Eve"},
    {"kind": "leave", "player": "Zed"},
    {"kind": "leave", "player": "Ann", "points": 5},
    {"kind": "reseat", "players": ["Ann"]},
    {"kind": "adjust", "player": "Ann", "points": 0},
    {"kind": "rules", "rules": 1},
    {"kind": "rules", "rules": {"decks": 0}},
    {"kind": "share"},
    {"kind": "end", "version": 99},
]
CHANGES = [
    {"kind": "join", "player": "Dee", "phase": 2, "total": 60, "after": "Ann"},
    {"kind": "join", "player": "Eve"},
    {"kind": "sit_out", "player": "Ben", "points": 50},
    {"kind": "leave", "player": "Eve"},
    {"kind": "join", "player": "Eve"},
    {"kind": "take_over", "player": "Flo", "from": "Cy"},
    {"kind": "reseat", "players": ["Flo", "Ben", "Ann", "Dee", "Eve"]},
    {"kind": "dealer", "player": "Dee"},
    {"kind": "dealer", "player": "Dee"},
    {"kind": "adjust", "player": "Ben", "points": -25, "note": "Dishes"},
    {"kind": "rules", "rules": {"values": {"skip": 20}, "must_discard": True}},
    {"kind": "end"},
]


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def holds(name, lines, today=""):
    text = "\n".join(lines).replace("\r", "") + "\n"
    for pattern, stand_in in _RANDOM:
        text = re.sub(pattern, stand_in, text)
    text = text.replace(today, "TODAY") if today else text
    if os.environ.get("GOLDEN") == "write":
        (GOLDEN / name).write_text(text, "utf-8", newline="\n")
    assert text.splitlines() == (GOLDEN / name).read_text("utf-8").splitlines()


def exchange(api, method, path, body=None):
    response = api.call(method, path, body)
    route = re.sub(r"/games/\w+", "/games/ID", path)
    return f"{method} {route} {compact(body)}\n  {response.status_code} {compact(response.json)}"


def eventful_game(api):
    """Plays a game with every kind of change, and returns it with what the API said on the way."""
    players = ["Ann", "Ben", {"name": "Cy", "phase": 2, "total": 10}]
    game = api.call("POST", "/games", {"players": players, "dealer": "Ben", "cup": "Winter"}).json
    path = f"/games/{game['id']}"
    first = {"Ann": {"out": True, "melds": "7 7 7 + 11 11 W"}, "Ben": {"points": 50}, "Cy": {"cards": "2 10"}}
    calls = [
        *(("POST", f"{path}/hands", body) for body in BAD_HANDS),
        *[("POST", f"{path}/hands", {"id": "once", "results": first})] * 2,
        ("PUT", f"{path}/hands/1", {"version": 2, "results": first | {"Ben": {"points": 7}}, "force": True}),
        ("DELETE", f"{path}/hands/1"),
        ("DELETE", f"{path}/hands/5?version=3"),
        *(("POST", f"{path}/changes", body) for body in BAD_CHANGES + CHANGES),
        ("DELETE", f"{path}/changes/11"),
        ("GET", "/games?before=x"),
    ]
    return game, [exchange(api, *call) for call in calls]


def test_the_answers_about_games(api):
    holds("games.txt", [exchange(api, "POST", "/games", body) for body in BAD_GAMES] + eventful_game(api)[1])


def test_the_referees_answers(api):
    odds = ["phase=6", "phase=set3+run4&cards=11&decks=2", "phase=1&rules=[]&cards=x", "hat=1"]
    checks = [exchange(api, "POST", f"/check/{name}", body) for name, body in REFEREE]
    holds("referee.txt", checks + [exchange(api, "GET", f"/odds?{query}") for query in odds])


@pytest.mark.parametrize("format", ["json", "csv", "xlsx", "bgsplay"])
def test_the_exports(api, format):
    game, _ = eventful_game(api)
    owner = f"/games/{game['id']}" if format == "bgsplay" else ""
    data = api.call("GET", f"{owner}/export?format={format}").data
    if format == "xlsx":
        lines = [compact(row) for sheet in load_workbook(BytesIO(data)) for row in sheet.values]
    else:
        lines = data.decode("utf-8-sig").replace('{"type"', '\n{"type"').splitlines()
    holds(f"export.{format}.txt", lines, today=game["started_at"][:10])


def test_the_sample_imports(api):
    lines = []
    for name in sorted(path.relative_to(SAMPLES).as_posix() for path in SAMPLES.rglob("*.*")):
        if "expected" in name or name.startswith(("misread/", "libreoffice/")):
            continue
        upload = {"file": (BytesIO((SAMPLES / name).read_bytes()), name)}
        response = api.call("POST", "/imports?dry_run=1", data=upload)
        lines.append(f"{name} {response.status_code}")
        for game in response.json.get("games", ()):
            scores = [[(r["points"], r["laid"]) for r in hand["results"].values()] for hand in game["hands"]]
            day = "" if response.json["dated_today"] else game["started_at"][:10]
            lines.append(f"  {day} {compact([game['winners'], game['players'], scores])}")
    holds("imports.txt", lines)
