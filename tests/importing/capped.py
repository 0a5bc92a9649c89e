"""Imports each file of a folder with at most 300 MB of memory, and prints the refusals as JSON."""

import json
import os
import resource
import sys
from pathlib import Path

from scorekeeper import create_app
from scorekeeper.cli import main
from tests.importing.costly import BY_EVERY_WAY
from tests.support.clients import Api, Visitor, words

CAP = 300 * 1024 * 1024


def by_api(path):
    with path.open("rb") as file:
        return api.call("POST", "/imports", data={"file": file}).json["problems"][0]["message"]


def by_page(path):
    with path.open("rb") as file:
        return words(member.post("/import", {"file": file}))


def by_command(path):
    try:
        main(["import", str(path)])
    except SystemExit as stopped:
        return str(stopped.code)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    folder = Path(sys.argv[1])
    os.environ["SCOREKEEPER_DATA_DIR"] = str(folder / "data")
    api = Api(create_app())
    member = Visitor(api.app, api.link)
    answers = {path.stem: {} for path in folder.glob("*.upload")}
    for name, texts in answers.items():
        path = folder / f"{name}.upload"
        texts["api"] = by_api(path)
        if name in BY_EVERY_WAY:
            texts |= {"page": by_page(path), "command": by_command(path)}
    print(json.dumps(answers))
