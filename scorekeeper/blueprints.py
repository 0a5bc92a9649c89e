"""Every blueprint that the application serves."""

from .api import files, games, openapi, referee
from .web import assets, health
from .web.family import home, joining, roster, security, settings
from .web.files import exporting, travelling
from .web.files.importing import views as importing
from .web.history import bin, cups, details, figures, past_game, review
from .web.history import games as past_games
from .web.play import (
    board,
    corrections,
    endings,
    hands,
    invites,
    my_seat,
    picture,
    seats,
    sheet,
    skips,
    table,
)
from .web.referee import views as referee_page
from .web.referee.rulebook import views as rulebook
from .web.setup import game_rules, new_game, rule_sets

PAGES = (
    assets.bp, health.bp,
    home.bp, joining.bp, settings.bp, roster.bp, security.bp,
    new_game.bp, game_rules.bp, rule_sets.bp,
    table.bp, hands.bp, corrections.bp, skips.bp, seats.bp, endings.bp,
    invites.bp, my_seat.bp, sheet.bp, board.bp, picture.bp,
    referee_page.bp, rulebook.bp,
    past_games.bp, figures.bp, cups.bp, review.bp, past_game.bp, details.bp, bin.bp,
    importing.bp, exporting.bp, travelling.bp,
)  # fmt: skip
API = (games.bp, referee.bp, files.bp, openapi.bp)
