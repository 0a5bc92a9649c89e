"""Replays a file's games and compares them with the family's. Nothing is written, and no lock is held."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

from sqlalchemy import and_, select

from ...errors import conflict
from ...games.details import MIDDAY, StartTimes, today
from ...games.loading import LoadedGame
from ...games.names import name_key
from ...games.players import roster
from ...models import Cup, Family, Game, Player, Seat, db, new_id, now
from ...rules.events import Event, Totals
from ...rules.problems import Refused, quote, refuse
from ...rules.state import GameState, Reason, Status
from .choices import BIN, BOTH, FILE, HERE, NOBODY, OPTIONS
from .copies import SAME_START, CopyAge, age_of, binned_copy, has_hands_of, same_content, stored_copy
from .identities import match_by_identity
from .incoming import IncomingGame
from .reading import AnswerField, Reading, TooManyQuestions


class StoredGame(NamedTuple):
    hands: int
    binned: bool
    #: Empty once the file has had its say about the game.
    id: str = ""
    #: Its uuid and fingerprint.
    keys: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    started_at: datetime | None = None


class OtherCopy(NamedTuple):
    """A stored game as the plan saw it, the marks of the file's copy, and which of the two is kept."""

    stored: StoredGame
    marks: tuple[str, ...]
    #: `HERE`, `FILE` or `BOTH`; `BIN` if it is the file's, and that is in the bin.
    outcome: str


@dataclass(frozen=True)
class CheckedGame:
    """A game in the file, played through."""

    id: str
    record: IncomingGame
    state: GameState
    #: As the roster spells them.
    names: Sequence[str]
    started_at: datetime
    zoneless: bool
    duplicate: bool
    #: It takes the place of the stored game that has this `id`.
    replaces: bool = False

    @classmethod
    def as_it_stands(cls, game_id: str, record: IncomingGame, names: Sequence[str] = ()) -> Self:
        """Return an exported game with the start time that it states."""
        start = record.started_at or now()
        zoned = start.replace(tzinfo=start.tzinfo or UTC)
        return cls(game_id, record, record.replay(), names or record.names, zoned, not start.tzinfo, False)

    @property
    def bins(self) -> bool:
        """Whether it moves the stored game to the bin."""
        return self.replaces and self.record.deleted_at is not None

    @property
    def events(self) -> list[Event]:
        return [event for event in self.record.events if event.id not in self.record.undone]

    @property
    def names_by_seat(self) -> dict[int, str]:
        return dict(enumerate(self.names))

    def day(self, zone: tzinfo) -> date:
        return (self.started_at if self.zoneless else self.started_at.astimezone(zone)).date()

    def table(self) -> LoadedGame:
        """Return the game as it would be once stored."""
        game = Game(id=self.id, version=1, started_at=self.started_at, zoneless=self.zoneless)
        game.cup = self.record.cup and Cup(name=self.record.cup.name)
        players = {seat: Player(name=name) for seat, name in enumerate(self.names)}
        return LoadedGame(game, players, self.events, self.state)


@dataclass
class ImportPlan:
    reading: Reading
    new: int = 0
    duplicates: int = 0
    undated: int = 0
    #: Each name as the file writes it, and as it will be stored.
    names: dict[str, str] = field(default_factory=dict)
    #: The `name_key` of everyone on the roster.
    known: frozenset[str] = frozenset()
    copies: list[OtherCopy] = field(default_factory=list)
    #: The copies that are not kept, as games for the bin.
    set_aside: list[CheckedGame] = field(default_factory=list)
    #: The file has identities of players that are not known here.
    new_identities: bool = False
    #: The `undated` games that are new.
    dated_today: int = 0

    @property
    def replaced(self) -> list[OtherCopy]:
        return [copy for copy in self.copies if copy.outcome == FILE]

    @property
    def binned(self) -> list[OtherCopy]:
        return [copy for copy in self.copies if copy.outcome == BIN]

    @property
    def kept(self) -> list[OtherCopy]:
        return [copy for copy in self.copies if copy.outcome in (HERE, BOTH)]


