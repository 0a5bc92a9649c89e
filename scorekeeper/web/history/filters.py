"""What the history's pages are narrowed to, as their addresses say it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from flask import request
from sqlalchemy import select

from ...games.cups import cup_name
from ...games.names import clean_text
from ...games.players import roster
from ...history.game_list import YEARS
from ...history.past_games import Scope
from ...i18n.rulesets import rules_name
from ...models import Family, Player, RuleSet, db
from ...rules.problems import N_, quote, refuse
from ...rules.ruleset import Rules, rules_key
from ...rules.shapes import whole_number
from ..access import current_family
from ..http.locale import viewer_zone


def asked_number(name: str, allowed: range) -> int | None:
    text = request.args.get(name, "")
    if not text:
        return None
    return whole_number(name, int(text) if re.fullmatch("[0-9]{1,12}", text) else text, allowed)


def asked_text(name: str, limit: int) -> str:
    return clean_text(name, request.args.get(name, ""), limit)


def asked_cup(name: str = "name") -> str:
    return cup_name(current_family(), request.args.get(name, ""))


def asked_scope() -> Scope:
    year, key = asked_number("year", YEARS), request.args.get("rules") or None
    if key and not re.fullmatch("[0-9a-f]{12}", key):
        raise refuse(
            "no_such_rules_played",
            N_("“%(text)s” names none of the rules that this family has played."),
            text=quote(key),
        )
    # The zone only matters with a year, and without it every viewer shares one answer.
    return Scope(year, viewer_zone(), key) if year else Scope(rules_key=key)


def players_of(family: Family) -> dict[int, Player]:
    return {player.id: player for player in roster(family, retired=True)}


def rules_labels(family: Family, rules: Mapping[str, Rules]) -> dict[str, str]:
    """Return a different name for each set of rules: the family's own, if it has saved them."""
    saved = {}
    for rule_set in db.session.scalars(select(RuleSet).where(RuleSet.family_id == family.id)):
        saved[rules_key(rule_set.rules)] = rule_set.name
    labels, seen = {}, Counter[str]()
    for key in sorted(rules):
        # Games count as alike whatever their number of decks.
        name = saved.get(key) or rules_name(replace(rules[key], decks=1))
        seen[name] += 1
        labels[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return dict(sorted(labels.items(), key=lambda item: item[1]))
