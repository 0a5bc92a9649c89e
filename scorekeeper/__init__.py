"""Scorekeeper: keeps score and settles the rules when you play Phase 10 with a real deck."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from .settings import Settings


def create_app(settings: "Settings | None" = None) -> "Flask":
    """Return the WSGI application, with its database migrated. Settings default to the environment's."""
    # Imported late, so that `scorekeeper.rules` can be used without Flask being loaded.
    from .app import build_app

    return build_app(settings)
