"""Reads a hand that was sent, from the pad's script or from the form that works without it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from flask import g, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms.validators import Optional
from wtforms.widgets import HiddenInput

from ...games.drafts import draft_of
from ...games.entries import entry_of
from ...games.hands import ClientId, Disagreement
from ...games.loading import LoadedGame
from ...i18n.problems import describe, describe_alone
from ...i18n.translate import _, labelled
from ...models import new_id
from ...rules.events import UNKNOWN_PLAYER
from ...rules.hands import Deal, Entry
from ...rules.problems import Refused, quote
from ...rules.shapes import Plain, as_object
from ...rules.state import PlayedHand
from ..forms import EditForm, FlagField, NumberField, TextField, optional_number
from ..http.errors import problems_json, seat_names, status_of


class EntryForm(EditForm):
    """One player's part of the hand. The rules judge it, together with the others."""

    #: A total, or cards.
    held = TextField()
    #: Empty to have it inferred, "no", "yes", or in an any-order game the phase.
    laid = TextField()
    melds = TextField()

    def entry(self, out: bool) -> dict[str, object]:
        """Return what was typed, as the pad would send it."""
        held, laid, melds = (field.data.strip() for field in (self.held, self.laid, self.melds))
        entry: dict[str, object] = {"out": out or None, "melds": melds or None}
        if re.fullmatch(r"-?[0-9]{1,9}", held):
            entry["points"] = int(held)
        elif re.fullmatch(r"-?[0-9]{1,9}\.[0-9]{1,9}", held):
            entry["points"] = float(held)
        elif held:
            entry["cards"] = held
        if laid:
            entry |= {"laid": laid != "no", "phase": None if laid in ("yes", "no") else laid}
        return entry

    def in_words(self, name: str, value: object) -> str:
        return {"yes": _("Laid"), "no": _("Not laid")}.get(str(value), str(value))


class HandForm(EditForm):
    """Call `deal_in` to give it a part for each player."""

    #: Makes a form that is sent twice save one hand.
    hand = TextField(widget=HiddenInput(), default=new_id)
    #: The id of the hand that this one follows, and the game's version, on the sender's screen.
    after = NumberField(widget=HiddenInput())
    seen = NumberField(widget=HiddenInput())
    out = optional_number()
    force = FlagField()
    # After a disagreement, "Mine is another hand" sends a new `after`, and "Use mine" a new `seen`.
    another = optional_number()
    overrule = optional_number()

    def __init__(self, after: int | None = None, seen: int | None = None, out: int | None = None) -> None:
        super().__init__(after=after, seen=seen, out=out)
        self.seats = dict[int, EntryForm]()
        for field, newer in ((self.after, self.another), (self.seen, self.overrule)):
            if newer.data is not None:
                field.data, field.raw_data = newer.data, newer.raw_data

    def deal_in(self, deal: Deal, entries: Mapping[int, Entry] | None = None) -> None:
        """Add a part for each player, filled in with what was sent or else with these entries."""
        self.deal = deal
        self.seats = {
            seat: EntryForm(f"seat{seat}", **_seat_values((entries or {}).get(seat, Entry())))
            for seat in deal.choices
        }

    def entries(self) -> dict[int, object]:
        return {seat: part.entry(self.out.data == seat) for seat, part in self.seats.items()}


class NextHandForm(HandForm):
    seen = NumberField(validators=[Optional()], widget=HiddenInput())
    #: The game's revision when the form was drawn.
    revision = optional_number()

    def catch_up(self, loaded: LoadedGame) -> None:
        """Say that the game has changed, and show what other phones have entered beside what was typed."""
        number = loaded.state.next_hand
        self.form_errors.append(
            _("The game has changed. Check this form, and save it as hand %(number)s.", number=number)
        )
        # It may have saved a hand that was undone since.
        self.hand.data = new_id()
        draft = draft_of(loaded)
        self.merge(out=_who_is_out(draft))
        for seat, part in self.seats.items():
            part.merge(**_seat_values(draft.get(seat, Entry())))

    def in_words(self, name: str, value: object) -> str:
        return labelled(_("Went out"), seat_names()[value]) if isinstance(value, int) else ""


