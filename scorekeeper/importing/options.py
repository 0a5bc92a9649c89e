"""What the user has said about a file. The page, the API and the command all give it as keys and values."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, tzinfo
from enum import StrEnum
from typing import Literal

from ..games.names import clean_name, name_key
from ..rules.editions import CLASSIC, EDITIONS
from ..rules.options import read_rules
from ..rules.problems import N_, Refused, quote, refuse
from ..rules.ruleset import PLAYERS_PER_DECK, Rules
from ..rules.shapes import UNKNOWN_CHOICE, whole_number

YEARS = range(1900, 2100)
KEEP, SKIP = "keep", "skip"
#: For a cell whose player was not in that hand or game.
ABSENT = "absent"
#: For a winner or a date that is not known.
NOBODY = "-"
#: A game starts at this row or column, or the one before it goes on.
NEW, SAME = "new", "same"
#: Which of two copies of a game is kept. `BIN` is for one that is in the bin where the file comes from.
HERE, FILE, BOTH, BIN = "here", "file", "both", "bin"
#: Those that the user may choose, each under the name that people know it by.
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Windows-1252",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1250": "Windows-1250",
    "cp1254": "Windows-1254",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
    "cp949": "EUC-KR",
    "cp950": "Big5",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}

Stage = Literal["reading", "checking", "saving"]
#: Is told how many steps of how many are done.
Progress = Callable[[Stage, int, int], None]


class Layout(StrEnum):
    """What the numbers of a table are."""

    POINTS = "points"
    RUNNING = "running"
    RESULTS = "results"
    #: Marks or places that only say who won.
    WINS = "wins"
    #: The phase that each player reached in a whole game.
    PHASES = "phases"


class RowRole(StrEnum):
    HAND = "hand"
    #: The first hand of a game.
    NEW = "new"
    GAME = "game"
    HEADING = "heading"
    #: Sums that the scores are checked against.
    SUM = "sum"
    #: The phases of the row above.
    PHASES = "phases"
    #: Bonuses and penalties for the hand above.
    BONUS = "bonus"
    SKIP = "skip"
    #: No scores, but perhaps a date or a winner. From here on, only the guess gives them.
    TEXT = "text"
    #: Figures that follow from the scores.
    COUNT = "count"
    #: The scores of another game than Phase 10.
    OTHER_GAME = "other_game"
    UNKNOWN = "unknown"
    #: A hand, but perhaps of another game than the one above.
    NEW_OR_SAME = "new_or_same"
    #: A line of text that has lost a cell, so that its points may have moved.
    SHORT = "short"


class ColumnRole(StrEnum):
    POINTS = "points"
    PHASE = "phase"
    LAID = "laid"
    #: A player's running total, beside their points.
    TOTAL = "total"
    PLAYER = "player"
    DATE = "date"
    YEAR = "year"
    MONTH = "month"
    WINNER = "winner"
    DEALER = "dealer"
    PLACE = "place"
    NOTE = "note"
    #: What was played, on a sheet that has other games too.
    TITLE = "title"
    HAND = "hand"
    GAME = "game"
    SKIP = "skip"
    #: From here on, only the guess gives them.
    TEXT = "text"
    COUNT = "count"
    UNKNOWN = "unknown"


ROW_ROLES = tuple(RowRole)[: tuple(RowRole).index(RowRole.TEXT)]
COLUMN_ROLES = tuple(ColumnRole)[: tuple(ColumnRole).index(ColumnRole.TEXT)]
OPTIONS: dict[str, tuple[str, ...]] = {
    "layout": (*Layout, SKIP),
    "players": ("columns", "rows"),
    "dates": ("dmy", "mdy"),
    "blanks": (ABSENT,),
    "unfinished": ("open", "end"),
    "encoding": tuple(ENCODINGS),
    "line": (KEEP, *ROW_ROLES),
    "column": (KEEP, *COLUMN_ROLES, NEW, SAME),
    "game": (NEW, SAME),
    "player": (SKIP,),
    "entry": (SKIP,),
    "titles": (SKIP, KEEP),
    "copy": (HERE, FILE, BOTH),
    "bin": (KEEP, BIN),
}
KEYS = (*OPTIONS, "rules", "date", "year", "name", "owner", "lineup", "cell", "missing", "winner")


class ImportOptions:
    """A key is one of `KEYS`, alone or followed by a dot and what it is about: `cell.B7`, `name.Ann`.

    Looking a key up counts as using it, so look only where its value would have an effect.
    `from_preview` says that they are the fields of that page, which sends back all that it ever offered.
    """

    def __init__(self, given: Iterable[tuple[str, str]] = (), *, from_preview: bool = False) -> None:
        sent = {key: value.strip() for key, value in given if value.strip()}
        self.given = {key: value for key, value in sent.items() if key.partition(".")[0] in KEYS}
        self.kinds = {key.partition(".")[0] for key in self.given}
        # In the preview, an answer is no mistake if a later answer makes it needless.
        self._unused = dict.fromkeys(() if from_preview else sent)
        #: The keys about a name, by their kind and its `name_key`.
        self._about_names: dict[tuple[str, str], str] = {}
        for key, value in self.given.items():
            kind, _, about = key.partition(".")
            if kind in OPTIONS and value not in OPTIONS[kind]:
                known = ", ".join(OPTIONS[kind])
                raise Refused(UNKNOWN_CHOICE.adding(field=quote(key), text=quote(value), known=known))
            if kind in ("name", "player"):
                self._about_names[kind, name_key(about)] = key
            if kind in ("name", "owner"):
                self.given[key] = clean_name(value)
            if kind == "date" and value != NOBODY:
                read_day(value)
            if kind == "year":
                whole_number(kind, int(value) if value.isdecimal() and len(value) < 9 else value, YEARS)
        self.rules = _read_rules(self.given["rules"]) if "rules" in self.given else None

    @property
    def unused(self) -> list[str]:
        """The keys that were given and have not been looked up, those of no known kind included."""
        return list(self._unused)

    def get(self, key: str) -> str | None:
        self._unused.pop(key, None)
        return self.given.get(key)

    def for_sheet(self, kind: str, sheet: int) -> str | None:
        return self.get(f"{kind}.{sheet}") or self.get(kind)

    def for_name(self, kind: str, name: str) -> str | None:
        return self.get(self._about_names.get((kind, name_key(name)), "")) if kind in self.kinds else None

    def day(self, key: str) -> date | None:
        return read_day(text) if (text := self.get(key)) and text != NOBODY else None

    def rules_for(self, players: int, usual: Rules = CLASSIC) -> Rules:
        rules = self.rules if self.get("rules") and self.rules else usual
        return replace(rules, decks=2) if players > PLAYERS_PER_DECK and rules.decks == 1 else rules


@dataclass(frozen=True)
class ImportContext:
    options: ImportOptions = field(default_factory=ImportOptions)
    #: The user's, which says what day it is.
    zone: tzinfo = UTC
    progress: Progress = lambda stage, done, of: None


def read_day(text: str) -> date:
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).year in YEARS:
            return day
    raise refuse("expected_day", N_("“%(text)s” is not a date. Write it like 2025-12-24."), text=quote(text))


def _read_rules(text: str) -> Rules:
    if text in EDITIONS:
        return EDITIONS[text]
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise refuse(
            "rules_unreadable",
            N_("“%(text)s” is neither rules as JSON nor one of: %(known)s."),
            text=quote(text),
            known=", ".join(EDITIONS),
        ) from None
    return read_rules(data)
