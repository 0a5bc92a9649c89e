"""A whole game as one value, with names in place of ids: what an export writes and an import stores.

docs/export-format.md describes its JSON. Reading that trusts nothing, since a file may have been edited.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property, lru_cache, partial
from typing import Annotated, Any, Literal

from ..models import MAX_EDIT_IDS
from ..rules.cards import format_cards, format_groups, parse_cards, parse_groups, require_numbers
from ..rules.events import (
    MAX_ADJUSTMENT_NOTE,
    UNKNOWN_PLAYER,
    Adjust,
    ChangeEvent,
    ChangeKind,
    CorrectRules,
    Event,
    HandEvent,
    Players,
    SeatShape,
    read_by_seat,
    read_change,
    write_change,
)
from ..rules.hands import OUT_NOT_LAID, OUT_WITH_POINTS, POINTS, TWO_OUT, Entry, Result
from ..rules.options import PhaseNumber, load_rules
from ..rules.problems import N_, Refused, quote, refuse
from ..rules.replay import replay_game
from ..rules.ruleset import MAX_PLAYERS, Rules
from ..rules.shapes import (
    EXPECTED_OBJECT,
    Context,
    Dialect,
    Key,
    Plain,
    Shape,
    as_list,
    as_object,
    choice,
    number_in,
    read_json,
    shape_of,
    switch,
    text,
    write_json,
)
from ..rules.state import GameState
from .cups import CupRecord, clean_cup_name
from .entries import read_entry, respelled
from .loading import MAX_EVENTS, NO_SUCH_CHANGE, NO_SUCH_HAND, TOO_MANY_EVENTS, TOO_MANY_HANDS
from .log import Action
from .names import clean_names, clean_text, name_key
from .seats import check_player_count
from .upgrading import LoggedStep, tell_choices

#: More than can be typed into a form.
MAX_STORED_PLACE, MAX_STORED_NOTE = 200, 10_000
#: Of one player or cup.
MAX_IDENTITIES = 100
_STEPS = range(1, MAX_EVENTS + 1)


@contextmanager
def within(path: str) -> Iterator[None]:
    """Add `path` to the problems of a refusal that is raised inside the block."""
    try:
        yield
    except Refused as refused:
        paths = [".".join(filter(None, [path, p.params.get("within")])) for p in refused.problems]
        moved = zip(refused.problems, paths, strict=True)
        raise Refused(*(problem.adding(within=full) for problem, full in moved)) from None


def short_list(name: str, value: object, limit: int) -> Sequence[object]:
    if len(items := as_list(name, value)) > limit:
        message = N_("%(field)s may have at most %(limit)s entries.")
        raise refuse("too_many_entries", message, field=name, limit=limit)
    return items


def _rules(name: str, value: object) -> Rules:
    with within(name):
        try:
            return load_rules(as_object(name, value))
        except RecursionError:
            raise Refused(EXPECTED_OBJECT.adding(field=name)) from None


def typed_text(limit: int, *, lines: bool = False) -> Shape:
    return Plain(lambda name, value: clean_text(name, text(name, value), limit, lines=lines), {})


def _token(name: str, value: object) -> str:
    if not re.fullmatch(r"[\w-]{1,64}", text(name, value), re.ASCII):
        message = N_("%(field)s must be up to 64 letters, digits and hyphens, not “%(text)s”.")
        raise refuse("expected_id", message, field=name, text=quote(value))
    return str(value).lower()


def _identities(name: str, value: object) -> tuple[str, ...]:
    return tuple(_token(name, each) for each in short_list(name, value, MAX_IDENTITIES))


def _edit_ids(name: str, value: object) -> tuple[str, ...]:
    newest = text(name, value).rsplit(maxsplit=MAX_EDIT_IDS)[-MAX_EDIT_IDS:]
    return tuple(_token(name, each) for each in newest)


def _moment(name: str, value: object, zone: tzinfo | None = None) -> datetime:
    with suppress(ValueError):
        moment = datetime.fromisoformat(text(name, value))
        if 1800 < moment.year < 3000:
            return moment if moment.tzinfo else moment.replace(tzinfo=zone)
    message = N_("%(field)s must be a date and time like 2025-12-24T19:30:00, not “%(text)s”.")
    raise refuse("expected_moment", message, field=name, text=quote(value))


@lru_cache(maxsize=1024)
def _cards(given: str) -> str | None:
    return format_cards(parse_cards(given)) or None


def _melds(given: str) -> str | None:
    groups = parse_groups(given)
    require_numbers(card for group in groups for card in group)
    return format_groups(groups) or None


Token = Annotated[str, Plain(_token, {})]
Identities = Annotated[tuple[str, ...], Plain(_identities, {}, list)]
RulesInFile = Annotated[Rules, Plain(_rules, {}, Rules.to_dict)]
Instant = Annotated[datetime, Plain(partial(_moment, zone=UTC), {}, datetime.isoformat)]


@dataclass(frozen=True, eq=False)
class BySeat(Shape):
    """An object whose keys are players."""

    item: Shape

    def read(self, name: str, value: object, context: Context) -> dict[int, Any]:
        given = read_by_seat(name, value, context).items()
        return {seat: self.item.read(name, each, context) for seat, each in given if each is not None}

    def write(self, value: Mapping[int, object], context: Context) -> object:
        return {SeatShape().write(seat, context): self.item.write(v, context) for seat, v in value.items()}


_DRAFT = BySeat(Plain(as_object, {}, Entry.to_dict))


@dataclass(frozen=True)
class ResultJson:
    points: Annotated[int, POINTS]
    phase: PhaseNumber | None = None
    out: bool = False
    laid: bool = False
    cards: str | None = None
    melds: str | None = None


class ResultsShape(Shape):
    """A hand's results. In the log, `true` stands for those that the timeline has."""

    _by_seat = BySeat(shape_of(ResultJson, Dialect.FILE))

    def read(self, name: str, value: object, context: Context) -> Mapping[int, Result] | bool:
        return value if isinstance(value, bool) else self.results(name, value, context)

    def results(self, name: str, value: object, context: Context) -> dict[int, Result]:
        results = {}
        for seat, given in self._by_seat.read(name, value, context).items():
            cards, melds = _cards(given.cards or ""), _melds(given.melds) if given.melds else None
            if given.out and (given.points or cards or not given.laid):
                raise Refused(OUT_WITH_POINTS if given.laid else OUT_NOT_LAID)
            results[seat] = Result(given.out, given.laid, given.points, given.phase, cards, melds)
        if sum(result.out for result in results.values()) > 1:
            raise Refused(TWO_OUT)
        return results

    def write(self, value: Mapping[int, Result] | Literal[True], context: Context) -> object:
        if value is True:
            return value
        return self._by_seat.write({seat: ResultJson(**vars(r)) for seat, r in value.items()}, context)


