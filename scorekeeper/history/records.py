"""The family's records. Each set of rules has its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..models import Game, Player, db
from ..rules.ruleset import Rules
from ..rules.state import Reason, Status
from .past_games import History, PastGame, history_of
from .scope import Scope


class RecordKind(StrEnum):
    LOWEST_TOTAL = "lowest_total"
    FEWEST_HANDS = "fewest_hands"
    COMEBACK = "comeback"
    WORST_HAND = "worst_hand"
    STUCK = "stuck"


_LOWEST_IS_BEST = (RecordKind.LOWEST_TOTAL, RecordKind.FEWEST_HANDS)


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
        return _records(games, history.rules[games[0].rules_key]) if games and scope.rules_key else []

    return history.answer(("records", scope), work_out)


def _records(games: Sequence[PastGame], rules: Rules) -> list[Record]:
    """Return the best result of each kind. Equalling a record does not take it."""
    records = []
    for feat in RecordKind:
        sign, held = -1 if feat in _LOWEST_IS_BEST else 1, None
        for game, player, value in _candidates(feat, games, rules):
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
        case RecordKind.LOWEST_TOTAL if rules.keep_points:
            return ((game, player, figures.total) for game, player, figures in winners)
        case RecordKind.FEWEST_HANDS if rules.progress.must_lay:
            return ((game, player, game.hand_count) for game, player, _ in winners)
        case RecordKind.COMEBACK:
            return ((game, player, figures.behind) for game, player, figures in winners if figures.behind)
        case RecordKind.WORST_HAND:
            return ((game, player, figures.worst) for game, player, figures in everyone if figures.worst)
        case RecordKind.STUCK:
            return ((game, player, figures.stuck) for game, player, figures in everyone if figures.stuck)
    return iter(())
