"""The people a family plays with: their names and looks, and whether they still play."""

import re
from collections.abc import Iterable

from sqlalchemy import Select, func, select, update

from ..errors import Missing
from ..models import Family, Game, Player, Seat, db
from ..rules.problems import N_, Problem, Refused, quote, refuse
from ..storage.transactions import writing
from .names import clean_name, name_key

PLAYER_COLOURS = 12

_PLAYER_NAME_TAKEN = Problem.of(
    "player_name_taken",
    N_("There is already a player called %(name)s. If it is the same person, merge the two."),
)


def roster(family: Family, *, retired: bool = False) -> list[Player]:
    """Return the family's players by name; with `retired`, those who no longer play as well."""
    query = select(Player).where(Player.family_id == family.id).order_by(Player.name_key)
    return list(db.session.scalars(query if retired else query.where(~Player.retired)))


def find_player(family: Family, name: str) -> Player | None:
    key = name_key(clean_name(name))
    return db.session.scalar(select(Player).where(Player.family_id == family.id, Player.name_key == key))


def players_named(family: Family, names: Iterable[str]) -> list[Player | None]:
    known = {player.name_key: player for player in roster(family, retired=True)}
    return [known.get(name_key(name)) for name in names]


def find_or_add_player(family: Family, name: str) -> Player:
    """Return the player of this name, who is added if new. Call it inside `writing`."""
    if player := find_player(family, name):
        return player
    name = clean_name(name)
    known = db.session.scalar(select(func.count()).where(Player.family_id == family.id)) or 0
    player = Player(family_id=family.id, name=name, name_key=name_key(name), colour=known % PLAYER_COLOURS)
    db.session.add(player)
    family.history_changed()
    return player


_PICTURE = (
    "[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001f1e5\U0001f200-\U0001faff]"
    # A style, a skin tone, or the letters of a region's flag.
    "[\ufe0e\ufe0f]?[\U0001f3fb-\U0001f3ff]?[\U000e0020-\U000e007f]{0,7}"
)
#: A country's flag, a keycap, or pictures joined into one.
_EMOJI = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|[0-9#*]\ufe0f?\u20e3|{_PICTURE}(\u200d{_PICTURE}){{0,4}}")
_LARGEST_ID = 2**31 - 1


def player_by_id(family: Family, player_id: int) -> Player:
    query = select(Player).where(Player.family_id == family.id, Player.id == player_id)
    player: Player | None = db.session.scalar(query) if 0 < player_id <= _LARGEST_ID else None
    if player is None:
        raise Missing(Problem("no_such_player", message=N_("This family has no such player.")))
    return player


def add_player(family: Family, name: str) -> Player:
    with writing(family):
        if known := find_player(family, name):
            raise Refused(_PLAYER_NAME_TAKEN.adding(name=known.name))
        return find_or_add_player(family, name)


def rename_player(family: Family, player_id: int, name: str) -> None:
    with writing(family):
        player, name = player_by_id(family, player_id), clean_name(name)
        if (known := find_player(family, name)) and known is not player:
            raise Refused(_PLAYER_NAME_TAKEN.adding(name=known.name))
        if name != player.name:
            player.name, player.name_key, player.anonymous = name, name_key(name), False
            redraw_games_of(family, player)


def set_look(family: Family, player_id: int, colour: int | None, emoji: str) -> None:
    """Set a player's colour and emoji. With no emoji, their initial is shown."""
    emoji = emoji.strip()
    if colour is None or colour not in range(PLAYER_COLOURS):
        raise refuse("no_such_player_colour", N_("Pick one of the colours shown."))
    with writing(family):
        player = player_by_id(family, player_id)
        if emoji not in ("", player.emoji) and not _EMOJI.fullmatch(emoji):
            raise refuse("not_one_emoji", N_("“%(text)s” is not a single emoji."), text=quote(emoji))
        if (colour, emoji) != (player.colour, player.emoji):
            player.colour, player.emoji = colour, emoji
            redraw_games_of(family, player)


def set_retired(family: Family, player_id: int, retired: bool) -> None:
    """Retire a player or bring them back. The retired keep their history but are not offered."""
    with writing(family):
        player_by_id(family, player_id).retired = retired
        family.history_changed()


def game_ids_of(player: Player) -> Select[str]:
    return select(Seat.game_id).where(Seat.player_id == player.id)


def redraw_games_of(family: Family, player: Player) -> None:
    """Make the phones that have one of the player's games open draw it again."""
    db.session.execute(
        update(Game).where(Game.id.in_(game_ids_of(player))).values(revision=Game.revision + 1)
    )
    family.history_changed()
