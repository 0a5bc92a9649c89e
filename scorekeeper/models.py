"""What is stored. Hands and changes share one order, and are never really deleted."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum
from typing import Any, ClassVar
from uuid import uuid4

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    true,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from .rules.events import ChangeEvent, ChangeKind, HandEvent, read_change, write_change
from .rules.hands import Entry, Result
from .rules.options import load_rules
from .rules.ruleset import Rules
from .rules.shapes import STORED

ID_LENGTH = 12
#: Older ones are dropped. A copy that is further behind is then asked about.
MAX_EDIT_IDS = 1000
_EDIT_ID_LENGTH = 8
_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"

Json = dict[str, Any]
#: A hand's, by seat number.
Results = Mapping[int, Result]


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    # One draw for all the letters, since each draw is a system call and an import needs thousands of ids.
    base = len(_ID_LETTERS)
    number = secrets.randbelow(base**ID_LENGTH)
    return "".join(_ID_LETTERS[number // base**place % base] for place in range(ID_LENGTH))


def new_key() -> str:
    """Return 144 random bits as text."""
    return secrets.token_urlsafe(18)


def new_edit_id() -> str:
    return new_id()[:_EDIT_ID_LENGTH]


def joined_edit_ids(*lists: Iterable[str]) -> tuple[str, ...]:
    """Return the ids of all the lists, each once. The last one stays last."""
    newest_first = dict.fromkeys(reversed([each for ids in lists for each in ids]))
    return tuple(reversed(newest_first))[-MAX_EDIT_IDS:]


class Words(TypeDecorator[tuple[str, ...]]):
    """Stored as one text with spaces between them."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: Dialect) -> str:
        return " ".join(value or ())

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[str, ...]:
        return tuple((value or "").split())


