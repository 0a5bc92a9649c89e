"""The forms of the Seats page, one for each thing that can happen to a seat.

Where two have a field of one name, `kind` tells the page which to show filled in again.
"""

from flask_babel import lazy_gettext
from wtforms import SelectMultipleField
from wtforms.validators import InputRequired

from ...games.head_starts import STARTING_TOTALS, TOTALS, phases_before
from ...rules.hands import POINTS
from ...rules.ruleset import DECKS, MAX_PHASES, Rules
from ...wording.messages import N_
from ..fields import FlagField, NumberField, TextField, optional_number
from ..forms import Form

_SEATS = range(10_000)


class RequiredNumber(NumberField):
    #: Once the form is valid.
    data: int


class SeatForm(Form):
    seat = RequiredNumber(N_("Seat"), allowed=_SEATS)


class SitOutForm(SeatForm):
    points = optional_number(N_("Points"), POINTS)


class ComeBackForm(SeatForm):
    kind = "come_back"
    missed = optional_number(N_("Points"), TOTALS)


class AdjustForm(Form):
    kind = "adjust"
    seat = RequiredNumber(validators=[InputRequired(lazy_gettext(N_("Choose a player.")))], allowed=_SEATS)
    bonus = FlagField()
    points = RequiredNumber(N_("Points"), allowed=range(1, POINTS.stop))
    note = TextField()


class HeadStartForm(SeatForm):
    kind = "head_start"
    phase = optional_number(N_("Phase"), range(1, MAX_PHASES + 1))
    completed = SelectMultipleField(coerce=int, validate_choice=False)
    total = optional_number(N_("Points"), STARTING_TOTALS)


class NewcomerForm(Form):
    #: Typed, or else chosen from the roster.
    name = TextField()
    pick = TextField()

    @property
    def player(self) -> str:
        return self.name.data.strip() or self.pick.data


class TakeOverForm(ComeBackForm, NewcomerForm):
    kind = "take_over"


class JoinForm(NewcomerForm):
    kind = "join"
    #: Where they start: on a `phase`, or in any order with some `completed`.
    phase = optional_number(N_("Phase"), range(1, MAX_PHASES + 1))
    completed = SelectMultipleField(coerce=int, validate_choice=False)
    #: The `completed` that the page showed as level with the last player.
    level = TextField()
    total = optional_number(N_("Points"), STARTING_TOTALS)
    after = optional_number(N_("Seat"), _SEATS)
    decks = optional_number(N_("Decks"), DECKS)

    @property
    def chose_completed(self) -> bool:
        return set(self.level.data.split()) != set(map(str, self.completed.data or ()))

    def phases_behind(self, rules: Rules) -> list[int] | None:
        """Return the phases that count as completed, or None to start level with the last player."""
        if self.chose_completed:
            return self.completed.data or []
        return phases_before(rules, self.phase.data) if self.phase.data else None


class ReseatForm(Form):
    kind = "reseat"
    order = SelectMultipleField(coerce=int, validate_choice=False)
    #: The order that the page showed.
    shown = TextField()
    #: Without a script: the place in `order` that moves up.
    up = optional_number()
