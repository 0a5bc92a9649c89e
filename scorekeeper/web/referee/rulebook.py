"""The rules page, for an edition, a saved rule set or one game's rules."""

from collections.abc import Sequence
from functools import partial

from flask import Blueprint, abort, render_template, request

from ...games.loading import load_game
from ...games.rule_sets import sets_in_own_words
from ...i18n.cards import name_colours_as_in
from ...i18n.referee import how_often, odds_words
from ...i18n.rulebook import chapters
from ...models import Game, RuleSet
from ...rules.cards import parse_cards
from ...rules.editions import EDITIONS
from ...rules.phases import Phase
from ...rules.referee import Odds, deal_odds
from ...rules.ruleset import Rules
from ..access import Role, needs
from ..cards import example
from .context import choose_rules
from .rulebook_search import MAX_QUERY_LENGTH, search

bp = Blueprint("rulebook", __name__)

_PRINTED = {phase.groups for rules in EDITIONS.values() for phase in rules.phases}

for _function in (example, how_often, odds_words, parse_cards):
    bp.add_app_template_filter(_function)


@bp.get("/rules")
@needs(Role.STRANGER)
def page() -> str:
    choice = choose_rules(request.args)
    return _show(choice.rules, choice.own, choice=choice)


@bp.get("/games/<game_id>/rules")
@needs(Role.VIEWER)
def at_table(game: Game) -> str:
    loaded = load_game(game)
    return _show(loaded.state.rules, sets_in_own_words(game.family, loaded.state.rules), loaded=loaded)


@bp.get("/rules/odds/<int:number>")
@needs(Role.STRANGER)
def odds(number: int) -> str:
    return _show_odds(choose_rules(request.args).rules, number)


@bp.get("/games/<game_id>/rules/odds/<int:number>")
@needs(Role.VIEWER)
def odds_at_table(game: Game, number: int) -> str:
    return _show_odds(game.rules, number)


def _show_odds(rules: Rules, number: int) -> str:
    phase = next((phase for phase in rules.phases if phase.number == number), None) or abort(404)
    return render_template("referee/rulebook/odds.html", odds=deal_odds(phase, rules))


def _odds_if_printed(rules: Rules, phase: Phase) -> Odds | None:
    """Return the odds of an edition's phase. Others can be slow to find, so the page fetches them later."""
    return deal_odds(phase, rules) if phase.groups in _PRINTED else None


def _show(rules: Rules, own: Sequence[RuleSet], **more: object) -> str:
    name_colours_as_in(rules)
    book = chapters(rules, own)
    query = request.args.get("q", "")[:MAX_QUERY_LENGTH].strip()
    found = search([entry for chapter in book for entry in chapter.entries], query) if query else None
    return render_template(
        "referee/rulebook/page.html",
        rules=rules,
        book=book,
        query=query,
        found=found,
        odds_of=partial(_odds_if_printed, rules),
        **more,
    )
