"""A list of phases while it is being edited."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic

from ...i18n.problems import describe
from ...i18n.translate import _
from ...rules.editions import PHASE_LISTS
from ...rules.options import read_phase
from ...rules.phases import MAX_GROUPS, MIN_GROUP_SIZE, GroupKind, Phase, parse_phase
from ...rules.problems import N_, Problem, Refused, refuse
from ...rules.referee import Odds, deal_odds
from ...rules.ruleset import MAX_PHASES, Rules
from ...rules.shapes import whole_number

NUMBERS = range(1, MAX_PHASES + 1)
#: A chance that is not worked out within this many seconds appears when the form is next drawn.
_ODDS_SECONDS = 2.0
_NEW_GROUP = ("set", "3")
#: More than anyone taps while one answer is on its way.
_MAX_ACTIONS = 200

_TOO_MANY_PHASES = Problem.of(
    "too_many_phases", N_("A list holds at most %(limit)s phases."), limit=MAX_PHASES
)


@dataclass(eq=False)
class PhaseRow:
    number: int
    #: Kind and size as they were entered, which may make no phase.
    groups: list[tuple[str, str]]
    phase: Phase | None = None
    odds: Odds | None = None
    errors: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, value: str) -> "PhaseRow":
        number, _, text = value.rpartition(":")
        parts = text.split("+")[: MAX_GROUPS + 1]
        kinds = [max(filter(part.startswith, map(str, GroupKind)), key=len, default="") for part in parts]
        groups = [(kind, part[len(kind) :]) for kind, part in zip(kinds, parts, strict=True) if kind]
        return cls(_index(number, NUMBERS.stop) or 0, groups)

    @property
    def text(self) -> str:
        return "+".join(kind + size for kind, size in self.groups)

    @property
    def value(self) -> str:
        return f"{self.number}:{self.text}"

    def check(self, rules: Rules) -> None:
        try:
            if not self.groups:
                raise refuse("no_groups", N_("A phase needs at least one group."))
            text = "+".join(f"{kind}{_group_size(size)}" for kind, size in self.groups)
            self.phase = parse_phase(text, self.number)
            read_phase(text, rules)
        except Refused as refused:
            self.errors = [describe(problem) for problem in refused.problems]


class PhaseList:
    def __init__(self, values: Iterable[str], edition: Rules, played: Collection[int] = ()) -> None:
        """With `played`, the numbers that a game's hands already go by, no phase is ever renumbered."""
        self.rows = [PhaseRow.read(value) for value in values]
        self.open: PhaseRow | None = None
        self._printed = {(phase.number, str(phase)) for phase in (*edition.phases, *PHASE_LISTS["11-20"])}
        self._played = played
        if not all(row.number for row in self.rows):
            self._renumber()

    def fill(self, place: str, kinds: Sequence[str], sizes: Sequence[str]) -> None:
        """Take the groups of the phase that is open for editing."""
        if (index := _index(place, len(self.rows))) is None:
            return
        self.open = self.rows[index]
        groups = [(kind, size.strip()) for kind, size in zip(kinds, sizes, strict=False) if kind]
        if groups != self.open.groups:
            self.open.groups = groups[: MAX_GROUPS + 1]
            self._renumber()

    def act(self, actions: Sequence[str]) -> None:
        """Carry out buttons of the editor, such as `add` or `up:3`. A place is one in the list as drawn."""
        drawn = {str(place): row for place, row in enumerate(self.rows)}
        for action in actions[:_MAX_ACTIONS]:
            verb, _, place = action.partition(":")
            row = drawn.get(place)
            self._act(verb, row if row in self.rows else None)

    def _act(self, verb: str, row: PhaseRow | None) -> None:
        if verb == "add":
            if len(self.rows) >= MAX_PHASES:
                raise Refused(_TOO_MANY_PHASES)
            self.open = PhaseRow(0, [_NEW_GROUP])
            self.rows.append(self.open)
        elif verb == "clear":
            self.rows, self.open = [], None
        elif listed := PHASE_LISTS.get(verb.removeprefix("list-")):
            self.rows = [PhaseRow.read(f"{0 if self._played else each.number}:{each}") for each in listed]
            self.open = None
        elif verb == "remove" and row:
            self.rows.remove(row)
        elif verb in ("up", "down") and row:
            index = self.rows.index(row)
            self.rows.insert(max(index + (1 if verb == "down" else -1), 0), self.rows.pop(index))
        else:
            if verb in ("open", "close"):
                self.open = row
            return
        self._renumber()

    def refill(self, phases: Iterable[Phase]) -> None:
        self.rows, self.open = [PhaseRow.read(str(phase)) for phase in phases], None
        self._renumber()

    def check(self, rules: Rules) -> tuple[Phase, ...] | None:
        """Return the phases, or None if a row has errors. Raises `Refused` for too few or too many rows."""
        if not self.rows:
            raise refuse("no_phases", N_("The list needs at least one phase."))
        if len(self.rows) > MAX_PHASES:
            raise Refused(_TOO_MANY_PHASES)
        for row in self.rows:
            row.check(rules)
        if any(row.errors for row in self.rows):
            return None
        return tuple(replace(row.phase, number=row.number) for row in self.rows if row.phase)

    def add_odds(self, rules: Rules) -> None:
        deadline = monotonic() + _ODDS_SECONDS
        for row in self.rows:
            if row.phase and not row.errors and monotonic() < deadline:
                row.odds = deal_odds(row.phase, rules)

    def _renumber(self) -> None:
        """Number the rows from 1, unless they are all printed phases or saved hands refer to them."""
        if self._played:
            taken = {row.number for row in self.rows}
            free = iter(sorted(set(NUMBERS) - taken, key=lambda number: (number in self._played, number)))
            for row in self.rows:
                row.number = row.number or next(free, 0)
        elif not all((row.number, row.text) in self._printed for row in self.rows):
            for number, row in enumerate(self.rows, 1):
                row.number = number


def _index(text: str, length: int) -> int | None:
    """Return the index that a button or hidden field names, or None if a list this long has none such."""
    return next((index for index in range(length) if str(index) == text), None)


def _group_size(text: str) -> int:
    number = int(text) if text.isdecimal() and len(text) < 10 else text
    return whole_number(_("A group's size"), number, range(MIN_GROUP_SIZE, 100))
