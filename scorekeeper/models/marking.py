"""Gives a game a new mark in each transaction that edits it, so that no writer can forget to.

A copy of a game is a later state of another if it has that one's last mark. Counters could not tell, since
two places count alike and a restore moves them. Statements that bypass the ORM must set `marks` themselves.
"""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from sqlalchemy import event, inspect
from sqlalchemy.orm import Session

from .base import new_mark
from .game import Game, SyncStatus
from .play import Change, DraftEntry, Hand

#: Older ones are dropped. A copy that is further behind is then asked about.
MAX_MARKS = 1000
#: What an export holds of a game, and can be edited.
_CONTENT = (
    *("started_at", "zoneless", "undated", "deleted_at", "place", "note", "cup", "skipped"),
    *("seats", "hands", "changes", "draft"),
)
_mark_of_transaction = WeakKeyDictionary[object, str]()


def joined_marks(*lists: Iterable[str]) -> tuple[str, ...]:
    """Return the marks of all the lists, each once. The last one stays last."""
    newest_first = dict.fromkeys(reversed([mark for marks in lists for mark in marks]))
    return tuple(reversed(newest_first))[-MAX_MARKS:]


def add_mark(game: Game, mark: str) -> None:
    game.marks, game.sync_status = joined_marks(game.marks, [mark]), SyncStatus.ONLY_HERE


@event.listens_for(Session, "before_flush")
def _mark_edited_games(session: Session, *_: object) -> None:
    for row in session.dirty:
        if isinstance(row, Hand | Change | DraftEntry) and session.is_modified(row):
            game = session.get_one(Game, row.game_id)
        elif isinstance(row, Game) and any(
            inspect(row).attrs[name].history.has_changes() for name in _CONTENT
        ):
            game = row
        else:
            continue
        add_mark(game, _mark_of_transaction.setdefault(session.get_transaction(), new_mark()))
