"""The referee: what may be hit, what a hand can do, and how likely a phase is.

The examples also use the names of `scorekeeper.rules`. Each answer is the same every time.

>>> (cards,) = read_dictation("three sevens, 4 5 6, 11, 12, wild, skip, 2")
>>> advice = advise(CLASSIC.phase(2), cards, CLASSIC)
>>> advice.can_lay, str(advice.discard.card), advice.plan.points_left
(True, 'S', 20)
"""

from ..phases import GroupKind
from .advice import Advice, advise
from .dictation import LANGUAGES, read_dictation
from .hits import Hit, HitVerdict, check_hit
from .odds import Odds, deal_odds
from .random_phases import RatedPhase, generate_phases
from .solver.draws import Discard, Draws
from .solver.missing import Distance, PartGroup, find_missing
from .solver.plan import DiscardStep, HitStep, LayStep, Plan, Step, phases_made, plan_turn
from .table_groups import MAX_TABLE_GROUPS, TableGroup, read_table, read_table_group, table_group

__all__ = [
    "LANGUAGES",
    "MAX_TABLE_GROUPS",
    "Advice",
    "Discard",
    "DiscardStep",
    "Distance",
    "Draws",
    "GroupKind",
    "Hit",
    "HitStep",
    "HitVerdict",
    "LayStep",
    "Odds",
    "PartGroup",
    "Plan",
    "RatedPhase",
    "Step",
    "TableGroup",
    "advise",
    "check_hit",
    "deal_odds",
    "find_missing",
    "generate_phases",
    "phases_made",
    "plan_turn",
    "read_dictation",
    "read_table",
    "read_table_group",
    "table_group",
]
