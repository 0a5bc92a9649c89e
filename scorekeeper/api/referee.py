"""The referee's routes. They need no key and store nothing."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict, TypeVar

from flask import Blueprint

from ..games.entries import CARDS_SCHEMA, CardText
from ..i18n.cards import name_colours_as_in
from ..i18n.referee import step_words
from ..rules.cards import MAX_CARDS, Card, format_cards, parse_cards, parse_groups
from ..rules.deck import check_copies
from ..rules.editions import CLASSIC
from ..rules.groups import LaidGroup
from ..rules.options import PHASE_SCHEMA, RulesField, load_rules, read_phase, read_rules
from ..rules.phases import GroupKind, Phase
from ..rules.problems import Refused
from ..rules.referee import (
    Draws,
    Hit,
    HitStep,
    LayStep,
    Step,
    TableGroup,
    check_hit,
    deal_odds,
    read_table,
    read_table_group,
)
from ..rules.ruleset import DECKS, Rules
from ..rules.rulings import rule_on_hand, rule_on_meld
from ..rules.shapes import EXPECTED_OBJECT, About, Plain, shape_of, text
from ..web.access import Role, needs
from ..web.http.bodies import json_body, json_object, read_body, read_query
from ..web.http.errors import HTTPError, ProblemJson, problems_json
from .openapi import Operation

bp = Blueprint("api_referee", __name__)

Question = TypeVar("Question")
#: Three whole decks are 324 cards.
MAX_CARDS_COUNTED = 400


def _read_question(cls: type[Question]) -> Question:
    """Return the body. From here on, colours are named as its edition prints them."""
    name_colours_as_in(_rules_in_body() or CLASSIC)
    return read_body(cls)


def _rules_in_body() -> Rules | None:
    """Return the rules under which the other fields are read, or None if their own field refuses them."""
    with suppress(Refused):
        return load_rules(json_body().get("rules"))
    return None


def _read_phase(_name: str, value: object) -> Phase | None:
    # Rules that are refused have no phases, and to blame the phase as well would mislead.
    rules = _rules_in_body()
    return read_phase(value, rules) if rules else None


def _read_group(name: str, value: object) -> TableGroup:
    rules = _rules_in_body() or CLASSIC
    return read_table_group(value, rules, name, phases=rules.phases)


def _read_table(_name: str, value: object) -> tuple[TableGroup, ...]:
    rules = _rules_in_body() or CLASSIC
    phases = rules.phases
    # The phase asked about may be on no list. If it cannot be read, its own field says so.
    with suppress(Refused):
        phases += (read_phase(json_body().get("phase"), rules),)
    return read_table(value, rules, phases=phases)


def _read_json_text(name: str, value: str) -> Mapping[str, object]:
    try:
        return json_object(value, name)
    except HTTPError:
        raise Refused(EXPECTED_OBJECT.adding(field=name)) from None


@dataclass(frozen=True)
class GroupJson:
    """A group on the table as it is sent. The rules read it, since its least length depends on the phases."""

    kind: GroupKind
    cards: CardText


_GROUP_SCHEMA = {"title": "TableGroup", **shape_of(GroupJson).schema()}
PhaseField = Annotated[Phase, Plain(_read_phase, PHASE_SCHEMA)]
Cards = Annotated[list[Card], Plain(lambda name, value: parse_cards(text(name, value)), CARDS_SCHEMA)]
Chance = Annotated[float, About({"minimum": 0, "maximum": 1})]
Undecided = Annotated[bool, "The verdict hangs on colours that were not given"]
Notes = Annotated[
    list[ProblemJson],
    "`unusual_count` if the player cannot hold so many cards or so few, and house rules that would matter",
]
Numbers = Annotated[
    list[list[Annotated[object, About({"type": ["integer", "null"]})]]], "What each card counts as"
]


@dataclass(frozen=True)
class PointsQuestion:
    cards: Annotated[
        list[Card], Plain(lambda name, value: parse_cards(text(name, value), MAX_CARDS_COUNTED), CARDS_SCHEMA)
    ]
    rules: RulesField = CLASSIC


@dataclass(frozen=True)
class MeldQuestion:
    phase: PhaseField
    cards: Annotated[
        list[list[Card]], Plain(lambda name, value: parse_groups(text(name, value)), CARDS_SCHEMA)
    ]
    rules: RulesField = CLASSIC


@dataclass(frozen=True)
class HitQuestion:
    group: Annotated[TableGroup, Plain(_read_group, _GROUP_SCHEMA)]
    cards: Cards
    rules: RulesField = CLASSIC


@dataclass(frozen=True)
class HandQuestion:
    phase: PhaseField
    cards: Cards
    laid: bool = False
    table: Annotated[
        tuple[TableGroup, ...], Plain(_read_table, {"type": "array", "items": _GROUP_SCHEMA})
    ] = ()
    rules: RulesField = CLASSIC


@dataclass(frozen=True)
class OddsQuestion:
    phase: Annotated[str, "Its number or its groups"]
    cards: Annotated[int | None, range(1, MAX_CARDS + 1)] = None
    decks: Annotated[int | None, DECKS] = None
    rules: Annotated[
        Mapping[str, object] | None, Plain(_read_json_text, {"type": "string"}), "Rules as JSON"
    ] = None


class PointsJson(TypedDict):
    points: int
    problems: list[ProblemJson]


class GroupsJson(TypedDict):
    groups: list[CardText]
    numbers: Numbers


class MeldVerdictJson(GroupsJson):
    legal: bool
    undecided: Undecided
    problems: list[ProblemJson]
    notes: Notes
    other_phases: list[int]


class HitJson(TypedDict):
    card: str
    number: int | None


class HitVerdictJson(TypedDict):
    legal: bool
    undecided: Undecided
    accepts: list[str]
    hits: list[HitJson]
    problems: list[ProblemJson]


class DrawsJson(TypedDict):
    helpful: Annotated[list[str], "The cards that lower `missing`"]
    unseen: Annotated[int, "How many of them are neither in the hand nor on the table"]
    chance: Annotated[Chance, "That the next unseen card is one of them"]


class DiscardJson(DrawsJson):
    card: str


class StepJson(TypedDict):
    action: Literal["lay", "hit", "discard"]
    message: str
    groups: NotRequired[list[CardText]]
    numbers: NotRequired[Numbers]
    group: NotRequired[Annotated[int | None, "The place in `table` of the group that is hit"]]
    hits: NotRequired[list[HitJson]]
    card: NotRequired[str]


class AdviceJson(GroupsJson, DrawsJson):
    can_lay: bool
    missing: Annotated[int, "The fewest cards still to be drawn"]
    discard: DiscardJson | None
    can_go_out: bool
    floats: bool
    points_left: Annotated[int, "The least that can remain after laying, hitting and one discard"]
    cards_left: list[str]
    plan: list[StepJson]
    undecided: Undecided
    exact: Annotated[bool, "False if the search reached its limit"]
    problems: list[ProblemJson]
    notes: Notes


class OddsJson(TypedDict):
    probability: Chance
    exact: bool
    margin: Chance
    phase: str
    cards: int
    decks: int
    deck_known: bool


_RUN = {"kind": "run", "cards": "4 W 6 7"}


def _check(name: str, question: type, answer: type, **example: object) -> Operation:
    return Operation(
        name, answer, {200: "The verdict, also on an illegal play"}, question, None, example, [429]
    )


@bp.post("/check/points")
@needs(Role.STRANGER)
@_check("countPoints", PointsQuestion, PointsJson, cards="11 12 S W 3", rules={"values": {"low": "face"}})
def points() -> PointsJson:
    """What do these cards cost?"""
    asked = _read_question(PointsQuestion)
    problems = check_copies(asked.cards, asked.rules)
    return {"points": asked.rules.values.total(asked.cards), "problems": problems_json(problems)}


@bp.post("/check/meld")
@needs(Role.STRANGER)
@_check("checkMeld", MeldQuestion, MeldVerdictJson, phase=2, cards="4 4 4 8 9 W 11")
def meld() -> MeldVerdictJson:
    """Are exactly these cards a lay-down?"""
    asked = _read_question(MeldQuestion)
    ruling = rule_on_meld(asked.phase, asked.cards, asked.rules)
    return {
        "legal": ruling.verdict.legal,
        "undecided": ruling.verdict.undecided,
        **_groups_json(ruling.verdict.groups),
        "problems": problems_json(ruling.verdict.problems),
        "notes": problems_json(ruling.miscount + ruling.remarks),
        "other_phases": [other.number for other in ruling.other_phases],
    }


@bp.post("/check/hit")
@needs(Role.STRANGER)
@_check("checkHit", HitQuestion, HitVerdictJson, group=_RUN, cards="8 9")
def hit() -> HitVerdictJson:
    """Do all of these cards fit on this group?"""
    asked = _read_question(HitQuestion)
    verdict = check_hit(asked.group, asked.cards, asked.rules)
    return {
        "legal": verdict.legal,
        "undecided": verdict.undecided,
        "accepts": list(map(str, asked.group.accepts)),
        "hits": _hits_json(verdict.hits),
        "problems": problems_json(verdict.problems),
    }


@bp.post("/check/hand")
@needs(Role.STRANGER)
@_check("checkHand", HandQuestion, AdviceJson, phase=2, cards="7 7 7 1 2 3 4 8 12 W S", table=[_RUN])
def hand() -> AdviceJson:
    """What can this hand do?"""
    asked = _read_question(HandQuestion)
    ruling = rule_on_hand(asked.phase, asked.cards, asked.table, asked.rules, laid=asked.laid)
    advice, plan, discard = ruling.advice, ruling.advice.plan, ruling.advice.discard
    laid = next((step.groups for step in plan.steps if isinstance(step, LayStep)), advice.groups)
    return {
        "can_lay": advice.can_lay,
        "missing": advice.missing,
        **_groups_json(laid),
        **_draws_json(advice.draws),
        "discard": {"card": str(discard.card), **_draws_json(discard.draws)} if discard else None,
        "can_go_out": plan.can_go_out,
        "floats": plan.floats,
        "points_left": plan.points_left,
        "cards_left": list(map(str, plan.left)),
        "plan": [_step_json(step, step_words(step, asked.table)) for step in plan.steps],
        "undecided": advice.undecided,
        "exact": advice.exact,
        "problems": problems_json(advice.problems),
        "notes": problems_json(ruling.miscount + ruling.remarks),
    }


@bp.get("/odds")
@needs(Role.STRANGER)
@Operation(
    "getOdds",
    OddsJson,
    {200: "The chance; where it is not `exact`, a seeded estimate with its `margin`"},
    query=OddsQuestion,
    example={"phase": "6", "cards": 10, "decks": 1, "rules": '{"natural_per_group": true}'},
    errors=[429],
)
def odds() -> OddsJson:
    """How likely is a deal to hold the phase?"""
    asked = read_query(OddsQuestion, refuse_unknown=True)
    rules = read_rules({**(asked.rules or {}), **({"decks": asked.decks} if asked.decks else {})})
    # A `+` that was not escaped arrives as a space.
    phase = read_phase("+".join(asked.phase.replace("+", " ").split()), rules)
    cards = asked.cards or rules.hand_size
    found = deal_odds(phase, rules, cards)
    return {
        "probability": _rounded(found.probability),
        "exact": found.exact,
        "margin": found.margin,
        "phase": str(phase),
        "cards": cards,
        "decks": rules.decks,
        "deck_known": rules.deck_known,
    }


def _rounded(probability: float) -> float:
    """Return six decimal places, or four figures of a chance too small to show in those."""
    return round(probability, 6) if probability >= 0.001 else float(f"{probability:.4g}")


def _groups_json(groups: Sequence[LaidGroup]) -> GroupsJson:
    return {
        "groups": [format_cards(group.cards) for group in groups],
        "numbers": [list(group.numbers) for group in groups],
    }


def _hits_json(hits: Iterable[Hit]) -> list[HitJson]:
    return [{"card": str(hit.card), "number": hit.number} for hit in hits]


def _draws_json(draws: Draws) -> DrawsJson:
    return {"helpful": list(map(str, draws.helpful)), "unseen": draws.unseen, "chance": draws.chance}


def _step_json(step: Step, message: str) -> StepJson:
    if isinstance(step, LayStep):
        laid = _groups_json(step.groups)
        return {"action": "lay", "groups": laid["groups"], "numbers": laid["numbers"], "message": message}
    if isinstance(step, HitStep):
        return {"action": "hit", "group": step.table_index, "hits": _hits_json(step.hits), "message": message}
    return {"action": "discard", "card": str(step.card), "message": message}
