"""How long importing and exporting take: `python -m benchmarks.exchange [GAMES]`, on SQLite.

The lock is wall-clock time, since that is what other writers wait for; the rest is CPU time.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

from sqlalchemy import event

from scorekeeper import create_app
from scorekeeper.exporting.document import MAX_GAMES, MEGABYTE
from scorekeeper.exporting.files import ExportStyle, export_family
from scorekeeper.games.families import create_family
from scorekeeper.history.sample import simulate_game
from scorekeeper.i18n.games import export_words
from scorekeeper.importing.options import ImportContext
from scorekeeper.importing.read import read_file
from scorekeeper.importing.save import import_games
from scorekeeper.models import Family, db
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.problems import Refused
from scorekeeper.settings import Settings
from scorekeeper.storage.engine import BUSY_SECONDS
from tests.importing.costly import COSTLY

#: About as many as the rows of one score sheet can hold.
BY_HAND = 3000
EXPORTED = 1000
NAMES = "Ann,Ben,Cy,Dee"


def results_sheet(games: int) -> bytes:
    rng = Random(1)
    rows = (
        f"{2000 + n % 25}-{1 + n % 12:02}-{1 + n % 28:02},"
        + ",".join(str(5 * rng.randint(20, 140)) for _ in range(4))
        for n in range(games)
    )
    return "".join([f"Date,{NAMES},Winner\n", *(f"{row},Ann\n" for row in rows)]).encode()


def hands_sheet(games: int) -> bytes:
    rng, lines = Random(1), [f"Hand,{NAMES}"]
    for _ in range(games):
        hands = [hand for hand in simulate_game(rng, CLASSIC, [1.0] * 4)[0] if not hand.tiebreak]
        for number, hand in enumerate(hands, 1):
            lines.append(",".join(map(str, [number, *(result.points for result in hand.results.values())])))
    return "\n".join(lines).encode()


@contextmanager
def timed(what: str) -> Iterator[list[str]]:
    start, remarks = time.process_time(), []
    yield remarks
    print(f"{what:46}{time.process_time() - start:6.1f} s  {'; '.join(remarks)}", flush=True)


def import_file(what: str, data: bytes) -> Family:
    family, context, begun = create_family(""), ImportContext(), []

    def on_begin(*_: object) -> None:
        begun.append(time.perf_counter())

    event.listen(db.engine, "begin", on_begin)
    with timed(f"Import {what} ({len(data) / MEGABYTE:.1f} MB)") as remarks:
        added = len(import_games(family, read_file(data, context), context, "old").game_ids)
        held = time.perf_counter() - begun[-1]
        remarks.append(f"{added} games; lock held {held:.1f} s, target under {BUSY_SECONDS} s")
    event.remove(db.engine, "begin", on_begin)
    return family


def main(games: int) -> None:
    with tempfile.TemporaryDirectory() as folder, create_app(Settings(data_dir=Path(folder))).app_context():
        too_many = results_sheet(MAX_GAMES + 1)
        with timed(f"Refuse {MAX_GAMES + 1} games"), suppress(Refused):
            read_file(too_many, ImportContext())
        for name, (make, _) in COSTLY.items():
            costly = make()
            with timed(f"Refuse {name}"), suppress(Refused):
                read_file(costly, ImportContext())
        import_file("totals", results_sheet(games))
        import_file("hands", hands_sheet(min(games, BY_HAND)))
        family = import_file("hands, to export", hands_sheet(min(games, EXPORTED)))
        for format in ("json", "csv", "xlsx"):
            with timed(f"Export those as {format}"):
                (file,) = export_family(family, format, ExportStyle(export_words()))
            import_file(f"that {format}", file.data)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else MAX_GAMES)
