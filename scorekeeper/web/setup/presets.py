"""Fills the rules form from a preset or an edition, and leaves alone what the user has touched."""

from collections.abc import Mapping
from dataclasses import asdict
from urllib.parse import parse_qs

from werkzeug.datastructures import MultiDict

from ...rules.editions import CLASSIC, EDITIONS
from ...rules.option_kinds import Numbers, Switch
from ...rules.phases import Phase
from ...rules.ruleset import OPTIONS, SWITCHES, Rules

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
_SET_BY_EDITION = [name for name in NAMES if name not in ("edition", "phases", "first", "phase", "face")]


def fill_in(sent: MultiDict[str, str], start: Rules, presets: Mapping[str, Rules]) -> MultiDict[str, str]:
    """Return what was sent, with a newly chosen preset or edition filling the fields left alone.

    The hidden field `shown` has the values that were drawn, as a query string. So the form means the same
    whether or not a script has redrawn it since that choice.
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