class CorrectionForm(HandForm):
    after = NumberField(validators=[Optional()], widget=HiddenInput())


def filled_form(loaded: LoadedGame, deal: Deal, entries: Mapping[int, Entry]) -> HandForm:
    """Return the form for a hand, showing these entries."""
    form = HandForm(after=loaded.newest_hand, seen=loaded.game.version, out=_who_is_out(entries))
    form.deal_in(deal, entries)
    return form


def entries_of(hand: PlayedHand) -> dict[int, Entry]:
    """Return what someone would enter for each seat to get this hand."""
    return {seat: entry_of(result, hand.deal.rules) for seat, result in hand.results.items()}


def entries_json(entries: Mapping[int, Entry]) -> dict[int, object]:
    """Return the entries as the pad reads and sends them."""
    return {seat: entry.to_dict() for seat, entry in entries.items()}


def render_refused(loaded: LoadedGame, form: HandForm, refused: Refused) -> ResponseReturnValue:
    """Return the form again as it was sent, with each problem beside its player."""
    for problem in refused.problems:
        if problem.seat in form.seats:
            form.seats[problem.seat].form_errors.append(describe(problem, loaded.name(problem.seat)))
        else:
            form.form_errors.append(describe_alone(problem, loaded.names))
    page = render_template(
        "play/table/form_page.html",
        game=loaded.game,
        loaded=loaded,
        form=form,
        doubted=all(problem.forceable for problem in refused.problems),
        clash=refused if isinstance(refused, Disagreement) else None,
    )
    return page, status_of(refused)


def _who_is_out(entries: Mapping[int, Entry]) -> int | None:
    return next((seat for seat, entry in entries.items() if entry.out), None)


def _seat_values(entry: Entry) -> dict[str, str]:
    """Return what an `EntryForm` shows for the entry."""
    if entry.out:
        held, laid = "", ""
    else:
        held = entry.cards or ("" if entry.points is None else str(entry.points))
        # One card alone would be read back as a total.
        held += "," if entry.cards and entry.cards.isdigit() else ""
        laid = {True: "yes", False: "no", None: ""}[entry.laid]
    return {"held": held, "laid": str(entry.phase or laid), "melds": entry.melds or ""}


def _by_seat(field: str, value: object) -> dict[int, object]:
    results = as_object(field, value)
    for seat in results.keys() - {str(seat.number) for seat in g.game.seats}:
        raise Refused(UNKNOWN_PLAYER.adding(player=quote(seat)))
    return {int(seat): entry for seat, entry in results.items()}


Results = Annotated[Mapping[int, object], Plain(_by_seat, {})]


@dataclass(frozen=True, kw_only=True)
class SentPlace:
    """Which hand is meant: the one `after` this id, in the game as it stood at this `revision`."""

    after: int
    revision: int | None = None
    id: ClientId | None = None
    force: bool = False


@dataclass(frozen=True, kw_only=True)
class SentHand(SentPlace):
    results: Results


@dataclass(frozen=True)
class SentCorrection:
    results: Results
    #: The game's version on the sender's screen.
    seen: int
    force: bool = False
    confirmed: bool = False


def both_versions(clash: Disagreement) -> ResponseReturnValue:
    """Answer 409 with the saved hand beside the one that was sent."""
    loaded = clash.loaded.after_rollback()
    game, theirs = loaded.game, clash.theirs
    conflict = {
        "html": render_template("play/table/versions.html", loaded=loaded, clash=clash),
        "hand": theirs.id,
        "url": url_for("corrections.page", game_id=game.id, hand_id=theirs.id),
        "entries": entries_json(entries_of(theirs)),
        "version": game.version,
        "after": loaded.newest_hand,
    }
    return {"problems": problems_json(clash.problems), "conflict": conflict}, 409
