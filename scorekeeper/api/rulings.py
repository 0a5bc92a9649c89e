"""The referee's verdicts as JSON."""

from collections.abc import Iterable, Sequence

from ..models.base import Json
from ..rules.cards import Card, format_cards
from ..rules.groups import LaidGroup
from ..rules.referee import Advice, Draws, Hit, HitStep, LayStep, Step, TableGroup
from ..serving.problems import problems_json
from ..wording.referee import step_words


def cards_json(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]


def groups_json(groups: Sequence[LaidGroup]) -> Json:
    return {
        "groups": [format_cards(group.cards) for group in groups],
        "numbers": [list(group.numbers) for group in groups],
    }


def hits_json(hits: Iterable[Hit]) -> list[Json]:
    return [{"card": str(hit.card), "number": hit.number} for hit in hits]


def advice_json(advice: Advice, table: Sequence[TableGroup]) -> Json:
    plan, discard = advice.plan, advice.discard
    laid = next((step.groups for step in plan.steps if isinstance(step, LayStep)), advice.groups)
    return {
        "can_lay": advice.can_lay,
        "missing": advice.missing,
        **groups_json(laid),
        **_draws_json(advice.draws),
        "discard": {"card": str(discard.card), **_draws_json(discard.draws)} if discard else None,
        "can_go_out": plan.can_go_out,
        "floats": plan.floats,
        "points_left": plan.points_left,
        "cards_left": cards_json(plan.left),
        "plan": [_step_json(step) | {"message": step_words(step, table)} for step in plan.steps],
        "undecided": advice.undecided,
        "exact": advice.exact,
        "problems": problems_json(advice.problems),
    }


def _draws_json(draws: Draws) -> Json:
    return {"helpful": cards_json(draws.helpful), "unseen": draws.unseen, "chance": draws.chance}


def _step_json(step: Step) -> Json:
    if isinstance(step, LayStep):
        return {"action": "lay", **groups_json(step.groups)}
    if isinstance(step, HitStep):
        return {"action": "hit", "group": step.table_index, "hits": hits_json(step.hits)}
    return {"action": "discard", "card": str(step.card)}
