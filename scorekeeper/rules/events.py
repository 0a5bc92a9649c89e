"""What can happen in a game. A game is its seats and a list of these, in order.

Each kind of change declares its fields here, once. Its stored form, its line in an export, its body in the
API, its form and its words follow from that.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self, cast

from .hands import POINTS, Result
from .options import AMENDABLE, PhaseNumber, RulesField
from .problems import N_, Problem, Refused, quote
from .ruleset import DECKS, MAX_PHASES, MAX_PLAYERS, MIN_PLAYERS
from .seating import Reason, Seating, SeatState, Status
from .shapes import (
    About,
    Context,
    Dialect,
    Key,
    ListOf,
    Schema,
    Shape,
    as_list,
    as_object,
    one_of,
    read_json,
    record_of,
    text,
    whole_number,
    write_json,
)

TOTALS = range(100 * POINTS.stop)
#: Fewer is better, so a bonus, or a head start for a child, can take a total below zero.
SIGNED_TOTALS = range(1 - TOTALS.stop, TOTALS.stop)
ADJUSTMENTS = range(1 - POINTS.stop, POINTS.stop)
MAX_ADJUSTMENT_NOTE = 60
MAX_NAME = 40
SEAT_NUMBERS = range(10_000)

SAME_PLAYER = Problem.of(
    "same_player", N_("%(player)s is listed twice. Two people need two different names.")
)
UNKNOWN_PLAYER = Problem.of("unknown_player", N_("“%(player)s” is not in this game."))


@dataclass(frozen=True)
class SeatShape(Shape):
    """A seat: its number in storage and in forms, and its player's name elsewhere."""

    #: The player may be someone who has no seat yet.
    new: bool = False

    def read(self, name: str, value: object, context: Context) -> int:
        if context.names:
            return context.names.seat(text(name, value), new=self.new)
        return whole_number(name, value, SEAT_NUMBERS)

    def write(self, value: int, context: Context) -> object:
        return context.names.name(value) if context.names else value

    def schema(self) -> Schema:
        return {"type": "string", "minLength": 1, "maxLength": MAX_NAME}


@dataclass(frozen=True)
class PerSeat(Shape):
    """A number for each seat of the first deal: a list in storage, and by name in a file."""

    allowed: range

    def read(self, name: str, value: object, context: Context) -> tuple[int, ...]:
        if context.names:
            given = read_by_seat(name, value, context)
            value = [given.get(seat) for seat in context.names.first_seats if given]
        return tuple(whole_number(name, each, self.allowed) for each in as_list(name, value))

    def write(self, value: Sequence[int], context: Context) -> object:
        names = context.names
        return dict(zip(map(names.name, names.first_seats), value, strict=False)) if names else list(value)


def read_by_seat(name: str, value: object, context: Context) -> dict[int, object]:
    """Return the values of an object whose keys are players. Raises `Refused` if one is there twice."""
    found = dict[int, object]()
    for player, given in as_object(name, value).items():
        if (seat := SeatShape().read("player", player, context)) in found:
            raise Refused(SAME_PLAYER.adding(player=quote(player)))
        found[seat] = given
    return found


Player = Annotated[int, SeatShape(), Key(api="player", file="player")]
Newcomer = Annotated[int, SeatShape(new=True), Key(api="player", file="player")]
Players = Annotated[tuple[int, ...], ListOf(SeatShape())]
#: The table may name the phase to start on, which is stored as those before it.
StartsOn = Annotated[PhaseNumber | None, Key(file="", stored="", label=N_("Phase"))]
Missed = Annotated[
    int | None,
    TOTALS,
    Key(label=N_("Points")),
    "In ten hands, what the missed hands cost. Left out: the highest of each",
]
_TOTAL = Key(api="total", label=N_("Points"))
_NOT_ASKED = Key(api="")


@dataclass(frozen=True)
class HandEvent:
    """A hand that was played, with each seat's result. `id` tells it from the game's other events."""

    id: int
    results: Mapping[int, Result]
    tiebreak: bool = False


class ChangeKind(StrEnum):
    """What can happen between hands."""

    JOIN = "join"
    SIT_OUT = "sit_out"
    LEAVE = "leave"
    TAKE_OVER = "take_over"
    RESEAT = "reseat"
    DEALER = "dealer"
    RULES = "rules"
    SHARE = "share"
    END = "end"
    ABANDON = "abandon"
    TOTALS = "totals"
    HEAD_START = "head_start"
    ADJUST = "adjust"


#: The kind and the id stand beside a change's JSON, not in it.
_APART = Key(api="", file="", stored="")
Kind = Annotated[ChangeKind, _APART]


