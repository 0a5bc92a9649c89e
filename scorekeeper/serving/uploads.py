"""Files that are sent to be imported."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..exchange.limits import MAX_FILE, TooLarge
from .errors import HTTPError

#: The file, and room for the answers that come with it. A refusal still rounds this to the file's limit.
MAX_UPLOAD = MAX_FILE + 512 * 1024


@contextmanager
def too_large_as_413() -> Iterator[None]:
    try:
        yield
    except TooLarge as refused:
        raise HTTPError(413, refused.problems[0].code, **refused.problems[0].params) from None
