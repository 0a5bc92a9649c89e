"""The rules page, for an edition, a saved rule set or one game's rules."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

from flask import Blueprint, abort, render_template, request

from ...games.loading import load_game
from ...games.rule_sets import rule_sets, rules_of, sets_in_own_words
from ...i18n.cards import name_colours_as_in
from ...i18n.referee import how_often, odds_words
from ...i18n.rulebook import chapters
from ...i18n.rulesets import edition_name
from ...models import Game, RuleSet
from ...rules.cards import parse_cards
from ...rules.editions import EDITIONS
from ...rules.options import load_rules, read_rules
from ...rules.phases import Phase
from ...rules.problems import N_, Problem, Refused
from ...rules.referee import Odds, deal_odds
from ...rules.referee.solver.budget import checkpoint
from ...rules.ruleset import NUMBER_OPTIONS, SWITCHES, Rules
from ..access import Role, needs
from ..access.grants import my_families
from ..cards import example
from .rulebook_search import MAX_QUERY_LENGTH, search


class BaseRules(NamedTuple):
    """An edition or a saved rule set, before any changes."""

    name: str
    rules: Rules
    saved: RuleSet | None = None


@dataclass(frozen=True)
class RulesChoice:
    SWITCHES: ClassVar = SWITCHES
    NUMBER_OPTIONS: ClassVar = NUMBER_OPTIONS

    #: By the value of the `rules` field.
    starts: dict[str, BaseRules]
    chosen: str
    rules: Rules
    problems: tuple[Problem, ...] = ()

    @property
    def own(self) -> list[RuleSet]:
        """The rule set that was chosen, if one was."""
        return [saved] if (saved := self.starts[self.chosen].saved) else []

    @property
    def query(self) -> dict[str, Any]:
        """The query of a URL that makes the same choice."""
        rules = self.rules
        if rules == self.starts[self.chosen].rules:
            return {"rules": self.chosen}
        switches = {each.checkbox: each.is_played(rules) for each in SWITCHES.values()}
        return {
            **dict.fromkeys(("rules", "changes"), self.chosen),
            **{name: 1 for name, on in {**switches, "face": rules.values.face}.items() if on},
            "progress": rules.progress.value,
            **{name: getattr(rules, name) for name in reversed(NUMBER_OPTIONS)},
        }


def choose_rules(fields: Mapping[str, str]) -> RulesChoice:
    """Return the rules that the fields choose.

    The field `changes` names the base rules for which the options were filled in. They are ignored once
    `rules` names others.
    """
    starts, default = _base_rules()
    chosen = fields.get("rules", default)
    if chosen not in starts:
        return RulesChoice(
            starts,
            default,
            starts[default].rules,
            (
                Problem(
                    "rules_not_offered",
                    message=N_("Those rules are not on offer here, so the usual ones apply."),
                ),
            ),
        )
    rules = starts[chosen].rules
    try:
        return RulesChoice(
            starts, chosen, _with_changes(rules, fields) if fields.get("changes") == chosen else rules
        )
    except Refused as refused:
        return RulesChoice(starts, chosen, rules, refused.problems)


def _base_rules() -> tuple[dict[str, BaseRules], str]:
    """Return the editions and the family's saved rule sets by key, and the key of the default."""
    starts, default = {key: BaseRules(edition_name(key), rules) for key, rules in EDITIONS.items()}, "classic"
    for family in [family for family in my_families() if not family.deleted_at][:1]:
        for saved in rule_sets(family):
            starts[str(saved.id)] = BaseRules(saved.name, rules_of(saved), saved)
            default = str(saved.id) if saved.is_default else default
    return starts, default


def _with_changes(rules: Rules, fields: Mapping[str, str]) -> Rules:
    data: dict[str, Any] = rules.to_dict()
    for name, switch in SWITCHES.items():
        # Unticking a switch also unticks one that includes it, if the form showed both ticked.
        dropped = (
            switch.includes and f"was_{name}" in fields and SWITCHES[switch.includes].checkbox not in fields
        )
        data[name] = switch.value(played=switch.checkbox in fields and not dropped)
    for name in ("progress", *NUMBER_OPTIONS):
        if given := fields.get(name):
            data[name] = int(given) if given.isdecimal() and len(given) < 9 else given
    if ("face" in fields) != rules.values.face:
        printed = EDITIONS[rules.edition].values
        low, high = ("face", "face") if "face" in fields else (printed.low, printed.high)
        data["values"] |= {"low": low, "high": high}
    return read_rules(data)


bp = Blueprint("rulebook", __name__)

#: How long a page waits for the odds of phases that no edition has. It fetches the rest later.
ODDS_SECONDS = 0.1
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
    table = load_game(game)
    return _show(table.state.rules, sets_in_own_words(game.family, table.state.rules), table=table)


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
    """Return the odds, or None if those of an unprinted phase are not found by this `time.monotonic()`."""
    if phase.groups in _PRINTED:
        return deal_odds(phase, rules)

    def stop_if_late() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    token = checkpoint.set(stop_if_late)
    try:
        return deal_odds(phase, rules)
    except TimeoutError:
        return None
    finally:
        checkpoint.reset(token)


def _show(rules: Rules, own: Sequence[RuleSet], **more: Any) -> str:
    name_colours_as_in(rules)
    book = chapters(rules, own)
    query = request.args.get("q", "")[:MAX_QUERY_LENGTH].strip()
    found = search([entry for chapter in book for entry in chapter.entries], query) if query else None
    odds_of = partial(_odds_if_quick, rules, time.monotonic() + ODDS_SECONDS)
    return render_template(
        "referee/rulebook/page.html",
        rules=rules,
        book=book,
        query=query,
        found=found,
        odds_of=odds_of,
        **more,
    )