@dataclass(frozen=True)
class ChangeEvent:
    """Something that happened between hands. `ChangeEvent(kind, ...)` makes one of that kind's class."""

    #: Its line on the score sheet, with its fields as placeholders.
    line: ClassVar[str]
    #: Guests neither make it nor take it back.
    members_only: ClassVar[bool] = False
    #: The fields that the replay works out where they are None.
    derivable: ClassVar[tuple[str, ...]] = ()

    kind: Kind
    id: Annotated[int, _APART] = 0

    def __new__(cls, kind: str = "", *_: object, **__: object) -> Self:
        return cast(Self, object.__new__(CHANGES[ChangeKind(kind)] if cls is ChangeEvent else cls))

    @property
    def subject(self) -> int | None:
        """The seat that it is about, if that is one."""
        return getattr(self, "seat", None)

    def wording(self) -> str:
        """Return the `line`, or another that fits these values better."""
        return self.line

    def apply(self, seating: Seating) -> Self | None:
        """Make the change, and return it with what the replay worked out. None: it has nothing to act on."""
        raise NotImplementedError

    def seat_fields(self) -> dict[str, bool]:
        """Return the names of the fields that hold a seat or several, and whether each is required."""
        members = record_of(type(self), Dialect.STORED).members.values()
        return {each.attribute: each.required for each in members if holds_seats(each.shape)}

    def reseated(self, new_seat: Callable[[int], int | None]) -> Self | None:
        """Return the change with other numbers for its seats, or None if one that it needs gets none."""
        moved = dict[str, Any]()
        for name, required in self.seat_fields().items():
            value = getattr(self, name)
            if isinstance(value, tuple):
                moved[name] = tuple(seat for seat in map(new_seat, value) if seat is not None)
            elif value is not None:
                moved[name] = new_seat(value)
                if required and moved[name] is None:
                    return None
        return replace(self, **moved)


def holds_seats(shape: Shape) -> bool:
    if isinstance(shape, About | ListOf):
        return holds_seats(shape.inner if isinstance(shape, About) else shape.item)
    return isinstance(shape, SeatShape)


@dataclass(frozen=True)
class SeatChange(ChangeEvent):
    """A change to who plays the next hand, and where."""

    _: KW_ONLY
    #: How many undone hands have to be saved again before this takes effect.
    waits: Annotated[int, _NOT_ASKED] = 0


@dataclass(frozen=True)
class Join(SeatChange):
    """Someone sits down, level with the last player, or comes back to where their own hands put them."""

    line = N_("%(seat)s joined with %(points)s points")
    derivable = ("completed", "points")

    kind: Kind = ChangeKind.JOIN
    _: KW_ONLY
    seat: Newcomer
    other: Annotated[int | None, SeatShape(), Key(api="after"), "Whom the newcomer sits after"] = None
    phase: StartsOn = None
    completed: tuple[PhaseNumber, ...] | None = None
    points: Annotated[
        int | None,
        SIGNED_TOTALS,
        _TOTAL,
        "Left out: level with the last player, or their own if they come back",
    ] = None
    missed: Missed = None
    #: Corrects the rules in the same step.
    decks: Annotated[int | None, DECKS, Key(file="", stored="", label=N_("Decks"))] = None

    def wording(self) -> str:
        if self.missed:
            return N_("%(seat)s came back, with %(missed)s points for the missed hands")
        if self.missed is not None:
            return N_("%(seat)s came back")
        return N_("%(seat)s joined") if self.points is None else self.line

    def apply(self, seating: Seating) -> Self | None:
        if seating.seated(self.seat):
            return None
        if player := seating.find(self.seat):
            cost = seating.reoccupy(player, self.missed)
        else:
            last = max(seating.present, key=seating.progress_key)
            player, cost = SeatState(self.seat, list(last.completed), last.total), None
        if self.completed is not None:
            seating.place(player, self.completed)
        if self.points is not None:
            player.total, cost = seating.rules.scoring.counted(self.points), None
        neighbour = seating.find(self.other)
        if neighbour is not player and (neighbour or player not in seating.seats):
            seating.seats = [other for other in seating.seats if other is not player]
            seating.seats.insert(
                seating.seats.index(neighbour) + 1 if neighbour else len(seating.seats), player
            )
        return replace(self, completed=(*player.completed,), points=player.total, missed=cost)


@dataclass(frozen=True)
class SitOut(SeatChange):
    """A player misses the next hand."""

    line = N_("%(seat)s sat out a hand")
    derivable = ("points",)

    kind: Kind = ChangeKind.SIT_OUT
    _: KW_ONLY
    seat: Player
    points: Annotated[
        int | None,
        POINTS,
        Key(label=N_("Points")),
        "Left out: 0, or in ten hands the highest score of that hand",
    ] = None

    def wording(self) -> str:
        return N_("%(seat)s sat out a hand for %(points)s points") if self.points else self.line

    def apply(self, seating: Seating) -> Self | None:
        if not (player := seating.seated(self.seat)):
            return None
        player.sitting_out = seating.rules.scoring.counted(self.points or 0)
        player.for_highest = seating.rules.order.charges_highest(self.points)
        return self if player.for_highest else replace(self, points=player.sitting_out)


