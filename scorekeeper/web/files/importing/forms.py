"""The forms of importing."""

import re
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask_wtf.file import FileField
from wtforms import Field

from ....exchange.importing.choices import KEYS, Choices
from ....exchange.limits import check_size
from ....exchange.sheets.grid import strip_invisible
from ....rules.problems import Problem, Refused, refuse
from ...forms import Form, TextField
from .upload import Upload, unpack_carried

_ABOUT_NO_PLACE = ("name", "player", "layout")


class ChoicesField(Field):
    """Every answer about the file, under whatever keys its questions have.

    A page carries all the answers so far in this field, whichever of them it shows. One changes only where
    the form has a field of its key, and is withdrawn if that is empty. So a checkbox needs an empty twin.
    An answer that makes no sense goes to `problems`, and the others are kept.
    """

    data: Choices

    def process(self, formdata: Any, data: object = None, extra_filters: object = None) -> None:
        def texts(key: str) -> list[str]:
            return [value for value in formdata.getlist(key) if isinstance(value, str) and value.strip()]

        # The answers about pasted cells say nothing about a file that is chosen instead.
        earlier = texts(self.name) if formdata and not formdata.get("file") else []
        #: Also those that make no sense, to be shown again.
        self.typed = dict(parse_qsl("&".join(earlier)))
        self.dropped = self._drop_moved("".join(texts("pasted")) if formdata else "")
        self.typed |= {key: "".join(texts(key)[-1:]) for key in formdata or ()}
        self.typed = {key: text for key, text in self.typed.items() if text and key.partition(".")[0] in KEYS}
        usable, self.problems = [], list[Problem]()
        for answer in self.typed.items():
            try:
                Choices([answer])
                usable.append(answer)
            except Refused as refused:
                self.problems += refused.problems
        self.data = Choices(usable, from_preview=True)

    def carried(self, pasted: str = "") -> str:
        """Return the value that carries these answers on. `pasted` is the text that can still be edited."""
        lines = pasted.rstrip().splitlines()
        about = {"lines": str(len(lines)), "digest": _digest(lines)} if lines and self.data.given else {}
        return urlencode(self.data.given | about)

    def _drop_moved(self, pasted: str) -> bool:
        """Drop the answers about places in the text if it has changed, other than by rows at its end."""
        count = self.typed.get("lines", "")
        if not re.fullmatch("[0-9]{1,9}", count):
            return False
        if _digest(pasted.splitlines()[: int(count)]) == self.typed.get("digest"):
            return False
        placed = [key for key in self.typed if "." in key and key.partition(".")[0] not in _ABOUT_NO_PLACE]
        self.typed = {key: text for key, text in self.typed.items() if key not in placed}
        return bool(placed)


def _digest(lines: list[str]) -> str:
    return sha256("\n".join(lines).rstrip().encode(errors="replace")).hexdigest()[:12]


class UploadForm(Form):
    file = FileField()
    pasted = TextField()
    choices = ChoicesField()

    def upload(self) -> Upload:
        """Return what was sent to be imported. Raises `Refused` if that is nothing, or too large."""
        if self.file.data:
            upload = Upload(strip_invisible(self.file.data.filename), self.file.data.read())
        elif self.pasted.data.strip():
            upload = Upload("", self.pasted.data.encode(errors="replace"))
        else:
            raise refuse("nothing_to_import")
        check_size(len(upload.data))
        return upload


class PreviewForm(UploadForm):
    filename = TextField(filters=[strip_invisible])
    #: The file itself, as `Upload.carried` packs it.
    carried = TextField()
    #: The button that was tapped. Anything but "import" or "back" only shows the preview again.
    do = TextField()

    def upload(self) -> Upload:
        if self.carried.data:
            return Upload(self.filename.data, unpack_carried(self.carried.data))
        return super().upload()
