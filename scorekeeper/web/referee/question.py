"""Reads what the referee's page asks. The cards come only in a request's body, so no log holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ...i18n.disputes import Article
from ...i18n.rulebook import chapters
from ...i18n.translate import language
from ...models import Player
from ...rules.cards import MAX_CARDS, TOO_MANY_CARDS, WILD, Card, format_groups, parse_cards, require_numbers
from ...rules.groups import typed_run
from ...rules.phases import Group, GroupKind
from ...rules.problems import Problem, Refused
from ...rules.referee import TableGroup, read_dictation, table_group
from ...rules.referee.dictation import read_words
from ...rules.referee.table_groups import require_table_size, shortest_groups
from ..forms import FlagField, Form, ListField, TextField, optional_number
from .context import RefereeContext
from .rulebook_search import MAX_QUERY_LENGTH, is_question, search


@dataclass(frozen=True)
class Spread:
    """A group on the table, and who laid it if that is known."""

    laid: TableGroup
    owner: Player | None


def shortest_of_kinds(context: RefereeContext) -> dict[GroupKind, int]:
    """Return the fewest cards for each kind of group that these rules can put on the table."""
    return shortest_groups((*context.rules.phases, *context.phases))


def spread_of(cards: Sequence[Card], kind: str, seat: str, context: RefereeContext) -> Spread:
    """Return the group that was entered card by card. Without a `kind`, the likeliest kind is taken.

    Once the cards so far are a whole group, its Wilds keep their numbers and later cards count as hits.
    """
    wilds: dict[int, int] = {}
    for count in range(len(cards) + 1):
        entered = cards[:count]
        if typed_run(entered):
            # The order itself says what the Wilds are: `7 W W` was only the start of `7 W W 10`.
            wilds = {}
        if count == len(cards) or entered.count(WILD) > len(wilds):
            laid = _likeliest_group(entered, kind, wilds, context)
            # `5 W` passes as a pair, but may be the start of anything.
            if not laid.problems and laid.group != Group(GroupKind.SET, 2):
                places = zip(laid.positions, laid.numbers, strict=True)
                wilds = {i: number for i, number in places if number and cards[i] == WILD}
    players = context.loaded.players if context.loaded else {}
    return Spread(laid, next((player for number, player in players.items() if str(number) == seat), None))


def _likeliest_group(
    cards: Sequence[Card], kind: str, wilds: dict[int, int], context: RefereeContext
) -> TableGroup:
    shortest = shortest_of_kinds(context)

    def unlikeliness(group: TableGroup) -> tuple[bool, ...]:
        """Return what speaks against reading the cards as this group, weightiest first."""
        tried = group.group.kind
        short = len(cards) < shortest[tried]
        # Any few cards without colours could be a colour group, so that says nothing.
        no_evidence = tried is GroupKind.COLOR and not group.colour and short
        faults = [reason.code for problem in group.problems for reason in problem.params["reasons"]]
        wrong = any(code != "group_short" for code in faults)
        mostly_alike = len({card.number for card in cards if card.number}) * 2 <= len(cards) + 1
        wrong_shape = wrong and tried.is_run == mostly_alike
        return no_evidence, wrong, wrong_shape, short, group.colour_unknown, tried.one_colour == short

    kinds = [GroupKind(kind)] if kind in shortest else list(shortest)
    groups = (table_group(it, cards, context.rules, shortest=shortest[it], wilds=wilds) for it in kinds)
    return min(groups, key=unlikeliness)


QUESTIONS = ("meld", "hit", "hand")
_ANSWERS_SHOWN = 2


@dataclass(frozen=True)
class RefereeQuestion:
    ask: str
    #: The player's cards, cut where a `+` was entered.
    typed: list[list[Card]]
    table: list[Spread]
    #: The group that was pointed at, if any.
    target: int | None
    #: The pad is filling in that group, so the cards are its own.
    editing: bool
    laid: bool

    @property
    def cards(self) -> list[Card]:
        return [card for part in self.typed for card in part]


class QuestionForm(Form):
    """Cards that cannot be read are a verdict like any other, so no field is refused here."""

    ask = TextField()
    #: Each tap or piece of text in the tray, and the text being typed.
    card = ListField()
    said = TextField()
    #: The groups on the table, each as `kind/seat/cards`, and without a script as text.
    group = ListField()
    groups_said = TextField()
    target = optional_number()
    editing = FlagField()
    laid = FlagField()

    @property
    def question(self) -> str:
        return self.ask.data if self.ask.data in QUESTIONS else QUESTIONS[0]


def read_entries(form: QuestionForm) -> tuple[list[list[str] | None], list[Problem]]:
    """Return each tap or piece of text as card text and `+`, or as None with its problems."""
    given = [*form.card.data, form.said.data]
    if len(given) > 3 * MAX_CARDS:
        return [], [TOO_MANY_CARDS.adding(limit=MAX_CARDS)]
    entries: list[list[str] | None] = []
    problems: list[Problem] = []
    for text in given:
        try:
            entries.append(["+"] if text == "+" else format_groups(read_spoken(text)).split())
        except Refused as refused:
            entries.append(None)
            problems += refused.problems
    return entries, problems


def look_up_question(
    form: QuestionForm, entries: list[list[str] | None], context: RefereeContext
) -> list[Article]:
    """Return the best answers of the rules page, if the last text that is no cards is a question."""
    given = zip([*form.card.data, form.said.data], entries, strict=True)
    text = [text for text, entry in given if entry is None][-1]
    try:
        read_words(text[:MAX_QUERY_LENGTH], language())
    except Refused as refused:
        articles = [
            entry for chapter in chapters(context.rules, context.own_rules) for entry in chapter.entries
        ]
        if is_question(articles, [problem.params["text"] for problem in refused.problems]):
            return search(articles, text)[:_ANSWERS_SHOWN]
    return []


def read_spoken(text: str) -> list[list[Card]]:
    """Return the groups of cards in the text, read in the page's language or else in English."""
    try:
        groups = read_dictation(text, language())
    except Refused as refused:
        try:
            groups = read_dictation(text)
        except Refused:
            raise refused from None
    require_numbers(card for group in groups for card in group)
    return groups


def read_question(form: QuestionForm, words: list[str], context: RefereeContext) -> RefereeQuestion:
    parts = [" ".join(part) for plus, part in groupby(words, "+".__eq__) if not plus]
    cards = parse_cards(" ".join(parts))
    ask, given = form.question, form.group.data
    require_table_size(len(given))
    target = form.target.data if form.target.data in range(len(given)) else None
    editing = ask != "meld" and target is not None and form.editing.data
    table = []
    for index, text in enumerate(given if ask != "meld" else ()):
        kind, seat, listed = [*text.split("/", 2), "", ""][:3]
        own = cards if editing and index == target else [c for part in read_spoken(listed) for c in part]
        table.append(spread_of(own, kind, seat, context))
    table += [spread_of(part, "", "", context) for part in read_spoken(form.groups_said.data)]
    if not editing and target is None and len(table) == len(given) + 1:
        target = len(given)
    return RefereeQuestion(ask, [parse_cards(part) for part in parts], table, target, editing, form.laid.data)
