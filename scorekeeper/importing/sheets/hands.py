"""Plays the rows of one game through the rules, and keeps the events that they make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...games.names import name_key
from ...rules.events import Adjust, Dealer, End, Event, HandEvent, Leave, SitOut
from ...rules.hands import POINTS, Deal, Result, infer_laid
from ...rules.phases import Phase
from ...rules.problems import N_, quote
from ...rules.replay import Replay
from ...rules.ruleset import Rules
from ..findings import AnswerField, Findings
from ..options import ABSENT, ColumnRole, ImportOptions, Layout, RowRole
from .cells import BLANK, NOT_THERE, Score, read_score, split_names
from .mapping import Row

#: For each hand and seat: the phase attempted, and whether it was laid. None where the sheet does not say.
Attempts = list[list[tuple[int | None, bool | None]]]


class Hand(NamedTuple):
    row: Row
    #: By seat, the points of this hand alone.
    scores: list[Score]
    #: Each with its row and its seat.
    bonuses: list[tuple[Row, int, int]]


def seats_named(text: str, names: Sequence[str], options: ImportOptions) -> list[int] | None:
    """Return the seats that a cell such as "Ann & Ben" names, or None if any is unclear."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name_key(options.for_name("name", name) or name)))

    def seat(name: str) -> int | None:
        for key in (str, name_key, letters):
            seats = [seat for seat, other in enumerate(names) if key(other) == key(name) != ""]
            if len(seats) == 1:
                return seats[0]
        return None

    if not text:
        return []
    seats = [whole] if (whole := seat(text)) is not None else [seat(part) for part in split_names(text)]
    return None if None in seats or not seats else sorted({seat or 0 for seat in seats})


def ask_for_points(row: Row, name: str, text: str, findings: Findings) -> None:
    at, fields = row.points_at(name), [row.points_field(name)]
    if text:
        message = N_("“%(text)s” cannot be read as a whole number of points.")
        for_all = AnswerField("cell", [ABSENT])
        findings.ask(at, "cell_unreadable", message, fields, for_all=for_all, text=quote(text))
    else:
        message = N_(
            "A formula here was saved without its value. Saving the file again in a spreadsheet"
            " program adds it."
        )
        findings.ask(at, "formula_unsaved", message, fields)


