"""Replays a file's games and compares them with the family's. Nothing is written, and no lock is held."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from ..errors import conflict
from ..games.details import MIDDAY, StartTimes, today
from ..games.loading import LoadedGame
from ..games.merging import former_name
from ..games.names import name_key
from ..games.players import roster
from ..games.record import GameRecord, Step
from ..games.storing import GameRows, game_rows
from ..models import Cup, Family, Game, Player, SyncStatus, db, joined_edit_ids, new_edit_id, new_id, now
from ..rules.events import Totals
from ..rules.problems import N_, Nn_, Problem, Refused, quote, refuse
from ..rules.ruleset import rules_key
from ..rules.state import GameState, Reason, Status
from .findings import AnswerField, Findings, Location
from .matching import (
    SAME_START,
    CopyAge,
    Likeness,
    NearMatches,
    StoredGame,
    age_of,
    binned_copy,
    has_hands_of,
    match_by_identity,
    same_content,
    start_of,
    stored_copy,
    stored_games,
)
from .options import BIN, BOTH, FILE, HERE, NOBODY, OPTIONS, SKIP, ImportContext
from .read import Contents


class Fate(StrEnum):
    NEW = "new"
    DUPLICATE = "duplicate"
    #: It takes the place of the stored game that has its id.
    REPLACES = "replaces"
    LEFT_OUT = "left_out"


class OtherCopy(NamedTuple):
    """A stored game as the plan saw it, the edit ids of the file's copy, and which of the two is kept."""

    stored: StoredGame
    edit_ids: tuple[str, ...]
    #: `HERE`, `FILE` or `BOTH`; `BIN` if it is the file's, and that is in the bin.
    outcome: str


@dataclass(frozen=True)
class CheckedGame:
    """A game in the file, played through, with its players as the roster spells them."""

    id: str
    record: GameRecord
    state: GameState
    at: Location = field(default_factory=Location)
    fate: Fate = Fate.NEW
    #: It comes from an export, and the import alters nothing.
    stored_elsewhere: bool = False

    @property
    def names(self) -> dict[int, str]:
        return dict(enumerate(self.record.players))

    def day(self, zone: tzinfo) -> date:
        start = self.record.started_at or now()
        return (start.astimezone(zone) if start.tzinfo else start).date()

    def rows(self, *, from_home: bool = True) -> GameRows:
        """Return the rows to store. A file that is not `from_home` is a backup, which home may lack."""
        kept = SyncStatus.ELSEWHERE if from_home else SyncStatus.BACKED_UP
        status = kept if self.stored_elsewhere else SyncStatus.ONLY_HERE
        return game_rows(self.record, self.state, self.id, sync_status=status)

    def as_loaded(self) -> LoadedGame:
        """Return the game as it would be once stored."""
        record = self.record
        zoneless = bool(record.started_at and not record.started_at.tzinfo)
        game = Game(id=self.id, version=1, started_at=start_of(record), zoneless=zoneless)
        game.cup = Cup(name=record.cup) if record.cup else None
        players = {seat: Player(name=name) for seat, name in self.names.items()}
        return LoadedGame(game, players, record.events, self.state, revision=0)


@dataclass
class ImportPlan:
    contents: Contents
    #: Those of reading the file, and of comparing its games.
    findings: Findings
    fates: Counter[Fate] = field(default_factory=Counter)
    #: Each name as the file writes it, and as it will be stored.
    names: dict[str, str] = field(default_factory=dict)
    copies: list[OtherCopy] = field(default_factory=list)
    #: By id, the stored games that would be replaced. Their edit ids tell whether they are still so.
    replaced: dict[str, GameRecord] = field(default_factory=dict)
    #: The copies that are not kept, as games for the bin.
    set_aside: list[CheckedGame] = field(default_factory=list)
    #: The file's roster has identities that are not known here.
    new_identities: bool = False
    #: How many of the new games have no date.
    dated_today: int = 0

    def stored_ids(self, *outcomes: str) -> list[str]:
        return [copy.stored.id for copy in self.copies if copy.outcome in outcomes]

    def require_answers(self) -> None:
        if asked := self.findings.open_questions:
            raise Unanswered(self, *(question.problem for question in asked))


class Unanswered(Refused):
    """A question about the file is open."""

    def __init__(self, plan: ImportPlan, *problems: Problem) -> None:
        super().__init__(*problems)
        self.plan = plan