class Moment(TypeDecorator[datetime]):
    """Stored as UTC without a zone, which both databases treat alike."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class StoredRules(TypeDecorator[Rules]):
    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Rules | None, dialect: Dialect) -> object:
        return value and value.to_dict()

    def process_result_value(self, value: object, dialect: Dialect) -> Rules:
        return load_rules(value)


class StoredResults(TypeDecorator[Results]):
    impl = JSON(none_as_null=True)
    cache_ok = True

    def process_bind_param(self, value: Results | None, dialect: Dialect) -> object:
        return value and {str(seat): result.to_dict() for seat, result in value.items()}

    def process_result_value(self, value: Json | None, dialect: Dialect) -> Results | None:
        return None if value is None else {int(seat): Result(**result) for seat, result in value.items()}


class StoredEntry(TypeDecorator[Entry]):
    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Entry | None, dialect: Dialect) -> object:
        return value and value.to_dict()

    def process_result_value(self, value: Json | None, dialect: Dialect) -> Entry:
        return Entry(**value or {})


class Base(DeclarativeBase):
    # SQLite migrations can only alter constraints that have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: Moment,
        Json: JSON(none_as_null=True),
        list[int]: JSON,
        tuple[str, ...]: Words,
        Rules: StoredRules,
        Results: StoredResults,
        Entry: StoredEntry,
    }


# Every write starts by rereading what it needs, so nothing has to be reread after a commit.
db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})


class Family(Base):
    __tablename__ = "family"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    #: Empty until somebody names it.
    name: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True, default=new_key)
    #: The one that a home server made at its first start.
    is_home: Mapped[bool] = mapped_column(default=False)
    #: Changes with anything that the history shows, so figures can be cached under it.
    #: Random, because a counter would repeat itself after a backup is restored.
    revision: Mapped[str] = mapped_column(default=new_id)
    created_at: Mapped[datetime] = mapped_column(default=now)
    deleted_at: Mapped[datetime | None]
    #: In the pocket edition, the address of the server that games are sent home to.
    home_url: Mapped[str] = mapped_column(default="", server_default="")

    def history_changed(self) -> None:
        self.revision = new_id()


class Player(Base):
    __tablename__ = "player"
    __table_args__ = (UniqueConstraint("family_id", "name_key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    family_id: Mapped[str] = mapped_column(ForeignKey("family.id", ondelete="CASCADE"))
    name: Mapped[str]
    #: The name without case or spacing, so that "ann" and "Ann " are one person.
    name_key: Mapped[str]
    #: A place in the stylesheet's palette.
    colour: Mapped[int]
    emoji: Mapped[str] = mapped_column(default="")
    retired: Mapped[bool] = mapped_column(default=False)
    #: Another app's stand-in for whoever was not named, and so in no statistics.
    anonymous: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: Random ids by which files know this person under any name: one from each place that has added them.
    identities: Mapped[tuple[str, ...]] = mapped_column(default=lambda: (new_id(),), server_default="")
    #: A limited phone is this player's only while this stays as it was when the phone chose them.
    times_freed: Mapped[int] = mapped_column(default=0, server_default="0")
    is_child: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: A child's standing head start: a place in any list of phases, counted from 1, and points off.
    start_phase: Mapped[int] = mapped_column(default=1, server_default="1")
    start_bonus: Mapped[int] = mapped_column(default=0, server_default="0")
    #: Changing it replaces a child's link.
    link_secret: Mapped[str] = mapped_column(default="", server_default="")


class Cup(Base):
    """Games that count together under a name, such as "Summer at the lake"."""

    __tablename__ = "cup"
    __table_args__ = (UniqueConstraint("family_id", "name_key"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    family_id: Mapped[str] = mapped_column(ForeignKey("family.id", ondelete="CASCADE"))
    name: Mapped[str]
    name_key: Mapped[str]
    #: Random ids by which files know it under any name, as they know a player.
    identities: Mapped[tuple[str, ...]] = mapped_column(default=lambda: (new_id(),))
    #: How often it was awarded or reopened. Of two copies, the one with more has the later word.
    decisions: Mapped[int] = mapped_column(default=0)

    @property
    def awarded(self) -> bool:
        return self.decisions % 2 == 1


class RuleSet(Base):
    """Rules saved under a name. A game copies them, so changing these changes no game."""

    __tablename__ = "rule_set"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    family_id: Mapped[str] = mapped_column(ForeignKey("family.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    rules: Mapped[Rules]
    is_default: Mapped[bool] = mapped_column(default=False)
    #: What else the family plays by, in its own words: a rule to a line.
    own_rules: Mapped[str] = mapped_column(default="", server_default="")


class Import(Base):
    """One file brought in, kept so that it can be undone."""

    __tablename__ = "import_batch"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    family_id: Mapped[str] = mapped_column(ForeignKey("family.id", ondelete="CASCADE"), index=True)
    filename: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    #: What it added besides games.
    added: Mapped[Json] = mapped_column(default=dict)


class ReplacedGame(Base):
    """A game as it was before an import replaced it with another copy."""

    __tablename__ = "replaced_game"

    import_id: Mapped[int] = mapped_column(
        ForeignKey("import_batch.id", ondelete="CASCADE"), primary_key=True
    )
    game_id: Mapped[str] = mapped_column(
        ForeignKey("game.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    before: Mapped[Json]
    #: The game's last edit id as the import left it.
    edit_id: Mapped[str] = mapped_column("mark", key="edit_id")


class _OfGame(Base):
    __abstract__ = True

    game_id: Mapped[str] = mapped_column(
        ForeignKey("game.id", ondelete="CASCADE"), primary_key=True, sort_order=-2
    )


class _Event(_OfGame):
    __abstract__ = True

    #: Its place among the game's hands and changes. Never reused, so it is also its id.
    position: Mapped[int] = mapped_column(primary_key=True, autoincrement=False, sort_order=-1)
    deleted: Mapped[bool] = mapped_column(default=False)


class Hand(_Event):
    __tablename__ = "hand"

    results: Mapped[Results]
    tiebreak: Mapped[bool] = mapped_column(default=False)
    #: The game's version when this hand was last written.
    version: Mapped[int] = mapped_column(default=0)

    @property
    def event(self) -> HandEvent:
        return HandEvent(self.position, self.results, self.tiebreak)


class Change(_Event):
    """A change of seats or rules, or an ending that no hand brought about."""

    __tablename__ = "change"

    kind: Mapped[str]
    #: Read and written through `event`.
    details: Mapped[dict[str, object]] = mapped_column(JSON)

    @property
    def event(self) -> ChangeEvent:
        return read_change(ChangeKind(self.kind), self.position, self.details, STORED)

    @event.setter
    def event(self, change: ChangeEvent) -> None:
        self.kind, self.details = change.kind.value, write_change(change, STORED)


class IdempotencyKey(_OfGame):
    """An id that a client made for a hand. Knowing it makes sending that hand again harmless."""

    __tablename__ = "receipt"

    client_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]


class DraftEntry(_OfGame):
    """One player's part of the unfinished hand: a row each, so that phones never overwrite each other."""

    __tablename__ = "draft_entry"

    seat: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    entry: Mapped[Entry]


