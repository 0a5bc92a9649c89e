"""The referee's routes."""

from ...models.base import Json
from ...rules.phases import GroupKind
from .. import referee
from ..schemas import BOOLEAN, CHANCE, INTEGER, STRING, array_of, described, enum, object_of, or_null, ref
from .operations import Operation, body_of, operation, query_of
from .shared import PROBLEMS

_UNDECIDED = described(BOOLEAN, "The verdict hangs on colours that were not given")
_VERDICT = {"legal": BOOLEAN, "undecided": _UNDECIDED, "problems": PROBLEMS}
_GROUPS = {
    "groups": array_of(ref("Cards")),
    "numbers": described(array_of(array_of(or_null(INTEGER))), "What each card counts as"),
}
_HITS = array_of(object_of(card=STRING, number=or_null(INTEGER)))
_DRAWS = {
    "helpful": described(array_of(STRING), "The cards that lower `missing`"),
    "unseen": described(INTEGER, "How many of them are neither in the hand nor on the table"),
    "chance": described(CHANCE, "That the next unseen card is one of them"),
}
_NOTES = described(
    PROBLEMS,
    "`unusual_count` if the player cannot hold so many cards or so few, and house rules that would matter",
)
_ADVICE = {
    "can_lay": BOOLEAN,
    "missing": described(INTEGER, "The fewest cards still to be drawn"),
    **_GROUPS,
    **_DRAWS,
    "discard": or_null(object_of(card=STRING, **_DRAWS)),
    "can_go_out": BOOLEAN,
    "floats": BOOLEAN,
    "points_left": described(INTEGER, "The least that can remain after laying, hitting and one discard"),
    "cards_left": array_of(STRING),
    "plan": array_of(ref("Step")),
    "undecided": _UNDECIDED,
    "exact": described(BOOLEAN, "False if the search reached its limit"),
    "problems": PROBLEMS,
    "notes": _NOTES,
}
_ODDS = object_of(
    probability=CHANCE,
    exact=BOOLEAN,
    margin=CHANCE,
    phase=STRING,
    cards=INTEGER,
    decks=INTEGER,
    deck_known=BOOLEAN,
)
_BUSY = ("`referee_busy`: too many long questions are waiting; see Retry-After", ref("Error"))
_RUN = {"kind": "run", "cards": "4 W 6 7"}

SCHEMAS = {
    "TableGroup": object_of(kind=enum(GroupKind), cards=ref("Cards")),
    "Step": object_of(
        action=enum(("lay", "hit", "discard")),
        message=STRING,
        optional={
            **_GROUPS,
            "group": described(or_null(INTEGER), "The place in `table` of the group that is hit"),
            "hits": _HITS,
            "card": STRING,
        },
    ),
}


def _check(route: str, name: str, summary: str, body: Json, verdict: Json) -> Operation:
    answers = {200: ("The verdict, also on an illegal play", object_of(**verdict)), 429: _BUSY}
    return operation(route, name, summary, answers, body, key=False)


OPERATIONS = [
    _check(
        "POST /check/points",
        "countPoints",
        "What do these cards cost?",
        body_of(referee.POINTS, cards="11 12 S W 3", rules={"values": {"low": "face"}}),
        {"points": INTEGER, "problems": PROBLEMS},
    ),
    _check(
        "POST /check/meld",
        "checkMeld",
        "Are exactly these cards a lay-down?",
        body_of(referee.MELD, phase=2, cards="4 4 4 8 9 W 11", rules={"natural_per_group": True}),
        {**_VERDICT, **_GROUPS, "notes": _NOTES, "other_phases": array_of(INTEGER)},
    ),
    _check(
        "POST /check/hit",
        "checkHit",
        "Do all of these cards fit on this group?",
        body_of(referee.HIT, group=_RUN, cards="8 9"),
        {**_VERDICT, "accepts": array_of(STRING), "hits": _HITS},
    ),
    _check(
        "POST /check/hand",
        "checkHand",
        "What can this hand do?",
        body_of(referee.HAND, phase=2, cards="7 7 7 1 2 3 4 8 12 W S", laid=False, table=[_RUN]),
        _ADVICE,
    ),
    operation(
        "GET /odds",
        "getOdds",
        "How likely is a deal to hold the phase?",
        {
            200: ("The chance; where it is not `exact`, a seeded estimate with its `margin`", _ODDS),
            429: _BUSY,
        },
        query=query_of(referee.ODDS, phase="6", cards=10, decks=1, rules='{"natural_per_group": true}'),
        key=False,
    ),
]
