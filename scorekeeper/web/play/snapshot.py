"""A game as data: all that a phone needs to go on scoring without the server."""

from functools import lru_cache

from flask import url_for

from ...access.seats import only_own_cards, seats_freed
from ...games.drafts import draft_of
from ...games.listing import latest_rematch
from ...games.table import Table
from ...models.base import Json
from ...rules.cards import parse_groups
from ...rules.hands import Deal
from ...rules.melds import check_meld
from ...rules.phases import Phase
from ...rules.problems import Problem
from ...rules.ruleset import Rules
from ...rules.state import GameState, PlayedHand, Standing
from ...serving.assets import assets_digest
from ...wording.games import winners_words
from ...wording.pad import standings_words
from ...wording.problems import describe
from ...wording.rulesets import rules_name
from ...wording.translate import _
from .sheet import sheet_columns


def snapshot(table: Table, follow: str = "table.page") -> Json:
    """Return the game as the pad reads it. `follow` is the screen on which to open a rematch."""
    game, state, draft = table.game, table.state, draft_of(table)
    rematch = latest_rematch(game) if state.ended else None
    powers = f"{only_own_cards(game):d}-{seats_freed(game)}"
    winners = [table.name(seat) for seat in state.winners]
    return {
        "revision": game.revision,
        "version": game.version,
        "history": game.family.revision,
        # A page that was made for other rules or powers, or with other scripts, loads again.
        "build": f"{game.rules_key}-{state.rules.decks}-{powers}-{assets_digest()}",
        "rematch": rematch and url_for(follow, game_id=rematch.id),
        "heading": _heading(table),
        "players": [_player(table, seat) for seat in sheet_columns(table)],
        "hands": [_hand(hand) for hand in state.hands],
        "next": _next_deal(state, state.deal) if state.deal else None,
        "draft": draft,
        "melds": _meld_faults(state.deal, draft) if state.deal else {},
        "said": winners_words(winners) if winners else standings_words(state, table.names),
    }


def _heading(table: Table) -> list[str]:
    state = table.state
    if state.deal is None:
        return [_("Result"), rules_name(state.rules)]
    dealer, starter = table.name(state.dealer or 0), table.name(state.starter or 0)
    return [
        _("Tie-break") if state.deal.tiebreak else _("Hand %(number)s", number=state.next_hand),
        _("%(dealer)s deals, %(starter)s starts", dealer=dealer, starter=starter),
    ]


def _player(table: Table, seat: int) -> Json:
    player, standing = table.players[seat], table.state.standing(seat)
    return {
        "seat": seat,
        "id": player.id,
        "name": player.name,
        "colour": player.colour,
        "total": standing.total if standing else None,
    }


def _hand(hand: PlayedHand) -> Json:
    added = hand.counted and not hand.tiebreak
    return {
        "id": hand.id,
        "counted": hand.counted,
        "tiebreak": hand.tiebreak,
        "seats": [
            {"seat": seat, "choices": [phase.number for phase in choices]}
            for seat, choices in hand.deal.choices.items()
        ],
        "results": {
            seat: {"out": result.out, "laid": result.laid, "points": result.points, "phase": result.phase}
            for seat, result in hand.results.items()
        },
        "totals": dict(hand.totals) if added else {},
    }


def _next_deal(state: GameState, deal: Deal) -> Json:
    """Return those dealt in, and those who sit this hand out with the points that costs them."""
    seats = [
        {
            "seat": standing.seat,
            "choices": [phase.number for phase in deal.choices.get(standing.seat, standing.choices)],
            **({} if standing.seat in deal.choices else {"sitsOut": _sit_out_cost(standing)}),
        }
        for standing in state.standings
        if standing.seat in deal.choices or standing.sitting_out
    ]
    return {"seats": seats, "dealer": state.dealer, "tiebreak": deal.tiebreak}


def _sit_out_cost(standing: Standing) -> int | str:
    return "highest" if standing.sits_out_for_highest else standing.sit_out_points


def _meld_faults(deal: Deal, draft: dict[int, Json]) -> dict[int, str]:
    """Return, by seat, what is wrong with the melds entered so far: "" if they are legal."""
    faults = {}
    for seat, entry in draft.items():
        phases = [phase for phase in deal.choices[seat] if entry.get("phase") in (None, phase.number)]
        if entry.get("melds") and len(phases) == 1:
            faults[seat] = " ".join(map(describe, _meld_problems(phases[0], entry["melds"], deal.rules)))
    return faults


@lru_cache(maxsize=256)
def _meld_problems(phase: Phase, melds: str, rules: Rules) -> tuple[Problem, ...]:
    return check_meld(phase, parse_groups(melds), rules).problems
