"""The referee's pages. A question is posted, answered and forgotten."""

from dataclasses import replace

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from ...errors import Conflict
from ...games.drafts import HAND_MOVED_ON, attach_melds, enter_draft
from ...games.loading import NOT_SEATED, editing, load_game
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
from .answers import Answer, answer_to
from .context import RecordedGroup, RefereeContext, context_alone, context_at, groups_laid
from .question import QuestionForm, look_up_question, read_entries, read_question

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
    return _respond(context_alone(_fields_given()))


@bp.route("/games/<game_id>/referee", methods=["GET", "POST"])
@needs(Role.VIEWER)
def at_table(game: Game) -> ResponseReturnValue:
    return _respond(context_at(load_game(game), _fields_given()))


@bp.post("/games/<game_id>/referee/melds")
@needs(Role.PLAYER)
def attach(game: Game) -> ResponseReturnValue:
    """Add a legal meld to the player's unfinished hand. An empty one takes theirs back."""
    form = MeldsForm()
    after = -1 if form.after.data is None else form.after.data
    with editing(game) as loaded:
        if loaded.hand_after(after):
            raise Conflict(HAND_MOVED_ON)
        context = context_at(loaded, _fields_given())
        if context.seat is None or context.seat != form.seat.data:
            raise Conflict(NOT_SEATED)
        require_own(game, [context.seat])
        if typed := parse_groups(form.melds.data):
            phase = context.phases[0]
            verdict = check_meld(phase, typed, context.rules)
            if context.problems or phase not in context.own or not verdict.legal:
                raise refuse(
                    "meld_not_legal",
                    N_("Only a legal meld of the player's own phase can be added to the hand."),
                )
            if miscount := meld_miscount(sum(map(len, typed)), context.rules):
                raise Refused(*miscount)
            attach_melds(loaded, context.seat, format_groups(g.cards for g in verdict.groups), phase.number)
        else:
            kept = replace(context.entry, melds=None, phase=None)
            enter_draft(loaded, {context.seat: kept.to_dict()}, after=after)
    if wants_json():
        return {"next": url_for("table.page", game_id=game.id)}
    return redirect_to("table.page", game_id=game.id)


def _fields_given() -> MultiDict[str, str]:
    return request.form if request.method == "POST" else request.args


def _respond(context: RefereeContext) -> ResponseReturnValue:
    name_colours_as_in(context.rules)
    laid = groups_laid(context)
    form = QuestionForm() if request.method == "POST" else _opening_form(context, laid)
    entries, problems = read_entries(form)
    question = None
    try:
        if problems:
            raise Refused(*problems)
        question = read_question(form, [word for entry in entries for word in entry or ()], context)
        answer = answer_to(question, context)
    except Refused as refused:
        answer = Answer("refused", problems=refused.problems, colours=None)
    if problems and entries and (answers := look_up_question(form, entries, context)):
        answer = Answer("rules", {"answers": answers}, colours=None)
        # Once it is sent and answered, a question leaves the tray.
        entries = [*(entry or [] for entry in entries[:-1]), entries[-1]]
    shown: dict[str, object] = {"context": context, "question": question, "answer": answer, **answer.facts}
    shown |= {"form": form, "ask": form.question}
    state: dict[str, object] = {
        "colours": answer.colours,
        "laid": laid,
        "after": context.loaded and context.loaded.newest_hand,
        "melds": {seat: entry.melds for seat, entry in context.draft.items() if entry.melds},
    }
    if not ("HX-Request" in request.headers and request.method == "POST"):
        return render_template("referee/page.html", state=state | {"names": _card_names()}, **shown)
    state |= {
        "entries": entries,
        "purple": is_purple(),
        "names": _card_names(),
        "faults": answer.faults,
        "asked": answer.asked,
        "address": context.address,
        "rulebook": context.rulebook,
    }
    return render_template("referee/answer.html", state=state, **shown)


def _opening_form(context: RefereeContext, laid: list[RecordedGroup]) -> QuestionForm:
    """Return the form as the page opens. An address may name the question, but cards in one are not read."""
    groups = ["{kind}/{seat}/{cards}".format(**group) for group in laid]
    return QuestionForm(ask=request.args.get("ask"), group=groups, laid=bool(context.entry.melds))


def _card_names() -> dict[str, str]:
    naturals = [natural(number, colour) for number in NUMBERS for colour in (None, *Colour)]
    return {str(card): card_name(card) for card in (*naturals, WILD, SKIP)}
