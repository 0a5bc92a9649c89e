"""What the screens of a game in progress show, and how they learn that it has changed."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flask import abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..access.doors import Door
from ..games.changes import ENDINGS
from ..games.drafts import draft_of
from ..games.listing import latest_rematch
from ..games.table import Table, load_table
from ..models import Game, db
from ..models.base import Json
from ..rules.cards import parse_groups
from ..rules.events import ChangeEvent
from ..rules.hands import Deal
from ..rules.melds import check_meld
from ..rules.phases import Phase
from ..rules.problems import Problem
from ..rules.ruleset import Rules
from ..rules.state import GameState, PlayedChange
from ..serving.polls import render_once
from ..wording.games import why_won, winners_words
from ..wording.pad import standings_words
from ..wording.problems import describe


def answer_poll(door: Door, render: Callable[[Table], str]) -> ResponseReturnValue:
    if request.args.get("revision") == str(door.revision):
        return "", 204
    subject = request.blueprint, g.game_id, door.revision, door.family_revision
    return render_once(subject, lambda: render(load_table(db.session.get(Game, g.game_id) or abort(404))))


def written_html(table: Table) -> str:
    """For the phone that made a change. The others' polls then find it ready."""
    game = table.game
    return render_once(("table", game.id, game.revision, game.family.revision), lambda: live_html(table))


def live_html(table: Table) -> str:
    return render_template("table/live.html", **live_context(table))


def live_context(table: Table, follow: str = "table.page") -> dict[str, Any]:
    """`follow` is the screen on which to open a rematch."""
    game, state, draft = table.game, table.state, draft_of(table)
    rematch = latest_rematch(game) if state.ended else None
    winners = [table.name(seat) for seat in state.winners]
    data = {
        "revision": game.revision,
        "version": game.version,
        "rules": game.rules_key + str(state.rules.decks),
        "rematch": rematch and url_for(follow, game_id=rematch.id),
        "number": state.next_hand,
        "after": table.newest_hand,
        "last": state.hands[-1].id if state.hands else 0,
        "dealer": state.dealer,
        "tiebreak": bool(state.deal and state.deal.tiebreak),
        "seats": seats_data(table, state.deal) if state.deal else [],
        "draft": draft,
        "melds": _meld_faults(state.deal, draft) if state.deal else {},
        "said": winners_words(winners) if winners else standings_words(state, table.names),
    }
    why = why_won(state, table.names)
    return {"game": game, "table": table, "live": data, "why": why, "ending": _ending(state)}


def seats_data(table: Table, deal: Deal, *, resting: bool = True) -> list[Json]:
    """Those dealt in; with `resting`, also those who only sit this hand out."""
    standings = {standing.seat: standing for standing in table.state.standings}
    last = table.state.hands[-1].results if table.state.hands else {}
    seats = [
        seat
        for seat in dict.fromkeys([*standings, *deal.choices])
        if seat in deal.choices or (resting and standings[seat].sitting_out)
    ]
    return [
        {
            "seat": seat,
            "player": table.players[seat].id,
            "name": table.name(seat),
            "total": standings[seat].total if seat in standings else 0,
            "last": last[seat].points if seat in last else 0,
            "choices": [phase.number for phase in deal.choices.get(seat) or standings[seat].choices],
            "resting": seat not in deal.choices,
        }
        for seat in seats
    ]


def _ending(state: GameState) -> ChangeEvent | None:
    """The change that ended the game, if no hand did."""
    changes = [item.change for item in state.timeline if isinstance(item, PlayedChange) and item.applied]
    return next((change for change in changes if change.kind in ENDINGS), None)


def _meld_faults(deal: Deal, draft: dict[int, Json]) -> dict[int, str]:
    """By seat, what is wrong with the melds entered so far: nothing, if they are legal."""
    faults = {}
    for seat, entry in draft.items():
        phases = [phase for phase in deal.choices[seat] if entry.get("phase") in (None, phase.number)]
        if entry.get("melds") and len(phases) == 1:
            faults[seat] = " ".join(map(describe, _meld_problems(phases[0], entry["melds"], deal.rules)))
    return faults


@lru_cache(maxsize=256)
def _meld_problems(phase: Phase, melds: str, rules: Rules) -> tuple[Problem, ...]:
    return check_meld(phase, parse_groups(melds), rules).problems
