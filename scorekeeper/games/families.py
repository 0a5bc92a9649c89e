"""Families: making one, finding it by its key, and deleting it."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

from sqlalchemy import delete, select

from ..models import Family, Game, db, new_key, now
from ..settings import current_settings
from ..storage.backups import Occasion, back_up, backups_folder, database_file
from ..storage.transactions import writing
from .names import clean_text

MAX_FAMILY_NAME = 60
GRACE = timedelta(days=30)
ERASED_AT_ONCE = 50
#: The file in the data folder with the days on which the server ran while a family awaited erasing.
_DAYS_RUN = "days-run"


def clean_family_name(name: str) -> str:
    return clean_text("name", name, MAX_FAMILY_NAME)


def create_family(name: str) -> Family:
    family = Family(name=clean_family_name(name))
    with writing():
        db.session.add(family)
    return family


def home_family() -> Family:
    """Return the family of a home server. It is made at the first start, and anew once erased."""
    with writing():
        family = db.session.scalar(select(Family).where(Family.is_home))
        if family is None:
            family = Family(name="", is_home=True)
            db.session.add(family)
    return family


def family_by_key(key: str) -> Family | None:
    if not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        return None
    return db.session.scalar(select(Family).where(Family.key == key))


def rename_family(family: Family, name: str) -> None:
    with writing(family):
        family.name = clean_family_name(name)


def replace_family_key(family: Family) -> None:
    """Make a new key, which shuts out every browser and script that came in by the old link."""
    with writing(family):
        family.key = new_key()


def delete_family(family: Family) -> None:
    with writing(family):
        family.deleted_at = family.deleted_at or now()


def restore_family(family: Family) -> None:
    with writing(family):
        family.deleted_at = None


def erased_at(family: Family) -> datetime | None:
    """Return the earliest time at which the family can be erased. Until it is, it can be restored."""
    return family.deleted_at and max(family.deleted_at + GRACE, now())


def erase_deleted_families() -> None:
    """Erase the families whose grace has run out. On SQLite, only once a good backup holds them."""
    settings = current_settings()
    waiting = select(Family.id, Family.deleted_at).where(Family.deleted_at.is_not(None))
    deleted = {family_id: moment for family_id, moment in db.session.execute(waiting) if moment}
    if not deleted:
        return
    days = _note_today(settings.data_dir / _DAYS_RUN, since=min(deleted.values()))
    due = [family_id for family_id, moment in deleted.items() if _surely_passed(moment, days) >= GRACE]
    if due and (database := database_file(settings)):
        back_up(database, backups_folder(settings), Occasion.ERASURE)
    for family_id in due:
        _erase(family_id, deleted[family_id])


def _note_today(record: Path, since: datetime) -> list[datetime]:
    """Add today to the record, and return its days from `since` until today."""
    today = now().replace(hour=0, minute=0, second=0, microsecond=0)
    days = {today}
    with suppress(FileNotFoundError, ValueError):
        days.update(map(datetime.fromisoformat, record.read_text().split()))
    kept = sorted(day for day in days if since < day <= today)
    record.write_text("\n".join(day.isoformat() for day in kept))
    return kept


def _surely_passed(since: datetime, days: list[datetime]) -> timedelta:
    """Return the time since then without its longest gap between days, which may be a jump of the clock."""
    gaps = [later - earlier for earlier, later in pairwise([since, *(day for day in days if day > since)])]
    return sum(sorted(gaps)[:-1], timedelta())


def _erase(family_id: str, deleted_at: datetime) -> None:
    """Erase a few games at a time, so that others can save meanwhile."""
    unrestored = select(Family).filter_by(id=family_id, deleted_at=deleted_at).with_for_update()
    some_games = select(Game.id).filter_by(family_id=family_id).limit(ERASED_AT_ONCE)
    while True:
        with writing():
            if not (family := db.session.scalar(unrestored)):
                return
            # Games first: their seats hold on to the players.
            if games := db.session.scalars(some_games).all():
                # Nobody must take back half a family.
                family.key = new_key()
                db.session.execute(delete(Game).where(Game.id.in_(games)))
            else:
                db.session.execute(delete(Family).filter_by(id=family_id))
