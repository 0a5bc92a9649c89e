"""Works out phases, totals, dealer, ranks, tie-break and winner from what happened."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from .amendments import AMENDABLE, amend
from .events import SEAT_CHANGES, ChangeEvent, ChangeKind, Event, HandEvent
from .hands import Deal, Result, recount
from .problems import Problem, Refused
from .ruleset import Rules
from .seating import Chair, Seating
from .state import GameState, PlayedChange, PlayedHand, Reason, Standing, Status


def replay_game(rules: Rules, seats: Sequence[int], dealer: int, events: Sequence[Event]) -> GameState:
    """Return the state of a game after these events.

    `seats` are numbers of the caller's choice, in clockwise order, and `dealer` is the seat that deals first.
    No event is refused or dropped. One that no longer fits, say after an earlier hand was corrected, stays on
    the timeline and is marked there.

    >>> hand = HandEvent(1, {0: Result(True, True, 0), 1: Result(False, False, 85)})
    >>> game = replay_game(CLASSIC, [0, 1], 0, [hand])
    >>> game.dealer, [(standing.choices[0].number, standing.total) for standing in game.standings]
    (1, [(2, 0), (1, 85)])
    >>> replay_game(CLASSIC, [0, 1], 0, [hand, ChangeEvent(ChangeKind.END)]).winners
    (0,)
    """
    # By their places among the events, the changes that took effect ahead of them.
    played, in_order = dict[int, PlayedChange](), set[int]()
    ever_chosen = rules.progress.players_choose
    # A correction of the rules holds from the first hand, and so does a head start.
    for index, event in enumerate(events):
        if isinstance(event, ChangeEvent) and event.rules:
            try:
                rules = amend(rules, event.rules, AMENDABLE if event.given is None else event.given)
                played[index] = PlayedChange(replace(event, rules=rules), True)
            except Refused:
                played[index] = PlayedChange(event, False)
            ever_chosen = ever_chosen or rules.progress.players_choose
        elif not ever_chosen:
            in_order.add(event.id)
    game = Replay(rules, seats, dealer, in_order)
    played |= game.give_head_starts(_of_kind(events, ChangeKind.HEAD_START))
    for index, event in enumerate(events):
        was_playing = game.playing
        game.add(played.get(index, event))
        if was_playing and not game.playing:
            played |= game.adjust_result(_late_adjustments(events, index))
    return game.state()


def _of_kind(events: Sequence[Event], kind: ChangeKind) -> dict[int, ChangeEvent]:
    return {at: each for at, each in enumerate(events) if isinstance(each, ChangeEvent) and each.kind is kind}


def _late_adjustments(events: Sequence[Event], end: int) -> dict[int, ChangeEvent]:
    """Return the bonuses and penalties after the `end`, but for those of hands that no longer count."""
    hands = (at for at, each in enumerate(events) if isinstance(each, HandEvent) and not each.tiebreak)
    beyond = next((at for at in hands if at > end), len(events))
    adjustments = _of_kind(events, ChangeKind.ADJUST).items()
    return {at: each for at, each in adjustments if at > end and (at < beyond or each.after_end)}


def _without_points(event: Event) -> Event | PlayedChange:
    """Return the event as it counts where only phases are kept. It may be older than that rule."""
    if isinstance(event, HandEvent):
        return replace(
            event, results={seat: replace(r, points=0, cards=None) for seat, r in event.results.items()}
        )
    return PlayedChange(event, False) if event.kind is ChangeKind.ADJUST else replace(event, points=0)


class Replay:
    """A game being played through, for callers that need each deal before they know its hand.

    `in_order` has the ids of the hands that were saved before anyone could choose a phase.
    """

    def __init__(
        self, rules: Rules, seats: Sequence[int], dealer: int, in_order: Container[int] = ()
    ) -> None:
        self._rules, self._in_order = rules, in_order
        self._seating = Seating(rules, seats, dealer)
        self._status = Status.PLAYING
        self._timeline: list[PlayedHand | PlayedChange] = []
        #: By seat, where on the timeline it was last agreed to sit the next hand out.
        self._sit_outs: dict[int | None, tuple[int, ChangeEvent]] = {}
        self._hands = 0
        self._tied: list[Chair] = []
        self._winners: tuple[int, ...] = ()
        self._reason: Reason | None = None

    @property
    def playing(self) -> bool:
        """Whether another hand would add to the score."""
        return self._status is Status.PLAYING

    def give_head_starts(self, changes: Mapping[int, ChangeEvent]) -> dict[int, PlayedChange]:
        """Give each seat the last of its head starts, and return their lines under the same keys."""
        last = {change.seat: key for key, change in changes.items()}
        lines = {}
        for key, change in changes.items():
            change = change if self._rules.keep_points else replace(change, points=0)
            lines[key] = (
                self._seating.credit(change) if last[change.seat] == key else PlayedChange(change, False)
            )
        return lines

    def adjust_result(self, changes: Mapping[int, ChangeEvent]) -> dict[int, PlayedChange]:
        """Count bonuses and penalties for the last hand, and decide again. Return their lines."""
        reason = self._reason
        unranked = self._status is Status.ABANDONED or reason is Reason.REMEMBERED
        if unranked or not (changes and self._rules.keep_points):
            return {}
        lines = {key: self._seating.credit(change) for key, change in changes.items()}
        self._status, self._winners, self._reason = Status.PLAYING, (), None
        if reason is Reason.ENDED_EARLY:
            self._end_early()
        else:
            self._look_for_winner()
        return lines

    def add(self, event: Event | PlayedChange) -> None:
        if not (self._rules.keep_points or isinstance(event, PlayedChange)):
            event = _without_points(event)
        if isinstance(event, HandEvent):
            self._hands += 1
            self._timeline.append(self._play(event))
        elif isinstance(event, PlayedChange):
            self._timeline.append(event)
        elif event.kind is ChangeKind.ADJUST:
            self._timeline.append(self._seating.credit(event) if self.playing else PlayedChange(event, False))
        elif event.kind in SEAT_CHANGES:
            self._timeline.append(self._change_seats(event))
        else:
            self._timeline.append(PlayedChange(event, self._change(event)))

    def deal(self, seen: Container[int] = ()) -> Deal | None:
        """Return the next deal, or None once the game is over.

        Seats in `seen` are dealt in even if they were due to sit out.
        """
        if self._status is Status.TIEBREAK:
            last = {c.seat: tuple(filter(None, [self._rules.phase(c.completed[-1])])) for c in self._tied}
            return Deal(self._rules, last, tiebreak=True)
        if self._status is not Status.PLAYING:
            return None
        playing = [c for c in self._seating.present if c.sitting_out is None or c.seat in seen]
        return Deal(self._rules, {chair.seat: self._seating.choices(chair) for chair in playing})

    def state(self) -> GameState:
        deal, seating = self.deal(), self._seating
        dealer = seating.dealer(deal.choices) if deal else None
        places = [self._rank_key(chair) for chair in seating.chairs]
        standings = tuple(
            Standing(
                chair.seat,
                tuple(chair.completed),
                chair.total,
                rank=1 + sum(other < place for other in places),
                choices=() if self._reason is Reason.REMEMBERED else seating.choices(chair),
                left=chair.left,
                sitting_out=deal is not None and chair.sitting_out is not None,
                sit_out_points=chair.sitting_out or 0,
                sits_out_for_highest=chair.sitting_out is not None and chair.for_highest,
                missed_points=chair.missed,
            )
            for chair, place in zip(seating.chairs, places, strict=True)
        )
        starter = seating.left_of(dealer, deal.choices) if deal else None
        return GameState(
            self._rules,
            self._status,
            standings,
            self._marked_timeline(),
            deal,
            dealer,
            starter,
            self._winners,
            self._reason,
        )

    def _marked_timeline(self) -> tuple[PlayedHand | PlayedChange, ...]:
        """Return the timeline, marking as pending the changes that take effect with the next hand."""
        lines = list(self._timeline)
        if self._status in (Status.PLAYING, Status.TIEBREAK):
            for chair in self._seating.present:
                if chair.sitting_out is not None:
                    index, change = self._sit_outs[chair.seat]
                    change = change if chair.for_highest else replace(change, given=None)
                    lines[index] = PlayedChange(change, True, pending=True)
            for index, line in enumerate(lines):
                if isinstance(line, PlayedChange) and line.change.waits:
                    lines[index] = replace(line, pending=True)
        return tuple(lines)

    def _rank_key(self, chair: Chair) -> tuple[bool, bool, int, int]:
        return chair.left, chair.seat not in self._winners, *self._seating.progress_key(chair)

    def _play(self, hand: HandEvent) -> PlayedHand:
        deal = self.deal(hand.results)
        if deal is None or deal.tiebreak != hand.tiebreak:
            return self._uncounted(hand, "no_tie" if hand.tiebreak else "after_the_end")
        dealer = self._seating.dealer(deal.choices)
        if deal.tiebreak:
            out = [seat for seat, result in hand.results.items() if result.out]
            if not set(out) <= set(deal.choices) <= set(hand.results):
                return self._uncounted(hand, "other_tie")
            if out:
                self._finish(out, Reason.TIEBREAK)
            phases = {seat: choices[0].number for seat, choices in deal.choices.items() if choices}
            results = {seat: replace(r, phase=phases.get(seat, r.phase)) for seat, r in hand.results.items()}
            misfits = list[Problem]()
        else:
            results, misfits = self._score(deal, hand)
            self._look_for_winner()
        self._seating.pass_deal(dealer)
        return self._played(hand, True, dealer, deal, results, misfits)

    def _score(self, deal: Deal, hand: HandEvent) -> tuple[dict[int, Result], list[Problem]]:
        """Add a hand to the totals and phases. Return its results as counted, and what does not fit."""
        results = {seat: recount(self._rules, result) for seat, result in hand.results.items()}
        misfits = [Problem("not_at_table", seat=s, forceable=True) for s in results if s not in deal.choices]
        progress = self._rules.progress
        missed_cost = progress.missed_hand_cost(results[s].points for s in deal.choices if s in results)
        for chair in self._seating.chairs:
            if chair.left:
                chair.missed += missed_cost
                continue
            numbers = [phase.number for phase in self._seating.choices(chair)]
            result, passed = results.get(chair.seat), None
            if result is None and chair.sitting_out is not None:
                self._charge_sit_out(chair, missed_cost if chair.for_highest else chair.sitting_out)
            elif result is None:
                misfits.append(Problem("no_result", seat=chair.seat, forceable=True))
            else:
                chair.total += result.points
                # A file states a phase even where nobody chose it.
                unchosen = result.phase is None or (hand.id in self._in_order and result.phase not in numbers)
                if (not progress.players_choose or (result.laid and unchosen)) and result.phase != numbers[0]:
                    result = results[chair.seat] = replace(result, phase=numbers[0])
                if result.laid and result.phase in numbers:
                    passed = result.phase
                elif result.laid:
                    misfits.append(Problem("phase_not_open", {"phase": result.phase}, chair.seat, True))
            if not progress.must_lay:
                passed = numbers[0]
            if passed:
                chair.completed.append(passed)
            chair.sitting_out = None
        return results, misfits

    def _charge_sit_out(self, chair: Chair, points: int) -> None:
        index, change = self._sit_outs[chair.seat]
        chair.total += points
        self._timeline[index] = PlayedChange(replace(change, points=points, given=None), True, points)

    def _look_for_winner(self) -> None:
        finishers = [c for c in self._seating.present if len(c.completed) == len(self._rules.phases)]
        if not finishers:
            return
        lowest = min(chair.total for chair in finishers)
        best = [chair for chair in finishers if chair.total == lowest]
        if self._rules.progress.ranks_by_points:
            self._finish([chair.seat for chair in best], Reason.LOWEST_TOTAL)
        elif len(best) > 1:
            self._status, self._tied = Status.TIEBREAK, best
        else:
            alone = len(finishers) == 1
            self._finish([best[0].seat], Reason.ONLY_FINISHER if alone else Reason.LOWEST_FINISHER)

    def _end_early(self) -> None:
        present = self._seating.present
        best = min(map(self._rank_key, present))
        self._finish([chair.seat for chair in present if self._rank_key(chair) == best], Reason.ENDED_EARLY)

    def _finish(self, winners: Sequence[int], reason: Reason) -> None:
        self._status, self._winners, self._reason = Status.FINISHED, tuple(winners), reason

    def _uncounted(self, hand: HandEvent, why: str) -> PlayedHand:
        """Return a hand that stays on the sheet without counting, for the reason `why`."""
        results, choices = dict(hand.results), {}
        for seat, result in hand.results.items():
            # With no place in the game, it is read against its own phases, or those its players stopped on.
            chair, own = self._seating.chair(seat), self._rules.phase(result.phase)
            ahead = (own,) if own else self._seating.choices(chair) if chair else ()
            choices[seat] = ahead[:1] or self._rules.phases[-1:]
            if result.phase is None:
                played = self._rules.progress.phase_played(choices[seat][0], laid=result.laid)
                results[seat] = replace(result, phase=played)
        if self._rules.progress.players_choose and not hand.tiebreak:
            choices = dict.fromkeys(choices, self._rules.phases)
        deal = Deal(self._rules, choices, hand.tiebreak)
        return self._played(hand, False, None, deal, results, [Problem(why, forceable=True)])

    def _played(
        self,
        hand: HandEvent,
        counted: bool,
        dealer: int | None,
        deal: Deal,
        results: Mapping[int, Result],
        misfits: Sequence[Problem],
    ) -> PlayedHand:
        totals = {chair.seat: chair.total for chair in self._seating.chairs}
        completed = {chair.seat: len(chair.completed) for chair in self._seating.chairs}
        return PlayedHand(
            hand.id, self._hands, counted, dealer, deal, results, totals, completed, (*misfits,)
        )

    def _change_seats(self, change: ChangeEvent) -> PlayedChange:
        deals_tiebreak = self._status is Status.TIEBREAK and change.kind is ChangeKind.DEALER
        if change.waits or not (self._status is Status.PLAYING or deals_tiebreak):
            return PlayedChange(change, False)
        played = self._seating.play(change)
        if played.applied and change.kind is ChangeKind.SIT_OUT:
            # It counts as applied only once a hand has charged it, since a later change may cancel it.
            self._sit_outs[change.seat] = len(self._timeline), change
            return PlayedChange(change, False)
        return played

    def _change(self, change: ChangeEvent) -> bool:
        """Apply a change that is not about seats, and return whether it had an effect."""
        kind, seating = change.kind, self._seating
        if kind is ChangeKind.RULES:
            return True
        if self._status in (Status.FINISHED, Status.ABANDONED):
            return False
        if kind is ChangeKind.ABANDON:
            self._status = Status.ABANDONED
        elif kind is ChangeKind.END:
            self._end_early()
        elif kind is ChangeKind.SHARE:
            tied = [chair.seat for chair in self._tied]
            if self._status is not Status.TIEBREAK or set(tied) != set(change.seats):
                return False
            self._finish(tied, Reason.SHARED)
        elif kind is ChangeKind.TOTALS:
            for chair, total in zip(seating.chairs, change.totals, strict=False):
                chair.total = total
            for chair, done in zip(seating.chairs, change.phases, strict=False):
                chair.completed = [phase.number for phase in self._rules.phases[:done]]
            self._finish([c.seat for c in seating.chairs if c.seat in change.seats], Reason.REMEMBERED)
        return True
