"""Turns what was entered at the end of a hand into results, and says what in them the rules exclude."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import gcd

from .cards import Card, format_cards, format_groups, parse_cards, parse_groups, require_numbers
from .deck import cards_left, check_copies, fit_together, possible_totals
from .melds import check_meld
from .phases import Phase
from .problems import N_, Nn_, Problem, Refused, refuse
from .ruleset import Rules, Values
from .shapes import whole_number

POINTS = range(10_000)

TWO_OUT = Problem.of("two_out", N_("Only one player can go out."))
OUT_WITH_POINTS = Problem.of("out_with_points", N_("Whoever went out holds no cards and scores 0."))
OUT_NOT_LAID = Problem.of("out_not_laid", N_("Nobody can go out without laying their phase."))


@dataclass(frozen=True)
class Entry:
    """What was entered for one player at the end of a hand. `settle` infers whatever is left out.

    `cards` are those left in the hand and `melds` those laid, both as text. `phase` is needed only where
    players choose theirs.
    """

    out: bool | None = None
    laid: bool | None = None
    points: int | None = None
    cards: str | None = None
    melds: str | None = None
    phase: int | None = None

    def to_dict(self) -> dict[str, object]:
        """Return what was entered as plain data."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Result:
    """What happened to one player in one hand."""

    out: bool
    laid: bool
    points: int
    #: The phase played. None for someone who could choose and laid nothing.
    phase: int | None = None
    cards: str | None = None
    melds: str | None = None

    @property
    def score(self) -> tuple[bool, bool, int, int | None]:
        """The part of the result on which two phones' versions of a hand must agree."""
        return self.out, self.laid, self.points, self.phase if self.laid else None

    def to_dict(self) -> dict[str, object]:
        """Return it as plain data, without what is not known."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Deal:
    """Who is dealt into a hand, and the phases that each of them may lay."""

    rules: Rules
    choices: Mapping[int, tuple[Phase, ...]]
    tiebreak: bool = False
    #: By seat, for how many hands a player has been stuck, if any.
    stuck: Mapping[int, int] = field(default_factory=dict, compare=False)

    def as_stored(self, results: Mapping[int, Result]) -> dict[int, Result]:
        """Return the results without the phases that the replay can work out: those that nobody chose."""
        if self.rules.order.players_choose and not self.tiebreak:
            return dict(results)
        return {seat: replace(result, phase=None) for seat, result in results.items()}


def settle(deal: Deal, entries: Mapping[int, Entry], *, ask: bool = True) -> dict[int, Result]:
    """Return each seat's result for a hand, inferring who went out and who laid where that was not entered.

    Raises `Refused` with every problem that rules out a result, such as a missing player or two who went out.
    With face values, a total that fits both laid and not laid is refused too, unless `ask` is false: it then
    counts as not laid.

    >>> deal = replay_game(CLASSIC, [0, 1, 2], 0, []).deal
    >>> results = settle(deal, {0: Entry(points=0), 1: Entry(cards="3 W"), 2: Entry(points=120)})
    >>> [(result.out, result.laid, result.points) for result in results.values()]
    [(True, True, 0), (False, True, 30), (False, False, 120)]
    """
    results, problems = settle_each(deal, entries, ask=ask)
    if problems:
        raise Refused(*problems)
    return results


def settle_each(
    deal: Deal, entries: Mapping[int, Entry], *, ask: bool = True
) -> tuple[dict[int, Result], list[Problem]]:
    """Return the results that can be worked out, and the problems with the rest."""
    not_in_hand = Problem.of("not_in_hand", N_("This player is not dealt into this hand."))
    results, problems = {}, [not_in_hand.about(seat) for seat in entries if seat not in deal.choices]
    someone_out = any(entry.out for entry in entries.values())
    for seat, choices in deal.choices.items():
        entry = entries.get(seat, Entry())
        try:
            if deal.tiebreak:
                results[seat] = _settle_tied(deal.rules, choices[0], entry, someone_out)
            else:
                results[seat] = _settle_one(deal.rules, choices, entry, someone_out, ask)
        except Refused as refused:
            problems += [problem.about(seat) for problem in refused.problems]
    gone_out = [seat for seat, result in results.items() if result.out]
    problems += [TWO_OUT.about(seat) for seat in gone_out[1:]]
    return results, problems


def infer_laid(rules: Rules, choices: Sequence[Phase], points: int) -> bool | None:
    """Return whether this total means that the phase was laid, or None if it could mean either."""
    unlaid = possible_totals(rules, None)
    fits_laid = any(points in possible_totals(rules, phase) for phase in choices)
    if points in unlaid:
        return None if fits_laid else False
    return fits_laid or points < min(unlaid)


def as_kept(rules: Rules, result: Result) -> Result:
    """Return the result without its points and cards, if these rules keep none."""
    return replace(result, points=0, cards=None) if rules.scoring.recorded(result.points) is None else result


def recount(rules: Rules, result: Result) -> Result:
    """Return the result with its cards counted at these rules' values, which may have been corrected."""
    points = _count_points(rules.values, result.cards) if result.cards else None
    return result if points is None or points == result.points else replace(result, points=points)