def make_plan(
    family: Family, contents: Contents, context: ImportContext, each: Callable[[CheckedGame], None]
) -> ImportPlan:
    """Replay the file's games, pass each to `each`, and return what importing them would do.

    No replay is kept here, since 20,000 would not fit a small server's memory.
    """
    planner = _Planner(family, contents, context)
    # A snapshot held open for minutes would keep the database from tidying up.
    db.session.rollback()
    for done, (record, at) in enumerate(contents.games):
        context.progress("checking", done, len(contents.games))
        found = planner.check(record, at)
        planner.plan.fates[found.fate] += 1
        each(found)
    return planner.finish()


class _Planner:
    def __init__(self, family: Family, contents: Contents, context: ImportContext) -> None:
        self._contents, self._options, self._zone = contents, context.options, context.zone
        self._findings = contents.findings.copy()
        self.plan, players = ImportPlan(contents, self._findings), roster(family, retired=True)
        self._is_export = contents.format == "export"
        self._may_be_mended = contents.format not in ("export", "memory")
        self._spellings = {player.name_key: player.name for player in players}
        self._recognised = match_by_identity(players, contents.head.identities)
        self._owners = {identity: player.name for player in players for identity in player.identities}
        self._stored, self._start_times = stored_games(family.id), StartTimes(family.id)
        keys = chain.from_iterable((record.uuid, record.fingerprint) for record, _ in contents.games)
        self._near = NearMatches(
            family.id, self._zone, [self._stored[k].id for k in keys if k in self._stored]
        )
        #: The totals of the file's games of hands, which a table of results may only repeat.
        self._played = {_sums(record) for record, _ in contents.games if record.hands and contents.tables[1:]}
        self._now = now()

    def finish(self) -> ImportPlan:
        head, options = self._contents.head, self._options
        for player in head.players:
            self._name_for(player.name)
        listed = chain.from_iterable(head.identities.get(player.name, ()) for player in head.players)
        self.plan.new_identities = not self._owners.keys() >= set(listed)
        for key in options.unused if not self._findings.open_questions else ():
            kind, _, name = key.partition(".")
            if kind in ("name", "player"):
                self._findings.note(
                    None,
                    "name_unused",
                    N_("Nobody in this file is called “%(name)s”, so that correction had no effect."),
                    name=quote(name),
                )
            else:
                self._findings.note(
                    None,
                    "choice_unused",
                    N_("“%(key)s” applies to nothing in this file, and had no effect."),
                    name=quote(key),
                    key=quote(key),
                )
        return self.plan

    def check(self, written: GameRecord, at: Location) -> CheckedGame:
        if self._options.get(f"entry.{at.key}") == SKIP:
            return CheckedGame(new_id(), written, written.replay(), at, Fate.LEFT_OUT)
        names = self._seat_names(written.players, at)
        record = self._with_winner(self._with_date(written, at), names, at)
        unaltered = self._is_export and record == written
        found = CheckedGame(
            new_id(), replace(record, players=names), record.replay(), at, Fate.NEW, unaltered
        )
        stored = self._stored.get(record.uuid or "") or self._stored.get(record.fingerprint or "")
        if stored and stored.id and (age := age_of(record.edit_ids, stored.edit_ids)) is not CopyAge.KNOWN:
            return self._check_other_copy(_with_edit_id(found), stored, age)
        found = _with_edit_id(found)
        if stored:
            return self._check_duplicate(found, stored)
        if not record.hands and self._played and _sums(written) in self._played:
            return replace(found, fate=Fate.DUPLICATE)
        likeness = Likeness.of(found.record, found.state, self._zone) if self._may_be_mended else None
        if likeness and (game_id := self._near.claim(likeness)):
            if likeness.is_said_by(self._near.games[game_id]):
                return replace(found, fate=Fate.DUPLICATE)
            return self._check_near_match(found, game_id)
        return self._add(found)

    def _name_for(self, written: str) -> str:
        if written not in self.plan.names:
            merged = None if name_key(written) in self._spellings else self._owners.get(former_name(written))
            name = (
                self._options.for_name("name", written) or self._recognised.get(written) or merged or written
            )
            self.plan.names[written] = self._spellings.setdefault(name_key(name), name)
        return self.plan.names[written]

    def _seat_names(self, written: Sequence[str], at: Location) -> tuple[str, ...]:
        names = [self._name_for(name) for name in written]
        # Two who were merged here have sat together there, so in this game they stay two.
        names = [
            name
            if names.count(name) == 1 or self._options.for_name("name", own)
            else self._spellings.get(name_key(own), own)
            for own, name in zip(written, names, strict=True)
        ]
        if len(set(names)) < len(names):
            raise refuse(
                "player_twice",
                N_("%(name)s is in this game twice. Two people need two different names."),
                at=at,
                name=Counter(names).most_common(1)[0][0],
            )
        return (*names,)

    def _with_date(self, record: GameRecord, at: Location) -> GameRecord:
        covered = record.started_at is None or len(self._contents.games) == 1
        chosen = self._options.day(f"date.{at.key}") or (self._options.day("date") if covered else None)
        if chosen and (record.started_at is None or chosen != record.started_at.date()):
            record = replace(record, started_at=datetime.combine(chosen, MIDDAY), ended_at=None)
        return replace(record, undated=not chosen and (record.undated or record.started_at is None))

    def _with_winner(self, record: GameRecord, names: Sequence[str], at: Location) -> GameRecord:
        key, first = f"winner.{at.key}", record.timeline[0].event if record.timeline else None
        if not isinstance(first, Totals) or (picked := self._options.get(key)) is None:
            return record
        spellings = chain(enumerate(record.players), enumerate(names))
        seats = [seat for seat, name in spellings if name_key(name) == name_key(picked)]
        if not seats and picked != NOBODY:
            # A question and no refusal, so that the preview offers another answer.
            self._findings.ask(
                at,
                "winner_unknown",
                N_("The winner “%(text)s” is not one of this game's players."),
                [AnswerField(key, [*names, NOBODY])],
                text=quote(picked),
            )
        return replace(record, timeline=(Step(replace(first, seats=(*seats[:1],))), *record.timeline[1:]))

    def _check_duplicate(self, found: CheckedGame, stored: StoredGame) -> CheckedGame:
        """Return a game whose uuid or fingerprint is known. Another app or a sheet may have mended it."""
        record, hands = found.record, sum(hand.counted and not hand.tiebreak for hand in found.state.hands)
        if stored.binned and not record.deleted_at:
            self._findings.note(
                found.at,
                "duplicate_in_bin",
                N_("This game is here already, in the bin. Restore it from there."),
            )
        elif self._is_export and stored.hands < hands:
            self._findings.note(
                found.at,
                "duplicate_differs",
                N_(
                    "This game is here already, with fewer hands (%(stored)s, not %(given)s). It was left"
                    " as it is."
                ),
                stored=stored.hands,
                given=hands,
            )
        elif (
            stored.id
            and self._may_be_mended
            and not (stored.binned or stored.hands or record.edit_ids[-1] in stored.edit_ids)
        ):
            given, here = Likeness.of(record, found.state, self._zone), self._near.games[stored.id]
            # A fingerprint stands for the totals before they were corrected in the preview.
            rescored = not record.fingerprint and Counter(given.totals.values()) != Counter(
                here.totals.values()
            )
            won = [Counter(each.totals[name] for name in each.winners) for each in (given, here)]
            renamed = not given.winners <= here.totals.keys() and won[0] == won[1]
            if rescored or (given.winners and given.winners != here.winners and not renamed):
                return self._check_near_match(found, stored.id)
        return replace(found, fate=Fate.DUPLICATE)

    def _check_near_match(self, found: CheckedGame, game_id: str) -> CheckedGame:
        here, record = self._load(game_id), found.record
        stored, was = self._stored[here.record.uuid or ""], here.record
        self._mark_compared(stored)
        if record.edit_ids[-1] in was.edit_ids:
            # The stored game has come from this very state, or has been kept against it.
            return replace(found, fate=Fate.DUPLICATE)
        field = _answer_field("copy", here, found)
        outcome = self._options.get(field.key) or self._options.get("copy")
        for_all = AnswerField("copy", field.options)
        self._findings.ask(
            found.at,
            "near_match",
            N_(
                "A game that is here already is nearly the same. Here: %(here)s. In the file: %(given)s."
                " Which is to be kept?"
            ),
            [field],
            answered=bool(outcome),
            for_all=for_all,
            here=here,
            given=found,
        )
        if outcome and (outcome != BOTH or {record.uuid, record.fingerprint} & {*stored.keys}):
            self.plan.copies.append(OtherCopy(stored, record.edit_ids, outcome))
        if outcome != FILE:
            return self._add(found) if outcome == BOTH else replace(found, fate=Fate.DUPLICATE)
        if not (was.hands and has_hands_of(record, was)):
            self._set_aside(here)
        cup = {name: getattr(was, name) for name in ("cup", "ends_cup", "cup_decisions", "cup_identities")}
        record = replace(record, place=record.place or was.place, note=record.note or was.note, **cup)
        if record.undated or found.day(self._zone) == here.day(self._zone):
            record = replace(record, started_at=was.started_at, undated=was.undated and record.undated)
        return self._replacing(
            here, replace(found, record=replace(record, fingerprint=record.fingerprint or was.fingerprint))
        )

    def _check_other_copy(self, given: CheckedGame, stored: StoredGame, age: CopyAge) -> CheckedGame:
        self._mark_compared(stored)
        here, record = self._load(stored.id), given.record
        if record.deleted_at:
            outcome = None if stored.binned else self._ask_to_bin(here, given)
        elif age is CopyAge.LATER:
            outcome = FILE
        else:
            outcome = None if same_content(here.record, record) else self._ask_which(here, given)
        if outcome:
            self.plan.copies.append(OtherCopy(stored, record.edit_ids, outcome))
        if outcome == BOTH:
            # The stored game takes a new uuid. The other side knows nothing yet, so its copy keeps the old.
            return self._add(given)
        if outcome == HERE:
            self._set_aside(given)
        if outcome in (None, HERE):
            return replace(given, fate=Fate.DUPLICATE)
        # A later copy lacks hands of ours if the other side has chosen between the two.
        if (outcome == FILE and age is CopyAge.DIVERGED) or not has_hands_of(record, here.record):
            self._set_aside(here)
        return self._replacing(
            here, replace(given, record=replace(record, fingerprint=here.record.fingerprint))
        )

    def _mark_compared(self, stored: StoredGame) -> None:
        """Have any further copy of this game in the file count as a duplicate."""
        self._stored |= dict.fromkeys(stored.keys, StoredGame(stored.hands, stored.binned))

    def _ask_which(self, here: CheckedGame, given: CheckedGame) -> str | None:
        answer = self._options.get((field := _answer_field("copy", here, given)).key)
        self._findings.ask(
            given.at,
            "copies_differ",
            N_(
                "This game was changed in both places. Here: %(here)s. In the file: %(given)s."
                " Which is to be kept?"
            ),
            [field],
            answered=bool(answer),
            here=here,
            given=given,
        )
        return answer

    def _ask_to_bin(self, here: CheckedGame, given: CheckedGame) -> str | None:
        """Return `BIN` if the user says so. The question needs no answer: without one, the game stays."""
        field = _answer_field("bin", here, given)
        wanted = (self._options.get(field.key) or self._options.get("bin")) == BIN
        self._findings.ask(
            given.at,
            "binned_there",
            N_("The file has this game in its bin: %(game)s. It stays unless you give %(field)s=bin."),
            [field],
            answered=True,
            here=here,
            game=here,
            wanted=wanted,
        )
        return BIN if wanted else None

    def _load(self, game_id: str) -> CheckedGame:
        if (game := db.session.get(Game, game_id, populate_existing=True)) is None:
            raise changed_meanwhile()
        record, state = stored_copy(game)
        db.session.rollback()
        return CheckedGame(game_id, record, state)

    def _replacing(self, here: CheckedGame, given: CheckedGame) -> CheckedGame:
        self.plan.replaced[here.id] = here.record
        unmoved = abs(start_of(here.record) - start_of(given.record)) < SAME_START
        record = (
            replace(given.record, started_at=here.record.started_at) if unmoved else self._timed(given.record)
        )
        return replace(given, id=here.id, record=record, fate=Fate.REPLACES)

    def _set_aside(self, found: CheckedGame) -> None:
        record = binned_copy(found.record)
        edited = replace(record, edit_ids=joined_edit_ids(record.edit_ids, [new_edit_id()]))
        self.plan.set_aside.append(CheckedGame(new_id(), self._timed(edited), found.state))
        # The file may bring the same copy from the other side's bin.
        self._stored.setdefault(record.uuid or "", StoredGame(len(found.state.hands), binned=True))

    def _add(self, found: CheckedGame) -> CheckedGame:
        keys = [key for key in (found.record.uuid, found.record.fingerprint) if key]
        self._stored |= dict.fromkeys(keys, StoredGame(len(found.state.hands), binned=False))
        self.plan.dated_today += found.record.started_at is None
        found = replace(found, record=self._timed(found.record))
        self._take_notes(found)
        return found

    def _timed(self, record: GameRecord) -> GameRecord:
        """Return the game with a start that no other has, so that games keep their order."""
        if (start := record.started_at) is None:
            self._now += timedelta(microseconds=1)
            return replace(record, started_at=self._now)
        # Exports and other apps state the time, even if it is midday.
        if not start.tzinfo and start.time() == MIDDAY and self._contents.format not in ("export", "bgstats"):
            start, zoneless = self._start_times.on(start.date(), self._zone)
        else:
            start = self._start_times.at(start_of(record), zoneless=(zoneless := not start.tzinfo))
        return replace(record, started_at=start.replace(tzinfo=None) if zoneless else start)

    def _take_notes(self, found: CheckedGame) -> None:
        state, findings = found.state, self._findings
        for seat, written in (found.record.outcome.totals or {}).items():
            if (standing := state.standing(seat)) and standing.total != written:
                findings.note(
                    found.at,
                    "total_differs",
                    N_(
                        "The total for %(name)s is given as %(written)s, but the scores add up to"
                        " %(counted)s."
                    ),
                    name=found.names[seat],
                    written=written,
                    counted=standing.total,
                )
        if self._is_export:
            return
        at = found.at if len(self._contents.games) > 1 else None
        if (day := found.day(self._zone)) > today(self._zone):
            findings.note(at, "date_ahead", N_("The date, %(day)s, is in the future."), day=day)
        if state.reason is Reason.REMEMBERED and not state.winners:
            findings.note(
                found.at,
                "no_winner",
                N_("No winner is named, and the lowest total need not have won. Pick one now or later."),
            )
        if state.status is Status.TIEBREAK:
            findings.note(
                at,
                "left_in_tie",
                N_("The sheet stops with finishers tied, so the game is waiting for its tie-break."),
            )
        elif not state.ended:
            findings.note(
                at,
                "left_unfinished",
                N_("The sheet stops before anyone finishes, so the game is unfinished."),
            )
        if beyond := [hand.number for hand in state.hands if not hand.counted]:
            findings.note(
                at,
                "hands_beyond",
                Nn_(
                    "The game ends with hand %(last)s. One more is kept, but not counted.",
                    "The game ends with hand %(last)s. %(num)s more are kept, but not counted.",
                ),
                last=beyond[0] - 1,
                count=len(beyond),
            )
        if flagged := [hand.number for hand in state.hands if hand.counted and hand.flags]:
            findings.note(
                at,
                "hands_flagged",
                Nn_(
                    "Hand %(hands)s is not possible under these rules. It is kept, and flagged.",
                    "Hands %(hands)s are not possible under these rules. They are kept, and flagged.",
                    by="hands",
                ),
                hands=flagged,
            )