class LogEntry(Base):
    __tablename__ = "log_entry"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[str] = mapped_column(ForeignKey("game.id", ondelete="CASCADE"), index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    action: Mapped[str]
    #: Of the hand or change it is about.
    position: Mapped[int]
    #: What the hand was called at the time.
    number: Mapped[int | None]
    before: Mapped[Results | None]
    after: Mapped[Results | None]
    #: Whose phone did it, if that had a seat.
    by_seat: Mapped[int | None]


_OWNED = "all, delete-orphan"


class SyncStatus(StrEnum):
    """Whether a game, as it stands, exists anywhere else."""

    ONLY_HERE = "only_here"
    #: It is in a backup, and no home server is known to have it.
    BACKED_UP = "backed_up"
    #: It has left in a file or a link, which may never have been imported.
    SENT = "sent"
    ELSEWHERE = "elsewhere"


def minutes_between(start: datetime, end: datetime | None) -> int:
    """Return how long a game took: 0 if it is unfinished, lay open for half a day, or was redated."""
    length = (end or start) - start
    return round(length.total_seconds() / 60) if timedelta() < length < timedelta(hours=12) else 0


class Game(Base):
    __tablename__ = "game"
    __table_args__ = (
        Index(None, "family_id", "deleted_at", "started_at", "id"),
        Index(None, "family_id", "deleted_at", "status", "started_at"),
        Index(None, "family_id", "deleted_at", "rules_key", "started_at", "id"),
        Index(None, "family_id", "deleted_at", "place", "started_at", "id"),
        Index(None, "family_id", "deleted_at", "cup_id", "started_at", "id"),
        Index(None, "family_id", "uuid"),
        Index(None, "family_id", "fingerprint"),
        Index(None, "series", "round"),
    )

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    family_id: Mapped[str] = mapped_column(ForeignKey("family.id", ondelete="CASCADE"))
    #: Stays with the game through export and import.
    uuid: Mapped[str] = mapped_column(default=lambda: str(uuid4()))
    first_rules: Mapped[Rules]
    first_dealer: Mapped[int] = mapped_column(default=0)
    #: Also the order of the family's games. Any time but the present comes from `games.details.StartTimes`.
    started_at: Mapped[datetime] = mapped_column(default=now)
    #: `started_at` is a date from a sheet or a calendar, and shows the same in every time zone.
    zoneless: Mapped[bool] = mapped_column(default=False)
    #: Its file gave no date, so `started_at` is only when it was imported.
    undated: Mapped[bool] = mapped_column(default=False, server_default=false())
    ended_at: Mapped[datetime | None]
    deleted_at: Mapped[datetime | None]
    place: Mapped[str] = mapped_column(default="")
    note: Mapped[str] = mapped_column(default="")
    cup_id: Mapped[str | None] = mapped_column(ForeignKey("cup.id", ondelete="SET NULL"), index=True)
    import_id: Mapped[int | None] = mapped_column(
        ForeignKey("import_batch.id", ondelete="SET NULL"), index=True
    )
    #: Recognises the same game in a file that has no uuid for it.
    fingerprint: Mapped[str | None]
    #: A random id for each edit that led to this state, here or elsewhere, the newest last.
    edit_ids: Mapped[tuple[str, ...]] = mapped_column(
        "marks", key="edit_ids", default=lambda: (new_edit_id(),), server_default=""
    )
    sync_status: Mapped[str] = mapped_column(
        "whereabouts", key="sync_status", default="only_here", server_default="only_here"
    )

    #: Moves with hands, seats and rules, and guards corrections.
    version: Mapped[int] = mapped_column(default=0)
    #: Moves with anything visible, and is what phones poll.
    revision: Mapped[int] = mapped_column(default=0)
    #: What the last restore added to both. Hands and changes made since have ids above it.
    base_version: Mapped[int] = mapped_column(default=0, server_default="0")
    #: Seats that were skipped and have not had a normal turn since.
    skipped: Mapped[list[int]] = mapped_column(default=list)

    # A game and its rematches share `series`, and the secrets that their links are made from.
    series: Mapped[str] = mapped_column(default=new_id)
    round: Mapped[int] = mapped_column(default=1)
    guest_secret: Mapped[str] = mapped_column(default=new_key)
    view_secret: Mapped[str] = mapped_column(default=new_key)
    #: Guests who came in before this round had already become viewers.
    scorers_from: Mapped[int] = mapped_column(default=1)
    #: Guests enter nothing but their own cards.
    own_cards_only: Mapped[bool] = mapped_column(default=False, server_default=false())

    # Derived by `games.summary`, for lists and statistics.
    status: Mapped[str] = mapped_column(default="playing")
    reason: Mapped[str | None]
    hand_count: Mapped[int] = mapped_column(default=0)
    #: Its number, which also follows hands that do not count. None once the game has ended.
    next_hand: Mapped[int | None]
    rules: Mapped[Rules]
    #: Equal for games played under equal rules.
    rules_key: Mapped[str] = mapped_column(default="")
    #: Each seat's `PlayerGameStats`, once the game is finished.
    stats: Mapped[Json | None]
    #: Set by a migration that needs the game replayed, which `games.upgrading` does at the next start.
    upgrade_due: Mapped[bool] = mapped_column(default=False, server_default=false(), index=True)

    family: Mapped[Family] = relationship()
    cup: Mapped[Cup | None] = relationship()
    seats: Mapped[list["Seat"]] = relationship(cascade=_OWNED, passive_deletes=True, order_by="Seat.number")
    hands: Mapped[list[Hand]] = relationship(cascade=_OWNED, passive_deletes=True, order_by=Hand.position)
    changes: Mapped[list[Change]] = relationship(
        cascade=_OWNED, passive_deletes=True, order_by=Change.position
    )
    draft: Mapped[list[DraftEntry]] = relationship(cascade=_OWNED, passive_deletes=True)

    @property
    def minutes(self) -> int:
        return minutes_between(self.started_at, self.ended_at)

    @property
    def cup_name(self) -> str:
        return self.cup.name if self.cup else ""

    @property
    def timeline(self) -> list[Hand | Change]:
        """Its hands and changes in their order, the undone ones included."""
        rows: list[Hand | Change] = [*self.hands, *self.changes]
        return sorted(rows, key=lambda row: row.position)

    @property
    def first_seats(self) -> list[int]:
        return [seat.number for seat in self.seats if not seat.late]

    def start_in(self, zone: tzinfo) -> datetime:
        """Return when it began by the clocks of this zone or, if it is zoneless, by any."""
        return self.started_at.replace(tzinfo=None) if self.zoneless else self.started_at.astimezone(zone)

    def seat_of(self, player_id: int | None) -> int | None:
        """Return the number of the player's seat, if they ever had one in this game."""
        if player_id is None:
            return None
        return next((seat.number for seat in self.seats if seat.player_id == player_id), None)

    def mark_edited(self, edit_id: str = "") -> None:
        """Make this state a later one than any other copy has."""
        self.edit_ids = joined_edit_ids(self.edit_ids, [edit_id or new_edit_id()])
        self.sync_status = SyncStatus.ONLY_HERE


class Seat(Base):
    """One player's part in one game. Hands name seats, so renaming or merging players rewrites none."""

    __tablename__ = "seat"

    game_id: Mapped[str] = mapped_column(ForeignKey("game.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    player_id: Mapped[int] = mapped_column(ForeignKey("player.id"), index=True)
    #: Came in through a seat change rather than at the first deal.
    late: Mapped[bool] = mapped_column(default=False)

    # Derived by `games.summary`. No rank: the seat was taken over, or its joining was undone.
    rank: Mapped[int | None]
    total: Mapped[int] = mapped_column(default=0)
    total_known: Mapped[bool] = mapped_column(default=True, server_default=true())
    phases_done: Mapped[int] = mapped_column(default=0)
    won: Mapped[bool] = mapped_column(default=False)

    player: Mapped[Player] = relationship(lazy="joined", innerjoin=True)
