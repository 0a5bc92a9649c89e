"""Rules that a family has saved under a name. A game copies its rules, so nothing here changes a game."""

from sqlalchemy import select

from ..errors import Missing
from ..models import Family, RuleSet, db
from ..rules.editions import CLASSIC
from ..rules.problems import N_, Problem, Refused, refuse
from ..rules.ruleset import Rules, rules_key
from ..storage.transactions import writing
from .names import clean_name, clean_text, name_key

MAX_RULE_SETS = 50
MAX_OWN_RULES = 2000

RULE_SET_NAME_TAKEN = Problem.of("rule_set_name_taken", N_("There is already a rule set called “%(name)s”."))


def rule_sets(family: Family) -> list[RuleSet]:
    """Return the family's saved rule sets: the default first, then by name."""
    saved = db.session.scalars(select(RuleSet).where(RuleSet.family_id == family.id))
    return sorted(saved, key=lambda rule_set: (not rule_set.is_default, name_key(rule_set.name)))


def default_rules(family: Family) -> Rules:
    return next((saved.rules for saved in rule_sets(family) if saved.is_default), CLASSIC)


def find_rule_set(family: Family, rule_set_id: int) -> RuleSet:
    for saved in rule_sets(family):
        if saved.id == rule_set_id:
            return saved
    raise Missing(Problem("no_such_rule_set", message=N_("That rule set has been deleted.")))


def save_rule_set(
    family: Family, name: str, rules: Rules, rule_set_id: int | None = None, *, default: bool = False
) -> RuleSet:
    """Save a new rule set or, with an id, replace that one. Saving the same one twice saves it once."""
    name = clean_name(name)
    if name_key(name) == CLASSIC.edition:
        raise Refused(RULE_SET_NAME_TAKEN.adding(name=name))
    with writing(family):
        others = [saved for saved in rule_sets(family) if saved.id != rule_set_id]
        rule_set = None if rule_set_id is None else find_rule_set(family, rule_set_id)
        if namesake := next((saved for saved in others if name_key(saved.name) == name_key(name)), None):
            if rule_set or namesake.rules != rules:
                raise Refused(RULE_SET_NAME_TAKEN.adding(name=namesake.name))
            rule_set, default = namesake, default or namesake.is_default
        if rule_set is None:
            if len(others) >= MAX_RULE_SETS:
                raise refuse(
                    "too_many_rule_sets",
                    N_("A family can save at most %(limit)s rule sets."),
                    limit=MAX_RULE_SETS,
                )
            rule_set = RuleSet(family_id=family.id)
            db.session.add(rule_set)
        for other in others if default else ():
            other.is_default = False
        rule_set.name, rule_set.rules, rule_set.is_default = name, rules, default
        family.history_changed()
        return rule_set


def choose_default(family: Family, rule_set_id: int | None) -> None:
    """Make this the rule set that new games start with. None goes back to the classic game."""
    with writing(family):
        chosen = None if rule_set_id is None else find_rule_set(family, rule_set_id)
        for saved in rule_sets(family):
            saved.is_default = saved is chosen


def delete_rule_set(family: Family, rule_set_id: int) -> None:
    with writing(family):
        db.session.delete(find_rule_set(family, rule_set_id))
        family.history_changed()


def clean_own_rules(text: str) -> str:
    return clean_text("own_rules", text, MAX_OWN_RULES, lines=True)


def sets_in_own_words(family: Family, rules: Rules) -> list[RuleSet]:
    """Return the rule sets whose own words go with these rules: the equal ones, or else the default."""
    saved = rule_sets(family)
    equal = [each for each in saved if rules_key(each.rules) == rules_key(rules)]
    return [each for each in equal or [each for each in saved if each.is_default] if each.own_rules]
