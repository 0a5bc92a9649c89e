"""The one rules form, for a new game, a saved rule set and a running game alike."""

import secrets
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import flash, render_template, request
from werkzeug.datastructures import MultiDict
from wtforms import BooleanField, Field, StringField
from wtforms.validators import StopValidation
from wtforms.widgets import TextInput

from ...games.rule_sets import rule_sets, save_rule_set
from ...i18n import rulesets as wording
from ...i18n.translate import _
from ...models import Family, RuleSet
from ...rules import ruleset
from ...rules.editions import CLASSIC, EDITIONS
from ...rules.option_kinds import Number, Numbers, OneOf, Switch
from ...rules.options import amend, option_values, read_rules
from ...rules.phases import MAX_GROUPS, Phase
from ...rules.problems import N_, Problem, Refused
from ...rules.referee import generate_phases
from ...rules.ruleset import HAND_SIZES, OPTIONS, Rules
from ..forms import (
    FlagField,
    Form,
    ListField,
    NumberField,
    TextField,
    accepted_by,
    compare_edits,
    digests,
    refusals_on,
)
from .phase_editor import NUMBERS, PhaseList
from .presets import CHIP_LISTS, FIRST, NAMES, SHORT_LISTS, fill_in, phase_value

#: What phases are checked against while the options have errors.
_LARGEST_HAND = replace(CLASSIC, hand_size=HAND_SIZES[-1])


def _only_if(applies: Callable[[Any], bool]) -> Callable[[Any, Field], None]:
    """Return a validator that lets the field hold anything unless `applies` is true of the form."""

    def validate(form: Any, field: Field) -> None:
        if not applies(form):
            field.errors = []
            raise StopValidation

    return validate


def _choice_field(name: str) -> Field:
    # Unlike a RadioField's, the reader's error says what was sent and which choices there are.
    return StringField(validators=[accepted_by(lambda value: read_rules({name: value}))])


def _fields_of(option: Switch | Number | OneOf | Numbers) -> Iterator[tuple[str, Field]]:
    match option:
        case Switch():
            yield option.checkbox, BooleanField()
        case OneOf():
            yield option.name, _choice_field(option.name)
        case Number():
            needed = _only_if(lambda form: not (option.or_face and option.name in form.face.data))
            yield option.name, NumberField(option.label, [needed], allowed=option.allowed, widget=TextInput())
        case Numbers():
            for part in option.parts.values():
                yield from _fields_of(part)


_OPTION_FIELDS = {"edition": _choice_field("edition")} | {
    name: field for option in OPTIONS.values() for name, field in _fields_of(option)
}


