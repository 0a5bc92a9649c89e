"""A game and its seats."""

from datetime import datetime, timedelta
from enum import StrEnum
from uuid import uuid4

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from .base import Base, Json, new_id, new_key, new_mark, now
from .family import Cup, Family, Player
from .play import Change, DraftEntry, Hand

_OWNED = "all, delete-orphan"


class SyncStatus(StrEnum):
    """Whether a game, as it stands, exists anywhere else."""

    ONLY_HERE = "only_here"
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
    first_rules: Mapped[Json]
    first_dealer: Mapped[int] = mapped_column(default=0)
    #: Also the order of the family's games. Any time but the present comes from `games.start_times`.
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
    #: A random mark for each edit that led to this state, here or elsewhere, the newest last. See `marking`.
    marks: Mapped[tuple[str, ...]] = mapped_column(default=lambda: (new_mark(),), server_default="")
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
    rules: Mapped[Json] = mapped_column(default=dict)
    #: Equal for games played under equal rules.
    rules_key: Mapped[str] = mapped_column(default="")
    #: Each seat's `games.figures`, once the game is finished.
    stats: Mapped[Json | None]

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

    def seat_of(self, player_id: int | None) -> int | None:
        """Return the number of the player's seat, if they ever had one in this game."""
        if player_id is None:
            return None
        return next((seat.number for seat in self.seats if seat.player_id == player_id), None)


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
    phases_done: Mapped[int] = mapped_column(default=0)
    won: Mapped[bool] = mapped_column(default=False)

    player: Mapped[Player] = relationship(lazy="joined", innerjoin=True)
