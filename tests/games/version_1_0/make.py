"""Made the files beside it. Run it from a checkout of version 1.0.0, with that checkout on the PYTHONPATH."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from scorekeeper import create_app
from scorekeeper.settings import Settings
from tests.support.clients import Api
from tests.support.forms import change, undo

HERE = Path(__file__).parent
FIRST_FIVE = {"phases": [1, 2, 3, 4, 5]}


def sound_games(api):
    game = api.play(api.start("Joiner", "Ben", "Cy"), (0, 15, 70))
    game = change(api, change(api, game, "join", player="Dee"), "join", player="Eve", phase=3, total=0)
    game = change(api, game, "sit_out", player="Ben", points=50)
    game = change(api, api.play(game, (0, None, 5, 60, 5)), "leave", player="Cy")
    game = change(api, api.play(game, (5, 0, None, 5, 60)), "join", player="Cy")
    game = change(api, game, "take_over", player="Flo", **{"from": "Ben"})
    change(api, game, "end")

    game = undo(api, change(api, api.start("Again", "Ben"), "rules", rules=FIRST_FIVE)).json
    api.play(change(api, game, "rules", rules=FIRST_FIVE | {"must_discard": True}), (0, 5))

    game = change(api, api.start("Twice", "Ben"), "rules", rules=FIRST_FIVE)
    change(api, game, "rules", rules={"must_discard": True})

    game = change(api, api.play(api.start("Chosen", "Ben"), (0, 5)), "rules", rules={"progress": "any_order"})
    api.play(api.correct(game, 1, {"out": True, "phase": 7}, 60).json, ({"out": True, "phase": 3}, 60))

    game = api.start("Free", "Ben", "Cy", progress="everyone_advances", phases=[1, 2])
    api.play(change(api, game, "sit_out", player="Ben"), (0, None, 60), (5, 0, 60))

    game = change(api, api.play(api.start("Undone", "Ben", "Cy"), (0, 5, 60)), "leave", player="Ben")
    api.delete(game, 1)


def chosen_returns(api):
    def away(name):
        game = api.play(api.start(name, "Ben", "Cy", phases=[1, 2, 3]), (0, 5, 70))
        return change(api, game, "leave", player="Ben")

    api.play(change(api, away("Total"), "join", player="Ben", total=200), (20, 0, 70), (5, 0, 70))
    api.play(change(api, away("Phase"), "join", player="Ben", phase=3), (20, 0, 70))
    game = api.play(change(api, away("Both"), "join", player="Ben", total=200), (20, 0, 70))
    api.play(api.correct(game, 1, 0, 40, 70).json, (5, 0, 70))


def faulty_games(api):
    game = change(
        api, api.play(api.start("Frozen", "Ben", "Cy", phases=[1, 2, 3]), (0, 5, 70)), "leave", player="Ben"
    )
    game = api.play(change(api, game, "join", player="Ben"), (20, 0, 70))
    api.play(api.correct(game, 1, 0, 40, 70).json, (5, 0, 70))

    game = api.correct(api.play(api.start("Lost", "Ben"), (0, 60), (0, 5)), 1, 0, 5).json
    change(api, game, "rules", rules={"progress": "any_order"})

    game = api.play(
        api.start("Away", "Ben", "Cy", progress="everyone_advances", phases=[1, 2, 3]), (0, 5, 60)
    )
    game = api.play(change(api, game, "leave", player="Ben"), (20, None, 0))
    api.play(change(api, game, "join", player="Ben"), (0, 5, 60))


with tempfile.TemporaryDirectory() as folder:
    api = Api(create_app(Settings(data_dir=Path(folder), chores=False)))
    sound_games(api)
    chosen_returns(api)
    faulty_games(api)
    (HERE / "games.json").write_text(json.dumps(api.call("GET", "/games").json["games"]) + "\n")
    (HERE / "export.json").write_bytes(api.call("GET", "/export").data)
    (HERE / "export.csv").write_bytes(api.call("GET", "/export?format=csv").data)
    with closing(sqlite3.connect(Path(folder) / "scorekeeper.db")) as database:
        database.execute("VACUUM INTO ?", [str(HERE / "scorekeeper.db")])