class RulesForm(Form):
    """Reads and validates the request when it is made. `rules` is then the result, or None after errors."""

    preset = TextField()
    #: The names of the card values that are ticked as face values.
    face = ListField()
    #: Which list: a key of `SHORT_LISTS`, "first" with the length in `first`, or "own".
    phases = TextField()
    first = NumberField(
        N_("Number of phases"),
        [_only_if(lambda form: form.phases.data not in (*SHORT_LISTS, "own"))],
        allowed=FIRST,
    )
    #: The fields that a change of edition leaves alone.
    own = ListField()
    #: The user chose "Another edition", and is shown the steps.
    guided = FlagField()
    #: A digest of each stored option that the user has seen.
    base = TextField()

    # The phase editor: its rows, the one that is open with its groups, and the generator's length.
    phase = ListField()
    open = TextField()
    kind = ListField()
    size = ListField()
    count = NumberField(
        N_("Number of phases"),
        [_only_if(lambda form: form.phases.data == "own" and "generate" in form.edit.data)],
        allowed=NUMBERS,
        default=len(CLASSIC.phases),
        widget=TextInput(),
    )
    #: The rows of the user's own list, while a preset has taken its place.
    set_aside = ListField()
    #: The buttons pressed since the form was drawn. With any, it is drawn again rather than saved.
    edit = ListField()

    def __init__(self, family: Family, start: Rules, played: Collection[int] = ()) -> None:
        """`played` has the phase numbers that saved hands refer to, which the editor must not reuse."""
        saved = rule_sets(family)
        self.preset_names = {"classic": wording.edition_name("classic")} | {str(s.id): s.name for s in saved}
        presets = {"classic": CLASSIC} | {str(s.id): s.rules for s in saved}
        super().__init__(fill_in(request.form or _draft(), start, presets))
        self.validate()
        self.base.data = self.base.data or digests(option_values(start))
        self.printed = EDITIONS.get(self.edition.data, CLASSIC)
        self.editor = PhaseList(self.phase.data, self.printed, played)
        self.editor.fill(self.open.data, self.kind.data, self.size.data)
        self._options = self._read_options()
        self.rules = self._read_rules(self._options)
        # Of presets with equal rules, the one that was tapped stays lit, or else the family's own.
        preferred = [self.preset.data, *(str(s.id) for s in saved if s.is_default), *presets]
        self.preset.data = next(
            (key for key in preferred if self.rules and presets.get(key) == self.rules), ""
        )

    @property
    def sent(self) -> bool:
        """Whether the user means to go on with these rules."""
        return request.method == "POST" and not self.edit.data

    @property
    def redraw_only(self) -> bool:
        """Whether a script asks for the rules' part of the page alone."""
        return bool(self.edit.data) and "HX-Request" in request.headers

    @property
    def listed(self) -> tuple[Phase, ...]:
        """The phases chosen or, while the form has errors, the edition's."""
        return (self.rules or self.printed).phases

    @property
    def general_errors(self) -> list[str]:
        """The errors that have no text field to stand beside."""
        chips = ("edition", "progress", "phases", "first", *ruleset.NUMBER_OPTIONS)
        return [*self.form_errors, *(error for name in chips for error in self[name].errors)]

    def applied_to(self, current: Rules) -> Rules:
        """Return `current` with the options that the user changed, which keeps another phone's changes.

        Raises `Refused` if their changes do not fit together, and once where both changed one option.
        """
        mine, stored = self.rules or current, option_values(current)
        edited, clashes = compare_edits(self.base.data, option_values(mine), stored)
        rules = amend(current, mine, edited)
        if clashes:
            self.base.data += " " + digests({name: stored[name] for name in clashes})
            message = N_(
                "Another phone has corrected the rules to “%(theirs)s”. With yours they would be “%(mine)s”."
            )
            again = Problem.of("save_again", N_("Save again to keep yours."))
            raise Refused(Problem.of("rules_changed", message, theirs=current, mine=rules), again)
        return rules

    def add_preset(self, saved: RuleSet) -> None:
        """Offer a rule set that was just saved from this form, and show it as chosen."""
        self.preset.data = str(saved.id)
        self.preset_names[self.preset.data] = saved.name

    def draw(self) -> str:
        """Return the HTML of the form's fields."""
        if self.phases.data != "own":
            for row in self.editor.rows:
                row.check(self._options or _LARGEST_HAND)
        elif self._options:
            self.editor.add_odds(self._options)
        self.phase.data = [row.value for row in self.editor.rows]
        shown = {name: _as_sent(self[name]) for name in (*NAMES, "own", "preset", "set_aside")}
        return render_template(
            "setup/rules.html",
            form=self,
            shown=urlencode(shown, doseq=True),
            wording=wording,
            EDITIONS=EDITIONS,
            ruleset=ruleset,
            MAX_GROUPS=MAX_GROUPS,
        )

    def _read_options(self) -> Rules | None:
        """Return the rules with a stand-in phase that fits every hand, or None after errors."""
        if any(self[name].errors for name in _OPTION_FIELDS):
            return None
        options = {name: self._value(option) for name, option in OPTIONS.items()}
        with refusals_on(self):
            return read_rules({"edition": self.edition.data, **options, "phases": ["set2"]})
        return None

    def _value(self, option: Switch | Number | OneOf | Numbers) -> object:
        match option:
            case Switch():
                return option.value(played=self[option.checkbox].data)
            case Numbers():
                return {name: self._value(part) for name, part in option.parts.items()}
            case Number(or_face=True) if option.name in self.face.data:
                return "face"
        return self[option.name].data

    def _read_rules(self, options: Rules | None) -> Rules | None:
        phases = self._own_list(options) if self.phases.data == "own" else self._short_list()
        if options and phases:
            with refusals_on(self.phases):
                return read_rules(replace(options, phases=phases).to_dict())
        return None

    def _short_list(self) -> tuple[Phase, ...] | None:
        part = SHORT_LISTS.get(self.phases.data)
        if part is None:
            if self.first.errors:
                return None
            self.phases.data, part = "first", slice(self.first.data)
        phases = self.printed.phases[part]
        # The editor starts from the list last chosen, unless it holds the user's own work.
        if [row.value for row in self.editor.rows] in [*CHIP_LISTS, []]:
            self.editor = PhaseList(map(phase_value, phases), self.printed)
        return phases

    def _own_list(self, options: Rules | None) -> tuple[Phase, ...] | None:
        edits = self.edit.data
        if "generate" in edits:
            # A random list replaces whatever was done before it.
            edits = edits[len(edits) - edits[::-1].index("generate") :]
            if options and self.count.data and not self.count.errors:
                generated = generate_phases(self.count.data, options, secrets.randbits(32))
                self.editor.refill(rated.phase for rated in generated)
                # The rows that the later buttons name are gone.
                edits = [edit for edit in edits if ":" not in edit]
        with refusals_on(self.phase):
            self.editor.act(edits)
        with refusals_on(self.phase):
            return self.editor.check(options or _LARGEST_HAND)
        return None


for _name, _field in _OPTION_FIELDS.items():
    setattr(RulesForm, _name, _field)


def _draft() -> MultiDict[str, str]:
    """Return the form as the script last noted it in the page's address, so that a reload keeps it."""
    noted = {name: request.args[name] for name in ("shown", "base") if name in request.args}
    return MultiDict([*noted.items(), *parse_qsl(noted.get("shown", ""), keep_blank_values=True)])


def _as_sent(field: Field) -> list[str]:
    """Return what a browser sends for the field if the user leaves it as it is drawn."""
    if isinstance(field, NumberField):
        return (field.raw_data or [""])[:1]
    data = field.data
    return data if isinstance(data, list) else ["y"] * data if isinstance(data, bool) else [data or ""]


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
