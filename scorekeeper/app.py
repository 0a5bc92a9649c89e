"""Puts the application together."""

from flask import Flask
from flask_wtf import CSRFProtect

from . import blueprints
from .access.gate import install_gate
from .serving import (
    addresses,
    cookies,
    errors,
    headers,
    health,
    jobs,
    locale,
    middleware,
    startup,
    templating,
    turns,
)
from .settings import Settings, resource_folder

MAX_BODY = 256 * 1024


def build_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    app = Flask(
        "scorekeeper", template_folder=resource_folder("templates"), static_folder=resource_folder("static")
    )
    app.config.update(
        SETTINGS=settings,
        MAX_CONTENT_LENGTH=MAX_BODY,
        SEND_FILE_MAX_AGE_DEFAULT=24 * 3600,
        # A game can lie open on the table for a week.
        WTF_CSRF_TIME_LIMIT=None,
    )
    startup.open_storage(app, settings)
    for part in (middleware, cookies, locale, templating, errors, headers, jobs, health, addresses):
        part.install(app)
    # Before the CSRF check, which reads the body: the gate sets how large that may be.
    install_gate(app)
    if settings.reachable:
        turns.install(app)
    csrf = CSRFProtect(app)
    for blueprint in blueprints.PAGES:
        app.register_blueprint(blueprint)
    for blueprint in blueprints.API:
        # The API takes no cookie, so no other site can ride on one.
        app.register_blueprint(csrf.exempt(blueprint), url_prefix="/api/v1")
    return app
