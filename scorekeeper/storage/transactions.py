"""The one way to write."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from ..models import Family, db
from .engine import BUSY_SECONDS, is_sqlite

_sqlite_writer = threading.Lock()


@contextmanager
def writing(family: Family | None = None) -> Iterator[None]:
    """One transaction, with this family to itself. Inside another, it joins that one.

    Everything loaded before is read again on use, so change objects only inside the block.
    """
    session = db.session()
    if session.info.get("writing"):
        yield
        return
    family_id = family and family.id
    session.rollback()
    session.expire_all()
    with _my_turn() if is_sqlite(db.engine) else nullcontext():
        session.info["writing"] = True
        try:
            session.connection(execution_options={"writes": True})
            if family_id:
                # One lock for a family's games and roster alike leaves no order to deadlock in.
                session.get(Family, family_id, with_for_update=True, populate_existing=True)
            yield
            session.commit()
        except BaseException:
            session.rollback()
            raise
        finally:
            session.info["writing"] = False


@contextmanager
def _my_turn() -> Iterator[None]:
    """SQLite waits for its lock by sleeping and retrying, which starves writers; this queues them."""
    if not _sqlite_writer.acquire(timeout=BUSY_SECONDS):
        raise TimeoutError("Another write is taking too long.")
    try:
        yield
    finally:
        _sqlite_writer.release()
