"""Files that are the same for everybody."""

from flask import Blueprint, Response, abort, jsonify, request, url_for

from ..access import Role, needs
from ..serving.assets import build_bundle
from ..settings import resource_folder

bp = Blueprint("assets", __name__)

_FOR_A_DAY = {"Cache-Control": "public, max-age=86400"}


@bp.get("/assets/<digest>/<name>")
@needs(Role.STRANGER)
def bundle(digest: str, name: str) -> Response:
    try:
        built = build_bundle(name)
    except FileNotFoundError:
        abort(404)
    response = Response(built.body, mimetype="text/css" if name.endswith(".css") else "text/javascript")
    if request.accept_encodings["gzip"]:
        response.set_data(built.compressed)
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    if digest == built.digest:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response


@bp.get("/worker.js")
@needs(Role.STRANGER)
def worker() -> Response:
    """At the top, because a service worker looks after only what lies below its own address."""
    return bundle("", "worker.js")


@bp.get("/icon.svg")
@needs(Role.STRANGER)
def icon() -> Response:
    """Not as a static file, which would go uncompressed."""
    drawing = (resource_folder("static") / "icons" / "icon.svg").read_bytes()
    return Response(drawing, mimetype="image/svg+xml", headers=_FOR_A_DAY)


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
        display="standalone",
        background_color="#1c2554",
        theme_color="#1c2554",
        icons=icons,
    )
    response.mimetype = "application/manifest+json"
    response.headers.update(_FOR_A_DAY)
    return response
