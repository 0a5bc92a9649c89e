"""What an edit would do to the hands after it and to the winner, for the table to confirm first."""

from collections.abc import Iterator, Sequence

from ..errors import Unconfirmed
from ..rules.events import ChangeEvent, CorrectRules
from ..rules.problems import N_, Problem
from ..rules.state import GameState, Status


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
            yield Problem.of("would_complete", seat=seat, phases=sorted(standing.completed))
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
    numbers = {
        "would_not_count": [was.number for was, now in pairs if was.counted and not now.counted],
        "would_count": [was.number for was, now in pairs if now.counted and not was.counted],
        "would_be_flagged": [was.number for was, now in moved if now.flags and not was.flags],
    }
    return [Problem(code, {"hands": hands}) for code, hands in numbers.items() if hands]
