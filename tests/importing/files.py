"""The sample sheets, and shorthand for importing and reading the answer."""

import csv
import io
import json
from pathlib import Path

from openpyxl import Workbook

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def sample(name):
    return (SAMPLES / name).read_bytes()


def sample_rows(name):
    german = name == "excel-german.csv"
    return list(csv.reader(io.StringIO(sample(name).decode("cp1252")), delimiter=";" if german else ","))


def as_csv(rows, separator=",", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **{"lineterminator": "\n", **options}).writerows(rows)
    return file.getvalue()


def as_workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(c) if isinstance(c, str) and c.isdigit() else c or None for c in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def send(api, data, answers=(), *, dry_run=False, name="scores.csv"):
    data = data if isinstance(data, bytes) else (data if isinstance(data, str) else json.dumps(data)).encode()
    form = {"file": (io.BytesIO(data), name), **dict(answers)}
    return api.call("POST", "/imports?dry_run=1" if dry_run else "/imports", data=form)


def read(api, data, answers=()):
    """The answer to a dry run that must succeed."""
    response = send(api, data, answers, dry_run=True)
    assert response.status_code == 200, response.json
    return about_the_scores(response.json)


def import_file(api, data, answers=()):
    response = send(api, data, answers)
    assert response.status_code == 201, response.json
    return about_the_scores(response.json)


def about_the_scores(answer):
    """Without the last note if that says that games are dated today, as most made-up sheets are."""
    return {**answer, "notes": answer["notes"][:-1]} if answer["dated_today"] else answer


def refusal(api, data, answers=(), status=422):
    """The first problem's code and message. Nothing may have been saved."""
    before = stored(api)
    response = send(api, data, answers)
    if response.status_code == 201:
        # Or this failure would be the cause of others, in a family that tests share.
        api.call("DELETE", f"/imports/{response.json['id']}")
    assert response.status_code == status, response.json
    assert stored(api) == before
    return response.json["problems"][0]["code"], response.json["problems"][0]["message"]


def outcomes(answer):
    """In the form of expected.json."""
    return [
        {
            "hands": len(game["hands"]),
            "totals": {player["name"]: player["total"] for player in game["players"]},
            "winners": game["winners"],
        }
        for game in answer["games"]
    ]


def stored(api):
    """Everything that the family has."""
    export = api.call("GET", "/export").json
    del export["exported_at"]
    return export
