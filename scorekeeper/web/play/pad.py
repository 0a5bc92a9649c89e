"""The rules as data, so that the pad can answer a tap without asking the server."""

from dataclasses import asdict, dataclass

from flask import url_for
from flask_wtf.csrf import generate_csrf

from ...games.loading import LoadedGame
from ...i18n.problems import describe
from ...i18n.table import pad_words
from ...rules.cards import MAX_CARDS
from ...rules.deck import cards_left, possible_totals
from ...rules.hands import count_doubt, total_doubt
from ...rules.phases import Phase, parse_phase
from ...rules.ruleset import HOUSE_NUMBERS, SWITCHES, Rules
from ...rules.state import PlayedHand
from ..access import Role, current_role
from ..access.seats import my_seat, only_own_cards, seats_freed
from .hand_form import entries_json, entries_of

#: The keys cover what any phase could leave, so that they keep their places from game to game.
_SHORTEST = parse_phase("set2")


@dataclass(frozen=True)
class Keys:
    """One section of the pad, in rows of five: a key for each of the `totals`, and one for those `beyond`."""

    totals: list[int]
    beyond: int


def pad_context(loaded: LoadedGame, hand: PlayedHand | None = None) -> dict[str, object]:
    """Return what the pad's template needs, for the next hand or for correcting this one."""
    game, rules = loaded.game, loaded.state.rules
    data: dict[str, object] = {
        "game": game.id,
        "series": game.series,
        "csrf": generate_csrf(),
        "urls": {
            "save": url_for("hands.save", game_id=game.id),
            "share": url_for("hands.share", game_id=game.id),
            "join": url_for("hands.join", game_id=game.id),
            "table": url_for("table.page", game_id=game.id),
            "seat": url_for("table.choose_my_seat", game_id=game.id),
        },
        "seat": my_seat(game),
        "ownOnly": only_own_cards(),
        "seatsFreed": seats_freed(game),
        "offersSeat": current_role() is Role.GUEST,
        "rules": _rules_data(rules),
        "keys": {name: asdict(keys) for name, keys in _total_keys(rules).items()},
        "words": pad_words(rules, limited=only_own_cards()),
    }
    if hand:
        data["correcting"] = {"id": hand.id, "entries": entries_json(entries_of(hand))}
    return {"pad": data}


def _total_keys(rules: Rules) -> dict[str, Keys]:
    """Return the keys for who "laid" and who "stays", and the "more" for who laid that can replace those."""
    laid, unlaid = (sorted(possible_totals(rules, phase)) for phase in (_SHORTEST, None))
    if rules.values.face:
        # A whole hand can make too many totals for keys, so they are typed.
        return {"laid": _keys(laid, 4), "stays": Keys([], unlaid[0])}
    first = _keys(laid, 2)
    rest = laid[len(first.totals) :]
    return {"laid": first, "stays": _keys(unlaid, 3)} | ({"more": _keys(rest, 3)} if rest else {})


def _keys(totals: list[int], rows: int) -> Keys:
    shown = totals[: rows * 5 - 1]
    return Keys(shown, totals[len(shown)] if len(totals) > len(shown) else totals[-1] + 1)


def _rules_data(rules: Rules) -> dict[str, object]:
    return {
        "values": asdict(rules.values),
        "mostCards": MAX_CARDS,
        "playersChoose": rules.order.players_choose,
        "mustLay": rules.order.must_lay,
        "ranksByPoints": rules.order.ranks_by_points,
        "order": [phase.number for phase in rules.phases],
        "phases": {phase.number: _leftovers(rules, phase) for phase in rules.phases},
        "unlaid": _leftovers(rules, None),
        "doubts": rules.doubts_counts,
        "house": {name: getattr(rules, name) for name in (*SWITCHES, *HOUSE_NUMBERS)},
    }


def _leftovers(rules: Rules, laid: Phase | None) -> dict[str, object]:
    """Return what a player can be left with, and what to say if they are not."""
    counts, number = cards_left(rules, laid), laid.number if laid else None
    return {
        "totals": sorted(possible_totals(rules, laid)),
        "counts": list(counts),
        "totalDoubt": describe(total_doubt(number, counts.stop - 1).adding(points="{points}")),
        "countDoubt": describe(count_doubt(number, counts.stop - 1).adding(held="{held}")),
    }
