"""The one cookie that says what a browser may see."""

import time
from contextlib import suppress
from datetime import timedelta

from flask import Flask, Request, Response, g, has_request_context, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature, TimestampSigner, URLSafeTimedSerializer

from ..access.senders import browser_scheme
from ..settings import current_settings

#: The longest that browsers keep a cookie.
LIFETIME = timedelta(days=400)
_SIGNED_AT = "scorekeeper.cookie_signed_at"


class _NeverBackdating(TimestampSigner):
    """A cookie renewed by a clock that is years behind would expire once the clock is put right."""

    def get_timestamp(self) -> int:
        previous: int = request.environ.get(_SIGNED_AT, 0) if has_request_context() else 0
        return max(super().get_timestamp(), previous)


class _Sessions(SecureCookieSessionInterface):
    """Flask's signed cookie, made to outlast a clock that is set back, as on a Pi without a battery."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        serializer = self.get_signing_serializer(app)
        cookie = request.cookies.get(self.get_cookie_name(app))
        if serializer and cookie:
            with suppress(BadSignature):
                # Not by `max_age`, which also refuses a cookie that was signed "in the future".
                data, signed_at = serializer.loads(cookie, return_timestamp=True)
                if time.time() - signed_at.timestamp() <= app.permanent_session_lifetime.total_seconds():
                    request.environ[_SIGNED_AT] = int(signed_at.timestamp())
                    return self.session_class(data)
        return self.session_class()

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        if serializer := super().get_signing_serializer(app):
            serializer.signer = _NeverBackdating
        return serializer

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        super().save_session(app, session, response)
        if session.permanent and "Set-Cookie" in response.headers:
            # Flask gives only a date, by the server's clock. A browser goes by this instead.
            response.headers["Set-Cookie"] += f"; Max-Age={LIFETIME.total_seconds():.0f}"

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
    return browser_scheme() == "https" or current_settings().public_url == f"https://{request.host}"


def _is_page_visit() -> bool:
    return not ("polling" in g or "HX-Request" in request.headers or request.blueprint in (None, "assets"))


def install(app: Flask) -> None:
    app.session_interface = _Sessions()
    app.config.update(
        SESSION_COOKIE_NAME="scorekeeper",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=LIFETIME,
    )
