"""How much one file may hold. Exports are cut into parts that stay within this."""

from ..rules.problems import Problem, Refused, refuse

MEGABYTE = 1024 * 1024
MAX_FILE = 20 * MEGABYTE
MAX_UNPACKED = 100 * MEGABYTE
MAX_GAMES = 20_000
#: As in Excel.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
#: Counting the empty ones before a row's last.
MAX_CELLS = 12_000_000
MAX_PLACE = 200
MAX_NOTE = 10_000
TOTALS = range(100_000)


class TooLarge(Refused):
    """More bytes than a file may have."""


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise TooLarge(Problem("too_large", {"limit": f"{MAX_FILE // MEGABYTE} MB"}))


def check_games(count: int) -> None:
    if count > MAX_GAMES:
        raise refuse("too_many_games", limit=MAX_GAMES)
