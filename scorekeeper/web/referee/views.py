"""The referee's pages. A question is posted, answered and forgotten."""

from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from ...errors import conflict
from ...games.drafts import attach_melds, draft_of, enter_draft
from ...games.loading import editing, load_game
from ...i18n.cards import card_name, colour_name, group_words, is_purple, name_colours_as_in
from ...i18n.referee import kind_name, step_words
from ...models import Game
from ...rules.cards import NUMBERS, SKIP, WILD, Colour, format_groups, natural, parse_groups
from ...rules.melds import check_meld
from ...rules.problems import N_, Refused, refuse
from ...rules.rulings import meld_miscount
from ..access import Role, needs
from ..access.seats import require_own
from ..cards import places, places_hit
from ..forms import Form, TextField, optional_number, redirect_to
from ..http.errors import wants_json
from .question import (
    QuestionForm,
    Setting,
    groups_laid,
    look_up_question,
    read_entries,
    read_question,
    setting_alone,
    setting_at,
)
from .rulings import Ruling, rule_on

bp = Blueprint("referee", __name__)


class MeldsForm(Form):
    #: The id of the last hand on the sender's screen.
    after = optional_number()
    seat = optional_number()
    melds = TextField()


for _function in (colour_name, group_words, kind_name, places, places_hit, step_words):
    bp.add_app_template_filter(_function)


@bp.route("/referee", methods=["GET", "POST"])
@needs(Role.STRANGER)
def page() -> ResponseReturnValue:
    return _answer(setting_alone(_settings_given()))


@bp.route("/games/<game_id>/referee", methods=["GET", "POST"])
@needs(Role.VIEWER)
def at_table(game: Game) -> ResponseReturnValue:
    return _answer(setting_at(load_game(game), _settings_given()))


@bp.post("/games/<game_id>/referee/melds")
@needs(Role.PLAYER)
def attach(game: Game) -> ResponseReturnValue:
    """Add a legal meld to the player's unfinished hand. An empty one takes theirs back."""
    form = MeldsForm()
    after = -1 if form.after.data is None else form.after.data
    with editing(game) as table:
        if table.hand_after(after):
            raise conflict("hand_moved_on")
        setting = setting_at(table, _settings_given())
        if setting.seat is None or setting.seat != form.seat.data:
            raise conflict("not_seated")
        require_own(game, [setting.seat])
        if typed := parse_groups(form.melds.data):
            phase = setting.phases[0]
            verdict = check_meld(phase, typed, setting.rules)
            if setting.problems or phase not in setting.own or not verdict.legal:
                raise refuse(
                    "meld_not_legal",
                    N_("Only a legal meld of the player's own phase can be added to the hand."),
                )
            if miscount := meld_miscount(sum(map(len, typed)), setting.rules):
                raise Refused(*miscount)
            attach_melds(game, setting.seat, format_groups(g.cards for g in verdict.groups), phase.number)
        else:
            kept = draft_of(table).get(setting.seat, {}) | {"melds": None, "phase": None}
            enter_draft(game, {setting.seat: kept}, after=after)
    if wants_json():
        return {"next": url_for("table.page", game_id=game.id)}
    return redirect_to("table.page", game_id=game.id)


def _settings_given() -> MultiDict[str, str]:
    return request.form if request.method == "POST" else request.args


def _answer(setting: Setting) -> ResponseReturnValue:
    name_colours_as_in(setting.rules)
    laid = groups_laid(setting)
    form = QuestionForm() if request.method == "POST" else _opening_form(setting, laid)
    entries, problems = read_entries(form)
    question = None
    try:
        if problems:
            raise Refused(*problems)
        question = read_question(form, [word for entry in entries for word in entry or ()], setting)
        ruling = rule_on(question, setting)
    except Refused as refused:
        ruling = Ruling("refused", problems=refused.problems, colours=None)
    if problems and entries and (answers := look_up_question(form, entries, setting)):
        ruling = Ruling("rules", {"answers": answers}, colours=None)
        # Once it is sent and answered, a question leaves the tray.
        entries = [*(entry or [] for entry in entries[:-1]), entries[-1]]
    shown: dict[str, Any] = {"setting": setting, "question": question, "ruling": ruling, **ruling.facts}
    shown |= {"form": form, "ask": form.question}
    state: dict[str, Any] = {
        "colours": ruling.colours,
        "laid": laid,
        "after": setting.table and setting.table.newest_hand,
        "melds": {seat: entry["melds"] for seat, entry in setting.draft.items() if "melds" in entry},
    }
    if not ("HX-Request" in request.headers and request.method == "POST"):
        return render_template("referee/page.html", state=state | {"names": _card_names()}, **shown)
    state |= {
        "entries": entries,
        "purple": is_purple(),
        "names": _card_names(),
        "faults": ruling.faults,
        "asked": ruling.asked,
        "address": setting.address,
        "rulebook": setting.rulebook,
    }
    return render_template("referee/answer.html", state=state, **shown)


def _opening_form(setting: Setting, laid: list[dict[str, Any]]) -> QuestionForm:
    """Return the form as the page opens. An address may name the question, but cards in one are not read."""
    groups = ["{kind}/{seat}/{cards}".format(**group) for group in laid]
    return QuestionForm(ask=request.args.get("ask"), group=groups, laid="melds" in setting.entry)


def _card_names() -> dict[str, str]:
    naturals = [natural(number, colour) for number in NUMBERS for colour in (None, *Colour)]
    return {str(card): card_name(card) for card in (*naturals, WILD, SKIP)}
