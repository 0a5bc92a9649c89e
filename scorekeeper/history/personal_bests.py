"""The best that each player has done, measured against nobody but themselves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..games.figures import PlayerGameStats
from ..models import Game
from ..rules.ruleset import Rules
from ..rules.state import Reason, Status
from .highlights import Highlight, HighlightKind
from .past_games import History, PastGame, history_of
from .scope import Scope, rules_played

#: How each kind is measured in one game. With None, that game sets none.
_MEASURES: dict[HighlightKind, Callable[[PlayerGameStats, Rules], int | None]] = {
    HighlightKind.MOST_PHASES: lambda own, rules: sum(own.lays) or None,
    HighlightKind.FIRST_TRIES: lambda own, rules: (
        list(zip(own.tries, own.lays, strict=True)).count((1, 1)) or None
    ),
    HighlightKind.MOST_OUTS: lambda own, rules: own.outs or None,
    HighlightKind.COMEBACK: lambda own, rules: (
        (own.behind or None) if own.won and rules.progress.must_lay else None
    ),
    HighlightKind.LOWEST_TOTAL: lambda own, rules: own.total if own.whole and rules.keep_points else None,
}


class PersonalBest(NamedTuple):
    kind: HighlightKind
    amount: int
    game: PastGame
    #: Whether it beat one from an earlier game.
    improved: bool


def personal_bests(history: History, player: int, scope: Scope) -> list[PersonalBest]:
    """Return the player's bests in this scope, the latest first. The total is from their usual rules."""

    def work_out() -> list[PersonalBest]:
        games = [game for game in scope.games(history) if player in game.players]
        bests = _bests(history, games, player, next(iter(rules_played(games)), ""))
        return [best for game in reversed(games) for best in bests if best.game is game]

    return history.answer(("bests", player, scope), work_out)


def firsts_and_bests(game: Game) -> list[Highlight]:
    """Return what this game's players had never done before it: a first win, or a personal best."""
    if game.status != Status.FINISHED:
        return []
    history, found = history_of(game.family), []
    so_far = [past for past in history.games if (past.started_at, past.id) <= (game.started_at, game.id)]
    for seat in game.seats:
        own = [past for past in so_far if seat.player_id in past.players]
        if seat.won and len(own) > 1 and sum(past.players[seat.player_id].won for past in own) == 1:
            found.append(Highlight(HighlightKind.FIRST_WIN, seat.number, len(own)))
        found += [
            Highlight(best.kind, seat.number, best.amount)
            for best in _bests(history, own, seat.player_id, game.rules_key)
            # A comeback is told with its hand, whether or not it is the player's biggest.
            if best.game.id == game.id and best.improved and best.kind is not HighlightKind.COMEBACK
        ]
    return found


def _bests(history: History, games: Sequence[PastGame], player: int, rules_key: str) -> list[PersonalBest]:
    """Return the player's best of each kind. The game that reached it first keeps it.

    Totals compare only between whole games under the same rules: those of `rules_key`.
    """
    whole = [game for game in games if game.rules_key == rules_key and game.reason != Reason.ENDED_EARLY]
    bests = []
    for kind, measure in _MEASURES.items():
        lowest = kind is HighlightKind.LOWEST_TOTAL
        amounts = [
            (amount, game)
            for game in (whole if lowest else games)
            if (amount := measure(game.players[player], history.rules[game.rules_key])) is not None
        ]
        if amounts:
            amount, game = (min if lowest else max)(amounts, key=lambda each: each[0])
            bests.append(PersonalBest(kind, amount, game, game is not amounts[0][1]))
    return bests