class GameOfHands:
    """Creating one plays it. `events`, `hands` and `replay` hold what came of that."""

    def __init__(
        self, rows: Sequence[Row], names: Sequence[str], options: ImportOptions, findings: Findings
    ) -> None:
        self._names, self._options, self._findings = names, options, findings
        self._seats, self.rules = range(len(names)), options.rules_for(len(names))
        self._keys = [name_key(name) for name in names]
        self.hands = self._points_per_hand(rows)
        # A name beside the last of many hands, and no other, is the game's winner rather than the hand's.
        *earlier, final = [hand.row.named(ColumnRole.WINNER) for hand in self.hands] or [""]
        self.winner_in_margin = final if len(earlier) > 1 and not any(earlier) else ""
        self.first_dealer = next(iter(self._named(rows[0], ColumnRole.DEALER)), 0)
        self.replay, self.events = Replay(self.rules, self._seats, self.first_dealer), list[Event]()
        self._left, self._off_phase = set[int](), dict[int, tuple[Row, int, int]]()
        if self.hands:
            self._play()

    def _points_per_hand(self, rows: Sequence[Row]) -> list[Hand]:
        hands, totals = list[Hand](), [0] * len(self._seats)
        for row in rows:
            scores = [self._score(row, seat, totals[seat]) for seat in self._seats]
            totals = [total + (score.points or 0) for total, score in zip(totals, scores, strict=True)]
            points = [(row, seat, score.points) for seat, score in enumerate(scores) if score.points]
            if hands and (row.role is RowRole.BONUS or all(own < 0 for *_, own in points)):
                # With no points at all, it is a formula filled down beyond the last hand.
                hands[-1].bonuses.extend(points)
            elif points:
                hands.append(Hand(row, scores, [each for each in points if each[2] < 0]))
        return hands

    def _score(self, row: Row, seat: int, before: int) -> Score:
        """Return the player's points in this hand, and ask for them where they cannot be."""
        name, entry = self._names[seat], row.entries.get(self._keys[seat])
        if entry is None:
            return read_score(self._options.get(row.points_field(name).key) or "") or BLANK
        score = entry.score or NOT_THERE
        if row.table.layout is Layout.RUNNING and score.points and row.role is not RowRole.BONUS:
            if 0 < score.points < before and not entry.corrected:
                at, fields = row.points_at(name), [row.points_field(name)]
                message = N_(
                    "The running total falls from %(before)s to %(total)s, so this hand's points are not"
                    " known."
                )
                self._findings.ask(at, "total_falls", message, fields, total=score.points, before=before)
                return NOT_THERE
            # The slip may as well be in the row above, so an answer below that total is this hand's points.
            score = score if 0 < score.points < before else score._replace(points=score.points - before)
        if abs(score.points or 0) not in POINTS:
            ask_for_points(row, name, str(score.points), self._findings)
            return NOT_THERE
        return score

    def _play(self) -> None:
        ticked = [any(hand.scores[seat].laid is not None for hand in self.hands) for seat in self._seats]
        # Stars that mostly stand beside the points of a full hand of cards mean something else.
        starred = [score.points or 0 for hand in self.hands for score in hand.scores if score.starred]
        unlaid = sum(infer_laid(self.rules, self.rules.phases[-1:], points) is False for points in starred)
        attempts = _attempts(self.hands, self.rules)
        for index, hand in enumerate(self.hands):
            deal = self.replay.deal(self._seats)
            if deal and deal.tiebreak:
                self._break_tie(hand, deal)
                continue
            scores = self._fill_blanks(hand)
            if deal:
                self._change_seats(index, scores)
            self._add_bonuses(hand)
            choices = deal.choices if deal else dict.fromkeys(self._seats, self.rules.phases[-1:])
            playing = [seat for seat in self._seats if not scores[seat].absent and seat in choices]
            zeros = [seat for seat in playing if not scores[seat].points]
            out = self._who_went_out(hand.row, zeros or [seat for seat in playing if scores[seat].out])
            results = {}
            for seat in playing:
                score, (phase, laid) = scores[seat], attempts[index][seat] if deal else (None, None)
                if ticked[seat]:
                    laid = seat == out if score.laid is None else score.laid
                elif laid is None and score.starred and unlaid <= len(starred) / 2:
                    laid = True
                results[seat] = self._result(hand, seat, seat == out, choices[seat], phase, laid)
            self._add(HandEvent(0, results))
        self._check_phases()
        if self.replay.deal() and self._options.get("unfinished") == "end":
            self._add(End())

    def _add(self, event: Event) -> None:
        self.events.append(replace(event, id=len(self.events) + 1))
        self.replay.add(self.events[-1])

    def _add_bonuses(self, hand: Hand) -> None:
        for row, seat, points in hand.bonuses:
            self._add(Adjust(seat=seat, points=points))
            if points < 0:
                name, message = self._names[seat], N_("%(points)s was taken as a bonus for %(name)s.")
                self._findings.note(row.points_at(name), "bonus_taken", message, name=name, points=points)

    def _named(self, row: Row, role: ColumnRole) -> list[int]:
        seats = seats_named(text := row.named(role), self._names, self._options)
        if seats is None:
            at = row.table.grid.at(row.line.number, row.table.positions(role)[0])
            message = N_("“%(text)s” is not one of the players, and was ignored.")
            self._findings.note(at, "name_ignored", message, text=quote(text))
        return seats or []

    def _fill_blanks(self, hand: Hand) -> list[Score]:
        """Return the hand's scores. One blank went out; more, or one beside a zero, are asked about."""
        scores = hand.scores
        empty = [seat for seat, score in enumerate(scores) if score.points is None and not score.absent]
        dashes = [seat for seat, score in enumerate(scores) if score.dash]
        zeros = any(score.out and score.points is not None for score in scores)
        if len(empty) + zeros <= 1 and len(dashes) <= 1:
            return scores
        doubted = sorted(empty + (dashes if len(dashes) > 1 else []))
        out_is_known = any(score.out for seat, score in enumerate(scores) if seat not in doubted)
        if out_is_known and self._options.get("blanks") == ABSENT:
            return [NOT_THERE if seat in doubted else score for seat, score in enumerate(scores)]
        names, at = [self._names[seat] for seat in doubted], hand.row.at
        fields = [hand.row.points_field(name) for name in names]
        if out_is_known:
            message = N_("The cell of %(names)s is blank, though someone else went out.")
            for_all = AnswerField("blanks", [ABSENT])
            self._findings.ask(at, "blank_beside_zero", message, fields, for_all=for_all, names=names)
        else:
            message = N_("The cells of %(names)s are blank, and only one player can have gone out.")
            self._findings.ask(at, "several_blanks", message, fields, names=names)
        return scores

    def _change_seats(self, index: int, scores: Sequence[Score]) -> None:
        """Add the changes before this hand: who sits it out, who has left for good, and who deals."""
        for seat, score in enumerate(scores):
            if score.absent and seat not in self._left:
                later = [hand.scores for hand in self.hands[index + 1 :]]
                gone = all(own[seat].points is None and any(s.points == 0 for s in own) for own in later)
                leaves = bool(later) and gone and self._options.get("blanks") == ABSENT
                self._left |= {seat} if leaves else set()
                self._add(Leave(seat=seat) if leaves else SitOut(seat=seat, points=0))
        dealer = self._named(self.hands[index].row, ColumnRole.DEALER) if index else []
        if dealer and dealer[0] != self.replay.state().dealer:
            self._add(Dealer(seat=dealer[0]))

    def _who_went_out(self, row: Row, zeros: Sequence[int]) -> int | None:
        """Return the seat that went out, or None if there are two zeros and no name."""
        named = [] if self.winner_in_margin else self._named(row, ColumnRole.WINNER)
        if len(named) == 1 and named[0] in zeros:
            return named[0]
        if named:
            message = N_("%(name)s is named as going out, but has points. The points count.")
            self._findings.note(row.at, "out_with_score", message, name=self._names[named[0]])
        return zeros[0] if len(zeros) == 1 else None

    def _result(
        self, hand: Hand, seat: int, out: bool, choices: Sequence[Phase], tried: int | None, laid: bool | None
    ) -> Result:
        points = max(0, hand.scores[seat].points or 0)
        named = [phase for phase in choices if phase.number == tried]
        if tried is not None and not named:
            self._off_phase.setdefault(seat, (hand.row, tried, choices[0].number))
        choices = named or choices
        if laid is None:
            laid = out or bool(infer_laid(self.rules, choices, points))
        fitting = (phase for phase in choices if infer_laid(self.rules, [phase], points) is not False)
        phase = next(fitting, choices[0]) if choices[1:] else choices[0]
        return Result(out and laid, laid, points, self.rules.order.phase_played(phase, laid=laid))

    def _break_tie(self, hand: Hand, deal: Deal) -> None:
        scores = {seat: hand.scores[seat] for seat in deal.choices}
        zeros = [seat for seat, score in scores.items() if score.points == 0]
        out = self._who_went_out(hand.row, zeros or [seat for seat, score in scores.items() if score.out])
        results = {seat: Result(seat == out, seat == out, 0, deal.choices[seat][0].number) for seat in scores}
        message = N_("This was taken as a tie-break, whose points do not count.")
        self._findings.note(hand.row.at, "row_breaks_tie", message)
        self._add(HandEvent(0, results, tiebreak=True))

    def _check_phases(self) -> None:
        for seat, (row, tried, due) in sorted(self._off_phase.items()):
            at = row.points_at(name := self._names[seat])
            if len(self._off_phase) > max(1, len(self._seats) / 2) and not self._options.rules:
                message = N_(
                    "%(name)s is on Phase %(written)s, where these rules have Phase %(due)s, and others"
                    " differ too. Which rules was this played under?"
                )
                fields = [AnswerField("rules")]
                self._findings.ask(at, "phases_misfit", message, fields, name=name, written=tried, due=due)
            message = N_("%(name)s is on Phase %(written)s here, but the hands before lead to Phase %(due)s.")
            self._findings.note(at, "phase_differs", message, name=name, written=tried, due=due)


