"""The one cookie that says what a browser may see."""

from datetime import timedelta

from flask import Flask, g, request
from flask.sessions import SecureCookieSessionInterface, SessionMixin

from ..settings import current_settings

#: The longest that browsers keep a cookie.
LIFETIME = timedelta(days=400)


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        # Over the home network's plain HTTP, browsers would drop a Secure cookie.
        return over_https()

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        if request.method != "GET":
            # Another site's form arrives without the cookie, and a fresh one would replace it.
            return session.modified and self.get_cookie_name(app) in request.cookies
        # Pages renew it. Polls and files do not: one in flight would undo a link just opened.
        return session.modified or (session.permanent and _is_page_visit())


def over_https() -> bool:
    return request.is_secure or current_settings().public_url == f"https://{request.host}"


def _is_page_visit() -> bool:
    return not ("door" in g or "HX-Request" in request.headers or request.blueprint in (None, "assets"))


def install(app: Flask) -> None:
    app.session_interface = _Sessions()
    app.config.update(
        SESSION_COOKIE_NAME="scorekeeper",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=LIFETIME,
    )
