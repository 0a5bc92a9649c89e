"""Players who are children: their standing head start, and the link for their own phone."""

import hmac
from collections.abc import Sequence

from sqlalchemy import select

from ..models import ID_LENGTH, Family, Player, db, new_key
from ..rules.events import HeadStart
from ..rules.ruleset import MAX_PHASES, Rules
from ..storage.transactions import writing
from .links import is_key, signed
from .players import player_by_id, redraw_games_of

START_PHASES = range(1, MAX_PHASES + 1)
START_BONUSES = range(1000)


def children_of(family_id: str) -> list[Player]:
    query = select(Player).where(Player.family_id == family_id, Player.is_child).order_by(Player.name_key)
    return list(db.session.scalars(query))


def set_child(family: Family, player_id: int, is_child: bool, start_phase: int, start_bonus: int) -> None:
    """Mark a player as a child with this head start. Unmarking one ends the head start and the link."""
    with writing(family):
        player = player_by_id(family, player_id)
        if player.is_child != is_child:
            player.is_child, player.link_secret = is_child, new_key()
            redraw_games_of(family, player)
        player.start_phase, player.start_bonus = (start_phase, start_bonus) if is_child else (1, 0)


def standing_head_start(player: Player, rules: Rules, seat: int = 0) -> HeadStart:
    """Return as much of the player's head start as these rules have room for. It may be nothing."""
    wanted = [phase.number for phase in rules.phases[:-1][: player.start_phase - 1]]
    passed = rules.order.seated_with(wanted, others=[()])
    points = rules.scoring.counted(-player.start_bonus)
    return HeadStart(seat=seat, completed=tuple(passed), points=points)


def with_standing_head_starts(
    given: Sequence[HeadStart], players: Sequence[Player | None], rules: Rules
) -> list[HeadStart]:
    """Return the head starts that were given, and their standing one for every other child."""
    others = [(seat, player) for seat, player in enumerate(players) if all(s.seat != seat for s in given)]
    children = [(seat, player) for seat, player in others if player and player.is_child]
    return [*given, *(standing_head_start(child, rules, seat) for seat, child in children)]


def child_key(family: Family, child: Player) -> str:
    """Return the key for a child's link. It is signed with the family's, and so replaced with it."""
    return family.id + signed(family.key, f"{child.id} {child.link_secret}")


def child_by_key(key: str) -> tuple[Family, Player] | None:
    family = db.session.get(Family, key[:ID_LENGTH]) if is_key(key) else None
    if family is None or family.deleted_at:
        return None
    found = (child for child in children_of(family.id) if hmac.compare_digest(child_key(family, child), key))
    return next(((family, child) for child in found), None)


def replace_child_link(family: Family, child: Player) -> None:
    with writing(family):
        child.link_secret = new_key()
        redraw_games_of(family, child)
