"""A family and what it keeps between games."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Json, new_id, new_key, now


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
    #: Random ids by which files know this person under any name: one from each place that has added them.
    identities: Mapped[tuple[str, ...]] = mapped_column(default=lambda: (new_id(),), server_default="")
    #: A limited phone is this player's only while this stays as it was when the phone chose them.
    times_freed: Mapped[int] = mapped_column(default=0, server_default="0")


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
    rules: Mapped[Json]
    is_default: Mapped[bool] = mapped_column(default=False)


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
    #: The game's last mark as the import left it.
    mark: Mapped[str]
