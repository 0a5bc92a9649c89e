"""Makes hands of each player's scores. The app knows no hands, and a zero only if one was typed."""

from collections.abc import Collection, Sequence

from ....games.loading import MAX_HANDS
from ....rules.events import Event, HandEvent
from ....rules.hands import POINTS, Result, infer_laid
from ....rules.phases import Phase
from ....rules.replay import Replay
from ....rules.ruleset import Rules


def hands_of(rules: Rules, scores: Sequence[Sequence[int]], ticked: Sequence[Collection[int]]) -> list[Event]:
    """Return the hands that the scores make, or none unless they line up and fit the phases ticked."""
    if len(set(map(len, scores))) > 1 or not 0 < len(scores[0]) <= MAX_HANDS:
        return []
    hands, seats = list(zip(*scores, strict=True)), range(len(scores))
    if not all(hand.count(0) == 1 and all(points in POINTS for points in hand) for hand in hands):
        return []
    likely = [_likely_laid(rules, scores[seat], len(ticked[seat])) for seat in seats]
    replay, events, results = Replay(rules, seats, 0), list[Event](), dict[int, Result]()
    for index, hand in enumerate(hands):
        deal = replay.deal()
        if deal is None or deal.tiebreak:
            return []
        results = {
            seat: _result(rules, hand[seat], deal.choices[seat], ticked[seat], likely=index in likely[seat])
            for seat in seats
        }
        events.append(HandEvent(index + 1, results))
        replay.add(events[-1])
    # The last hand's phases are often not ticked off, least of all once the game is won.
    fits = all(
        len(standing.completed) - len(ticked[standing.seat]) in (0, results[standing.seat].laid)
        for standing in replay.state().standings
    )
    return events if fits or not any(ticked) else []


def _likely_laid(rules: Rules, scores: Sequence[int], phases: int) -> set[int]:
    """Return the hands in which someone most likely laid that many phases: those with the fewest points."""
    winning = len(scores) - 1 if phases == len(rules.phases) else None
    return set(sorted(range(len(scores)), key=lambda index: (index != winning, scores[index]))[:phases])


def _result(
    rules: Rules, points: int, choices: Sequence[Phase], ticked: Collection[int], *, likely: bool
) -> Result:
    certain = not points or infer_laid(rules, choices, points)
    laid = likely if certain is None else certain
    if not rules.progress.players_choose:
        return Result(not points, laid, points, choices[0].number)
    phase = min(choices, key=lambda p: (p.number not in ticked, infer_laid(rules, [p], points) is False))
    return Result(not points, laid, points, phase.number if laid else None)
