"""A stored game, replayed: what every screen shows and every change starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NewType

from ..errors import Missing, Outdated, conflict
from ..models import Game, Hand, Player, db, now
from ..rules.events import Event
from ..rules.problems import N_, Problem, Refused
from ..rules.replay import replay_game
from ..rules.state import GameState, PlayedHand
from ..storage.transactions import writing
from .names import name_key
from .summary import summarise

MAX_HANDS = 500
#: Hands and changes, the undone ones included.
MAX_EVENTS = 2000

GAME_OVER = Problem.of("game_over", N_("This game has ended."))
NOT_SEATED = Problem.of("not_seated", N_("That player is not at the table now."))
NO_SUCH_HAND = Problem.of("no_such_hand", N_("This game has no such hand."))
NO_SUCH_CHANGE = Problem.of("no_such_change", N_("This game has no such change to undo."))
TOO_MANY_HANDS = Problem.of("too_many_hands", N_("A game holds at most %(limit)s hands."))
TOO_MANY_EVENTS = Problem.of(
    "too_many_events", N_("A game holds at most %(limit)s hands and changes, counting those undone.")
)


@dataclass(frozen=True)
class LoadedGame:
    game: Game
    #: By seat number; everyone who ever sat in this game.
    players: dict[int, Player]
    events: list[Event]
    state: GameState
    #: The game's when it was loaded.
    revision: int

    def after_rollback(self) -> "LoadedGame":
        """Return the game as it stands after a refusal: this, unless another phone has changed it since."""
        return self if self.revision == self.game.revision else load_game(self.game)

    @property
    def newest_hand(self) -> int:
        """The id of the hand saved last, even if it was undone. The unfinished hand is the one after it."""
        return self.game.hands[-1].position if self.game.hands else 0

    @property
    def last_hand(self) -> int:
        """The id of the last hand on the sheet, or 0."""
        return self.state.hands[-1].id if self.state.hands else 0

    @property
    def names(self) -> dict[int, str]:
        return {seat: player.name for seat, player in self.players.items()}

    def name(self, seat: int) -> str:
        return self.players[seat].name

    def seat_of(self, name: str) -> int | None:
        key = name_key(name)
        return next((seat for seat, player in self.players.items() if player.name_key == key), None)

    def hand(self, hand_id: int) -> PlayedHand | None:
        return next((hand for hand in self.state.hands if hand.id == hand_id), None)

    def hand_after(self, hand_id: int) -> PlayedHand | None:
        """Return the first hand that someone who last saw `hand_id` has not heard of."""
        return next((hand for hand in self.state.hands if hand.id > hand_id), None)

    def hand_row(self, hand_id: int) -> Hand:
        for row in self.game.hands:
            if row.position == hand_id:
                return row
        raise Missing(NO_SUCH_HAND)

    def next_position(self) -> int:
        rows = self.game.timeline
        if len(rows) >= MAX_EVENTS:
            raise Refused(TOO_MANY_EVENTS.adding(limit=MAX_EVENTS))
        return max(rows[-1].position if rows else 0, self.game.base_version) + 1


#: Loaded under its family's lock, so that no other phone can change it meanwhile. Only `editing` makes one.
LockedGame = NewType("LockedGame", LoadedGame)


def load_game(game: Game) -> LoadedGame:
    events = [row.event for row in game.timeline if not row.deleted]
    state = replay_game(game.first_rules, game.first_seats, game.first_dealer, events)
    return LoadedGame(game, {seat.number: seat.player for seat in game.seats}, events, state, game.revision)


@contextmanager
def editing(game: Game, version: int | None = None, *, revision: int | None = None) -> Iterator[LockedGame]:
    """Open a transaction, and yield the game as it stands, for one write.

    Raises `Conflict` if it has moved on from the `version` given, and `Outdated` if from the `revision`.
    """
    with writing(game.family):
        require_version(game, version)
        if revision not in (None, game.revision):
            raise Outdated
        yield LockedGame(load_game(game))


def require_version(game: Game, version: int | None) -> None:
    if version not in (None, game.version):
        message = N_("The game has changed since you loaded it; its version is now %(version)s.")
        raise conflict("stale_version", message, version=game.version)


def replay_and_store(game: Game) -> LoadedGame:
    """Replay the game and store what is derived from it. Every change of hands, seats or rules ends here."""
    db.session.flush()
    game.version += 1
    game.revision += 1
    loaded = load_game(game)
    if loaded.state.ended or game.ended_at:
        game.family.history_changed()
    game.ended_at = (game.ended_at or now()) if loaded.state.ended else None
    summarise(game, loaded.state)
    return loaded
