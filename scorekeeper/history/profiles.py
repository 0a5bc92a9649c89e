"""One player's figures, and how many hands each phase takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

from ..games.stats import PlayerGameStats
from ..rules.phases import Group, Phase
from ..rules.ruleset import Rules
from .past_games import History, PastGame, Scope, rules_played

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


RECENT = 10


class Rivalry(NamedTuple):
    """How often the player finished ahead of another, level with them, and behind."""

    player_id: int
    ahead: int
    level: int
    behind: int

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind


class PhaseAttempts(NamedTuple):
    phase: Phase
    own: Attempts
    family: Attempts


@dataclass(frozen=True)
class Profile:
    games: int
    wins: int
    #: How often they took each place, in the games that have places.
    places: Counter[int]
    #: The average size of those games' tables.
    table_size: float | None
    #: Whether they won, and their place where it is known, oldest first.
    recent: list[tuple[bool, int | None]]
    streak: int
    best_streak: int
    laid_run: int
    #: The games that were scored hand by hand, and what the player did in their hands.
    scored_games: int
    hands: int
    points: int
    outs: int
    #: The rules whose list `phases` follows: those the player knows best.
    rules: Rules | None
    phases: list[PhaseAttempts]
    rivalries: list[Rivalry]
    #: The hands in which `points` were made: those of games that keep points.
    hands_with_points: int = 0

    @property
    def average_place(self) -> float | None:
        games = self.places.total()
        return sum(place * times for place, times in self.places.items()) / games if games else None

    @property
    def hardest(self) -> PhaseAttempts | None:
        """The phase that needed the most hands. One that was never laid counts as its hands plus one."""
        missed = [each for each in self.phases if each.own.hands > each.own.laid]
        return max(missed, key=lambda each: each.own.needed or each.own.hands + 1, default=None)


def profile_of(history: History, player: int, scope: Scope) -> Profile:
    """Return one player's figures over the games in this scope."""
    return history.answer(("profile", player, scope), lambda: _profile(history, player, scope))


def _profile(history: History, player: int, scope: Scope) -> Profile:
    games = [game for game in scope.games(history) if player in game.players]
    figures = [game.players[player] for game in games]
    ranked = [(game, own) for game, own in zip(games, figures, strict=True) if own.rank]
    placed = [(game, own.rank or 0) for game, own in ranked if game.has_places]
    runs = [(won, len(list(run))) for won, run in groupby(own.won for _, own in ranked)]
    lists = (history.rules[key] for key in rules_played(games))
    rules = next((rules for rules in lists if rules.order.current_phase(rules.phases)), None)
    return Profile(
        games=len(ranked),
        wins=sum(own.won for own in figures),
        places=Counter(place for _, place in placed),
        table_size=sum(len(game.places()) for game, _ in placed) / len(placed) if placed else None,
        recent=[(own.won, own.rank if game.has_places else None) for game, own in ranked[-RECENT:]],
        streak=runs[-1][1] if runs and runs[-1][0] else 0,
        best_streak=max((length for won, length in runs if won), default=0),
        laid_run=max((own.laid_run for own in figures), default=0),
        scored_games=sum(own.hands > 0 for own in figures),
        hands=sum(own.hands for own in figures),
        points=sum(own.points for own in figures),
        outs=sum(own.outs for own in figures),
        rules=rules,
        phases=_phases(history, games, player, scope, rules) if rules else [],
        rivalries=_rivalries([game for game, _ in ranked], player),
        hands_with_points=sum(
            own.hands
            for game, own in zip(games, figures, strict=True)
            if history.rules[game.rules_key].scoring.recorded(own.points) is not None
        ),
    )


def _phases(
    history: History, games: list[PastGame], player: int, scope: Scope, rules: Rules
) -> list[PhaseAttempts]:
    own = count_attempts(games, history.rules, player)
    family = family_attempts(history, scope)
    return [
        PhaseAttempts(phase, *(each.get(phase_key(phase, rules), Attempts()) for each in (own, family)))
        for phase in rules.phases
    ]


def _rivalries(games: list[PastGame], player: int) -> list[Rivalry]:
    tallies = defaultdict[int, list[int]](lambda: [0, 0, 0])
    for game in games:
        places = game.places()
        own = places.pop(player)
        for other, place in places.items():
            # Totals alone do not say which of two losers came further.
            if game.has_places or 1 in (own, place):
                tallies[other][(own >= place) + (own > place)] += 1
    rivalries = [Rivalry(other, *tally) for other, tally in tallies.items()]
    return sorted(rivalries, key=lambda rivalry: -rivalry.games)
