"""The rules as data, so that the pad can answer a tap without asking the server."""

from dataclasses import asdict
from typing import Any

from flask import url_for
from flask_wtf.csrf import generate_csrf

from ..games.entries import entry_of
from ..games.table import Table
from ..rules.cards import MAX_CARDS
from ..rules.hands import asks_who_laid
from ..rules.phases import parse_phase
from ..rules.state import PlayedHand
from ..rules.totals import possible_totals
from ..wording.cards import phase_words
from ..wording.pad import pad_words

#: Five rows of five, less the key that opens the digits.
TOTAL_KEYS = 24
#: The keys cover what any phase could leave, so that they keep their places from game to game.
_SHORTEST = parse_phase("set2")


def pad_context(table: Table, hand: PlayedHand | None = None) -> dict[str, Any]:
    """For the next hand, or for correcting this one."""
    game, rules = table.game, table.state.rules
    laid = {phase.size: possible_totals(rules, phase) for phase in rules.phases}
    unlaid = possible_totals(rules, None)
    data: dict[str, Any] = {
        "game": game.id,
        "series": game.series,
        "csrf": generate_csrf(),
        "saveUrl": url_for("hands.save", game_id=game.id),
        "draftUrl": url_for("hands.share", game_id=game.id),
        "values": asdict(rules.values),
        "handSize": rules.hand_size,
        "mostCards": MAX_CARDS,
        "progress": rules.progress,
        "order": [phase.number for phase in rules.phases],
        "phases": {phase.number: {"size": phase.size, "words": phase_words(phase)} for phase in rules.phases},
        "laidTotals": {size: sorted(totals) for size, totals in laid.items()},
        "unlaidTotals": sorted(unlaid),
        "asks": asks_who_laid(rules),
        "doubts": rules.deck_known,
        "words": pad_words(),
    }
    if hand:
        data["saveUrl"] = url_for("corrections.correct", game_id=game.id, hand_id=hand.id)
        entries = {seat: entry_of(result, rules) for seat, result in hand.results.items()}
        data["correcting"] = {"hand": hand.id, "entries": entries}
    return {"pad": data, "totals": sorted(unlaid | possible_totals(rules, _SHORTEST))[:TOTAL_KEYS]}