@dataclass(frozen=True)
class Leave(SeatChange):
    line = N_("%(seat)s left")

    kind: Kind = ChangeKind.LEAVE
    _: KW_ONLY
    seat: Player

    def apply(self, seating: Seating) -> Self | None:
        if not (player := seating.seated(self.seat)) or len(seating.present) == 1:
            return None
        player.left, player.sitting_out = True, None
        return self


@dataclass(frozen=True)
class TakeOver(SeatChange):
    """Someone carries on with the phases and points of an `other`, who may have left."""

    line = N_("%(seat)s took over from %(other)s")

    kind: Kind = ChangeKind.TAKE_OVER
    _: KW_ONLY
    seat: Newcomer
    other: Annotated[int, SeatShape(), Key(api="from"), "Whose seat is taken over"]
    missed: Missed = None

    def wording(self) -> str:
        if self.missed:
            return N_("%(seat)s took over from %(other)s, with %(missed)s points for the missed hands")
        return self.line

    def apply(self, seating: Seating) -> Self | None:
        if seating.find(self.seat) or not (taken := seating.find(self.other)):
            return None
        cost = seating.reoccupy(taken, self.missed) if taken.left else 0
        taken.seat, taken.sitting_out, taken.stuck = self.seat, None, 0
        return replace(self, missed=cost)


@dataclass(frozen=True)
class Reseat(SeatChange):
    line = N_("New seats: %(seats)s")

    kind: Kind = ChangeKind.RESEAT
    _: KW_ONLY
    seats: Annotated[
        Players,
        Key(api="players", file="players"),
        About({"minItems": MIN_PLAYERS, "maxItems": MAX_PLAYERS}),
        "In seat order",
    ]

    def apply(self, seating: Seating) -> Self:
        place = {seat: index for index, seat in enumerate(self.seats)}
        seating.seats.sort(key=lambda player: place.get(player.seat, len(place)))
        return self


@dataclass(frozen=True)
class Dealer(SeatChange):
    """A player deals next, out of turn."""

    line = N_("%(seat)s was made dealer")

    kind: Kind = ChangeKind.DEALER
    _: KW_ONLY
    seat: Player

    def apply(self, seating: Seating) -> Self | None:
        if not (player := seating.seated(self.seat)):
            return None
        seating.deals_next = player
        return self


@dataclass(frozen=True)
class Adjust(ChangeEvent):
    """A penalty, or below zero a bonus."""

    line = N_("Penalty for %(seat)s: %(amount)s")

    kind: Kind = ChangeKind.ADJUST
    _: KW_ONLY
    seat: Player
    points: Annotated[int, ADJUSTMENTS, Key(label=N_("Points")), "A penalty, or below zero a bonus"]
    note: Annotated[str, About({"maxLength": MAX_ADJUSTMENT_NOTE}), "What it is for"] = ""
    #: It was given when the game had ended, or was in its tie-break.
    after_end: Annotated[bool, _NOT_ASKED] = False

    def wording(self) -> str:
        return N_("Bonus for %(seat)s: %(amount)s off") if self.points < 0 else self.line

    def apply(self, seating: Seating) -> Self | None:
        player, points = seating.find(self.seat), seating.rules.scoring.recorded(self.points)
        if not (seating.playing and player) or points is None:
            return None
        player.total += points
        return self


@dataclass(frozen=True)
class HeadStart(ChangeEvent):
    """A player begins the game with these phases and points, wherever this stands among its events."""

    line = N_("%(seat)s started with %(amount)s")

    kind: Kind = ChangeKind.HEAD_START
    _: KW_ONLY
    seat: Player
    phase: StartsOn = None
    completed: Annotated[tuple[PhaseNumber, ...], "In any order, in place of `phase`"] = ()
    points: Annotated[int, SIGNED_TOTALS, _TOTAL] = 0

    def apply(self, seating: Seating) -> Self | None:
        if not (player := seating.find(self.seat)):
            return None
        player.total = seating.rules.scoring.counted(self.points)
        seating.begin_with(player, self.completed)
        return replace(self, points=player.total)


@dataclass(frozen=True)
class CorrectRules(ChangeEvent):
    """The whole game is played with the `given` options of these rules, or with None all of them."""

    line = N_("Rules corrected to: %(rules)s")
    members_only = True

    kind: Kind = ChangeKind.RULES
    _: KW_ONLY
    rules: Annotated[RulesField, "Keys left out keep their values, unless another edition is named"]
    given: Annotated[tuple[str, ...] | None, ListOf(one_of(AMENDABLE)), _NOT_ASKED] = None

    def apply(self, seating: Seating) -> Self:
        return self


