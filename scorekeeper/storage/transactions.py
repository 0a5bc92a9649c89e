"""The transaction that every write goes through, and the edit id that it gives the games it changes.

A copy of a game is a later state of another if it has that one's last edit id. Counters could not tell, since
two places count alike and a restore moves them. Statements that bypass the ORM must set `edit_ids` too.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from weakref import WeakKeyDictionary

from sqlalchemy import event, inspect
from sqlalchemy.orm import Session

from ..models import Change, DraftEntry, Family, Game, Hand, db, new_edit_id
from .engine import BUSY_SECONDS, is_sqlite

#: What an export holds of a game, and can be edited.
_CONTENT = (
    *("started_at", "zoneless", "undated", "deleted_at", "place", "note", "cup", "skipped"),
    *("seats", "hands", "changes", "draft"),
)
_edit_id_of_transaction = WeakKeyDictionary[object, str]()
_sqlite_writer = threading.Lock()


@contextmanager
def writing(family: Family | None = None) -> Iterator[None]:
    """Run the block in a transaction that locks the family. Inside another, it joins that one.

    Everything loaded before is read again on use, so change objects only inside the block.
    """
    session = db.session()
    if session.info.get("writing"):
        yield
        return
    family_id = family and family.id
    session.rollback()
    session.expire_all()
    with _queue_for_sqlite() if is_sqlite(db.engine) else nullcontext():
        session.info["writing"] = True
        try:
            session.connection(execution_options={"writes": True})
            if family_id:
                # One lock for a family's games and roster alike leaves no order to deadlock in.
                session.get(Family, family_id, with_for_update=True, populate_existing=True)
            yield
            session.commit()
            session.info["committed"] = True
        except BaseException:
            session.rollback()
            raise
        finally:
            session.info["writing"] = False


@contextmanager
def _queue_for_sqlite() -> Iterator[None]:
    """Queue this process's writers. SQLite's own waiting, by sleeping and retrying, starves some."""
    if not _sqlite_writer.acquire(timeout=BUSY_SECONDS):
        raise TimeoutError("Another write is taking too long.")
    try:
        yield
    finally:
        _sqlite_writer.release()


@event.listens_for(Session, "before_flush")
def _identify_edits(session: Session, *_: object) -> None:
    for row in session.dirty:
        if isinstance(row, Hand | Change | DraftEntry) and session.is_modified(row):
            game = session.get_one(Game, row.game_id)
        elif isinstance(row, Game) and any(
            inspect(row).attrs[name].history.has_changes() for name in _CONTENT
        ):
            game = row
        else:
            continue
        game.mark_edited(_edit_id_of_transaction.setdefault(session.get_transaction(), new_edit_id()))
