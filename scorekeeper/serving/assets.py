"""Stylesheets and scripts, joined and minified on first use, so that there is no build step."""

import gzip
import re
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from flask import url_for
from rcssmin import cssmin
from rjsmin import jsmin

from ..settings import resource_folder

_BUNDLE = re.compile(r"([a-z-]+(?:\+[a-z-]+){0,11})\.(css|js)")


class Bundle(NamedTuple):
    body: bytes
    compressed: bytes
    digest: str


def asset_url(name: str) -> str:
    """`pad+live.js` is static/js/pad.js and static/js/live.js. The address changes with their content."""
    return url_for("assets.bundle", digest=build_bundle(name).digest, name=name)


@lru_cache(maxsize=64)
def build_bundle(name: str) -> Bundle:
    """Raises FileNotFoundError for a name that is no bundle."""
    match = _BUNDLE.fullmatch(name)
    if not match or len(name) > 200:
        raise FileNotFoundError(name)
    body = "\n".join(_part(part, match[2]) for part in match[1].split("+")).encode()
    return Bundle(body, gzip.compress(body, 9, mtime=0), sha256(body).hexdigest()[:10])


def _part(name: str, kind: str) -> str:
    static = resource_folder("static")
    if (name, kind) == ("htmx", "js"):
        return (static / "vendor" / "htmx.min.js").read_text("utf-8") + ";"
    return str((cssmin if kind == "css" else jsmin)((static / kind / f"{name}.{kind}").read_text("utf-8")))
