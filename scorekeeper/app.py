"""Puts the application together."""

from flask import Flask
from flask_wtf import CSRFProtect

from . import jobs, startup
from .api import files, games, openapi, referee
from .settings import Settings, resource_folder
from .web.access import gate, throttling
from .web.family import home, links, roster
from .web.family import settings as family_settings
from .web.files import exporting, importing, travelling
from .web.history import cups, past_game, review, stats
from .web.history import games as past_games
from .web.http import addresses, assets, cookies, errors, health, middleware, templating
from .web.play import corrections, endings, hands, phases, seats, sheet, table
from .web.referee import rulebook
from .web.referee import views as referee_page
from .web.setup import game_rules, new_game, rule_sets

PAGES = (
    assets.bp, health.bp,
    home.bp, links.bp, family_settings.bp, roster.bp,
    new_game.bp, game_rules.bp, rule_sets.bp,
    table.bp, hands.bp, corrections.bp, seats.bp, phases.bp, endings.bp, sheet.bp,
    referee_page.bp, rulebook.bp,
    past_games.bp, stats.bp, cups.bp, review.bp, past_game.bp,
    importing.bp, exporting.bp, travelling.bp,
)  # fmt: skip
API = (games.bp, referee.bp, files.bp, openapi.bp)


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
    for part in (middleware, cookies, templating, errors, jobs, health, addresses):
        part.install(app)
    # Before the CSRF check, which reads the body: the gate sets how large that may be.
    gate.install(app)
    if settings.reachable:
        throttling.install(app)
    csrf = CSRFProtect(app)
    for blueprint in PAGES:
        app.register_blueprint(blueprint)
    for blueprint in API:
        # The API takes no cookie, so no other site can ride on one.
        app.register_blueprint(csrf.exempt(blueprint), url_prefix="/api/v1")
    return app
