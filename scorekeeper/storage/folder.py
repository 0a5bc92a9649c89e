"""The data folder, and the secret kept in it."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock

from ..settings import CannotStart


@contextmanager
def preparing(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other starting processes out of it meanwhile."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            stack.enter_context(FileLock(folder / "start.lock"))
        except OSError as error:
            raise CannotStart(
                f"Cannot write to the data folder {folder} ({error.strerror});"
                " set SCOREKEEPER_DATA_DIR to another."
            ) from None
        yield


def stored_secret(folder: Path) -> str:
    """The key that signs cookies, made on first use."""
    path = folder / "secret"
    try:
        if not path.exists() or not path.read_text().strip():
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(32))
        return path.read_text().strip()
    except OSError as error:
        raise CannotStart(f"Cannot use {path} ({error.strerror}).") from None
