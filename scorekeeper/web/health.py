from flask import Blueprint
from sqlalchemy import select

from ..access import Role, needs
from ..models import Family, db

bp = Blueprint("health", __name__)


@bp.get("/healthz")
@needs(Role.STRANGER)
def healthz() -> dict[str, str]:
    db.session.execute(select(Family.id).limit(1))
    return {"status": "ok"}
