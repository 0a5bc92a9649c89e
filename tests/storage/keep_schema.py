"""Keeps a small database of the current schema, and what the API says of it.

Run `python -m tests.storage.keep_schema` with each new migration. Never remake one that was released.
"""

import json
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from scorekeeper import create_app
from scorekeeper.settings import Settings
from tests.support.world import World

RELEASED = Path(__file__).parent / "released"


def without_wording(value):
    """Messages may be put better in a later version."""
    if isinstance(value, dict):
        return {key: without_wording(item) for key, item in value.items() if key not in ("message", "text")}
    return [without_wording(item) for item in value] if isinstance(value, list) else value


def main():
    with TemporaryDirectory() as folder:
        world = World(create_app(Settings(Path(folder), jobs=False)))
        api = world.api
        api.delete(
            api.play(
                world.games["any order"],
                ({"out": True, "phase": 6}, {"cards": "3 11 W", "phase": 4}),
                id="sent",
                force=True,
            ),
            1,
        )
        sheet = BytesIO("Date,Ann,Zoë,Winner\n2019-12-24,120,95,Ann\n".encode())
        assert api.call("POST", "/imports", data={"file": (sheet, "old.csv")}).status_code == 201
        later = api.call("GET", "/export").json
        later["games"][-1] |= {"place": "Cabin", "marks": later["games"][-1]["marks"] + " elsewhere"}
        copy = BytesIO(json.dumps(later).encode())
        assert api.call("POST", "/imports", data={"file": (copy, "later.json")}).json["updated"]
        with closing(sqlite3.connect(Path(folder, "scorekeeper.db"))) as database:
            [revision] = database.execute("SELECT version_num FROM alembic_version").fetchone()
            (RELEASED / f"{revision}.db").unlink(missing_ok=True)
            database.execute("VACUUM INTO ?", [str(RELEASED / f"{revision}.db")])
        games = without_wording(api.call("GET", "/games").json["games"])
        lines = ",\n".join(json.dumps(game) for game in games)
        (RELEASED / f"{revision}.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
