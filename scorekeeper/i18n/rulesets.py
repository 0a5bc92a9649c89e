"""Rule sets in a few words."""

from ..rules.editions import EDITIONS, PRINTED
from ..rules.options import included_switches
from ..rules.phases import GroupKind
from ..rules.ruleset import HOUSE_NUMBERS, NUMBER_OPTIONS, SWITCHES, Rules
from .referee import kind_name
from .translate import _, ngettext
from .variants import progress_style


def edition_name(edition: str) -> str:
    return _(PRINTED[edition].name)


def edition_notes(edition: str) -> list[str]:
    """Return what sets the edition apart, and then what is not known about it."""
    return [_(note) for note in PRINTED[edition].notes]


def group_kinds() -> dict[str, str]:
    return {kind.value: kind_name(kind) for kind in GroupKind}


def rules_name(rules: Rules) -> str:
    """Return a name such as "Classic" or "First 5 phases · Any order"."""
    differences = variant_words(rules) + house_rule_words(rules)
    edition = [] if rules.edition == "classic" and differences else [edition_name(rules.edition)]
    return " · ".join(edition + differences)


def rules_summary(rules: Rules) -> str:
    """Return the name with the number of phases, unless it tells that already: "Classic, 10 phases"."""
    if rules.phases != EDITIONS[rules.edition].phases:
        return rules_name(rules)
    return _("%(rules)s, %(count)s phases", rules=rules_name(rules), count=len(rules.phases))


def variant_words(rules: Rules) -> list[str]:
    """Return a few words each for the phases and the order of play, where they differ from the edition's."""
    printed, count = EDITIONS[rules.edition], len(rules.phases)
    words = []
    if rules.phases == printed.phases[1::2]:
        words.append(_("Even phases"))
    elif rules.phases == printed.phases[::2]:
        words.append(_("Odd phases"))
    elif rules.phases != printed.phases[:count]:
        words.append(ngettext("One chosen phase", "%(num)s chosen phases", count))
    elif rules.phases != printed.phases:
        words.append(ngettext("First phase", "First %(num)s phases", count))
    if rules.progress is not printed.progress:
        words.append(progress_style(rules).name())
    return words


def house_rule_words(rules: Rules) -> list[str]:
    """Return a few words for each house rule, and for each number that differs from the edition's."""
    printed, implied = EDITIONS[rules.edition], included_switches(rules)
    words = [
        _(each.label) for each in SWITCHES.values() if each.is_played(rules) and each.name not in implied
    ]
    if rules.values != printed.values:
        words.append(_("Face value") if rules.values.face else _("Own card values"))
    for name, option in (HOUSE_NUMBERS | NUMBER_OPTIONS).items():
        if getattr(rules, name) != getattr(printed, name):
            words.append(_(option.summary, count=getattr(rules, name)))
    return words