def stored_games(family_id: str) -> dict[str, StoredGame]:
    """Return the family's games by uuid and by fingerprint."""
    columns = (Game.hand_count, Game.deleted_at.is_not(None), Game.id, Game.marks, Game.started_at)
    query = select(Game.uuid, Game.fingerprint, *columns).where(Game.family_id == family_id)
    stored = {}
    for uuid, fingerprint, hands, binned, game_id, marks, started_at in db.session.execute(query):
        keys = (uuid, fingerprint) if fingerprint else (uuid,)
        stored[uuid] = StoredGame(hands, binned, game_id, keys, marks, started_at)
        stored.setdefault(keys[-1], stored[uuid])
    return stored


def make_plan(family: Family, reading: Reading, each: Callable[[CheckedGame], None]) -> ImportPlan:
    """Replay the file's games, pass each to `each`, and return what importing them would do.

    No game is kept here, since 20,000 would not fit a small server's memory.
    """
    planner = _Planner(family, reading)
    # A snapshot held open for minutes would keep the database from tidying up.
    db.session.rollback()
    with suppress(TooManyQuestions):
        for done, build in enumerate(reading.games):
            reading.progress("checking", done, len(reading.games))
            if record := build():
                each(planner.check(record))
    for player in reading.roster:
        planner.name_for(player["name"])
    planner.plan.new_identities = planner.finds_new_identities()
    reading.note_unused_choices()
    return planner.plan


def require_answers(reading: Reading) -> None:
    if problems := reading.open_problems:
        raise Refused(*problems)


def _answer_field(kind: str, here: CheckedGame, given: CheckedGame) -> AnswerField:
    """The key holds the last mark, so that an answer never covers an edit made since it was given."""
    return AnswerField(
        f"{kind}.{given.record.at.key}-{''.join(here.record.marks[-1:])}", options=OPTIONS[kind]
    )