@lru_cache(maxsize=4096)
def _count_points(values: Values, cards: str) -> int | None:
    try:
        return values.total(parse_cards(cards))
    except Refused:  # `low` and `high` have no face value
        return None


def _settle_tied(rules: Rules, phase: Phase, entry: Entry, someone_out: bool) -> Result:
    """Return a result for a tie-break. Only who went out is needed, but the rest must not contradict it."""
    cards, melds = _read_cards(entry)
    points = _read_points(rules, entry, cards)
    out = _is_out(entry, points, cards, melds, zero_is_out=not (someone_out or rules.floating))
    return Result(out, out or bool(entry.laid), 0, phase.number)


def _settle_one(rules: Rules, choices: Sequence[Phase], entry: Entry, someone_out: bool, ask: bool) -> Result:
    cards, melds = _read_cards(entry)
    points = _read_points(rules, entry, cards)

    named = [phase for phase in choices if phase.number == entry.phase]
    if entry.phase is not None and not named:
        if rules.order.players_choose and rules.phase(entry.phase):
            message = N_("Phase %(phase)s is already completed, and cannot be completed twice.")
            raise refuse("phase_done", message, phase=entry.phase)
        raise refuse("wrong_phase", N_("That is not the phase this player is on."), phase=entry.phase)
    choices = named or choices

    # Where a card can be worth nothing, a zero beside a named player out is just a total.
    free_cards = someone_out and any(0 in possible_totals(rules, phase) for phase in (None, *choices))
    out = _is_out(entry, points, cards, melds, zero_is_out=not (free_cards or rules.floating))
    if not (out or rules.scoring.is_entered(points, laid_known=entry.laid is not None or bool(melds))):
        raise refuse("player_missing", N_("Nothing is entered for this player yet."))

    laid = True if out or melds else entry.laid
    if laid is None:
        laid = len(cards) < rules.hand_size if cards else infer_laid(rules, choices, points or 0)
    if laid is None:
        laid = bool(named) and rules.order.players_choose
        # With face values most totals fit either way.
        if not laid and ask and rules.values.face and rules.order.must_lay:
            raise refuse(
                "laid_unknown",
                N_("%(points)s points is possible either way. Was the phase laid?"),
                points=points,
            )
    if laid and len(choices) > 1:
        raise refuse("phase_needed", N_("Which phase was laid?"))
    phase = rules.order.phase_played(choices[0], laid=laid)
    result = Result(out, laid, points or 0, phase, format_cards(cards) or None, format_groups(melds) or None)
    return as_kept(rules, result)


def _is_out(
    entry: Entry, points: int | None, cards: list[Card], melds: list[list[Card]], *, zero_is_out: bool
) -> bool:
    out = entry.out
    if out is None:
        out = zero_is_out and points == 0 and not cards and entry.laid is not False
    if out and (points or cards):
        raise Refused(OUT_WITH_POINTS)
    if entry.laid is False and out:
        raise Refused(OUT_NOT_LAID)
    if entry.laid is False and melds:
        raise refuse("melds_not_laid", N_("Melds are entered, so the phase was laid."))
    return out


def _read_points(rules: Rules, entry: Entry, cards: list[Card]) -> int | None:
    points = None if entry.points is None else whole_number("points", entry.points, POINTS)
    if not cards:
        return points
    counted = rules.values.total(cards)
    if points not in (None, counted):
        raise refuse(
            "cards_disagree",
            N_("These cards make %(counted)s points, not %(points)s."),
            counted=counted,
            points=points,
        )
    return counted


def _read_cards(entry: Entry) -> tuple[list[Card], list[list[Card]]]:
    cards, melds, problems = [], [], list[Problem]()
    try:
        cards = parse_cards(entry.cards or "")
    except Refused as refused:
        problems += refused.problems
    try:
        melds = parse_groups(entry.melds or "")
        require_numbers(card for group in melds for card in group)
    except Refused as refused:
        problems += refused.problems
    if problems:
        raise Refused(*problems)
    return cards, melds