@dataclass(frozen=True)
class Step:
    """A hand or a change on the timeline. The id of its event is its place there, from 1."""

    event: Event
    undone: bool = False
    #: What the replay made of it, which is written for people to read: a hand's doubts, a change's values.
    flags: Sequence[str] = field(default=(), compare=False)
    played: ChangeEvent | None = field(default=None, compare=False)


class TimelineShape(Shape):
    def read(self, name: str, value: object, context: Context) -> tuple[Step, ...]:
        steps = []
        for index, given in enumerate(as_list(name, value)):
            with within(f"{name}[{index}]"):
                data = as_object(name, given)
                undone = switch("undone", data.get("undone", False))
                steps.append(Step(self._event(data, index + 1, context), undone))
        return tuple(steps)

    def _event(self, data: Mapping[str, object], position: int, context: Context) -> Event:
        kind = choice("type", data.get("type"), ("hand", "tiebreak", *ChangeKind))
        if not isinstance(kind, ChangeKind):
            results = ResultsShape().results("results", data.get("results") or {}, context)
            return HandEvent(position, results, kind == "tiebreak")
        change = read_change(kind, position, data, context)
        if isinstance(change, Adjust):
            return replace(change, note=clean_text("note", change.note, MAX_ADJUSTMENT_NOTE))
        return change

    def write(self, value: Sequence[Step], context: Context) -> object:
        return [write_step(step, context) for step in value]


