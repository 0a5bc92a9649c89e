"""Reads what was said about a hand from plain data, and judges it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from ..rules.cards import format_cards, format_groups, parse_cards, parse_groups, require_numbers
from ..rules.hands import POINTS, Deal, Entry, Result, doubt_hand, settle_each
from ..rules.options import PHASE_SCHEMA, read_phase
from ..rules.problems import Problem, Refused
from ..rules.ruleset import Rules
from ..rules.shapes import About, read_json

CARDS_SCHEMA = {
    "title": "Cards",
    "type": "string",
    "description": "`7`, `R7`, `7r`, `red 7`, `W`, `wild`, `S`, `skip`, `low` or `high`, in any letter case,"
    " split by spaces or commas. `+` separates groups",
}
CardText = Annotated[str, About(CARDS_SCHEMA)]


@dataclass(frozen=True)
class EntryJson:
    """An `Entry` as it is sent, with a phase that only the game's rules can read."""

    out: bool | None = None
    laid: Annotated[bool | None, "Inferred when left out"] = None
    points: Annotated[int | None, POINTS, "0 alone means out, unless the rules allow floating"] = None
    cards: CardText | None = None
    melds: CardText | None = None
    phase: Annotated[object, About(PHASE_SCHEMA), "The phase laid; required in an any-order game"] = None


def read_entry(data: object, rules: Rules) -> Entry:
    given = read_json(EntryJson, data, "results")
    phase = None if given.phase is None else read_phase(given.phase, rules).number
    return Entry(given.out, given.laid, given.points, given.cards, given.melds, phase)


def read_entries(data: Mapping[int, object], rules: Rules) -> tuple[dict[int, Entry], list[Problem]]:
    """Return the entries that can be read, and the problems with the rest."""
    entries, problems = {}, list[Problem]()
    for seat, given in data.items():
        try:
            entries[seat] = read_entry(given, rules)
        except Refused as refused:
            problems += [problem.about(seat) for problem in refused.problems]
    return entries, problems


def respelled(entry: Entry) -> Entry:
    """Return the entry with its cards in the one spelling that other phones read. Raises `Refused`."""
    cards, melds = parse_cards(entry.cards or ""), parse_groups(entry.melds or "")
    require_numbers(card for group in melds for card in group)
    return replace(
        entry, cards=entry.cards and format_cards(cards), melds=entry.melds and format_groups(melds)
    )


def entry_of(result: Result, rules: Rules) -> Entry:
    """Return what someone would enter to get this result."""
    phase = rules.order.chosen(result.phase)
    if result.out:
        return Entry(out=True, melds=result.melds, phase=phase)
    points = None if result.cards else rules.scoring.recorded(result.points)
    return Entry(laid=result.laid, points=points, cards=result.cards, melds=result.melds, phase=phase)


def judge_entries(
    deal: Deal, given: Mapping[int, object], *, force: bool, problems: tuple[Problem, ...] = ()
) -> dict[int, Result]:
    """Return the hand's results. Raises `Refused` with the caller's `problems` and every other found."""
    entries, unread = read_entries(given, deal.rules)
    results, unsettled = settle_each(deal, entries)
    unread_seats = {problem.seat for problem in unread}
    refusals = [*problems, *unread, *(p for p in unsettled if p.seat not in unread_seats)]
    doubts = [] if force else doubt_hand(deal, results)
    if refusals:
        # Whoever is missing or refused may be the one who went out.
        doubts = [doubt for doubt in doubts if doubt.code != "nobody_out"]
    if refusals or doubts:
        raise Refused(*refusals, *doubts)
    return results
