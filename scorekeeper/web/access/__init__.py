"""Who may do what. Every route, page or API, declares what it needs and passes the one gate."""

from .gate import current_family, current_role, needs
from .grants import Role

__all__ = ["Role", "current_family", "current_role", "needs"]