def changed_meanwhile() -> Refused:
    return conflict(
        "changed_during_import",
        N_("One of these games was changed here just now. Nothing was imported; try again."),
    )


def _answer_field(kind: str, here: CheckedGame, given: CheckedGame) -> AnswerField:
    """The key holds the last edit id, so that an answer never covers an edit made since it was given."""
    return AnswerField(f"{kind}.{given.at.key}-{''.join(here.record.edit_ids[-1:])}", OPTIONS[kind])


def _with_edit_id(found: CheckedGame) -> CheckedGame:
    """Return the game with an id for the state in which it arrives."""
    record = found.record
    if record.edit_ids:
        ids = joined_edit_ids(record.edit_ids, [] if found.stored_elsewhere else [new_edit_id()])
    else:
        # Places that read one sheet alike come to the same first id, so an edit at either is a later copy.
        about = (
            record.fingerprint or record.uuid,
            record.started_at and record.started_at.date(),
            record.place,
        )
        content = repr((*about, record.note, rules_key(record.rules), record.events))
        ids = (sha256(content.encode()).hexdigest()[:8],)
    return replace(found, record=replace(record, edit_ids=ids))


def _sums(record: GameRecord) -> frozenset[tuple[str, int]]:
    return frozenset((name_key(record.players[each.seat]), each.total) for each in record.replay().standings)
