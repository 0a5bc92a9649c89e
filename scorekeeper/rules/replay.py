"""Works out phases, totals, dealer, ranks, tie-break and winner from what happened."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from .events import Adjust, ChangeEvent, CorrectRules, Dealer, Event, HandEvent, HeadStart, SeatChange, SitOut
from .hands import Deal, Result, as_kept, recount
from .options import AMENDABLE, amend
from .problems import N_, Problem, Refused
from .ruleset import Rules
from .seating import Seating, SeatState
from .state import GameState, PlayedChange, PlayedHand, Reason, Standing, Status

# How a hand may no longer fit, once something before it was corrected.
_AFTER_THE_END = Problem.of(
    "after_the_end", N_("The game had already ended, so this hand is kept but not counted.")
)
_NO_TIE = Problem.of("no_tie", N_("There is no tie to break here, so this hand is kept but not counted."))
_OTHER_TIE = Problem.of("other_tie", N_("Other players are tied now, so this hand is kept but not counted."))
_NOT_AT_TABLE = Problem.of(
    "not_at_table", N_("This player was not at the table then, so their points are not counted.")
)
_NO_RESULT = Problem.of("no_result", N_("This player was at the table, but has no result in this hand."))
_PHASE_NOT_OPEN = Problem.of(
    "phase_not_open", N_("The phase laid here was not open to this player, so it earns nothing.")
)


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
    ever_chosen = rules.order.players_choose
    # A correction of the rules holds from the first hand, and so does a head start.
    for index, event in enumerate(events):
        if isinstance(event, CorrectRules):
            try:
                rules = amend(rules, event.rules, AMENDABLE if event.given is None else event.given)
                played[index] = PlayedChange(replace(event, rules=rules), True)
            except Refused:
                played[index] = PlayedChange(event, False)
            ever_chosen = ever_chosen or rules.order.players_choose
        elif not ever_chosen:
            in_order.add(event.id)
    game = Replay(rules, seats, dealer, in_order)
    played |= game.give_head_starts({at: e for at, e in enumerate(events) if isinstance(e, HeadStart)})
    for index, event in enumerate(events):
        was_playing = game.playing
        game.add(played.get(index, event))
        if was_playing and not game.playing:
            played |= game.adjust_result(_late_adjustments(events, index))
    return game.state()


def phases_were_chosen(rules: Rules, events: Sequence[Event]) -> bool:
    """Return whether players chose their phases under these first rules, or under any correction of them."""
    corrected = (event.rules for event in events if isinstance(event, CorrectRules))
    return any(each.order.players_choose for each in (rules, *corrected))


def _late_adjustments(events: Sequence[Event], end: int) -> dict[int, Adjust]:
    """Return the bonuses and penalties after the `end`, but for those of hands that no longer count."""
    later = list(enumerate(events))[end + 1 :]
    beyond = next((at for at, e in later if isinstance(e, HandEvent) and not e.tiebreak), len(events))
    return {at: e for at, e in later if isinstance(e, Adjust) and (at < beyond or e.after_end)}


def _waits(change: ChangeEvent) -> bool:
    return isinstance(change, SeatChange) and change.waits > 0


class Replay:
    """A game being played through, for callers that need each deal before they know its hand.

    `in_order` has the ids of the hands that were saved before anyone could choose a phase.
    """

    def __init__(
        self, rules: Rules, seats: Sequence[int], dealer: int, in_order: Container[int] = ()
    ) -> None:
        self._rules, self._in_order = rules, in_order
        self._seating = Seating(rules, seats, dealer)
        self._timeline: list[PlayedHand | PlayedChange] = []
        #: By seat, where on the timeline it was last agreed to sit the next hand out.
        self._sit_outs: dict[int, tuple[int, SitOut]] = {}
        self._hands = 0

    @property
    def playing(self) -> bool:
        return self._seating.playing

    def give_head_starts(self, changes: Mapping[int, HeadStart]) -> dict[int, PlayedChange]:
        """Give each seat the last of its head starts, and return their lines under the same keys."""
        last = {change.seat: key for key, change in changes.items()}
        return {
            key: self._change(change) if last[change.seat] == key else PlayedChange(change, False)
            for key, change in changes.items()
        }

    def adjust_result(self, changes: Mapping[int, Adjust]) -> dict[int, PlayedChange]:
        """Count bonuses and penalties for the last hand, and decide again. Return their lines."""
        seating, reason = self._seating, self._seating.reason
        if not changes or seating.status is Status.ABANDONED or reason is Reason.REMEMBERED:
            return {}
        seating.status, seating.winners, seating.reason = Status.PLAYING, (), None
        lines = {key: self._change(change) for key, change in changes.items()}
        if reason is Reason.ENDED_EARLY:
            seating.end_early()
        else:
            seating.look_for_winner()
        return lines

    def add(self, event: Event | PlayedChange) -> None:
        if isinstance(event, HandEvent):
            self._hands += 1
            self._timeline.append(self._play(event))
        else:
            self._timeline.append(event if isinstance(event, PlayedChange) else self._change(event))

    def _change(self, change: ChangeEvent) -> PlayedChange:
        seating = self._seating
        # Only the dealer can change during a tie-break.
        too_late = isinstance(change, SeatChange) and not (seating.playing or isinstance(change, Dealer))
        before = sum(player.total for player in seating.seats)
        played = None if seating.ended or too_late or _waits(change) else change.apply(seating)
        if isinstance(played, SitOut):
            # It counts as applied only once a hand has charged it, since a later change may cancel it.
            self._sit_outs[played.seat] = len(self._timeline), played
            return PlayedChange(played, False)
        added = 0 if change.subject is None else sum(player.total for player in seating.seats) - before
        return PlayedChange(played or change, played is not None, added)

    def deal(self, seen: Container[int] = ()) -> Deal | None:
        """Return the next deal, or None once the game is over.

        Seats in `seen` are dealt in even if they were due to sit out.
        """
        rules, seating = self._rules, self._seating
        if seating.status is Status.TIEBREAK:
            last = {each.seat: (*filter(None, [rules.phase(each.completed[-1])]),) for each in seating.tied}
            return Deal(rules, last, tiebreak=True)
        if not seating.playing:
            return None
        playing = [each for each in seating.present if each.sitting_out is None or each.seat in seen]
        stuck = {each.seat: each.stuck for each in seating.seats if each.stuck}
        return Deal(rules, {player.seat: seating.choices(player) for player in playing}, stuck=stuck)

    def state(self) -> GameState:
        deal, seating = self.deal(), self._seating
        dealer = seating.dealer(deal.choices) if deal else None
        places = [seating.rank_key(player) for player in seating.seats]
        standings = tuple(
            Standing(
                player.seat,
                tuple(player.completed),
                player.total,
                rank=1 + sum(other < place for other in places),
                choices=() if seating.reason is Reason.REMEMBERED else seating.choices(player),
                left=player.left,
                total_known=player.total_known,
                sitting_out=deal is not None and player.sitting_out is not None,
                sit_out_points=player.sitting_out or 0,
                sits_out_for_highest=player.sitting_out is not None and player.for_highest,
                missed_points=player.missed,
            )
            for player, place in zip(seating.seats, places, strict=True)
        )
        starter = seating.left_of(dealer, deal.choices) if deal else None
        return GameState(
            self._rules,
            seating.status,
            standings,
            self._marked_timeline(),
            deal,
            dealer,
            starter,
            seating.winners,
            seating.reason,
        )

    def _marked_timeline(self) -> tuple[PlayedHand | PlayedChange, ...]:
        """Return the timeline, marking as pending the changes that take effect with the next hand."""
        lines = list(self._timeline)
        if not self._seating.ended:
            for player in self._seating.present:
                if player.sitting_out is not None:
                    index, change = self._sit_outs[player.seat]
                    lines[index] = PlayedChange(change, True, pending=True)
            for index, line in enumerate(lines):
                if isinstance(line, PlayedChange) and _waits(line.change):
                    lines[index] = replace(line, pending=True)
        return tuple(lines)

    def _play(self, hand: HandEvent) -> PlayedHand:
        # The hand may be older than a correction of the rules.
        hand = HandEvent(
            hand.id, {s: as_kept(self._rules, r) for s, r in hand.results.items()}, hand.tiebreak
        )
        deal, seating = self.deal(hand.results), self._seating
        if deal is None or deal.tiebreak != hand.tiebreak:
            return self._uncounted(hand, _NO_TIE if hand.tiebreak else _AFTER_THE_END)
        dealer, had = seating.dealer(deal.choices), {each.seat: len(each.completed) for each in seating.seats}
        if deal.tiebreak:
            out = [seat for seat, result in hand.results.items() if result.out]
            if not set(out) <= set(deal.choices) <= set(hand.results):
                return self._uncounted(hand, _OTHER_TIE)
            if out:
                seating.finish([each for each in seating.tied if each.seat in out], Reason.TIEBREAK)
            phases = {seat: choices[0].number for seat, choices in deal.choices.items() if choices}
            results = {seat: replace(r, phase=phases.get(seat, r.phase)) for seat, r in hand.results.items()}
            misfits = list[Problem]()
        else:
            results, misfits = self._score(deal, hand)
            seating.look_for_winner()
        seating.pass_deal(dealer)
        moved_up = frozenset(each.seat for each in seating.seats if len(each.completed) > had[each.seat])
        return self._played(hand, True, dealer, deal, results, misfits, moved_up)

    def _score(self, deal: Deal, hand: HandEvent) -> tuple[dict[int, Result], list[Problem]]:
        """Add a hand to the totals and phases. Return its results as counted, and what does not fit."""
        rules = self._rules
        results = {seat: recount(rules, result) for seat, result in hand.results.items()}
        misfits = [_NOT_AT_TABLE.about(seat) for seat in results if seat not in deal.choices]
        added = {seat: rules.added(own.points, laid=own.laid, out=own.out) for seat, own in results.items()}
        missed_cost = rules.order.missed_hand_cost(added[seat] for seat in deal.choices if seat in added)
        for player in self._seating.seats:
            if player.left:
                player.missed += missed_cost
                continue
            numbers = [phase.number for phase in self._seating.choices(player)]
            if result := results.get(player.seat):
                result = results[player.seat] = self._on_its_phase(hand, result, numbers)
                player.total += added[player.seat]
                if result.laid and result.phase not in numbers:
                    misfits.append(_PHASE_NOT_OPEN.about(player.seat).adding(phase=result.phase))
            elif player.sitting_out is not None:
                self._charge_sit_out(player, missed_cost if player.for_highest else player.sitting_out)
            else:
                misfits.append(_NO_RESULT.about(player.seat))
            self._advance(player, result, numbers)
            player.sitting_out = None
        return results, misfits

    def _on_its_phase(self, hand: HandEvent, result: Result, numbers: Sequence[int]) -> Result:
        """Return the result on the first of these open phases, unless its player chose one."""
        # A file states a phase even where nobody chose it.
        unchosen = result.phase is None or (hand.id in self._in_order and result.phase not in numbers)
        assigned = not self._rules.order.players_choose or (result.laid and unchosen)
        return replace(result, phase=numbers[0]) if assigned and result.phase != numbers[0] else result

    def _advance(self, player: SeatState, result: Result | None, numbers: Sequence[int]) -> None:
        """Move the player up if this hand does that. Without a result, they did not play it."""
        if result:
            player.stuck = 0 if result.laid else player.stuck + 1
        last_phase = numbers[0] == self._rules.phases[-1].number
        if result and result.laid and result.phase and result.phase in numbers:
            player.move_to([*player.completed, result.phase])
        elif self._rules.order.moves_up_anyway(stuck=player.stuck, last_phase=last_phase):
            player.move_to([*player.completed, numbers[0]])

    def _charge_sit_out(self, player: SeatState, points: int) -> None:
        index, change = self._sit_outs[player.seat]
        player.total += points
        self._timeline[index] = PlayedChange(replace(change, points=points), True, points)

    def _uncounted(self, hand: HandEvent, why: Problem) -> PlayedHand:
        """Return a hand that stays on the sheet without counting, for the reason `why`."""
        results, choices = dict(hand.results), {}
        for seat, result in hand.results.items():
            # With no place in the game, it is read against its own phases, or those its players stopped on.
            player, own = self._seating.find(seat), self._rules.phase(result.phase)
            ahead = (own,) if own else self._seating.choices(player) if player else ()
            choices[seat] = ahead[:1] or self._rules.phases[-1:]
            if result.phase is None:
                played = self._rules.order.phase_played(choices[seat][0], laid=result.laid)
                results[seat] = replace(result, phase=played)
        if self._rules.order.players_choose and not hand.tiebreak:
            choices = dict.fromkeys(choices, self._rules.phases)
        deal = Deal(self._rules, choices, hand.tiebreak)
        return self._played(hand, False, None, deal, results, [why])

    def _played(
        self,
        hand: HandEvent,
        counted: bool,
        dealer: int | None,
        deal: Deal,
        results: Mapping[int, Result],
        misfits: Sequence[Problem],
        moved_up: frozenset[int] = frozenset(),
    ) -> PlayedHand:
        totals = {player.seat: player.total for player in self._seating.seats}
        completed = {player.seat: len(player.completed) for player in self._seating.seats}
        flags = tuple(replace(misfit, forceable=True) for misfit in misfits)
        return PlayedHand(
            hand.id, self._hands, counted, dealer, deal, results, totals, completed, flags, moved_up
        )
