"""What an edit would do to the hands after it and to the winner, for the table to confirm first."""

from collections.abc import Iterator, Sequence

from ..errors import Unconfirmed
from ..rules.events import ChangeEvent, CorrectRules
from ..rules.problems import N_, Nn_, Problem
from ..rules.state import GameState, Status

_WOULD_COMPLETE = Nn_(
    "%(player)s would have completed Phase %(phases)s.",
    "%(player)s would have completed Phases %(phases)s.",
    by="phases",
)
_WOULD_NOT_COUNT = Problem.of(
    "would_not_count",
    Nn_(
        "Hand %(hands)s would be kept but no longer count.",
        "Hands %(hands)s would be kept but no longer count.",
        by="hands",
    ),
)
_WOULD_COUNT = Problem.of(
    "would_count", Nn_("Hand %(hands)s would count again.", "Hands %(hands)s would count again.", by="hands")
)
_WOULD_BE_FLAGGED = Problem.of(
    "would_be_flagged",
    Nn_(
        "Hand %(hands)s would no longer fit, and be flagged.",
        "Hands %(hands)s would no longer fit, and be flagged.",
        by="hands",
    ),
)


def confirm_change(change: ChangeEvent, before: GameState, after: GameState) -> None:
    """Raise as `require_confirmation` does, and also if new card values change a total."""
    message = N_("%(player)s would have %(now)s points, not %(was)s.")
    totals = [
        Problem.of("would_total", message, seat=now.seat, now=now.total, was=was.total)
        for now in after.standings
        if isinstance(change, CorrectRules) and (was := before.standing(now.seat)) and was.total != now.total
    ]
    require_confirmation(before, after, also=totals)


def require_confirmation(
    before: GameState, after: GameState, *, phases: bool = True, also: Sequence[Problem] = ()
) -> None:
    """Raise `Unconfirmed` if a later phase, a later hand or the winner would change, or with `also`."""
    moved = _phases(before, after) if phases else []
    found = [*_outcome(before, after), *moved, *_hands(before, after), *also]
    if found:
        raise Unconfirmed(*found)


def _outcome(before: GameState, after: GameState) -> list[Problem]:
    if (before.status, before.winners) == (after.status, after.winners):
        return []
    if after.winners:
        return [
            Problem.of("would_win", N_("%(player)s would win the game."), seat=seat) for seat in after.winners
        ]
    if after.status is Status.TIEBREAK:
        return [Problem.of("would_tie", N_("The game would go to a tie-break."))]
    if before.winners:
        message = N_("%(player)s would no longer have won, and the game would go on.")
        return [Problem.of("would_not_win", message, seat=seat) for seat in before.winners]
    return [Problem.of("would_go_on", N_("The game would go on."))]


def _phases(before: GameState, after: GameState) -> Iterator[Problem]:
    for standing in after.standings:
        seat, was = standing.seat, before.standing(standing.seat)
        if was is None or set(was.completed) == set(standing.completed):
            continue
        now = after.rules.order.current_phase(standing.choices)
        if now is None:
            message = (
                _WOULD_COMPLETE if standing.completed else N_("%(player)s would have completed no phase.")
            )
            yield Problem.of("would_complete", message, seat=seat, phases=tuple(sorted(standing.completed)))
        elif not was.choices:
            yield Problem.of(
                "would_be_back_on", N_("%(player)s would be on Phase %(now)s."), seat=seat, now=now
            )
        elif now != was.choices[0].number:
            message = N_("%(player)s would be on Phase %(now)s, not Phase %(was)s.")
            yield Problem.of("would_be_on", message, seat=seat, now=now, was=was.choices[0].number)


def _hands(before: GameState, after: GameState) -> list[Problem]:
    earlier = {hand.id: hand for hand in before.hands}
    pairs = [(earlier[hand.id], hand) for hand in after.hands if hand.id in earlier]
    moved = [(was, now) for was, now in pairs if now.counted and was.deal != now.deal]
    found = [
        (_WOULD_NOT_COUNT, [was.number for was, now in pairs if was.counted and not now.counted]),
        (_WOULD_COUNT, [was.number for was, now in pairs if now.counted and not was.counted]),
        (_WOULD_BE_FLAGGED, [was.number for was, now in moved if now.flags and not was.flags]),
    ]
    return [problem.adding(hands=tuple(hands)) for problem, hands in found if hands]
