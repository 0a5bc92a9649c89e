"""Uses the app with every compiled library hidden, as in a browser's Python. Run as a script."""

import sys
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from io import BytesIO
from pathlib import Path
from site import getsitepackages

find_sources = FileFinder.path_hook((SourceFileLoader, SOURCE_SUFFIXES))


def only_sources_of_libraries(folder):
    if not folder.startswith(tuple(getsitepackages())):
        raise ImportError
    return find_sources(folder)


def use_the_app(folder):
    from scorekeeper import create_app
    from scorekeeper.settings import Settings
    from tests.support.clients import Api, Visitor

    app = create_app(Settings(folder, jobs=False))
    api = Api(app)
    game = api.play(api.start("Ann", "Ben", phases=[1]), (0, 60))
    member, table = Visitor(app, api.link), f"/games/{game['id']}"
    for path in (table, f"{table}/sheet", "/games/new", "/rules?q=wilds", "/history", "/history/leaderboard"):
        assert member.get(path).status_code == 200, path
    assert "Legal" in member.post("/referee", {"said": "7 7 7 9 9 9"}).text
    export = api.call("GET", "/export?format=json").data
    other = Api(app)
    assert other.call("POST", "/imports", data={"file": (BytesIO(export), "ours.json")}).status_code == 201
    assert len(other.call("GET", "/games").json["games"]) == 1


if __name__ == "__main__":
    sys.path_hooks.insert(0, only_sources_of_libraries)
    sys.path_importer_cache.clear()
    use_the_app(Path(sys.argv[1]))
    files = [str(getattr(module, "__file__", "")) for module in list(sys.modules.values())]
    print(
        [f for f in files if f.startswith(tuple(getsitepackages())) and f.endswith(tuple(EXTENSION_SUFFIXES))]
    )
