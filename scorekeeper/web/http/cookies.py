"""The one cookie that says what a browser may see."""

import time
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256

from flask import Flask, Request, Response, g, has_request_context, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature, TimestampSigner, URLSafeTimedSerializer

from ...settings import current_settings
from ..access.network import browser_scheme

#: The longest that browsers keep a cookie.
LIFETIME = timedelta(days=400)
#: What every server's cookie was once called. Browsers that still have one stay in.
_SHARED_NAME = "scorekeeper"
_SIGNED_AT, _READ_FROM = "scorekeeper.cookie_signed_at", "scorekeeper.cookie_name"


class _NeverBackdating(TimestampSigner):
    """A cookie renewed by a clock that is years behind would expire once the clock is put right."""

    def get_timestamp(self) -> int:
        previous: int = request.environ.get(_SIGNED_AT, 0) if has_request_context() else 0
        return max(super().get_timestamp(), previous)


class _Sessions(SecureCookieSessionInterface):
    """Flask's signed cookie, made to outlast a clock that is set back, as on a Pi without a battery."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        serializer = self.get_signing_serializer(app)
        for name in (self.get_cookie_name(app), _SHARED_NAME):
            if serializer and name in request.cookies:
                with suppress(BadSignature):
                    # Not by `max_age`, which also refuses a cookie that was signed "in the future".
                    data, signed_at = serializer.loads(request.cookies[name], return_timestamp=True)
                    if time.time() - signed_at.timestamp() <= app.permanent_session_lifetime.total_seconds():
                        request.environ.update({_SIGNED_AT: int(signed_at.timestamp()), _READ_FROM: name})
                        return self.session_class(data)
        return self.session_class()

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        if serializer := super().get_signing_serializer(app):
            serializer.signer = _NeverBackdating
        return serializer

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        serializer = self.get_signing_serializer(app)
        if not (serializer and self.should_set_cookie(app, session)):
            return
        response.set_cookie(
            self.get_cookie_name(app),
            serializer.dumps(dict(session)),
            # Flask gives only a date, by the server's clock. A browser goes by this instead.
            max_age=LIFETIME if session.permanent else None,
            # Over the home network's plain HTTP, browsers would drop a Secure cookie.
            secure=over_https(),
            httponly=True,
            samesite="Lax",
        )
        if request.environ.get(_READ_FROM) == _SHARED_NAME:
            response.delete_cookie(_SHARED_NAME)

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        if request.method != "GET":
            # Another site's form arrives without the cookie, and a fresh one would replace it.
            return session.modified and (
                self.get_cookie_name(app) in request.cookies or _READ_FROM in request.environ
            )
        # Pages renew it. Polls and files do not: one in flight would undo a link just opened.
        return session.modified or (session.permanent and _is_page_visit())


def over_https() -> bool:
    return browser_scheme() == "https" or current_settings().public_url == f"https://{request.host}"


def _is_page_visit() -> bool:
    return not ("polling" in g or "HX-Request" in request.headers or request.blueprint in (None, "assets"))


def install(app: Flask) -> None:
    app.session_interface = _Sessions()
    # Browsers ignore the port, so two servers on one host need two names.
    ours = sha256(f"cookie name {app.config['SECRET_KEY']}".encode()).hexdigest()[:8]
    app.config.update(SESSION_COOKIE_NAME=f"scorekeeper_{ours}", PERMANENT_SESSION_LIFETIME=LIFETIME)
