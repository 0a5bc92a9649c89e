"""The data folder, and the secret kept in it."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock

from ..settings import StartupError
from .engine import is_disk_full


class DiskFull(StartupError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"The disk that holds {folder} is full; free some space."
            " `scorekeeper backup FOLDER` can still copy the database to another disk."
        )


@contextmanager
def preparing(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other starting processes out of it meanwhile. Raises `StartupError`."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            stack.enter_context(FileLock(folder / "start.lock"))
        except OSError as error:
            if is_disk_full(error):
                raise DiskFull(folder) from None
            raise StartupError(
                f"Cannot write to the data folder {folder} ({error.strerror});"
                " set SCOREKEEPER_DATA_DIR to another."
            ) from None
        yield


def make_private(database: Path) -> None:
    """Let no other user read the database, which holds every key. New files beside it get its mode."""
    for suffix in ("", "-wal", "-shm"):
        # Some disks have no modes, and the file may be another user's.
        with suppress(OSError):
            Path(f"{database}{suffix}").chmod(0o600)


def stored_secret(folder: Path) -> str:
    """Return the key that signs cookies. A new one is made if there is none, or if it is not text."""
    path = folder / "secret"
    try:
        if path.exists():
            with suppress(UnicodeDecodeError):
                secret = path.read_text().strip()
                if "".join(secret.split()).isprintable() and secret:
                    return secret
            logging.getLogger(__name__).warning(
                "%s is damaged, so a new one is made. Every phone must open its link again.", path
            )
        return _write_secret(path)
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull(folder) from None
        raise StartupError(f"Cannot use {path} ({error.strerror}).") from None


def _write_secret(path: Path) -> str:
    secret, partial = secrets.token_hex(32), path.with_suffix(".new")
    partial.touch(mode=0o600)
    with partial.open("w") as file:
        file.write(secret)
        file.flush()
        # Or a power cut could leave a file of zeros.
        os.fsync(file.fileno())
    partial.replace(path)
    return secret