def doubt_hand(deal: Deal, results: Mapping[int, Result]) -> list[Problem]:
    """Return a `forceable` problem for each thing in these results that cannot happen under the rules.

    That is an impossible total or count of cards, an illegal meld, more cards than the decks hold, or nobody
    out.

    >>> deal = replay_game(CLASSIC, [0, 1], 0, []).deal
    >>> results = settle(deal, {0: Entry(out=True), 1: Entry(points=400)})
    >>> [(problem.seat, problem.code) for problem in doubt_hand(deal, results)]
    [(1, 'impossible_total')]
    """
    rules = deal.rules
    nobody_out = Problem.of("nobody_out", N_("Nobody went out, and a hand normally ends when somebody does."))
    doubts = [] if any(result.out for result in results.values()) else [nobody_out]
    shown: list[tuple[int, Card]] = []
    totals: dict[int, tuple[int, range]] = {}
    for seat, result in results.items() if not deal.tiebreak else ():
        phase = rules.phase(result.phase) if result.laid else None
        cards, melds = parse_cards(result.cards or ""), parse_groups(result.melds or "")
        shown += [(seat, card) for group in (cards, *melds) for card in group]
        if result.laid and phase is None:
            continue
        if phase and melds:
            # Copies are counted below, over the whole table.
            verdict = check_meld(phase, melds, replace(rules, deck_known=False))
            doubts += [problem.about(seat) for problem in verdict.problems]
        if rules.doubts_counts and not result.out and rules.scoring.recorded(result.points) is not None:
            if doubt := _doubt_leftovers(rules, phase, result.points, len(cards)):
                doubts.append(doubt.about(seat))
            elif not cards:
                totals[seat] = result.points, cards_left(rules, phase)

    known = [card for _, card in shown]
    if surplus := check_copies(known, rules):
        doubts += [replace(problem, seat=shown[problem.cards[-1]][0], cards=()) for problem in surplus]
    elif totals and not fit_together(rules, known, list(totals.values())):
        message = N_("The deck does not hold enough cards for all of these totals at once.")
        doubts.append(Problem.of("totals_beyond_deck", message, seat=max(totals, key=lambda s: totals[s][0])))
    return [replace(doubt, forceable=True) for doubt in doubts]


def _doubt_leftovers(rules: Rules, laid: Phase | None, points: int, held: int) -> Problem | None:
    counts, totals = cards_left(rules, laid), possible_totals(rules, laid)
    phase, most = laid.number if laid else None, counts.stop - 1
    if held:
        return None if held in counts else count_doubt(phase, most).adding(held=held)
    if points in totals:
        return None
    lowest, highest, step = min(totals, default=0), max(totals, default=0), gcd(*totals)
    doubt = total_doubt(phase, most).adding(points=points, lowest=lowest, highest=highest)
    if phase is None and not lowest <= points <= highest:
        message = N_(
            "Without the phase laid, %(most)s cards are left. They make %(lowest)s to %(highest)s points,"
            " so %(points)s is not possible."
        )
    elif phase and most == 0:
        message = N_("Phase %(phase)s takes the whole hand, so no points can be left.")
    elif phase and points == 0:
        message = N_("Only whoever went out can have 0 points.")
    elif phase and step and points % step:
        message = N_("No cards add up to %(points)s points.")
    else:
        return doubt
    return replace(doubt, message=message)


def total_doubt(phase: int | None, most: int) -> Problem:
    """Return why `most` cards, left with this phase laid or with none, cannot make some `points`."""
    laid = Nn_(
        "On Phase %(phase)s only one card can be left, so %(points)s points is not possible.",
        "On Phase %(phase)s at most %(num)s cards can be left, so %(points)s points is not possible.",
        by="most",
    )
    message = laid if phase else N_("No %(most)s cards add up to %(points)s points.")
    return Problem.of("impossible_total", message, phase=phase, most=most)


def count_doubt(phase: int | None, most: int) -> Problem:
    """Return why the cards `held` cannot be left with this phase laid, or with none."""
    laid = Nn_(
        "On Phase %(phase)s only one card can be left, not %(held)s.",
        "On Phase %(phase)s at most %(num)s cards can be left, not %(held)s.",
        by="most",
    )
    message = laid if phase else N_("Without the phase laid, exactly %(most)s cards are left, not %(held)s.")
    return Problem.of("card_count", message, phase=phase, most=most)
