"""What a question to the referee is about: which rules, which phase, and at a table whose cards."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypedDict

from flask import url_for

from ...games.drafts import draft_of
from ...games.loading import NOT_SEATED, LoadedGame
from ...games.rule_sets import rule_sets, sets_in_own_words
from ...i18n.rulesets import edition_name
from ...models import RuleSet
from ...rules.cards import format_cards
from ...rules.editions import EDITIONS
from ...rules.hands import Entry
from ...rules.options import read_phase, read_rules
from ...rules.phases import GroupKind, Phase
from ...rules.problems import N_, Problem, Refused
from ...rules.ruleset import NUMBER_OPTIONS, ORDERS, SWITCHES, Rules
from ..access.grants import my_families
from ..cards import recorded_groups


class BaseRules(NamedTuple):
    """An edition or a saved rule set, before any changes."""

    name: str
    rules: Rules
    saved: RuleSet | None = None


@dataclass(frozen=True)
class RulesChoice:
    SWITCHES: ClassVar = SWITCHES
    ORDERS: ClassVar = ORDERS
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
        message = N_("Those rules are not on offer here, so the usual ones apply.")
        problem = Problem.of("rules_not_offered", message)
        return RulesChoice(starts, default, starts[default].rules, (problem,))
    rules = starts[chosen].rules
    try:
        changed = _with_changes(rules, fields) if fields.get("changes") == chosen else rules
    except Refused as refused:
        return RulesChoice(starts, chosen, rules, refused.problems)
    return RulesChoice(starts, chosen, changed)


def _base_rules() -> tuple[dict[str, BaseRules], str]:
    """Return the editions and the family's saved rule sets by key, and the key of the default."""
    starts, default = {key: BaseRules(edition_name(key), rules) for key, rules in EDITIONS.items()}, "classic"
    for family in [family for family in my_families() if not family.deleted_at][:1]:
        for saved in rule_sets(family):
            starts[str(saved.id)] = BaseRules(saved.name, saved.rules, saved)
            default = str(saved.id) if saved.is_default else default
    return starts, default


def _with_changes(rules: Rules, fields: Mapping[str, str]) -> Rules:
    data = dict[str, object](rules.to_dict())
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
        data["values"] = asdict(rules.values) | {"low": low, "high": high}
    return read_rules(data)


@dataclass(frozen=True)
class RefereeContext:
    rules: Rules
    #: The phase that was asked for. None leaves it to the player's own.
    picked: Phase | None
    problems: tuple[Problem, ...]
    choice: RulesChoice | None = None
    loaded: LoadedGame | None = None
    seat: int | None = None

    @property
    def seats(self) -> Mapping[int, tuple[Phase, ...]]:
        """Who is dealt in, and the phases that each may lay."""
        return self.loaded.state.deal.choices if self.loaded and self.loaded.state.deal else {}

    @property
    def own(self) -> tuple[Phase, ...]:
        """The phases that the chosen player may lay."""
        return () if self.seat is None else self.seats[self.seat]

    @cached_property
    def draft(self) -> dict[int, Entry]:
        return draft_of(self.loaded) if self.loaded else {}

    @property
    def entry(self) -> Entry:
        """What the unfinished hand says of the player."""
        return Entry() if self.seat is None else self.draft.get(self.seat, Entry())

    @property
    def phases(self) -> tuple[Phase, ...]:
        """The phases that the cards may be meant for: several while an any-order player has named none."""
        if self.picked:
            return (self.picked,)
        named = tuple(phase for phase in self.own if phase.number == self.entry.phase)
        return named or self.own or self.rules.phases[:1]

    @property
    def own_rules(self) -> list[RuleSet]:
        if self.loaded:
            return sets_in_own_words(self.loaded.game.family, self.rules)
        return self.choice.own if self.choice else []

    @property
    def address(self) -> str:
        """The URL of the referee's page for this context. It never holds a card."""
        phase = self.picked and (self.picked.number or str(self.picked))
        if self.loaded:
            return url_for("referee.at_table", game_id=self.loaded.game.id, seat=self.seat, phase=phase)
        return url_for("referee.page", phase=phase, **(self.choice.query if self.choice else {}))

    @property
    def rulebook(self) -> str:
        """The URL of the rules page for the same rules."""
        if self.loaded:
            return url_for("rulebook.at_table", game_id=self.loaded.game.id)
        return url_for("rulebook.page", **(self.choice.query if self.choice else {}))


def context_alone(fields: Mapping[str, str]) -> RefereeContext:
    """Return the context that the fields choose when there is no game."""
    choice = choose_rules(fields)
    picked, problems = _picked_phase(fields, choice.rules)
    return RefereeContext(choice.rules, picked, (*choice.problems, *problems), choice)


def context_at(loaded: LoadedGame, fields: Mapping[str, str]) -> RefereeContext:
    """Return the context at a table, for the seat in the fields or else for whoever starts the hand."""
    state = loaded.state
    picked, problems = _picked_phase(fields, state.rules)
    seats = {str(seat): seat for seat in (state.deal.choices if state.deal else ())}
    given = fields.get("seat", "")
    if seats and given and given not in seats:
        problems += (NOT_SEATED,)
    seat = next((seats[key] for key in (given, str(state.starter), *seats) if key in seats), None)
    return RefereeContext(state.rules, picked, problems, loaded=loaded, seat=seat)


def _picked_phase(fields: Mapping[str, str], rules: Rules) -> tuple[Phase | None, tuple[Problem, ...]]:
    try:
        return read_phase(fields["phase"], rules) if fields.get("phase") else None, ()
    except Refused as refused:
        return None, refused.problems


class RecordedGroup(TypedDict):
    """A group on the table, as the page's script takes it."""

    kind: GroupKind
    cards: str
    seat: int
    name: str
    colour: int


def groups_laid(context: RefereeContext) -> list[RecordedGroup]:
    """Return the groups of the melds recorded in the unfinished hand."""
    found = list[RecordedGroup]()
    for seat, choices in context.seats.items():
        entry = context.draft.get(seat, Entry())
        if not entry.melds or not context.loaded:
            continue
        owner = context.loaded.players[seat]
        for laid in recorded_groups(entry.melds, choices, entry.phase, context.rules):
            kind, cards = laid.group.kind, format_cards(laid.cards)
            found.append(
                {"kind": kind, "cards": cards, "seat": seat, "name": owner.name, "colour": owner.colour}
            )
    return found
