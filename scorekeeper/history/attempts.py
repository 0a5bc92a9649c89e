"""How many hands each phase takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from ..games.figures import PlayerGameStats
from ..rules.phases import Group, Phase
from ..rules.ruleset import Rules
from .past_games import History, PastGame
from .scope import Scope

#: A phase's groups and the hand size, which identify it whatever number a list gives it.
PhaseKey = tuple[tuple[Group, ...], int]


class Attempts(NamedTuple):
    """The hands played on a phase, the times it was laid, and the games in which it was played."""

    hands: int = 0
    laid: int = 0
    games: int = 0

    @property
    def needed(self) -> float | None:
        """Hands played for each time the phase was laid, or None if it never was."""
        return self.hands / self.laid if self.laid else None


def phase_key(phase: Phase, rules: Rules) -> PhaseKey:
    return phase.groups, rules.hand_size


def family_attempts(history: History, scope: Scope) -> dict[PhaseKey, Attempts]:
    return history.answer(("attempts", scope), lambda: count_attempts(scope.games(history), history.rules))


def count_attempts(
    games: Iterable[PastGame], rules: Mapping[str, Rules], player: int | None = None
) -> dict[PhaseKey, Attempts]:
    """Return the attempts at each phase in these games, of one player or of everybody together."""
    by_rules = defaultdict[str, list[PlayerGameStats]](list)
    for game in games:
        if player is None:
            by_rules[game.rules_key] += game.players.values()
        elif player in game.players:
            by_rules[game.rules_key].append(game.players[player])
    found: dict[PhaseKey, Attempts] = {}
    for key, figures in by_rules.items():
        phases = rules[key].phases
        tries = list(chain.from_iterable(each.tries for each in figures))
        lays = list(chain.from_iterable(each.lays for each in figures))
        for place, phase in enumerate(phases):
            tried, laid = tries[place :: len(phases)], lays[place :: len(phases)]
            hands, times, seen_in = found.get(phase_key(phase, rules[key]), Attempts())
            if any(tried):
                found[phase_key(phase, rules[key])] = Attempts(
                    hands + sum(tried), times + sum(laid), seen_in + len(tried) - tried.count(0)
                )
    return found