def _attempts(hands: Sequence[Hand], rules: Rules) -> Attempts:
    """Return what the phases on a sheet say about who laid."""
    phases = [[score.phase for score in hand.scores] for hand in hands]
    seats = range(len(phases[0]))
    if all(phase is None for row in phases for phase in row) or rules.order.moves_up(laid=False):
        return [[(None, None)] * len(seats)] * len(hands)
    if rules.order.chosen(1):
        return [[(row[s], _left_behind(phases[i:], s)) for s in seats] for i, row in enumerate(phases)]
    numbers = [phase.number for phase in rules.phases]
    # Beyond the last phase, and before the first.
    steps = {number: step for step, number in enumerate([0, *numbers, max(numbers) + 1], -1)}
    places = [[steps.get(-1 if phase is None else phase) for phase in row] for row in phases]
    start, unknown = [0] * len(seats), [None] * len(seats)
    readings: list[list[Sequence[int | None]]] = [
        [*places, unknown],
        # The phase reached after the hand, or the last one completed, rather than the one attempted.
        [start, *places],
        [start, *([None if place is None else place + 1 for place in row] for row in places)],
    ]
    best = min(readings, key=lambda reading: _contradictions(hands, reading))
    if _contradictions(hands, best) > len(hands) // 5:
        best = readings[0]
    return [
        [(phases[i][s] if best is readings[0] else None, _moved_on(now[s], then[s])) for s in seats]
        for i, (now, then) in enumerate(pairwise(best))
    ]


def _moved_on(now: int | None, then: int | None) -> bool | None:
    return None if now is None or then is None or then - now not in (0, 1) else then > now


def _contradictions(hands: Sequence[Hand], places: Sequence[Sequence[int | None]]) -> int:
    """Return how often someone does not start on the first phase, or does not move on as they should."""
    count = sum(place not in (0, None) for place in places[0])
    for hand, (now, then) in zip(hands, pairwise(places), strict=True):
        for score, one, two in zip(hand.scores, now, then, strict=True):
            if one is not None and two is not None:
                count += two - one not in ((1,) if score.points == 0 else (0, 1))
    return count


def _left_behind(phases: Sequence[Sequence[int | None]], seat: int) -> bool | None:
    """Return False if the seat's phase comes up again and so was not laid, and otherwise None."""
    phase = phases[0][seat]
    return False if phase is not None and any(row[seat] == phase for row in phases[1:]) else None
