"""The forms of the Seats page. Their fields come from the kinds of change, under the API's names."""

from typing import ClassVar

from flask_babel import lazy_gettext
from wtforms import Field, SelectMultipleField
from wtforms.validators import InputRequired

from ...games.seats import TableNames
from ...games.table import Table
from ...rules import events
from ...rules.events import CHANGES, SEAT_NUMBERS, ChangeEvent, SeatShape, holds_seats
from ...rules.option_kinds import N_
from ...rules.shapes import Context, Member, read_json, record_of
from ..fields import FlagField, NumberField, TextField, optional_number
from ..forms import Form


class ChangeForm(Form):
    """A subclass names its kind of change, and has a field for each of that kind's.

    A seat is sent as its number. A newcomer is typed as `name`, or else chosen from the roster as `pick`.
    """

    change_type: ClassVar[type[ChangeEvent]]
    #: Tells the page which of its forms to show filled in again.
    kind: ClassVar[str]

    name = TextField()
    pick = TextField()

    def __init_subclass__(cls) -> None:
        cls.kind = next(kind for kind, each in CHANGES.items() if each is cls.change_type)
        for key, member in record_of(cls.change_type).members.items():
            setattr(cls, key, _field_for(member))

    def values(self, table: Table) -> dict[str, object]:
        """Return what was sent, as the body that the API would take."""
        values = dict[str, object]()
        for key, member in record_of(self.change_type).members.items():
            sent = self[key].data
            if member.shape == SeatShape(new=True) and sent is None:
                values[key] = self.name.data.strip() or self.pick.data
            elif holds_seats(member.shape) and isinstance(sent, list):
                values[key] = [table.names.get(seat, "") for seat in sent]
            elif holds_seats(member.shape) and sent is not None:
                values[key] = table.names.get(sent, "")
            else:
                values[key] = None if sent == [] else sent
        return values

    def change(self, table: Table) -> ChangeEvent:
        """Return the change of a valid form. Call it inside `editing`."""
        return read_json(self.change_type, self.values(table), "form", Context(names=TableNames(table)))


def _field_for(member: Member) -> Field:
    schema = member.shape.schema()
    if schema["type"] == "array":
        return SelectMultipleField(coerce=int, validate_choice=False)
    if holds_seats(member.shape):
        if not member.required or member.shape == SeatShape(new=True):
            return optional_number(N_("Seat"), SEAT_NUMBERS)
        chosen = InputRequired(lazy_gettext(N_("Choose a player.")))
        return NumberField(N_("Seat"), [chosen], allowed=SEAT_NUMBERS)
    if schema["type"] == "string":
        return TextField()
    allowed = range(int(str(schema["minimum"])), int(str(schema["maximum"])) + 1)
    return (
        NumberField(member.label, allowed=allowed)
        if member.required
        else optional_number(member.label, allowed)
    )


class DealerForm(ChangeForm):
    change_type = events.Dealer


class SitOutForm(ChangeForm):
    change_type = events.SitOut


class LeaveForm(ChangeForm):
    change_type = events.Leave


class TakeOverForm(ChangeForm):
    change_type = events.TakeOver


class HeadStartForm(ChangeForm):
    change_type = events.HeadStart


class AdjustForm(ChangeForm):
    change_type = events.Adjust
    bonus = FlagField()

    def values(self, table: Table) -> dict[str, object]:
        size = abs(self.points.data)
        return super().values(table) | {"points": -size if self.bonus.data else size}


class JoinForm(ChangeForm):
    """For a newcomer, and with a seat as `player` for someone who comes back."""

    change_type = events.Join
    #: The `completed` that the page showed as level with the last player.
    level = TextField()

    @property
    def chose_completed(self) -> bool:
        return set(self.level.data.split()) != set(map(str, self.completed.data or ()))

    def values(self, table: Table) -> dict[str, object]:
        return super().values(table) | {
            "completed": self.completed.data or [] if self.chose_completed else None
        }


class ReseatForm(ChangeForm):
    change_type = events.Reseat
    #: A digest of the order that the page showed.
    shown = TextField()
    #: Without a script: the place in `players` that moves up.
    up = optional_number()
