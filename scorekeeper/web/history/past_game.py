"""Adding a game that was played without the app, from its result."""

from itertools import zip_longest
from typing import NamedTuple

from flask import Blueprint
from flask.typing import ResponseReturnValue
from wtforms.validators import ValidationError
from wtforms.widgets import TextArea

from ...games.names import NAME_MISSING
from ...games.players import roster
from ...history.game_list import places_listed
from ...i18n.problems import describe
from ...i18n.translate import _
from ...importing.options import read_day
from ...importing.remembered import import_from_memory
from ...importing.sheets.cells import TOTALS, read_whole
from ...rules.editions import CLASSIC
from ...rules.problems import N_, Problem, quote
from ...rules.ruleset import MAX_PLAYERS
from ..access import Role, current_family, needs
from ..forms import Form, ListField, TextField, accepted_by, redirect_to, refusals_on, render_form
from ..http.locale import viewer_zone

bp = Blueprint("past_game", __name__)

FINISHED = "finished"
#: How many phases are behind someone who reached each.
_PHASES_DONE = {str(phase.number): done for done, phase in enumerate(CLASSIC.phases)}
_PHASES_DONE[FINISHED] = _ALL = len(CLASSIC.phases)


class SeatResult(NamedTuple):
    """A player's line of the form, as it was typed."""

    name: str = ""
    total: str = ""
    phase: str = ""
    won: bool = False

    @property
    def points(self) -> int | None:
        """The total, which a bonus can take below zero."""
        size = read_whole(self.total.removeprefix("-"))
        return size and (-size if self.total.startswith("-") else size)

    @property
    def phases_done(self) -> int | None:
        done = _PHASES_DONE.get(self.phase)
        # A winner is said to have reached the last phase, or nothing is said at all.
        return _ALL if self.won and done in (None, _ALL - 1) else done


class PastGameForm(Form):
    date = TextField(filters=[str.strip], validators=[accepted_by(read_day)])
    name = ListField()
    total = ListField()
    phase = ListField()
    #: The numbers of the winners' lines.
    won = ListField()
    place = TextField()
    note = TextField(widget=TextArea())

    @property
    def lines(self) -> list[SeatResult]:
        """One for every seat, filled in or not."""
        typed = enumerate(zip_longest(self.name.data, self.total.data, self.phase.data, fillvalue=""))
        lines = [
            SeatResult(name.strip(), total.strip(), phase, str(seat) in self.won.data)
            for seat, (name, total, phase) in typed
        ]
        return lines + [SeatResult()] * (MAX_PLAYERS - len(lines))

    @property
    def played(self) -> list[SeatResult]:
        return [line for line in self.lines if any(line)]

    def validate_total(self, field: ListField) -> None:
        if problems := [problem for line in self.played if (problem := self._problem_with(line))]:
            raise ValidationError(" ".join(dict.fromkeys(map(describe, problems))))

    def _problem_with(self, line: SeatResult) -> Problem | None:
        name = quote(line.name)
        if not line.name:
            return NAME_MISSING
        if line.points is None:
            message = N_("The total for %(name)s must be a whole number up to %(most)s, not “%(text)s”.")
            return Problem.of("total_needed", message, name=name, text=quote(line.total), most=TOTALS[-1])
        if any(self.phase.data) and line.phases_done is None:
            message = N_("Choose the phase that %(name)s reached, or leave everyone's phase out.")
            return Problem.of("phase_reached_missing", message, name=name)
        if line.won and any((other.phases_done or 0) > (line.phases_done or 0) for other in self.played):
            message = N_("%(name)s is ticked as the winner, but someone else reached a later phase.")
            return Problem.of("winner_behind", message, name=name)
        return None

    def save(self) -> int | None:
        """Add the game of a valid form. Return the id of its import, or None if it is there already."""
        played = self.played
        return import_from_memory(
            current_family(),
            read_day(self.date.data),
            viewer_zone(),
            names=[line.name for line in played],
            totals=[line.points or 0 for line in played],
            winners=[seat for seat, line in enumerate(played) if line.won],
            phases=[line.phases_done or 0 for line in played if any(self.phase.data)],
            place=self.place.data,
            note=self.note.data,
        ).batch_id


@bp.route("/history/add", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page() -> ResponseReturnValue:
    form, family = PastGameForm(), current_family()
    if form.validate_on_submit():
        with refusals_on(form):
            if import_id := form.save():
                return redirect_to("importing.batch", import_id=import_id)
            form.form_errors.append(_("This game is here already."))
    return render_form(
        "history/past_game.html",
        form,
        phases={key: f"{done} ✓" if key == FINISHED else key for key, done in _PHASES_DONE.items()},
        names=[player.name for player in roster(family)],
        places=places_listed(family),
    )