@dataclass(frozen=True)
class Ending(ChangeEvent):
    """The table ends the game itself, so undoing this reopens it."""


@dataclass(frozen=True)
class Share(Ending):
    """Those who are tied share the win."""

    line = N_("%(seats)s shared the win")

    kind: Kind = ChangeKind.SHARE
    _: KW_ONLY
    seats: Annotated[Players, Key(api="", file="players")] = ()

    def apply(self, seating: Seating) -> Self | None:
        tied = {player.seat for player in seating.tied}
        if seating.status is not Status.TIEBREAK or tied != set(self.seats):
            return None
        seating.finish(seating.tied, Reason.SHARED)
        return self


@dataclass(frozen=True)
class End(Ending):
    """The game is ranked as it stands."""

    line = N_("Ended early")
    members_only = True

    kind: Kind = ChangeKind.END

    def apply(self, seating: Seating) -> Self:
        seating.end_early()
        return self


@dataclass(frozen=True)
class Abandon(Ending):
    line = N_("Abandoned")
    members_only = True

    kind: Kind = ChangeKind.ABANDON

    def apply(self, seating: Seating) -> Self:
        seating.status = Status.ABANDONED
        return self


@dataclass(frozen=True)
class Totals(ChangeEvent):
    """All that is known of a game without hands: its totals, perhaps its phases, and its winners."""

    line = N_("Only the totals are known")

    kind: Kind = ChangeKind.TOTALS
    _: KW_ONLY
    seats: Annotated[Players, Key(file="players")] = ()
    totals: Annotated[tuple[int, ...], PerSeat(SIGNED_TOTALS)] = ()
    #: How many phases each completed.
    phases: Annotated[tuple[int, ...], PerSeat(range(MAX_PHASES + 1))] = ()
    #: Those whose total is not known, though others' are.
    unscored: Players = ()

    @classmethod
    def of(cls, totals: Sequence[int | None], winners: Sequence[int], phases: Sequence[int] = ()) -> Self:
        """Return the result that has these totals by seat, with None for one that is not known."""
        unscored = tuple(seat for seat, total in enumerate(totals) if total is None)
        if len(unscored) == len(totals):
            return cls(seats=(*winners,), phases=(*phases,))
        known = tuple(total or 0 for total in totals)
        return cls(seats=(*winners,), totals=known, phases=(*phases,), unscored=unscored)

    def wording(self) -> str:
        if self.totals:
            return N_("Only the totals and phases are known") if self.phases else self.line
        return N_("Only the phases are known") if self.phases else N_("No scores are known")

    def apply(self, seating: Seating) -> Self:
        for player in seating.seats:
            player.total_known = bool(self.totals) and player.seat not in self.unscored
        for player, total in zip(seating.seats, self.totals, strict=False):
            player.total = total
        for player, done in zip(seating.seats, self.phases, strict=False):
            player.completed = [phase.number for phase in seating.rules.phases[:done]]
        seating.finish([player for player in seating.seats if player.seat in self.seats], Reason.REMEMBERED)
        return self


CHANGES: dict[ChangeKind, type[ChangeEvent]] = {
    cls.kind: cls
    for cls in (
        *(Join, SitOut, Leave, TakeOver, Reseat, Dealer, Adjust, HeadStart),
        *(CorrectRules, Share, End, Abandon, Totals),
    )
}
Event = HandEvent | ChangeEvent


def write_change(
    change: ChangeEvent, context: Context, played: ChangeEvent | None = None
) -> dict[str, object]:
    """Return a change as it is stored or exported, without its kind.

    `given` names the derivable fields that the table chose. With the change as it was `played`, the others
    are written too, for people to read.
    """
    chosen = {name: value for name in change.derivable if (value := getattr(change, name)) is not None}
    derived = {name: getattr(played, name) for name in change.derivable} if played else {}
    written = write_json(replace(change, **derived | chosen), context)
    if isinstance(played, CorrectRules):
        written["rules"] = played.rules.to_dict()
    if change.derivable:
        written = {key: value for key, value in written.items() if value or key not in change.derivable}
        written["given"] = list(chosen)
    return written


def read_change(kind: ChangeKind, id: int, data: Mapping[str, object], context: Context) -> ChangeEvent:
    """Return what `write_change` wrote. Without `given`, every value was chosen. Raises `Refused`."""
    cls, data = CHANGES[kind], {"points": 0, "completed": [], **data}
    if cls.derivable and data.get("given") is not None:
        given = ListOf(one_of(("completed", "points"))).read("given", data["given"], context)
        data = {key: value for key, value in data.items() if key in given or key not in cls.derivable}
    return replace(read_json(cls, data, "timeline", context), id=id)
