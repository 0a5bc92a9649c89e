"""Roles, and what a browser's cookie grants it.

The cookie holds a digest of each key it came in by, so replacing a key shuts it out.
"""

from enum import IntEnum
from hashlib import sha256

from flask import g, session
from sqlalchemy import select

from ...games.children import child_key, children_of
from ...games.links import Link, guests_may_score, secret_of
from ...models import Family, Game, Player, db


class Role(IntEnum):
    """Each may do all that the ones before it may."""

    STRANGER = 0
    #: Sees one game. A child sees all the family's, and its history.
    VIEWER = 1
    #: Enters only their own cards: a child, or a guest who is limited to that.
    PLAYER = 2
    #: Scores one game.
    GUEST = 3
    #: Everything of the family's.
    MEMBER = 4


#: A cookie holds about 4 kB, so the oldest grants of each kind make way.
MAX_GRANTS = 20


def admit_member(family: Family) -> None:
    _grant("families", [family.id, _digest(family.key)])
    prefer(family.id)


def admit_child(family: Family, child: Player) -> None:
    """Make this the child's browser. It stops being a member's or a guest's in the family."""
    forget_family(family)
    own = select(Game.series).where(Game.family_id == family.id, Game.series.in_(my_series()))
    series = set(db.session.scalars(own))
    for link in Link:
        session[link.value] = [grant for grant in session.get(link.value, ()) if grant[0] not in series]
    _grant("children", [family.id, _digest(child_key(family, child))])


def admit_to_game(game: Game, link: Link) -> None:
    """Let this browser into the game and its rematches, unless it is that of the family's child."""
    if my_child(game.family):
        return
    secret = _digest(secret_of(game, link))
    earlier = [since for _, digest, since in session.get(link.value, ()) if digest == secret]
    # A guest whose time ran out starts afresh with a newer link.
    kept = [since for since in earlier if link is Link.VIEW or since >= game.scorers_from]
    _grant(link.value, [game.series, secret, min([game.round, *kept])])


def forget_family(family: Family) -> None:
    session["families"] = [grant for grant in session.get("families", ()) if grant[0] != family.id]


def prefer(family_id: str) -> None:
    if session.get("family") != family_id:
        session["family"] = family_id


def my_families() -> list[Family]:
    """Return the families that this browser is a member of, the preferred one first."""
    grants = dict(session.get("families", ()))
    found = db.session.scalars(select(Family).where(Family.id.in_(grants))) if grants else ()
    families = [family for family in found if grants[family.id] == _digest(family.key)]
    return sorted(families, key=lambda family: (family.id != session.get("family"), family.created_at))


def my_child(family: Family) -> Player | None:
    """Return the child of this family whose link this browser came in by, unless it is a member's."""
    digest = dict(session.get("children", ())).get(family.id)
    if not digest or family.deleted_at or is_member_of(family):
        return None
    # The gate, the view and the templates all ask, so the answer is kept for the request.
    known: dict[str, Player | None] = g.setdefault("child_by_digest", {})
    if digest not in known:
        children = {_digest(child_key(family, child)): child for child in children_of(family.id)}
        known[digest] = children.get(digest)
    return known[digest]


def families_as_child() -> list[Family]:
    """Return the families in which this browser is a child's, the latest first."""
    found = (db.session.get(Family, family_id) for family_id, _ in reversed(session.get("children", ())))
    return [family for family in found if family and my_child(family)]


def is_member_of(family: Family) -> bool:
    return [family.id, _digest(family.key)] in session.get("families", ())


def my_series() -> set[str]:
    """Return the series that this browser was ever let into as a guest or viewer."""
    return {grant[0] for link in Link for grant in session.get(link.value, ())}


def remember_player(game: Game, player_id: int | None) -> None:
    """Note which of this game's family's players the browser belongs to."""
    _grant("players", [game.family_id, player_id or 0])


def my_player_id(game: Game) -> int | None:
    if child := my_child(game.family):
        return child.id
    return dict(session.get("players", ())).get(game.family_id) or None


def role_at(game: Game) -> Role:
    """Return what this browser may do in the game."""
    if is_member_of(game.family):
        return Role.MEMBER
    if child := my_child(game.family):
        return Role.VIEWER if game.seat_of(child.id) is None else Role.PLAYER
    if since := _admitted_since(game, Link.GUEST):
        if since < game.scorers_from or not guests_may_score(game.ended_at):
            return Role.VIEWER
        return Role.PLAYER if game.own_cards_only else Role.GUEST
    return Role.VIEWER if _admitted_since(game, Link.VIEW) else Role.STRANGER


def _admitted_since(game: Game, link: Link) -> int | None:
    """Return the round at which this browser came into the series by such a link, if that opens this game."""
    for series, digest, since in session.get(link.value, ()):
        if series == game.series and digest == _digest(secret_of(game, link)) and since <= game.round:
            return int(since)
    return None


def _grant(kind: str, grant: list[str | int]) -> None:
    others = [other for other in session.get(kind, ()) if other[0] != grant[0]]
    session[kind] = [*others, grant][-MAX_GRANTS:]
    session.permanent = True


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()[:12]