class _Planner:
    def __init__(self, family: Family, reading: Reading) -> None:
        self._reading, self._choices = reading, reading.choices
        players = roster(family, retired=True)
        self._spellings = {player.name_key: player.name for player in players}
        self._recognised = match_by_identity(players, reading.identities)
        self._identities = {identity for player in players for identity in player.identities}
        self._family_id = family.id
        self._stored = stored_games(family.id)
        self._played = set[frozenset[tuple[str, int]]]()
        self._start_times = StartTimes(family.id)
        self._rough_dates = set[str]()
        self._now = now()
        self.plan = ImportPlan(reading, known=frozenset(self._spellings))

    def name_for(self, written: str) -> str:
        if written not in self.plan.names:
            name = self._choices.name_for(written, self._recognised.get(written))
            self.plan.names[written] = self._spellings.setdefault(name_key(name), name)
        return self.plan.names[written]

    def finds_new_identities(self) -> bool:
        given = [own for written, own in self._reading.identities.items() if written in self.plan.names]
        return not self._identities.issuperset(chain.from_iterable(given))

    def check(self, record: IncomingGame) -> CheckedGame:
        names = self._seat_names(record)
        self._pick_winner(record, names)
        stored = self._stored.get(record.uuid or "") or self._stored.get(record.fingerprint or "")
        if stored and stored.id and (age := age_of(record.marks, stored.marks)) is not CopyAge.KNOWN:
            return self._check_other_copy(record, names, stored, age)
        return self._check_game(record, names)

    def _seat_names(self, record: IncomingGame) -> list[str]:
        names = [self.name_for(name) for name in record.names]
        if len(set(names)) < len(names):
            # Two who were merged here have sat together there, so in this game they stay two.
            names = [
                self._spellings.get(name_key(written), written)
                if names.count(name) > 1 and self._recognised.get(written) == name
                else name
                for written, name in zip(record.names, names, strict=True)
            ]
        if len(set(names)) < len(names):
            raise refuse("player_twice", at=record.at, name=Counter(names).most_common(1)[0][0])
        return names

    def _check_other_copy(
        self, record: IncomingGame, names: Sequence[str], stored: StoredGame, age: CopyAge
    ) -> CheckedGame:
        # A second copy in the same file is a duplicate.
        self._stored |= dict.fromkeys(stored.keys, StoredGame(stored.hands, stored.binned))
        here, given = self._load(stored), CheckedGame.as_it_stands(stored.id, record, names)
        if record.deleted_at:
            outcome = None if stored.binned else self._ask_to_bin(here, given)
        elif age is CopyAge.LATER:
            outcome = FILE
        else:
            outcome = None if same_content(here.record, record) else self._ask_which(here, given)
        if outcome is None:
            self.plan.duplicates += 1
            return replace(given, duplicate=True)
        self.plan.copies.append(OtherCopy(stored, record.marks, outcome))
        if outcome == BOTH:
            # The stored game takes a new uuid. The other side knows nothing yet, so its copy keeps the old.
            for key in stored.keys:
                del self._stored[key]
            return self._check_game(record, names)
        if outcome == HERE:
            self._set_aside(given)
            return replace(given, duplicate=True)
        # A later copy lacks hands of ours if the other side has chosen between the two.
        if (outcome == FILE and age is CopyAge.DIVERGED) or not has_hands_of(record, here.record):
            self._set_aside(here)
        start, zoneless = self._start(record, duplicate=True)
        unmoved = stored.started_at and abs(stored.started_at - start) < SAME_START and stored.started_at
        start = unmoved or self._start_times.at(start, zoneless=zoneless)
        return replace(given, started_at=start, zoneless=zoneless, replaces=True)

    def _ask_which(self, here: CheckedGame, given: CheckedGame) -> str | None:
        blank = _answer_field("copy", here, given)
        return self._reading.ask("copies_differ", given.record.at, blank, here=here, given=given)

    def _ask_to_bin(self, here: CheckedGame, given: CheckedGame) -> str | None:
        """Return `BIN` if the user says so. The question needs no answer: without one, the game stays."""
        blank = _answer_field("bin", here, given)
        wanted = (self._choices.get(blank.key) or self._choices.get("bin")) == BIN
        self._reading.put("binned_there", given.record.at, [blank], answered=True, here=here, wanted=wanted)
        return BIN if wanted else None

    def _set_aside(self, found: CheckedGame) -> None:
        record = binned_copy(found.record)
        start = self._start_times.at(found.started_at, zoneless=found.zoneless)
        self.plan.set_aside.append(replace(found, id=new_id(), record=record, started_at=start))
        # The file may bring the same copy from the other side's bin.
        self._stored.setdefault(record.uuid or "", StoredGame(len(found.state.hands), binned=True))

    def _load(self, stored: StoredGame) -> CheckedGame:
        game = db.session.get(Game, stored.id, populate_existing=True)
        if game is None:
            raise conflict("changed_during_import")
        record = stored_copy(game)
        db.session.rollback()
        return CheckedGame.as_it_stands(stored.id, record)

    def _check_game(self, record: IncomingGame, names: Sequence[str]) -> CheckedGame:
        state = record.state or record.replay()
        duplicate = self._is_duplicate(record, state, names)
        found = CheckedGame(new_id(), record, state, names, *self._start(record, duplicate), duplicate)
        self.plan.duplicates += duplicate
        self.plan.new += not duplicate
        if not duplicate and not self._reading.notes_dropped:
            self._take_notes(found)
        return found

    def _pick_winner(self, record: IncomingGame, names: Sequence[str]) -> None:
        key, first = f"winner.{record.at.key}", next(iter(record.events), None)
        if not isinstance(first, Totals):
            return
        if (picked := self._choices.get(key)) is None:
            return
        spellings = (record.names, names)
        seats = [
            seat
            for given in spellings
            for seat, name in enumerate(given)
            if name_key(name) == name_key(picked)
        ]
        if not seats and picked != NOBODY:
            # A question and no refusal, so that the preview offers another answer.
            blank = AnswerField(key, options=[*record.names, NOBODY])
            self._reading.put("winner_unknown", record.at, [blank], answered=False, text=quote(picked))
        record.events[0] = replace(first, seats=tuple(seats[:1]))
        record.stored_elsewhere &= record.events[0] == first

    def _is_duplicate(self, record: IncomingGame, state: GameState, names: Sequence[str]) -> bool:
        keys = [key for key in (record.uuid, record.fingerprint) if key]
        hands = sum(hand.counted and not hand.tiebreak for hand in state.hands)
        if stored := next((self._stored[key] for key in keys if key in self._stored), None):
            if stored.binned and not record.deleted_at:
                self._reading.note("duplicate_in_bin", record.at)
            elif stored.hands < hands:
                self._reading.note("duplicate_differs", record.at, stored=stored.hands, given=hands)
            elif state.reason is Reason.REMEMBERED and state.winners:
                self._compare_winners(record, state, keys)
            return True
        if self._reading.format == "workbook":
            # A worksheet that lists the results of the others.
            totals = frozenset((names[standing.seat], standing.total) for standing in state.standings)
            if hands:
                self._played.add(totals)
            elif totals in self._played:
                return True
        self._stored |= dict.fromkeys(keys, StoredGame(hands, binned=False))
        return False

    def _compare_winners(self, record: IncomingGame, state: GameState, keys: Sequence[str]) -> None:
        """Note if the stored game has another winner. Totals are compared, since names may have changed."""
        given = sorted(standing.total for standing in state.standings if standing.seat in state.winners)
        stored = next((self._winning_totals[key] for key in keys if key in self._winning_totals), given)
        if stored != given:
            self._reading.note("duplicate_other_winner", record.at)

    @cached_property
    def _winning_totals(self) -> dict[str, list[int]]:
        """Return the winners' totals in the family's games without hands, by uuid and by fingerprint."""
        winners = and_(Seat.game_id == Game.id, Seat.won)
        query = select(Game.uuid, Game.fingerprint, Seat.total).outerjoin(Seat, winners).order_by(Seat.total)
        rows = db.session.execute(query.where(Game.family_id == self._family_id, Game.hand_count == 0)).all()
        db.session.rollback()
        totals = dict[str, list[int]]()
        for *keys, total in rows:
            for key in filter(None, keys):
                totals.setdefault(key, []).extend([] if total is None else [total])
        return totals

    def _day_chosen(self, record: IncomingGame) -> date | None:
        covered = record.started_at is None or len(self._reading.games) == 1
        return self._choices.day(f"date.{record.at.key}") or (self._choices.day("date") if covered else None)

    def _start(self, record: IncomingGame, duplicate: bool) -> tuple[datetime, bool]:
        """Return when the game began, and whether that is zoneless."""
        start, chosen = record.started_at, self._day_chosen(record)
        if chosen and (start is None or chosen != start.date()):
            start, record.stored_elsewhere = datetime.combine(chosen, MIDDAY), False
            record.ended_at = None
        record.undated = not chosen and (record.undated or start is None)
        if start is None:
            self.plan.undated += 1
            self.plan.dated_today += not duplicate
            return self._now + timedelta(microseconds=self.plan.undated), False
        zoneless = start.tzinfo is None
        start = start.replace(tzinfo=start.tzinfo or UTC)
        if duplicate:
            return start, zoneless
        # Exports and BG Stats files state the time, even if it is midday.
        if zoneless and start.time() == MIDDAY and self._reading.format not in ("export", "bgstats"):
            return self._start_times.on(start.date(), self._reading.zone)
        return self._start_times.at(start, zoneless=zoneless), zoneless

    def _take_notes(self, found: CheckedGame) -> None:
        record, state, note = found.record, found.state, self._reading.note
        totals: Mapping[int, int] = {standing.seat: standing.total for standing in state.standings}
        for seat, written in record.totals.items():
            if totals.get(seat, written) != written:
                note(
                    "total_differs", record.at, name=found.names[seat], written=written, counted=totals[seat]
                )
        if self._reading.format == "export":
            return
        at = record.at if len(self._reading.games) > 1 else None
        rough = record.rough_date
        if rough and rough.text not in self._rough_dates and not self._day_chosen(record):
            self._rough_dates.add(rough.text)
            day = {"day": found.started_at.date()} if record.started_at else {}
            note("date_rough" if day else "date_unusable", rough.at, text=rough.text, **day)
        if (day_played := found.day(self._reading.zone)) > today(self._reading.zone):
            note("date_ahead", at, day=day_played)
        if state.reason is Reason.REMEMBERED and not state.winners:
            note("no_winner", record.at)
        if not state.ended:
            note("left_in_tie" if state.status is Status.TIEBREAK else "left_unfinished", at)
        if beyond := [hand.number for hand in state.hands if not hand.counted]:
            note("hands_beyond", at, last=beyond[0] - 1, count=len(beyond))
        if flagged := [hand.number for hand in state.hands if hand.counted and hand.flags]:
            note("hands_flagged", at, hands=flagged)
