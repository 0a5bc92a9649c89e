"""The form fields of the options, and rules as their values."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import parse_qs, urlencode

from werkzeug.datastructures import MultiDict
from wtforms import BooleanField, Field, StringField
from wtforms.validators import StopValidation
from wtforms.widgets import TextInput

from ...rules.editions import CLASSIC, EDITIONS
from ...rules.option_kinds import Number, Numbers, OneOf, Switch
from ...rules.options import read_rules
from ...rules.phases import Phase
from ...rules.ruleset import OPTIONS, SWITCHES, Rules
from ..forms import Form, ListField, NumberField, accepted_by


class OptionsForm(Form):
    """A field for the edition, and one for each option or part of an option."""

    #: The names of the card values that are ticked as face values.
    face = ListField()

    def option_data(self) -> dict[str, Any] | None:
        """Return the options as `read_rules` takes them, or None if validation faulted any."""
        if any(self[name].errors for name in OPTION_FIELDS):
            return None
        return {"edition": self.edition.data} | {name: self._value(each) for name, each in OPTIONS.items()}

    def _value(self, option: Switch | Number | OneOf | Numbers) -> object:
        match option:
            case Switch():
                return option.value(played=self[option.checkbox].data)
            case Numbers():
                return {name: self._value(part) for name, part in option.parts.items()}
            case Number(or_face=True) if option.name in self.face.data:
                return "face"
        return self[option.name].data


def only_if(applies: Callable[[Any], bool]) -> Callable[[Any, Field], None]:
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
            needed = only_if(lambda form: not (option.or_face and option.name in form.face.data))
            yield option.name, NumberField(option.label, [needed], allowed=option.allowed, widget=TextInput())
        case Numbers():
            for part in option.parts.values():
                yield from _fields_of(part)


OPTION_FIELDS = {"edition": _choice_field("edition")} | {
    name: field for option in OPTIONS.values() for name, field in _fields_of(option)
}
for _name, _field in OPTION_FIELDS.items():
    setattr(OptionsForm, _name, _field)


FieldValues = dict[str, list[str]]

#: The parts of an edition's list that one tap chooses.
SHORT_LISTS = {
    "all": slice(None),
    "first5": slice(5),
    "first7": slice(7),
    "even": slice(1, None, 2),
    "odd": slice(0, None, 2),
}
FIRST = range(1, len(CLASSIC.phases))
_USUAL_FIRST = 3
_SET_BY_EDITION = [name for name in OPTION_FIELDS if name != "edition"]


def phase_value(phase: Phase) -> str:
    return f"{phase.number}:{phase}"


#: Every list that a chip gives, as the editor holds it.
CHIP_LISTS = [
    [phase_value(phase) for phase in edition.phases[part]]
    for edition in EDITIONS.values()
    for part in [*SHORT_LISTS.values(), *map(slice, FIRST)]
]


def _short_list(phases: tuple[Phase, ...], edition: Rules) -> str:
    """Return the chip that gives these phases."""
    named = [name for name, part in SHORT_LISTS.items() if edition.phases[part] == phases]
    return named[0] if named else "first" if edition.phases[: len(phases)] == phases else "own"


def field_values(rules: Rules) -> FieldValues:
    """Return what the form sends for these rules."""
    edition = EDITIONS[rules.edition]
    chip = _short_list(rules.phases, edition)
    values = {
        "edition": [rules.edition],
        "phases": [chip],
        "first": [str(len(rules.phases) if chip == "first" else _USUAL_FIRST)],
        "phase": [phase_value(phase) for phase in rules.phases],
        "face": [],
    }
    for name, option in OPTIONS.items():
        if isinstance(option, Switch):
            values[option.checkbox] = ["y"] * option.is_played(rules)
        elif isinstance(option, Numbers):
            printed = asdict(getattr(edition, name))
            for part, value in asdict(getattr(rules, name)).items():
                values[part] = [str(printed[part] if value == "face" else value)]
                values["face"] += [part] * (value == "face")
        else:
            values[name] = [str(getattr(rules, name))]
    return values


NAMES = tuple(field_values(CLASSIC))


def encode_shown(values: FieldValues) -> str:
    """Return the hidden field `shown`, from which `merge` tells what the user has touched."""
    return urlencode(values, doseq=True)


def merge(sent: MultiDict[str, str], start: Rules, presets: Mapping[str, Rules]) -> MultiDict[str, str]:
    """Return what was sent, with a newly chosen preset or edition filling the fields left alone.

    So the form means the same whether or not a script has redrawn it since that choice.
    """
    if "shown" in sent:
        shown = parse_qs(sent["shown"], keep_blank_values=True)
        values = {name: sent.getlist(name) for name in NAMES}
    else:
        shown = field_values(start)
        values = {name: sent.getlist(name) or shown[name] for name in NAMES}
    touched = {name for name in NAMES if values[name] != shown.get(name, [])}
    merged = MultiDict(sent)
    if (preset := sent.get("preset", "")) in presets and [preset] != shown.get("preset"):
        ready_made = [[], *CHIP_LISTS, *(field_values(rules)["phase"] for rules in presets.values())]
        if values["phase"] not in ready_made:
            merged.setlist("set_aside", values["phase"])
        shown = field_values(presets[preset])
        values = {name: values[name] if name in touched else shown[name] for name in NAMES}
        merged.poplist("open")
    if "restore" in sent.getlist("edit") or ("phases" in touched and values["phases"] == ["own"]):
        values |= {"phases": ["own"], "phase": merged.poplist("set_aside") or values["phase"]}
    for switch in SWITCHES.values():
        if switch.includes and values[switch.checkbox]:
            # Unticking a switch also unticks one that includes it.
            included = SWITCHES[switch.includes].checkbox
            unticked = included in touched and not values[included] and switch.checkbox not in touched
            values[switch.checkbox] = values[included] = [] if unticked else ["y"]
    before, now = (EDITIONS.get("".join(side.get("edition", ()))) for side in (shown, values))
    if before and now:
        old, new = field_values(before), field_values(now)
        # A value of the user's own is remembered, since an edition on the way may happen to share it.
        remembered = set(shown.get("own", ())) - touched
        own = [name for name in _SET_BY_EDITION if name in remembered or values[name] != old[name]]
        values |= {name: new[name] for name in _SET_BY_EDITION if name not in touched and name not in own}
        merged.setlist("own", own)
    if "another" in sent.getlist("edit"):
        # An edition without a preset: the user copies its phases and values, and its deck is not known.
        values |= {"edition": [CLASSIC.edition], "phases": ["own"], SWITCHES["check_counts"].checkbox: ["y"]}
        merged["guided"] = "y"
    for name, given in values.items():
        merged.setlist(name, given)
    return merged
