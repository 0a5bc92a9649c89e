"""Making a family."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ..access import Role, needs
from ..access.gate import require_may_make_family
from ..families.family import MAX_FAMILY_NAME, create_family
from ..serving.addresses import link_url
from .fields import read_body, text

bp = Blueprint("api_families", __name__)

NEW_FAMILY = {"name": text(maxLength=MAX_FAMILY_NAME)}


@bp.post("/families")
@needs(Role.STRANGER)
def create() -> ResponseReturnValue:
    require_may_make_family()
    name = read_body(NEW_FAMILY).get("name", "")
    family = create_family(name)
    return {"id": family.id, "key": family.key, "name": family.name, "link": link_url(family.key)}, 201
