"""What is known of a file so far: its games, and whatever had to be noted or asked on the way."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any, Literal

from ...games.names import clean_text, name_key
from ...models import Json
from ...rules.problems import Problem, quote
from ..limits import MAX_NOTE, check_games
from ..sheets.grid import strip_invisible
from .choices import Choices, Layout
from .incoming import IncomingGame
from .locations import Location

MAX_NOTES = 100
#: Reading stops at this many open questions. The rest come up once those are answered.
MAX_OPEN = 30

Stage = Literal["reading", "checking", "saving"]
#: Is told how many steps of how many are done.
ProgressCallback = Callable[[Stage, int, int], None]


@dataclass(frozen=True)
class AnswerField:
    """Something for the user to fill in: one of the `Choices`."""

    key: str
    label: str = ""
    options: Sequence[str] = ()

    @property
    def kind(self) -> str:
        return self.key.partition(".")[0]


@dataclass(frozen=True)
class Question:
    problem: Problem
    blanks: Sequence[AnswerField]
    answered: bool = False


@dataclass
class SheetReading:
    """How one worksheet was taken."""

    number: int
    title: str
    layout: Layout | None = None
    players_in_rows: bool = False
    phases: bool = False
    skipped: bool = False


class TooManyQuestions(Exception):
    """There are so many open questions that reading on would only add noise."""


@dataclass
class Reading:
    choices: Choices
    progress: ProgressCallback = lambda stage, done, of: None
    #: The user's, which says what day it is.
    zone: tzinfo = UTC
    format: Literal["sheet", "workbook", "bgstats", "phase10counter", "export"] = "sheet"
    encoding: str | None = None
    sheets: list[SheetReading] = field(default_factory=list)
    #: Each builds its game when called, so that they need not all be in memory. None: left out.
    games: list[Callable[[], IncomingGame | None]] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    notes_dropped: int = 0
    questions: dict[str, Question] = field(default_factory=dict)
    family_name: str = ""
    roster: list[Json] = field(default_factory=list)
    rule_sets: list[Json] = field(default_factory=list)
    #: The `name_key` of each column that was left out as the user asked.
    left_out: set[str] = field(default_factory=set)
    _seen: Counter[str] = field(default_factory=Counter)
    _open: int = 0
    #: It was read as text that does not state its encoding, so another choice might read it better.
    encoding_unstated: bool = False
    #: Each player's `Player.identities`, by the name in the file.
    identities: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: The server that the file was taken along from.
    home_url: str = ""

    @property
    def asked(self) -> list[Question]:
        """Return the questions in the order of the file."""
        spots = {key: question.problem.params["at"] for key, question in self.questions.items()}
        return [self.questions[key] for key in sorted(spots, key=lambda key: (spots[key].sheet, spots[key]))]

    @property
    def open_problems(self) -> list[Problem]:
        return [question.problem for question in self.asked if not question.answered]

    def add(self, build: Callable[[], IncomingGame | None]) -> None:
        self.games.append(build)
        check_games(len(self.games))

    def note(self, code: str, at: Location | None = None, **params: Any) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(Problem(code, {"at": at, **params}))
        else:
            self.notes_dropped += 1

    def note_unused_choices(self) -> None:
        """Put a note first for each choice that had no effect. Call it once all games are checked."""
        unused, notes = self.choices.unused, []
        met = {name_key(key.partition(".")[2]) for key in self.choices.given.keys() - unused} | {""}
        for key in unused[:MAX_NOTES]:
            kind, _, name = key.partition(".")
            nobody = kind in ("name", "player") and name_key(name) not in met
            code = "name_unused" if nobody else "choice_unused"
            notes.append(Problem(code, {"at": None, "key": quote(key), "name": quote(name)}))
        self.notes[:0] = notes

    def ask(self, code: str, at: Location, blank: AnswerField, **params: Any) -> str | None:
        """Record a question and return the user's answer. While that is None, nothing can be imported."""
        answer = self.choices.get(blank.key)
        self.put(code, at, [blank], answered=answer is not None, **params)
        return answer

    def put(
        self, code: str, at: Location, blanks: Sequence[AnswerField], *, answered: bool, **params: Any
    ) -> None:
        """Record a question whose caller judges whether it is `answered`.

        Raises `TooManyQuestions` once `MAX_OPEN` are open.
        """
        key = blanks[0].key
        before = self.questions.get(key)
        if before and (answered or not before.answered):
            return
        self.questions[key] = Question(Problem(code, {"at": at, "field": key, **params}), blanks, answered)
        self._open += not answered
        if self._open >= MAX_OPEN:
            raise TooManyQuestions

    def asks_for(self, key: str) -> bool:
        """Return whether the key answers any of the questions so far."""
        return any(blank.key == key for question in self.questions.values() for blank in question.blanks)

    def leaves_out(self, name: str) -> bool:
        unwanted = self.choices.for_name("player", name) is not None
        if unwanted:
            self.left_out.add(name_key(name))
        return unwanted

    def shortened(self, text: str, limit: int, at: Location) -> str:
        """Return the text as it can be stored, with a note if it had to be cut to `limit`."""
        text = clean_text("note", strip_invisible(text), 3 * len(text), lines=limit == MAX_NOTE)
        if len(text) > limit:
            self.note("text_shortened", at, limit=limit)
        return text[:limit].strip()

    def numbered(self, fingerprint: str) -> str:
        """Return the fingerprint, numbered if it repeats: two games of an evening can have equal totals."""
        self._seen[fingerprint] += 1
        return fingerprint if self._seen[fingerprint] == 1 else f"{fingerprint}-{self._seen[fingerprint]}"
