"""The groups on the table: those that the unfinished hand knows of, and those entered here."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...models import Player
from ...models.base import Json
from ...rules.cards import Card, format_cards, parse_groups
from ...rules.melds import check_meld
from ...rules.phases import GroupKind
from ...rules.problems import Refused
from ...rules.referee import TableGroup, table_group
from .setting import Setting


@dataclass(frozen=True)
class Spread:
    """A group on the table, and who laid it if that is known."""

    laid: TableGroup
    owner: Player | None


def shortest_of_kinds(setting: Setting) -> dict[GroupKind, int]:
    """The kinds of group that these rules can put on the table, and how short each may be."""
    groups = [group for phase in (*setting.rules.phases, *setting.phases) for group in phase.groups]
    sizes = {kind: [group.size for group in groups if group.kind is kind] for kind in GroupKind}
    return {kind: min(found) for kind, found in sizes.items() if found}


def spread_of(cards: Sequence[Card], kind: str, seat: str, setting: Setting) -> Spread:
    """Without a `kind`, the cards are taken for the group that they most look like."""
    shortest = shortest_of_kinds(setting)

    def unlikeliness(group: TableGroup) -> tuple[bool, ...]:
        own = group.group.kind
        short = len(cards) < shortest[own]
        # Any few cards without colours could be a colour group, so that says nothing.
        idle = own is GroupKind.COLOR and group.colour_unknown and short
        mostly_alike = len({card.number for card in cards if card.number}) * 2 <= len(cards) + 1
        misfit = bool(group.problems) and own.is_run == mostly_alike
        return idle, bool(group.problems), misfit, group.colour_unknown, short, not own.one_colour

    kinds = [GroupKind(kind)] if kind in shortest else list(shortest)
    laid = min((table_group(kind, cards, setting.rules) for kind in kinds), key=unlikeliness)
    players = setting.table.players if setting.table else {}
    return Spread(laid, next((player for number, player in players.items() if str(number) == seat), None))


def groups_laid(setting: Setting) -> list[Json]:
    """From the melds of the unfinished hand, as the page's script wants them."""
    found = []
    for seat, choices in setting.seats.items():
        entry = setting.draft.get(seat, {})
        if "melds" not in entry or not setting.table:
            continue
        named = [phase for phase in choices if phase.number == entry.get("phase")]
        try:
            verdicts = (
                check_meld(phase, parse_groups(entry["melds"]), setting.rules) for phase in named or choices
            )
            groups = next((verdict.groups for verdict in verdicts if verdict.legal or verdict.undecided), ())
        except Refused:
            continue
        owner = {"seat": seat, "name": setting.table.name(seat), "colour": setting.table.players[seat].colour}
        found += [{"kind": laid.group.kind, "cards": format_cards(laid.cards), **owner} for laid in groups]
    return found
