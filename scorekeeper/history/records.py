"""The best that was done: the family's records under each set of rules, and each player's own."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ..games.stats import PlayerGameStats
from ..models import Game, Player, db
from ..rules.ruleset import Rules
from ..rules.state import Reason, Status
from .highlights import Highlight, HighlightKind, comeback_kind
from .past_games import History, PastGame, Scope, history_of, rules_played


class RecordKind(StrEnum):
    LOWEST_TOTAL = "lowest_total"
    FEWEST_HANDS = "fewest_hands"
    COMEBACK = "comeback"
    WORST_HAND = "worst_hand"
    STUCK = "stuck"


_LOWEST_IS_BEST = (RecordKind.LOWEST_TOTAL, RecordKind.FEWEST_HANDS)
_MISHAPS = (RecordKind.WORST_HAND, RecordKind.STUCK)


@dataclass(frozen=True)
class Record:
    feat: RecordKind
    value: int
    game: PastGame
    rules: Rules
    #: More than one if they did it in the same game.
    player_ids: tuple[int, ...]
    #: What the record stood at before this game.
    previous: int | None

    @property
    def players(self) -> list[Player]:
        return [db.session.get_one(Player, player_id) for player_id in self.player_ids]

    @property
    def hand(self) -> int | None:
        figures = self.game.players[self.player_ids[0]]
        return {RecordKind.WORST_HAND: figures.worst_hand, RecordKind.COMEBACK: figures.behind_hand}.get(
            self.feat
        )

    @property
    def phase(self) -> int | None:
        """For a record of being stuck, the phase, if all its holders were stuck on the same one."""
        phases = {self.game.players[player].stuck_phase for player in self.player_ids}
        return phases.pop() if self.feat is RecordKind.STUCK and len(phases) == 1 else None


def records_broken_by(game: Game) -> list[Record]:
    """Return the records that this game took from an earlier one and still holds, in `RecordKind` order."""
    if game.status != Status.FINISHED:
        return []
    records = records_under(history_of(game.family), game.rules_key)
    return [record for record in records if record.game.id == game.id and record.previous is not None]


def records_under(history: History, rules_key: str) -> list[Record]:
    """Return the records among the games that were scored hand by hand under these rules."""
    return records_in(history, Scope(rules_key=rules_key))


def records_in(history: History, scope: Scope) -> list[Record]:
    """Return the records within a scope that names its rules."""

    def work_out() -> list[Record]:
        games = [game for game in scope.games(history) if not game.totals_only]
        if not (games and scope.rules_key):
            return []
        return _records(games, history.rules[games[0].rules_key], history.children)

    return history.answer(("records", scope), work_out)


def _records(games: Sequence[PastGame], rules: Rules, children: Container[int]) -> list[Record]:
    """Return the best result of each kind. Equalling a record does not take it. No child holds a mishap."""
    records = []
    for feat in RecordKind:
        sign, held = -1 if feat in _LOWEST_IS_BEST else 1, None
        for game, player, value in _candidates(feat, games, rules):
            if feat in _MISHAPS and player in children:
                continue
            if held is None or sign * value > sign * held.value:
                previous = held and (held.previous if held.game is game else held.value)
                held = Record(feat, value, game, rules, (player,), previous)
            elif value == held.value and held.game is game:
                held = Record(feat, value, game, rules, (*held.player_ids, player), held.previous)
        if held:
            records.append(held)
    return records


def _candidates(
    feat: RecordKind, games: Sequence[PastGame], rules: Rules
) -> Iterator[tuple[PastGame, int, int]]:
    """Yield each game, player and value that is eligible for this kind of record."""
    everyone = ((game, player, figures) for game in games for player, figures in game.players.items())
    # A win that took less than the whole game would be an easy way to a record.
    winners = ((g, p, f) for g, p, f in everyone if f.won and f.whole and g.reason != Reason.ENDED_EARLY)
    match feat:
        case RecordKind.LOWEST_TOTAL:
            totals = (
                (game, player, rules.scoring.recorded(figures.total)) for game, player, figures in winners
            )
            return ((game, player, total) for game, player, total in totals if total is not None)
        case RecordKind.FEWEST_HANDS if not rules.order.moves_up(laid=False):
            return ((game, player, game.hand_count) for game, player, _ in winners)
        case RecordKind.COMEBACK:
            return ((game, player, figures.behind) for game, player, figures in winners if figures.behind)
        case RecordKind.WORST_HAND:
            return ((game, player, figures.worst) for game, player, figures in everyone if figures.worst)
        case RecordKind.STUCK:
            return ((game, player, figures.stuck) for game, player, figures in everyone if figures.stuck)
    return iter(())


#: How each kind is measured in one game. With None, that game sets none.
_MEASURES: dict[HighlightKind, Callable[[PlayerGameStats, Rules], int | None]] = {
    HighlightKind.MOST_PHASES: lambda own, rules: sum(own.lays) or None,
    HighlightKind.FIRST_TRIES: lambda own, rules: (
        list(zip(own.tries, own.lays, strict=True)).count((1, 1)) or None
    ),
    HighlightKind.MOST_OUTS: lambda own, rules: own.outs or None,
    HighlightKind.COMEBACK: lambda own, rules: (
        (own.behind or None) if own.won and comeback_kind(rules) is HighlightKind.COMEBACK else None
    ),
    HighlightKind.LOWEST_TOTAL: lambda own, rules: rules.scoring.recorded(own.total) if own.whole else None,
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
