"""Stylesheets, scripts and icons, at addresses that change with their contents."""

from functools import cache
from hashlib import sha256

from flask import Blueprint, Response, abort, current_app, jsonify, request, url_for
from markupsafe import Markup

from ...settings import resource_folder
from ..access import Role, needs

#: Stylesheets that are always used together are sent as one, which saves requests and compresses better.
_JOINED = {"common.css": ("base", "parts", "cards"), "scoring.css": ("table", "pad", "grid")}


def asset_url(name: str) -> str:
    """Return the address of a stylesheet such as `base.css` or a script such as `pad/main.js`."""
    folder, _, name = name.rpartition("/")
    return url_for("assets.asset", digest=assets_digest(), folder=folder or None, name=name)


def stylesheets(*names: str) -> Markup:
    """Return a `<link>` for each of these files in `static/css`."""
    link = Markup('<link rel="stylesheet" href="{}">')
    return Markup("").join(link.format(asset_url(f"{name}.css")) for name in names)


@cache
def assets_digest() -> str:
    """Return one digest for all the files, so that a module's imports lead to modules of its version."""
    static = resource_folder("static")
    paths = sorted([*static.rglob("*.js"), *static.rglob("*.css")])
    return sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:10]


bp = Blueprint("assets", __name__)


@bp.get("/assets/<digest>/<name>")
@bp.get("/assets/<digest>/<folder>/<name>")
@needs(Role.STRANGER)
def asset(digest: str, name: str, folder: str | None = None) -> Response:
    text = asset_texts().get(f"{folder}/{name}" if folder else name) or abort(404)
    response = Response(text, mimetype="text/css" if name.endswith(".css") else "text/javascript")
    if digest == assets_digest():
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response


@bp.get("/worker.js")
@needs(Role.STRANGER)
def worker() -> Response:
    """Serve the service worker from the root, since it looks after only what lies below its address."""
    return asset("", "worker.js")


@bp.get("/icon.svg")
@needs(Role.STRANGER)
def icon() -> Response:
    return current_app.send_static_file("icons/icon.svg")


@bp.get("/manifest.webmanifest")
@needs(Role.STRANGER)
def manifest() -> Response:
    icons = [
        {
            "src": url_for("static", filename=f"icons/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    response = jsonify(
        name="Scorekeeper",
        short_name="Scorekeeper",
        start_url=url_for("home.page"),
        # Over plain HTTP, an app without the browser's buttons has no way back from a download.
        display="standalone" if request.is_secure else "browser",
        background_color="#1c2554",
        theme_color="#1c2554",
        icons=icons,
    )
    response.mimetype = "application/manifest+json"
    response.headers["Cache-Control"] = "public, max-age=86400"
    return response


@cache
def asset_texts() -> dict[str, str]:
    """Return the text of every stylesheet and script, by the name that `asset_url` takes."""
    static = resource_folder("static")
    texts = {
        path.relative_to(static / kind).as_posix(): path.read_text("utf-8")
        for kind in ("css", "js")
        for path in (static / kind).rglob(f"*.{kind}")
    }
    joined = {name: "\n".join(texts[f"{part}.css"] for part in parts) for name, parts in _JOINED.items()}
    return texts | joined | {"htmx.js": (static / "vendor/htmx.min.js").read_text("utf-8")}