def write_step(step: Step, context: Context) -> dict[str, object]:
    event, more = step.event, {"flags": step.flags, "undone": step.undone}
    if isinstance(event, HandEvent):
        kind = "tiebreak" if event.tiebreak else "hand"
        written = {"results": ResultsShape().write(event.results, context)}
    else:
        kind, written = event.kind.value, write_change(event, context, step.played)
    return {"type": kind, **written, **{key: value for key, value in more.items() if value}}


@dataclass(frozen=True)
class Logged:
    at: Instant
    action: Action
    step: Annotated[int, _STEPS]
    hand: Annotated[int | None, _STEPS] = None
    before: Annotated[Mapping[int, Result] | bool, ResultsShape()] = False
    after: Annotated[Mapping[int, Result] | bool, ResultsShape()] = False
    by: Annotated[int | None, SeatShape()] = None


@dataclass(frozen=True)
class Outcome:
    """How the file says that the game came out. An import only checks its totals."""

    status: str | None = None
    winners: Players | None = None
    totals: Annotated[Mapping[int, int] | None, BySeat(number_in(range(-(10**9), 10**9)))] = None


@dataclass(frozen=True)
class Rematch:
    #: The uuid of the game that began the series.
    of: Token | None = None
    round: Annotated[int, range(1, 10**6)] = 1


@dataclass(frozen=True)
class Names:
    """The names of a record's seats, in any letter case."""

    players: Sequence[str]
    first_seats: Sequence[int] = ()

    @cached_property
    def _seats(self) -> dict[str, int]:
        exact = {name: seat for seat, name in enumerate(self.players)}
        return {name_key(name): seat for name, seat in exact.items()} | exact

    def seat(self, name: str, *, new: bool = False) -> int:
        if (seat := self._seats.get(name if name in self._seats else name_key(name))) is None:
            raise Refused(UNKNOWN_PLAYER.adding(player=quote(name)))
        return seat

    def name(self, seat: int) -> str:
        return self.players[seat]


@dataclass(frozen=True, kw_only=True)
class GameRecord:
    """Seats are places in `players`. The other fields mean what they do in `models.Game`."""

    uuid: Token | None = None
    #: None if that is not known. Without a zone, it is what a clock on the wall showed.
    started_at: Annotated[datetime | None, Plain(_moment, {}, datetime.isoformat)] = None
    undated: bool = False
    ended_at: Instant | None = None
    deleted_at: Instant | None = None
    place: Annotated[str, typed_text(MAX_STORED_PLACE)] = ""
    note: Annotated[str, typed_text(MAX_STORED_NOTE, lines=True)] = ""
    cup: Annotated[str, Plain(lambda name, value: clean_cup_name(text(name, value)), {})] = ""
    ends_cup: bool = False
    cup_decisions: Annotated[int, range(10**6)] = 0
    cup_identities: Identities = ()
    fingerprint: Token | None = None
    rules: RulesInFile
    players: tuple[str, ...]
    joined_later: Players = ()
    first_dealer: Annotated[int | None, SeatShape()] = None
    timeline: Annotated[tuple[Step, ...], TimelineShape()] = ()
    outcome: Outcome = Outcome()
    rematch: Rematch = Rematch()
    skipped: Players = ()
    unfinished_hand: Annotated[Mapping[int, Entry], _DRAFT] = field(default_factory=dict)
    log: tuple[Logged, ...] = ()
    edit_ids: Annotated[tuple[str, ...], Key(file="marks"), Plain(_edit_ids, {}, " ".join)] = ()

    @property
    def first_seats(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in self.joined_later]

    @property
    def events(self) -> list[Event]:
        """Those that count."""
        return [step.event for step in self.timeline if not step.undone]

    @property
    def hands(self) -> list[HandEvent]:
        return [event for event in self.events if isinstance(event, HandEvent)]

    @property
    def context(self) -> Context:
        return Context(Dialect.FILE, Names(self.players, self.first_seats))

    @property
    def in_cup(self) -> CupRecord | None:
        decisions = self.cup_decisions or int(self.ends_cup)
        return CupRecord(self.cup, self.cup_identities, decisions) if self.cup else None

    def replay(self) -> GameState:
        return replay_game(self.rules, self.first_seats, self.first_dealer or 0, self.events)


