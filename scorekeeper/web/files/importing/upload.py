"""The file being imported. The preview carries it in its form, so the server keeps nothing in between."""

import base64
import zlib
from typing import NamedTuple

from ....exchange.limits import MAX_FILE, check_size
from ....rules.problems import refuse
from ...http.files import MAX_UPLOAD

#: Base64 adds a third.
MAX_CARRIED = MAX_UPLOAD * 4 // 3


class Upload(NamedTuple):
    #: Empty for pasted cells.
    filename: str
    data: bytes

    def carried(self) -> str:
        return base64.urlsafe_b64encode(zlib.compress(self.data, 3)).decode()


def unpack_carried(text: str) -> bytes:
    """Return the bytes that `Upload.carried` packed. Raises `Refused` if they are cut off or too many."""
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(text), MAX_FILE + 1)
    except (ValueError, zlib.error):
        raise refuse("upload_lost") from None
    check_size(len(data))
    if not unpacker.eof:
        raise refuse("upload_lost")
    return data
