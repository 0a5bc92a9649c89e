"""What the user has said about a file. The page, the API and the command all give it as keys and values."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from enum import StrEnum

from ...games.names import clean_name, name_key
from ...rules.editions import CLASSIC, EDITIONS
from ...rules.options import read_rules
from ...rules.problems import quote, refuse
from ...rules.ruleset import PLAYERS_PER_DECK, Rules
from ..formats.encodings import ENCODINGS
from ..sheets.dates import YEARS

#: The answer that leaves a row, a column or a worksheet out.
SKIP = "skip"
#: The answer for a cell whose player was not in that hand or game.
ABSENT = "absent"
#: The answer that names no winner.
NOBODY = "-"
#: The answers that start a game at a row, and that carry on the one above.
NEW, SAME = "new", "same"
#: The answers that say which copy to keep of a game that was changed in two places.
HERE, FILE, BOTH = "here", "file", "both"
#: The answers about a game that is in the bin where the file comes from.
KEEP, BIN = "keep", "bin"


class Layout(StrEnum):
    POINTS = "points"
    RUNNING = "running"
    RESULTS = "results"


OPTIONS = {
    "layout": (*Layout, SKIP),
    "players": ("columns", "rows"),
    "dates": ("dmy", "mdy"),
    "blanks": (ABSENT,),
    "unfinished": ("open", "end"),
    "encoding": tuple(ENCODINGS),
    "line": ("keep", SKIP),
    "column": ("keep", SKIP),
    "game": (NEW, SAME),
    "player": (SKIP,),
    "copy": (HERE, FILE, BOTH),
    "bin": (KEEP, BIN),
}
KEYS = (*OPTIONS, "rules", "date", "name", "cell", "missing", "winner")


class Choices:
    """A key is one of `KEYS`, alone or followed by a dot and what it is about: `cell.B7`, `name.Ann`.

    Looking a key up counts as using it, so look only where its value would have an effect.
    `from_preview` says that they are the fields of that page, which sends back all that it ever offered.
    """

    def __init__(self, given: Iterable[tuple[str, str]] = (), *, from_preview: bool = False) -> None:
        sent = {key: value.strip() for key, value in given if value.strip()}
        self.given = {key: value for key, value in sent.items() if key.partition(".")[0] in KEYS}
        self.kinds = {key.partition(".")[0] for key in self.given}
        # In the preview, an answer about one spot or name is no mistake if a later answer makes it needless.
        self._unused = dict.fromkeys(key for key in sent if key in KEYS or not from_preview)
        #: The new names, by the `name_key` of the old.
        self._names: dict[str, str] = {}
        #: The keys about a name, by their kind and its `name_key`.
        self._name_keys: dict[tuple[str, str], str] = {}
        #: The names of columns that are nobody's, by their `name_key`.
        self.left_out: dict[str, str] = {}
        for key, value in self.given.items():
            kind, _, about = key.partition(".")
            if kind in OPTIONS and value not in OPTIONS[kind]:
                known = ", ".join(OPTIONS[kind])
                raise refuse("unknown_choice", field=quote(key), text=quote(value), known=known)
            if kind in ("name", "player"):
                self._name_keys[kind, name_key(about)] = key
            if kind == "name":
                self._names[name_key(about)] = clean_name(value)
            if kind == "player":
                self.left_out[name_key(about)] = about
            if kind == "date":
                read_day(value)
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
        return self.get(self._name_keys.get((kind, name_key(name)), ""))

    def name_for(self, written: str, default: str | None = None) -> str:
        """Return the name chosen for someone in the file, or else `default`, or else the one written."""
        chosen = self._names and self.for_name("name", written) and self._names[name_key(written)]
        return chosen or default or written

    def day(self, key: str) -> date | None:
        return read_day(text) if (text := self.get(key)) else None

    def rules_for(self, players: int) -> Rules:
        rules = self.rules if self.get("rules") and self.rules else CLASSIC
        return replace(rules, decks=2) if players > PLAYERS_PER_DECK and rules.decks == 1 else rules


def read_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise refuse("expected_day", text=quote(text)) from None
    if day.year not in YEARS:
        raise refuse("expected_day", text=quote(text))
    return day


def _read_rules(text: str) -> Rules:
    if text in EDITIONS:
        return EDITIONS[text]
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise refuse("rules_unreadable", text=quote(text), known=", ".join(EDITIONS)) from None
    return read_rules(data)
