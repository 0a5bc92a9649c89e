"""The New game screen: who plays, in which seats, and by which rules."""

import secrets
from dataclasses import replace
from itertools import zip_longest

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ...games.children import children_of
from ...games.cups import cup_after, cups_of
from ...games.listing import games_of
from ...games.loading import load_game
from ...games.names import name_key
from ...games.rule_sets import default_rules
from ...games.starting import likely_players, start_once
from ...i18n.translate import _
from ...models import Family, Game, db
from ...rules.deck import DECKS_UNASKED
from ...rules.events import SIGNED_TOTALS, HeadStart
from ...rules.problems import N_, Refused, quote, refuse
from ...rules.ruleset import DECKS, MAX_PLAYERS, PLAYERS_PER_DECK, Rules
from ...rules.shapes import whole_number
from ...storage.transactions import writing
from ..access import Role, current_family, needs
from ..forms import (
    FlagField,
    Form,
    ListField,
    TextField,
    optional_number,
    redirect_to,
    refusals_on,
    typed_number,
)
from ..history.filters import asked_cup
from .phase_editor import NUMBERS
from .rules_form import OurRulesForm, RulesForm

bp = Blueprint("new_game", __name__)

MAX_CUPS = 4


class SeatsForm(Form):
    #: A row for each seat, the empty ones included.
    name = ListField()
    #: Names ticked on the roster. A script has already put them into rows; without one, they are not there.
    pick = ListField()
    #: The row that deals first.
    dealer = optional_number()
    head_starts = FlagField()
    #: For each row, the phase to start on, and the points.
    start_phase = ListField()
    start_total = ListField()
    #: In any order, the phases that count as completed, each as `row:phase`.
    start_completed = ListField()
    #: The answer to the question that a large table is asked.
    table_decks = optional_number(N_("Decks"), DECKS)
    cup = TextField()
    #: Makes a form that is sent twice start one game.
    ticket = TextField(default=lambda: secrets.token_urlsafe(12))

    def seat_picks(self) -> None:
        rows = [name if name.strip() else "" for name in self.name.data]
        typed = set(map(name_key, rows))
        picks = (name for name in self.pick.data if name_key(name) not in typed)
        self.name.data = [name or next(picks, "") for name in rows] + list(picks)

    @property
    def names(self) -> list[str]:
        return [name for name in self.name.data if name]

    def first_dealer(self) -> int:
        """Return the dealer's place among the names. If the first row is empty, whoever comes first deals."""
        rows = self.name.data
        row = self.dealer.data if self.dealer.data in range(len(rows)) else 0
        if row and not rows[row]:
            raise refuse("dealer_missing", N_("The first dealer's seat is empty. Choose who deals."))
        return sum(map(bool, rows[:row]))

    def completed_in(self, row: int) -> list[int]:
        return [number for number in NUMBERS if f"{row}:{number}" in self.start_completed.data]

    def read_head_starts(self, rules: Rules) -> list[HeadStart]:
        """Return the head starts that were typed. Raises `Refused` for what is no number."""
        rows = zip_longest(self.name.data, self.start_phase.data, self.start_total.data, fillvalue="")
        starts = list[HeadStart]()
        for row, (name, phase, total) in enumerate(rows if self.head_starts.data else ()):
            if not (name and (phase.strip() or total.strip() or self.completed_in(row))):
                continue
            points = _number(name, total.strip() or "0", SIGNED_TOTALS)
            start = HeadStart(seat=sum(map(bool, self.name.data[:row])), points=points)
            # The form has fields for both ways of saying it, since the order can change under them.
            if rules.order.current_phase(rules.phases) is None:
                start = replace(start, completed=tuple(self.completed_in(row)))
            elif phase.strip():
                start = replace(start, phase=_number(name, phase, NUMBERS))
            starts.append(start)
        return starts

    def with_decks(self, rules: Rules) -> Rules:
        if not PLAYERS_PER_DECK < len(self.names) <= MAX_PLAYERS:
            return rules
        if self.table_decks.data:
            return replace(rules, decks=self.table_decks.data)
        if rules.decks == 1:
            raise Refused(DECKS_UNASKED.adding(most=PLAYERS_PER_DECK))
        return rules


def _number(player: str, text: str, allowed: range) -> int:
    field = _("%(player)s's head start", player=quote(player))
    number = typed_number(text)
    return whole_number(field, text if number is None else number, allowed)


@bp.route("/games/new", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page() -> ResponseReturnValue:
    family = current_family()
    rules_form = RulesForm(family, default_rules(family))
    if rules_form.redraw_only:
        notes = render_template(
            "setup/child_notes.html", players=children_of(family.id), rules_form=rules_form
        )
        return rules_form.draw() + notes
    last = db.session.scalar(games_of(family).limit(1))
    form = SeatsForm(name=request.args.getlist("name"), cup=asked_cup("cup") or (last and cup_after(last)))
    form.seat_picks()
    our_rules = OurRulesForm()
    if our_rules.save_rules.data:
        our_rules.save(family, rules_form)
    elif rules_form.sent and rules_form.rules and form.validate():
        with refusals_on(form), writing(family):
            rules, ticket = form.with_decks(rules_form.rules), form.ticket.data
            dealer, head_starts = form.first_dealer(), form.read_head_starts(rules)
            our_rules.save_if_named(family, rules_form.rules)
            game = start_once(family, form.names, rules, dealer, ticket, head_starts, form.typed("cup"))
            return redirect_to("table.page", game_id=game.id)
    seated = set(map(name_key, form.names))
    page = render_template(
        "setup/new_game.html",
        form=form,
        rules_form=rules_form,
        our_rules=our_rules,
        players=likely_players(family),
        seated=seated,
        cups=_cups_offered(family, form.cup.data),
        DECKS=DECKS,
        MAX_PLAYERS=MAX_PLAYERS,
        PLAYERS_PER_DECK=PLAYERS_PER_DECK,
    )
    return page, 422 if rules_form.sent and not our_rules.saved else 200


def _cups_offered(family: Family, chosen: str) -> list[str]:
    """Return the cups that are running, with the one chosen even if it is new."""
    names = [name for name, cup in cups_of(family).items() if cup.running][:MAX_CUPS]
    return [chosen, *names] if chosen and chosen not in names else names


@bp.post("/games/<game_id>/again")
@needs(Role.MEMBER)
def again(game: Game) -> ResponseReturnValue:
    """Start a game with this one's players, rules and cup. Unlike a rematch, it lets no earlier guest in."""
    loaded = load_game(game)
    names = [loaded.name(standing.seat) for standing in loaded.state.present]
    new = start_once(game.family, names, loaded.state.rules, 0, ticket=game.id, cup=cup_after(game))
    return redirect_to("table.page", game_id=new.id)
