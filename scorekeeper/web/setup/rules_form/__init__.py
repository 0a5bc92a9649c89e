"""The one rules form, for a new game, a saved rule set and a running game alike."""

from .form import RulesForm

__all__ = ["RulesForm"]
