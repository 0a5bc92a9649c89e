"""A game's guest link and view link."""

import hmac
import re
from base64 import urlsafe_b64encode
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import update

from ..models import ID_LENGTH, Game, Player, db, new_key, now
from ..storage.transactions import writing

GUEST_HOURS = 12


class Link(StrEnum):
    GUEST = "guest"
    VIEW = "view"


def secret_of(game: Game, link: Link) -> str:
    return game.guest_secret if link is Link.GUEST else game.view_secret


def link_key(game: Game, link: Link) -> str:
    """Return the key for a link. It is signed per game, so a rematch's opens no earlier game."""
    return game.id + signed(secret_of(game, link), game.id)


def signed(secret: str, text: str) -> str:
    return urlsafe_b64encode(hmac.digest(secret.encode(), text.encode(), "sha256")[:18]).decode()


def is_key(text: str) -> bool:
    """Return whether the text has only a key's characters, and so is safe to look up."""
    return bool(re.fullmatch(r"[\w-]+", text, re.ASCII))


def game_by_key(key: str) -> tuple[Game, Link] | None:
    game = db.session.get(Game, key[:ID_LENGTH]) if is_key(key) else None
    if game is None or game.deleted_at or game.family.deleted_at:
        return None
    return next(((game, link) for link in Link if hmac.compare_digest(link_key(game, link), key)), None)


def replace_link(game: Game, link: Link) -> None:
    """Make a new link, and shut out whoever came into the series by an old one of this kind."""
    column = Game.guest_secret if link is Link.GUEST else Game.view_secret
    with writing(game.family):
        values = {column: new_key(), Game.revision: Game.revision + 1}
        db.session.execute(update(Game).where(Game.series == game.series).values(values))


def limit_guests(game: Game, own_cards_only: bool) -> None:
    """Hold the guests of this game's series to their own cards, or let them score again."""
    with writing(game.family):
        values = {Game.own_cards_only: own_cards_only, Game.revision: Game.revision + 1}
        db.session.execute(update(Game).where(Game.series == game.series).values(values))


def free_seat(game: Game, player: Player) -> None:
    """Let every limited phone that has chosen this player choose again."""
    with writing(game.family):
        player.times_freed += 1
        game.revision += 1


def guests_may_score(ended_at: datetime | None) -> bool:
    return ended_at is None or now() - ended_at < timedelta(hours=GUEST_HOURS)
