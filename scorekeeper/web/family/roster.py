"""The family's players: names, colours, merging, retiring and removing."""

from flask import Blueprint, flash
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, IntegerField

from ...games import players
from ...games.children import START_BONUSES, START_PHASES, set_child
from ...games.merging import has_played, merge_players, remove_player
from ...games.names import clean_name
from ...games.players import PLAYER_COLOURS, roster
from ...i18n.translate import _
from ...models import Player
from ...rules.problems import N_
from ..access import Role, current_family, needs
from ..forms import (
    EditForm,
    Form,
    NumberField,
    TextField,
    accepted_by,
    all_or_nothing,
    is_confirmed,
    optional_number,
    redirect_to,
    refusals_on,
    render_form,
)

bp = Blueprint("roster", __name__, url_prefix="/roster")

EMOJI = "🦊🐻🐼🐸🦉🐙🦄🐝🌻🍀🍓🚀⚽🎸👑🎲🔥"


class NewPlayerForm(Form):
    name = TextField(validators=[accepted_by(clean_name)])


class RetireForm(Form):
    #: 0 brings the player back.
    retired = optional_number()


class MergeForm(Form):
    into = optional_number()


class PlayerForm(EditForm):
    """Its fields are checked as they are saved, since a stored value need not pass today's checks."""

    name = TextField()
    colour = IntegerField()
    emoji = TextField()
    #: Typed, where none of those offered will do.
    own_emoji = TextField()
    is_child = BooleanField()
    start_phase = NumberField(N_("Starts on phase"), allowed=START_PHASES)
    start_bonus = optional_number(N_("Points off"), START_BONUSES)

    def in_words(self, name: str, value: object) -> str:
        if name == "is_child":
            return _("A child") if value else ""
        colours = [
            _("red"),
            _("blue"),
            _("green"),
            _("gold"),
            _("purple"),
            _("teal"),
            _("pink"),
            _("orange"),
            _("lime"),
            _("indigo"),
            _("brown"),
            _("grey"),
        ]
        return colours[value] if name == "colour" and isinstance(value, int) else str(value)


@bp.route("", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page() -> ResponseReturnValue:
    family, form = current_family(), NewPlayerForm()
    if form.validate_on_submit():
        with refusals_on(form.name):
            flash(_("%(player)s is on the list.", player=players.add_player(family, form.name.data).name))
            return redirect_to(".page")
    return render_form("family/roster/page.html", form, players=roster(family, retired=True))


@bp.route("/<int:player_id>", methods=["GET", "POST"])
@needs(Role.MEMBER)
def player(player_id: int) -> ResponseReturnValue:
    family = current_family()
    person = players.player_by_id(family, player_id)
    form = PlayerForm(**_stored(person))
    if form.is_submitted() and form.start_phase.validate(form) and form.start_bonus.validate(form):
        form.start_bonus.data = form.start_bonus.data or 0
        form.emoji.data = form.own_emoji.data.strip() or form.emoji.data
        with all_or_nothing(form, family):
            form.merge(**_stored(person))
            with refusals_on(form.name):
                players.rename_player(family, player_id, form.name.data)
            with refusals_on(form.own_emoji):
                players.set_look(family, player_id, form.colour.data, form.emoji.data)
            start = form.start_phase.data or 1, form.start_bonus.data
            set_child(family, player_id, form.is_child.data, *start)
        if not form.errors:
            flash(_("Saved."))
            return redirect_to(".page")
    return render_form(
        "family/roster/player.html",
        form,
        player=person,
        others=[other for other in roster(family, retired=True) if other is not person],
        has_played=has_played(person),
        colours=range(PLAYER_COLOURS),
        emoji=[each for each in dict.fromkeys([person.emoji, *EMOJI]) if each],
    )


def _stored(player: Player) -> dict[str, object]:
    names = ("name", "colour", "emoji", "is_child", "start_phase", "start_bonus")
    return {name: getattr(player, name) for name in names}


@bp.post("/<int:player_id>/retire")
@needs(Role.MEMBER)
def retire(player_id: int) -> ResponseReturnValue:
    players.set_retired(current_family(), player_id, RetireForm().retired.data != 0)
    flash(_("Saved."))
    return redirect_to(".page")


@bp.post("/<int:player_id>/remove")
@needs(Role.MEMBER)
def remove(player_id: int) -> ResponseReturnValue:
    remove_player(current_family(), player_id, confirmed=is_confirmed())
    return redirect_to(".page")


@bp.post("/<int:player_id>/merge")
@needs(Role.MEMBER)
def merge(player_id: int) -> ResponseReturnValue:
    into = MergeForm().require_valid().into.data or player_id
    kept = merge_players(current_family(), player_id, into, confirmed=is_confirmed())
    flash(_("Merged. All the games now count for %(player)s.", player=kept.name))
    return redirect_to(".page")
