"""The rules page, for any rules or for one game's."""

import time
from functools import partial
from typing import Any

from flask import Blueprint, abort, render_template, request

from ....access import Role, needs
from ....games.table import load_table
from ....models import Game
from ....rules.cards import parse_cards
from ....rules.editions import EDITIONS
from ....rules.phases import Phase
from ....rules.referee import Odds, deal_odds
from ....rules.ruleset import Rules
from ....serving.turns import unless_late
from ....storage.codec import load_rules
from ....wording.cards import name_colours_as_in
from ....wording.referee import how_often, odds_words
from ....wording.rulebook import chapters
from .choice import choose_rules
from .examples import example
from .search import MAX_QUERY_LENGTH, search

bp = Blueprint("rulebook", __name__)

#: How long a page waits for the odds of phases that no edition has. It fetches the rest later.
_ODDS_SECONDS = 0.1
_PRINTED = {phase.groups for rules in EDITIONS.values() for phase in rules.phases}

for _function in (example, how_often, odds_words, parse_cards):
    bp.add_app_template_filter(_function)


@bp.get("/rules")
@needs(Role.STRANGER)
def page() -> str:
    choice = choose_rules(request.args)
    return _show(choice.rules, choice=choice)


@bp.get("/games/<game_id>/rules")
@needs(Role.VIEWER)
def at_table(game: Game) -> str:
    table = load_table(game)
    return _show(table.state.rules, table=table)


@bp.get("/rules/odds/<int:number>")
@needs(Role.STRANGER)
def odds(number: int) -> str:
    return _show_odds(choose_rules(request.args).rules, number)


@bp.get("/games/<game_id>/rules/odds/<int:number>")
@needs(Role.VIEWER)
def odds_at_table(game: Game, number: int) -> str:
    return _show_odds(load_rules(game.rules), number)


def _show_odds(rules: Rules, number: int) -> str:
    phase = next((phase for phase in rules.phases if phase.number == number), None) or abort(404)
    return render_template("referee/rulebook/odds.html", odds=deal_odds(phase, rules))


def _odds_if_quick(rules: Rules, deadline: float, phase: Phase) -> Odds | None:
    search = partial(deal_odds, phase, rules)
    return search() if phase.groups in _PRINTED else unless_late(deadline, search)


def _show(rules: Rules, **more: Any) -> str:
    name_colours_as_in(rules)
    book = chapters(rules)
    query = request.args.get("q", "")[:MAX_QUERY_LENGTH].strip()
    found = search([entry for chapter in book for entry in chapter.entries], query) if query else None
    odds_of = partial(_odds_if_quick, rules, time.monotonic() + _ODDS_SECONDS)
    return render_template(
        "referee/rulebook/page.html",
        rules=rules,
        book=book,
        query=query,
        found=found,
        odds_of=odds_of,
        **more,
    )
