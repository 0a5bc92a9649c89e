"""Plays a sheet's hands through the rules, and keeps the events that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...rules.events import Adjust, ChangeEvent, Dealer, End, Event, HandEvent, Leave, SitOut
from ...rules.hands import Deal, Result, infer_laid
from ...rules.phases import Phase
from ...rules.problems import quote
from ...rules.replay import Replay
from ..importing.choices import ABSENT
from ..importing.reading import AnswerField
from .cells import NOT_THERE, Score
from .keywords import Keyword
from .phases import phases_attempted
from .sheet import ScoreRow, Sheet


def _is_bonus(score: Score) -> bool:
    return (score.points or 0) < 0


class GameBuilder:
    def __init__(self, sheet: Sheet, hands: Sequence[ScoreRow]) -> None:
        self._sheet, self._reading, self._hands = sheet, sheet.reading, hands
        self._seats = range(len(sheet.columns.players))
        self.rules = self._reading.choices.rules_for(len(self._seats))
        self.first_dealer = next(iter(self._named(hands[0], Keyword.DEALER)), 0)
        self.replay = Replay(self.rules, self._seats, self.first_dealer)
        self.events: list[Event] = []
        self._left = set[int]()
        self._off_phase: list[tuple[ScoreRow, int, int, int]] = []
        # Stars that mostly stand beside the points of a full hand of cards mean something else.
        starred = [score.points or 0 for hand in hands for score in hand.scores if score.starred]
        unlaid = sum(infer_laid(self.rules, self.rules.phases[-1:], points) is False for points in starred)
        self._stars_mean_laid = unlaid <= len(starred) / 2
        # A name beside the last of many hands, and no other, is the game's winner rather than the hand's.
        *earlier, final = (sheet.cell(hand, Keyword.WINNER) for hand in hands)
        self.winner_in_margin = final if len(earlier) > 1 and not any(earlier) else ""

    def play(self) -> None:
        for _ in self.hand_by_hand():
            pass
        self._check_phases()
        if self.replay.deal() and self._reading.choices.get("unfinished") == "end":
            self._change(End())

    def hand_by_hand(self) -> Iterator[None]:
        for index, (hand, tried) in enumerate(
            zip(self._hands, phases_attempted(self._hands, self.rules), strict=True)
        ):
            deal = self.replay.deal(self._seats)
            if deal and deal.tiebreak:
                self._break_tie(hand, deal)
                yield
                continue
            scores = self._fill_blanks(hand)
            if deal:
                self._add_seat_changes(index, scores)
            choices = deal.choices if deal else dict.fromkeys(self._seats, self.rules.phases[-1:])
            playing = {
                seat: score for seat, score in enumerate(scores) if not score.absent and seat in choices
            }
            self._add_bonuses(hand)
            # A bonus stands in place of the 0 of whoever went out.
            zeros = [seat for seat, score in playing.items() if not score.points]
            out = self._who_went_out(hand, zeros or [seat for seat in playing if _is_bonus(scores[seat])])
            results = {
                seat: self._result(
                    hand, seat, seat == out, choices[seat], *(tried[seat] if deal else (None, None))
                )
                for seat in playing
            }
            self._add(HandEvent(len(self.events) + 1, results))
            yield

    def _add(self, event: Event) -> None:
        self.events.append(event)
        self.replay.add(event)

    def _change(self, change: ChangeEvent) -> None:
        self._add(replace(change, id=len(self.events) + 1))

    def _named(self, hand: ScoreRow, word: Keyword) -> list[int]:
        text = self._sheet.cell(hand, word)
        seats = self._sheet.seats_named(text)
        if seats is None:
            at = self._sheet.table.grid.spot(hand.line, self._sheet.columns.others[word])
            self._reading.note("name_ignored", at, text=quote(text))
        return seats or []

    def _fill_blanks(self, hand: ScoreRow) -> list[Score]:
        """Return the hand's scores. One blank went out; more, or one beside a zero, are asked about."""
        scores = hand.scores
        # A question stays in view once it is answered.
        pairs = zip(hand.written, scores, strict=True)
        unanswered = [old if old.points is None or old.dash else new for old, new in pairs]
        empty = [s for s, score in enumerate(unanswered) if score.points is None and not score.absent]
        dashes = [s for s, score in enumerate(unanswered) if score.dash]
        zeros = any(score.points == 0 or _is_bonus(score) for score in unanswered)
        if len(empty) + zeros <= 1 and len(dashes) <= 1:
            return scores
        doubted = sorted(empty + (dashes if len(dashes) > 1 else []))
        left = [seat for seat in doubted if self._sheet.answer_for(hand, seat) is None]
        if zeros and len(dashes) <= 1 and self._reading.choices.get("blanks") == ABSENT:
            return [NOT_THERE if seat in left else score for seat, score in enumerate(scores)]
        settled = not left or sum(not score.points and not score.absent for score in scores) == 1
        blanks = [self._sheet.blank_for(hand, seat) for seat in doubted]
        code = "several_blanks" if len(doubted) > 1 else "blank_beside_zero"
        self._reading.put(
            code, self._sheet.spot(hand), blanks, answered=settled, names=[b.label for b in blanks]
        )
        return scores

    def _add_seat_changes(self, index: int, scores: Sequence[Score]) -> None:
        """Add the changes before this hand: who sits it out, who has left for good, and who deals."""
        for seat, score in enumerate(scores):
            if score.absent and seat not in self._left:
                later = [hand.scores[seat] for hand in self._hands[index + 1 :]]
                leaves = self._reading.choices.get("blanks") == ABSENT and all(
                    s.points is None for s in later
                )
                leaves = leaves and bool(later) and self._others_go_out(index)
                self._left |= {seat} if leaves else set()
                self._change(Leave(seat=seat) if leaves else SitOut(seat=seat, points=0))
        dealer = self._named(self._hands[index], Keyword.DEALER) if index else []
        if dealer and dealer[0] != self.replay.state().dealer:
            self._change(Dealer(seat=dealer[0]))

    def _add_bonuses(self, hand: ScoreRow) -> None:
        """Add the hand's bonuses. They come before it."""
        for row in (hand, *hand.bonuses):
            for seat in (seat for seat in self._seats if _is_bonus(row.scores[seat])):
                name, points = self._sheet.columns.names[seat], row.scores[seat].points
                self._change(Adjust(seat=seat, points=points or 0))
                self._reading.note("bonus_taken", self._sheet.spot(row, seat), name=name, points=points)

    def _others_go_out(self, index: int) -> bool:
        return all(any(score.points == 0 for score in hand.scores) for hand in self._hands[index:])

    def _who_went_out(self, hand: ScoreRow, zeros: Sequence[int]) -> int | None:
        """Return the seat that went out, or None if there are two zeros and no name."""
        named = [] if self.winner_in_margin else self._named(hand, Keyword.WINNER)
        if len(named) == 1 and named[0] in zeros:
            return named[0]
        if named:
            name = self._sheet.columns.players[named[0]].name
            self._reading.note("out_with_score", self._sheet.spot(hand), name=name)
        return zeros[0] if len(zeros) == 1 else None

    def _result(
        self,
        hand: ScoreRow,
        seat: int,
        out: bool,
        choices: Sequence[Phase],
        tried: int | None,
        laid: bool | None,
    ) -> Result:
        points = max(0, hand.scores[seat].points or 0)
        named = [phase for phase in choices if phase.number == tried]
        if tried is not None and not named:
            self._off_phase.append((hand, seat, tried, choices[0].number))
        choices = named or choices
        if laid is None:
            starred = self._stars_mean_laid and hand.scores[seat].starred
            laid = out or starred or bool(infer_laid(self.rules, choices, points))
        if not self.rules.progress.players_choose:
            return Result(out and laid, laid, points, choices[0].number)
        fitting = [phase for phase in choices if infer_laid(self.rules, [phase], points) is not False]
        return Result(out and laid, laid, points, (fitting or choices)[0].number if laid else None)

    def _break_tie(self, hand: ScoreRow, deal: Deal) -> None:
        scores = {seat: hand.scores[seat] for seat in deal.choices}
        zeros = [s for s, score in scores.items() if score.points == 0]
        out = self._who_went_out(hand, zeros or [s for s, score in scores.items() if score.points is None])
        results = {seat: Result(seat == out, seat == out, 0, deal.choices[seat][0].number) for seat in scores}
        self._reading.note("row_breaks_tie", self._sheet.spot(hand))
        self._add(HandEvent(len(self.events) + 1, results, tiebreak=True))

    def _check_phases(self) -> None:
        firsts = {seat: (hand, tried, due) for hand, seat, tried, due in reversed(self._off_phase)}
        for seat, (hand, tried, due) in sorted(firsts.items()):
            at, name = self._sheet.spot(hand, seat), self._sheet.columns.players[seat].name
            if len(firsts) > max(1, len(self._seats) / 2):
                self._reading.ask(
                    "phases_misfit", at, AnswerField("rules"), name=name, written=tried, due=due
                )
            self._reading.note("phase_differs", at, name=name, written=tried, due=due)
