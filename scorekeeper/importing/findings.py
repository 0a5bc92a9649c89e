"""What reading a file finds: games, notes and questions, each with its place in the file."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from ..games.names import clean_text, name_key
from ..games.record import MAX_STORED_NOTE, GameRecord
from ..rules.events import MAX_NAME
from ..rules.problems import N_, Message, Problem
from ..rules.ruleset import MAX_PLAYERS, MIN_PLAYERS

#: Of one kind. Further questions come up once these are answered.
MAX_QUESTIONS = 30
#: How many more places a folded note or question names.
_PLACES_NAMED = 4
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)


class Location(NamedTuple):
    """A place in a file. Everything counts from 1; 0 is "not any one"."""

    row: int = 0
    column: int = 0
    sheet: int = 1
    #: Of the worksheet, if the file has several.
    title: str = ""
    #: In a file that lists games rather than rows.
    game: int = 0

    @property
    def letters(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return letters

    @property
    def key(self) -> str:
        """Return `B7`, `7` or `B`; on the second worksheet, `2!B7`."""
        place = f"{self.letters}{self.row or self.game or ''}"
        return place if self.sheet == 1 else f"{self.sheet}!{place}"


class IncomingGame(NamedTuple):
    record: GameRecord
    at: Location


class AnswerField(NamedTuple):
    """Something for the user to fill in: a key of the `ImportOptions`."""

    key: str
    options: Sequence[str] = ()
    label: str = ""

    @property
    def kind(self) -> str:
        return self.key.partition(".")[0]


class Question(NamedTuple):
    problem: Problem
    fields: Sequence[AnswerField]
    answered: bool
    #: What answers every question of its kind.
    for_all: AnswerField | None


class Likewise(NamedTuple):
    """The other places that a note or a question is about, each with any player's name."""

    places: Sequence[tuple[Location, str]]
    more: int


class Findings:
    """Collects notes and questions. Those of one kind are folded into one, so that none is crowded out."""

    def __init__(self) -> None:
        self._notes, self._asked = dict[str, list[Problem]](), dict[str, dict[str, Question]]()
        self._counts = Counter[tuple[str, bool | None]]()

    def note(self, at: Location | None, code: str, message: Message, /, **params: object) -> None:
        alike = self._notes.setdefault(code, [])
        if (problem := Problem(code, {"at": at, **params}, message=message)) not in alike:
            self._counts[code, None] += 1
            alike += [problem] if len(alike) <= _PLACES_NAMED else []

    def ask(
        self,
        at: Location,
        code: str,
        message: str,
        fields: Sequence[AnswerField],
        /,
        *,
        answered: bool = False,
        for_all: AnswerField | None = None,
        **params: object,
    ) -> None:
        """Record a question. While any is not `answered`, nothing can be imported."""
        alike, key = self._asked.setdefault(code, {}), fields[0].key
        if key not in alike:
            self._counts[code, answered] += 1
            if self._counts[code, answered] <= MAX_QUESTIONS:
                problem = Problem(code, {"at": at, "field": key, **params}, message=message)
                alike[key] = Question(problem, fields, answered, for_all)

    def copy(self) -> "Findings":
        other = Findings()
        other._notes = {code: [*alike] for code, alike in self._notes.items()}
        other._asked = {code: {**alike} for code, alike in self._asked.items()}
        other._counts = self._counts.copy()
        return other

    @property
    def notes(self) -> list[Problem]:
        return [_folded(alike, self._counts[code, None]) for code, alike in self._notes.items()]

    @property
    def questions(self) -> list[list[Question]]:
        """The questions kind by kind, the open ones first. A whole row or column is a kind of its own."""
        kinds = list[list[Question]]()
        for alike in self._asked.values():
            asked = sorted(alike.values(), key=lambda question: question.answered)
            whole = asked[0].fields[0].kind in ("line", "column", "layout", "owner", "copy")
            kinds += [[question] for question in asked] if whole else [asked]
        return kinds

    @property
    def open_questions(self) -> list[Question]:
        """The first open question of each kind, which also names where the others are."""
        found = []
        for kind in self.questions:
            if problems := [question.problem for question in kind if not question.answered]:
                found.append(
                    kind[0]._replace(problem=_folded(problems, self._counts[problems[0].code, False]))
                )
        return found

    def shortened(self, text: str, limit: int, at: Location) -> str:
        """Return the text as it can be stored, with a note if it had to be cut to `limit`."""
        text = text and clean_text(
            "note", strip_invisible(text), 3 * len(text), lines=limit == MAX_STORED_NOTE
        )
        if len(text) > limit:
            self.note(at, "text_shortened", N_("A text was shortened to %(limit)s characters."), limit=limit)
        return text[:limit].strip()

    def has_enough_players(self, count: int, at: Location) -> bool:
        """Return whether so many can play one game. Notes that it is left out if they cannot."""
        if not (fits := MIN_PLAYERS <= count <= MAX_PLAYERS):
            self.note(
                at,
                "play_player_count",
                N_("A game has %(least)s to %(most)s players. This has %(count)s, and was left out."),
                least=MIN_PLAYERS,
                most=MAX_PLAYERS,
                count=count,
            )
        return fits

    def seat_names(self, written: Sequence[str], at: Location) -> tuple[str, ...]:
        """Return a different name for each. Other apps allow namesakes, and players without a name."""
        names = dict[str, str]()
        for text in written:
            name = self.shortened(text, MAX_NAME, at)
            own = free_name(name if name_key(name) else "?", names)
            names[name_key(own)] = own
            if not name_key(name):
                self.note(
                    at,
                    "player_nameless",
                    N_("The file has no name for one of the players, who is called “%(name)s” here."),
                    name=own,
                )
        return (*names.values(),)


def _folded(alike: Sequence[Problem], count: int) -> Problem:
    first, others = alike[0], alike[1 : _PLACES_NAMED + 1]
    if not others:
        return first
    places = [(each.params["at"] or Location(), str(each.params.get("name", ""))) for each in others]
    return replace(first, params={**first.params, "likewise": Likewise(places, count - 1 - len(others))})


def free_name(name: str, taken: Container[str]) -> str:
    """Return the name, with a number after it if its `name_key` is `taken`."""
    numbered = (f"{name[: MAX_NAME - 8].strip()} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if name_key(each) not in taken)


def strip_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)
