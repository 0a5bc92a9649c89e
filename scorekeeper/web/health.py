"""The address that a monitor watches."""

from flask import Blueprint
from sqlalchemy import select

from ..access import Role, needs
from ..models import Family, db
from ..serving.errors import HTTPError
from ..serving.health import database_is_damaged

bp = Blueprint("health", __name__)


@bp.get("/healthz")
@needs(Role.STRANGER)
def healthz() -> dict[str, str]:
    db.session.execute(select(Family.id).limit(1))
    if database_is_damaged():
        raise HTTPError(503, "storage_damaged")
    return {"status": "ok"}
