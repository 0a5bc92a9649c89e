"""What happens to every request before Flask routes it, and to every response after."""

import gzip
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

JOIN_PATH = "/join/"
#: Where the key of a link is found once it has been taken out of the address.
LINK_KEY = "scorekeeper.link_key"


class SmallInteger(IntegerConverter):
    """Anything longer would overflow a database column."""

    regex = "[0-9]{1,9}"


def install(app: Flask) -> None:
    app.url_map.converters["int"] = SmallInteger
    app.after_request(_add_headers)
    app.after_request(_compress)
    wsgi = _hiding_keys(app.wsgi_app)
    if proxies := app.config["SETTINGS"].proxies:
        wsgi = ProxyFix(wsgi, x_for=proxies, x_proto=proxies, x_host=proxies)
    app.wsgi_app = wsgi  # type: ignore[method-assign, assignment]


def _hiding_keys(wsgi: WSGIApplication) -> WSGIApplication:
    """Take a link's key out of the environ, from which servers write their logs."""

    def hide(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if path.startswith(JOIN_PATH):
            environ[LINK_KEY] = path.removeprefix(JOIN_PATH)
            environ.update(dict.fromkeys(("PATH_INFO", "RAW_URI", "REQUEST_URI"), JOIN_PATH + "-"))
        return wsgi(environ, start_response)

    return hide


_ALWAYS = {
    "X-Content-Type-Options": "nosniff",
    # Going back to a page must not show an old score, or another family's.
    "Cache-Control": "no-store",
}
#: Stylesheets and scripts go without: they take these from the page that loads them.
_FOR_DOCUMENTS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
}
_TEXT = ("html", "css", "javascript", "json", "svg+xml")


def _add_headers(response: Response) -> Response:
    is_asset = response.mimetype in ("text/css", "text/javascript")
    for name, value in (_ALWAYS if is_asset else _ALWAYS | _FOR_DOCUMENTS).items():
        response.headers.setdefault(name, value)
    return response


def _compress(response: Response) -> Response:
    # Flask-Compress would need compiled libraries, which the pages must do without.
    if (response.mimetype or "").endswith(_TEXT) and response.is_sequence and response.content_length:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.set_data(gzip.compress(response.get_data(), 6))
            response.content_encoding = "gzip"
    return response
