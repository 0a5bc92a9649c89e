"""The transaction that every write goes through."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from ..models import Family, db
from .engine import BUSY_SECONDS, is_sqlite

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
