"""What the server does by itself. Requests set it off, and none waits for it."""

import atexit
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout
from flask import Flask
from sqlalchemy import event

from .games.families import erase_deleted_families
from .models import Game, db
from .settings import Settings, current_settings
from .storage.backups import Occasion, back_up, backups_folder, database_file, last_good_backup
from .storage.damage import DamagedDatabase, check_database
from .storage.engine import fold_in_log

#: How long after a change the day's backup is renewed, unless a game ends or the server stops first.
BACKUP_DELAY_SECONDS = 120
#: The least time between two runs of a job in one process.
_INTERVAL_SECONDS = 600
_CHECK_INTERVAL_SECONDS = 24 * 3600
_THREAD_NAME = "job"

Job = Callable[[], None]


class Jobs:
    """The background work of one app."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._due: dict[Job, float] = {}
        self._changed = threading.Event()
        self._backing_up = threading.Lock()

    def after_request(self, _error: BaseException | None) -> None:
        self._start(erase_deleted_families, _INTERVAL_SECONDS)
        self.start_check()
        # Not for visits that only read: copies of an idle week would push out the ones that differ.
        if db.session.info.get("committed"):
            self._back_up_soon(db.session.info.get("game_ended", False))

    def start_check(self) -> None:
        """Check the database for damage, unless this process did within a day."""
        self._start(check_for_damage, _CHECK_INTERVAL_SECONDS)

    def finish(self) -> None:
        """Back up what has changed, and wait for the jobs that are running."""
        self._back_up()
        for thread in threading.enumerate():
            if thread.name == _THREAD_NAME:
                thread.join()

    def _back_up_soon(self, at_once: bool = False) -> None:
        if at_once or not self._changed.is_set():
            self._changed.set()
            timer = threading.Timer(0 if at_once else BACKUP_DELAY_SECONDS, self._back_up)
            timer.daemon = True
            timer.start()

    def _back_up(self) -> None:
        with self._backing_up:
            if self._changed.is_set():
                self._changed.clear()
                if not self._run(renew_daily_backup):
                    self._back_up_soon()

    def _start(self, job: Job, interval: float) -> None:
        if time.monotonic() >= self._due.get(job, 0):
            self._due[job] = time.monotonic() + interval
            threading.Thread(target=self._run, args=[job], name=_THREAD_NAME).start()

    def _run(self, job: Job) -> bool:
        """Return False if the job should be tried again."""
        with self._app.app_context():
            try:
                job()
            except DamagedDatabase as error:
                self._app.logger.error("%s", error)
            except Exception as error:
                self._app.logger.error("%s failed, and will be tried again: %s", job.__name__, error)
                return False
        return True


def install(app: Flask) -> None:
    settings: Settings = app.config["SETTINGS"]
    if settings.jobs and not settings.demo:
        jobs = app.extensions["jobs"] = Jobs(app)
        app.teardown_request(jobs.after_request)
        # Other servers than ours, such as gunicorn, do not say when they stop.
        atexit.register(jobs.finish)


def start_check(app: Flask) -> None:
    if jobs := app.extensions.get("jobs"):
        jobs.start_check()


def finish_jobs(app: Flask) -> None:
    if jobs := app.extensions.get("jobs"):
        jobs.finish()


@event.listens_for(Game.ended_at, "set")
def _note_game_end(_game: Game, ended_at: object, *_: object) -> None:
    if ended_at:
        db.session.info["game_ended"] = True


def check_for_damage() -> None:
    settings = current_settings()
    if database := database_file(settings):
        # Of several workers, one does it.
        with suppress(Timeout), FileLock(settings.data_dir / "check.lock", blocking=False):
            check_database(database)
        # The answer is cached, so the Family page need not wait for it.
        last_good_backup(backups_folder(settings))


def renew_daily_backup() -> None:
    settings = current_settings()
    if database := database_file(settings):
        fold_in_log(database)
        with FileLock(settings.data_dir / "backup.lock"):
            back_up(database, backups_folder(settings), Occasion.DAILY)