def timeline_of(events: Sequence[Event]) -> tuple[Step, ...]:
    return tuple(Step(replace(event, id=position)) for position, event in enumerate(events, 1))


def write_game(record: GameRecord) -> dict[str, object]:
    return write_json(record, record.context)


def read_game(data: Mapping[str, object], max_hands: int = MAX_EVENTS) -> GameRecord:
    """Return the game that `write_game` wrote, in this release or an earlier one. Raises `Refused`."""
    timeline = as_list("timeline", data.get("timeline") or ())
    if len(timeline) > MAX_EVENTS:
        raise Refused(TOO_MANY_EVENTS.adding(limit=MAX_EVENTS))
    listed = short_list("players", data.get("players") or (), MAX_PLAYERS + 2 * MAX_EVENTS)
    names = Names(clean_names([text("players", name) for name in listed]))
    late = {names.seat(text("player", n)) for n in as_list("joined_later", data.get("joined_later") or ())}
    first_seats = [seat for seat in range(len(listed)) if seat not in late]
    if problems := check_player_count(len(first_seats)):
        raise Refused(*problems)
    given = {**data, "players": names.players, "rules": data.get("rules") or {}, "unfinished_hand": None}
    record = read_json(GameRecord, given, "games", Context(Dialect.FILE, Names(names.players, first_seats)))
    if len(record.hands) > max_hands:
        raise Refused(TOO_MANY_HANDS.adding(limit=max_hands))
    with within("log"):
        _check_log(record)
    untold = {at for at, step in enumerate(timeline, 1) if as_object("timeline", step).get("given") is None}
    steps, draft = _with_choices(record, untold), _read_draft(record, data.get("unfinished_hand"))
    return replace(record, timeline=steps, unfinished_hand=draft, skipped=(*dict.fromkeys(record.skipped),))


def _check_log(record: GameRecord) -> None:
    for entry in record.log:
        event = record.timeline[entry.step - 1].event if entry.step <= len(record.timeline) else None
        if entry.action in (Action.CHANGED, Action.CHANGE_UNDONE):
            if not isinstance(event, ChangeEvent) or entry.before or entry.after:
                raise Refused(NO_SUCH_CHANGE)
        elif not (isinstance(event, HandEvent) and entry.hand):
            raise Refused(NO_SUCH_HAND)


def _with_choices(record: GameRecord, untold: set[int]) -> tuple[Step, ...]:
    """Return the timeline, with only what the table chose in the changes that do not say so themselves."""
    events, log = [step.event for step in record.timeline], []
    for entry in record.log:
        event = events[entry.step - 1]
        before = event.results if entry.before is True and isinstance(event, HandEvent) else entry.before
        log.append(LoggedStep(entry.action, entry.step, None if isinstance(before, bool) else before))
    undone, dealer = {step.event.id for step in record.timeline if step.undone}, record.first_dealer or 0
    told = tell_choices(record.rules, record.first_seats, dealer, events, undone, log, untold)
    return tuple(Step(told.get(step.event.id, step.event), step.undone) for step in record.timeline)


def _read_draft(record: GameRecord, data: object) -> dict[int, Entry]:
    """Return the entries of the unfinished hand, which only the game's latest rules can read."""
    rules = [record.rules, *(event.rules for event in record.events if isinstance(event, CorrectRules))][-1]
    draft = {}
    for seat, given in _DRAFT.read("unfinished_hand", {} if data is None else data, record.context).items():
        # Its phase may be from before the rules were corrected.
        stale = not isinstance(given.get("phase"), int) or rules.phase(given["phase"]) is None
        draft[seat] = respelled(read_entry({**given, "phase": None} if stale else given, rules))
    return draft
