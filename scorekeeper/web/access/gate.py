"""The one gate. It runs before every route and loads the game or family that the route is about."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from flask import Flask, abort, current_app, g, redirect, request, url_for
from sqlalchemy.orm import joinedload

from ...errors import Forbidden, Missing
from ...games.families import family_by_key
from ...games.log import sign_log_as
from ...models import Family, Game, db
from ...rules.problems import N_, Problem
from ...settings import NewFamilies, current_settings
from .grants import Role, families_as_child, is_member_of, my_families, my_player_id, prefer, role_at
from .network import is_from_this_computer
from .throttling import NEW_FAMILIES, WRONG_KEYS, count_use

View = TypeVar("View", bound=Callable[..., object])

_CLOSED = Problem.of("families_closed", N_("This server does not take new families."))
_BY_MEMBERS = Problem.of(
    "families_by_members",
    N_("On this server, a new family is made by someone who is in one already, or on its own computer."),
)

OWN_CARDS_ONLY = Problem.of("own_cards_only", N_("This phone enters only its own player's cards."))


@dataclass(frozen=True)
class Policy:
    role: Role
    #: Bytes, where the app's own limit is too small.
    max_body: int | None
    #: Also open for a game in the bin or a family awaiting deletion, to members.
    deleted: bool
    #: Asked for by a script in the background, so it must not change the browser's cookie.
    poll: bool


def needs(
    role: Role, *, max_body: int | None = None, deleted: bool = False, poll: bool = False
) -> Callable[[View], View]:
    """Declare who may use a view. A `<game_id>` in its URL arrives as the `game` itself."""

    def declare(view: View) -> View:
        vars(view)["policy"] = Policy(role, max_body, deleted, poll)
        return view

    return declare


def install(app: Flask) -> None:
    app.before_request(_check)
    app.url_defaults(_name_family)


def show_family(family: Family) -> None:
    """Draw this page for a member or a child of the family, so that its links and forms name that family."""
    g.family, g.family_id = family, family.id
    g.role = Role.MEMBER if is_member_of(family) else Role.VIEWER


def current_family() -> Family:
    """Return the family that this request is about. Only routes for members and children have one."""
    family: Family = g.family
    return family


def current_role() -> Role:
    role: Role = g.get("role", Role.STRANGER)
    return role


def is_api() -> bool:
    return request.path.startswith("/api/")


def _name_family(endpoint: str, values: dict[str, object]) -> None:
    """Put the page's family into each address for members, since another tab may switch families."""
    if "family_id" in g and "game_id" not in values:
        policy = getattr(current_app.view_functions.get(endpoint), "policy", None)
        if policy and policy.role is not Role.STRANGER:
            values.setdefault("family_id", g.family_id)


def _check() -> None:
    if request.endpoint in (None, "static"):
        return
    # A view that declares nothing fails here, for everybody.
    policy: Policy = vars(current_app.view_functions[request.endpoint or ""])["policy"]
    if policy.max_body:
        request.max_content_length = request.max_form_memory_size = policy.max_body
    if policy.role is not Role.STRANGER:
        _admit(policy)
    _check_length()


def _check_length() -> None:
    """Refuse a body that is too long. Call it before the form is read, which uses the body up."""
    # Werkzeug cuts a body of unstated length off at the limit, without a word.
    unstated = "HTTP_TRANSFER_ENCODING" in request.environ and request.content_length is None
    if unstated and len(request.get_data()) == request.max_content_length:
        abort(413)


def _admit(policy: Policy) -> None:
    arguments = request.view_args or {}
    bearer = (_bearer() or abort(401)) if is_api() else None
    if "game_id" in arguments:
        _open_game(arguments, policy, bearer)
    elif bearer:
        g.family, g.role = bearer, Role.MEMBER
    else:
        _open_family(policy)


def may_make_family() -> bool:
    allowed = current_settings().new_families
    if allowed is not NewFamilies.MEMBERS:
        return allowed is NewFamilies.OPEN
    return is_from_this_computer() or bool(_bearer() if is_api() else my_families())


def require_may_make_family() -> None:
    """Count one more new family for the sender, or raise `Forbidden` or `Throttled`."""
    if not may_make_family():
        closed = current_settings().new_families is NewFamilies.CLOSED
        raise Forbidden(_CLOSED if closed else _BY_MEMBERS)
    count_use(NEW_FAMILIES)


def _bearer() -> Family | None:
    """Return the family whose key came with the request, if any did."""
    given = request.authorization
    # Not `given.token`: a wrong key may look to the parser like something else.
    key = (
        request.headers["Authorization"][len("Bearer ") :].strip() if given and given.type == "bearer" else ""
    )
    family = family_by_key(key)
    if key and family is None:
        count_use(WRONG_KEYS)
    return family if family and not family.deleted_at else None


def _open_family(policy: Policy) -> None:
    """Open the family that the request names or, if it names none, the one that this browser used last."""
    # A child may look at what is open to viewers, and change nothing.
    for_children = policy.role is Role.VIEWER and request.method in ("GET", "HEAD")
    families = [*my_families(), *(families_as_child() if for_children else ())] or abort(403)
    _check_length()
    named = set(request.values.getlist("family_id"))
    family = next((family for family in families if named <= {family.id}), None) or abort(403)
    show_family(family)
    prefer(family.id)
    if family.deleted_at and not policy.deleted:
        abort(redirect(url_for("family.deleted"), 303))


def _open_game(arguments: dict[str, object], policy: Policy, bearer: Family | None) -> None:
    game = _find_game(str(arguments.pop("game_id"))) or abort(404)
    role = _role(game, bearer)
    if role is Role.STRANGER or game.family.deleted_at or (game.deleted_at and role is not Role.MEMBER):
        abort(404)
    g.role, g.game_id = role, game.id
    if role is Role.MEMBER and not bearer:
        g.family_id = game.family_id
    if game.deleted_at and not policy.deleted:
        if bearer:
            abort(404)
        raise Missing(Problem.of("game_in_bin", N_("The game is in the bin.")))
    if role is Role.PLAYER and policy.role is Role.GUEST:
        raise Forbidden(OWN_CARDS_ONLY)
    if role < policy.role:
        abort(403)
    g.game = arguments["game"] = game
    sign_log_as(None if bearer else my_player_id(game))
    if policy.poll:
        g.polling = True
    elif role is Role.MEMBER:
        g.family = game.family
        if not bearer:
            prefer(game.family_id)


def _find_game(game_id: str) -> Game | None:
    # PostgreSQL refuses to look for some text, such as a NUL.
    if not (game_id.isascii() and game_id.isalnum()):
        return None
    return db.session.get(Game, game_id, options=[joinedload(Game.family, innerjoin=True)])


def _role(game: Game, bearer: Family | None) -> Role:
    if bearer:
        return Role.MEMBER if bearer.id == game.family_id else Role.STRANGER
    return role_at(game)
