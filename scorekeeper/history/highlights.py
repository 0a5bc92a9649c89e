"""The notable moments of a game, such as a comeback."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from ..games.stats import CountedHand, PlayerGameStats, counted_hands, player_stats
from ..rules.cards import WILD, parse_cards
from ..rules.ruleset import Rules
from ..rules.state import GameState, Reason

#: Of the good ones, unless there are more players than that.
MAX_HIGHLIGHTS = 4
MAX_MISHAPS = 2
#: Fewer points in one hand are nothing to tell.
PAINFUL = 100


class HighlightKind(StrEnum):
    """In the order in which they are told: the rarest first, and mishaps last."""

    FIRST_WIN = "first_win"
    COMEBACK = "comeback"
    POINTS_COMEBACK = "points_comeback"
    CLOSE_FINISH = "close_finish"
    FLAWLESS = "flawless"
    # Personal bests.
    MOST_PHASES = "most_phases"
    LOWEST_TOTAL = "lowest_total"
    FIRST_TRIES = "first_tries"
    MOST_OUTS = "most_outs"

    OUT_RUN = "out_run"
    LAID_RUN = "laid_run"
    WENT_OUT = "went_out"
    STUCK = "stuck"
    WILDS = "wilds"
    WORST_HAND = "worst_hand"


_ORDER = list(HighlightKind)
_MISHAPS = _ORDER[_ORDER.index(HighlightKind.STUCK) :]


class Highlight(NamedTuple):
    moment: HighlightKind
    seat: int
    amount: int
    hand: int | None = None
    phase: int | None = None

    @property
    def is_mishap(self) -> bool:
        return self.moment in _MISHAPS


def highlights(state: GameState, firsts: Iterable[Highlight] = ()) -> list[Highlight]:
    """Return what was remarkable: the good things, and then a mishap or two.

    `firsts` are further ones to choose from, which only the family's other games can tell.
    """
    hands, figures = list(counted_hands(state)), player_stats(state)
    found = [*firsts]
    if hands:
        found += [
            *_wins(state, figures),
            *_streaks(hands, figures),
            *_hands(hands),
        ]
    found.sort(key=lambda each: (_ORDER.index(each.moment), -each.amount))
    return _good([each for each in found if not each.is_mishap]) + _mishaps(found)


def best_highlight(state: GameState, firsts: Iterable[Highlight] = ()) -> Highlight | None:
    """Return the rarest good thing that happened, if anything did."""
    return next((each for each in highlights(state, firsts) if not each.is_mishap), None)


def _good(found: list[Highlight]) -> list[Highlight]:
    """Return each player's rarest, and other rare ones as far as there is room."""
    told = list({each.seat: each for each in reversed(found)}.values())
    for each in found:
        kinds = {other.moment for other in told}
        # A flawless game is a run of phases laid already, and going out is told only for want of better.
        repeats = (HighlightKind.FLAWLESS in kinds and each.moment is HighlightKind.LAID_RUN) or (
            each.moment is HighlightKind.WENT_OUT
        )
        if len(told) < MAX_HIGHLIGHTS and each.moment not in kinds and not repeats:
            told.append(each)
    return [each for each in found if each in told]


def _mishaps(found: list[Highlight]) -> list[Highlight]:
    """Return the worst of each kind, and at most one for a player."""
    by_seat: dict[int, Highlight] = {}
    for kind in _MISHAPS:
        if worst := next((each for each in found if each.moment is kind), None):
            by_seat.setdefault(worst.seat, worst)
    return list(by_seat.values())[:MAX_MISHAPS]


def comeback_kind(rules: Rules) -> HighlightKind:
    """Return the kind of comeback that these rules have: from phases behind, or from points."""
    return HighlightKind.POINTS_COMEBACK if rules.order.ranks_by_points else HighlightKind.COMEBACK


def _wins(state: GameState, figures: dict[int, PlayerGameStats]) -> Iterator[Highlight]:
    comeback = comeback_kind(state.rules)
    least_gap = 2 if comeback is HighlightKind.COMEBACK else 50
    for seat in state.winners:
        own = figures[seat]
        if own.behind >= least_gap:
            yield Highlight(comeback, seat, own.behind, own.behind_hand)
        if own.whole and own.laid_run == own.hands >= 3:
            yield Highlight(HighlightKind.FLAWLESS, seat, own.hands)
        if state.reason in (Reason.LOWEST_FINISHER, Reason.LOWEST_TOTAL):
            rivals = [s.total for s in state.standings if not (s.choices or s.left or s.seat == seat)]
            if rivals and 0 < min(rivals) - own.total <= 25:
                yield Highlight(HighlightKind.CLOSE_FINISH, seat, min(rivals) - own.total)


def _streaks(hands: list[CountedHand], figures: dict[int, PlayerGameStats]) -> Iterator[Highlight]:
    for seat, own in figures.items():
        if own.stuck >= 3:
            yield Highlight(HighlightKind.STUCK, seat, own.stuck, phase=own.stuck_phase)
        if own.outs >= 3:
            yield Highlight(HighlightKind.WENT_OUT, seat, own.outs)
        if own.laid_run >= 5:
            yield Highlight(HighlightKind.LAID_RUN, seat, own.laid_run)
    outs = (next((seat for seat, result in counted.results.items() if result.out), None) for counted in hands)
    for out, run in groupby(outs):
        if out is not None and (length := len(list(run))) >= 3:
            yield Highlight(HighlightKind.OUT_RUN, out, length)


def _hands(hands: list[CountedHand]) -> Iterator[Highlight]:
    for counted in hands:
        for seat, result in counted.results.items():
            if result.cards and (wilds := parse_cards(result.cards).count(WILD)) >= 2:
                yield Highlight(HighlightKind.WILDS, seat, wilds, counted.hand.number)
            if result.points >= PAINFUL:
                yield Highlight(HighlightKind.WORST_HAND, seat, result.points, counted.hand.number)
