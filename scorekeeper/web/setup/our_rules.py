"""Saving the rules on a form under a name, without leaving that form."""

from flask import flash

from ...families.rule_sets import save_rule_set
from ...models import Family, RuleSet
from ...rules.ruleset import Rules
from ...wording.translate import _
from ..fields import FlagField, TextField
from ..forms import Form, refusals_on
from .rules_form import RulesForm


class OurRulesForm(Form):
    #: The button.
    save_rules = FlagField()
    rules_name = TextField()
    rules_default = FlagField()
    saved = False

    def save(self, family: Family, rules_form: RulesForm) -> None:
        """Save the rules if they are valid, or leave the reason why not beside the name."""
        if rules_form.rules:
            with refusals_on(self.rules_name):
                saved = self._save(family, rules_form.rules)
                self.saved = True
                rules_form.add_preset(saved)
                flash(_("Saved as “%(name)s”.", name=saved.name))
                # Or going on with other rules would try to save those under this name.
                self.rules_name.data, self.rules_default.data = "", False

    def save_if_named(self, family: Family, rules: Rules) -> None:
        """Save the rules that the form goes on with, if a name or the tick was given. Raises `Refused`."""
        if self.rules_name.data.strip() or self.rules_default.data:
            self._save(family, rules)

    def _save(self, family: Family, rules: Rules) -> RuleSet:
        name = self.rules_name.data.strip() or _("Our rules")
        return save_rule_set(family, name, rules, default=self.rules_default.data)
