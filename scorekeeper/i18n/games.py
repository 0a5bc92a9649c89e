"""A game in words: on its score sheet, and in an export."""

from collections.abc import Mapping
from dataclasses import fields

from ..games.children import standing_head_start
from ..models import Player
from ..rules.events import Adjust, ChangeEvent, CorrectRules, HeadStart
from ..rules.ruleset import Rules
from ..rules.state import GameState, Reason
from .rulesets import rules_name
from .translate import _, all_of, ngettext, pgettext
from .variants import points_words, progress_style, score_style


def change_words(change: ChangeEvent, names: Mapping[int, str]) -> str:
    """Return the change's line on the score sheet."""
    values: dict[str, object] = {each.name: getattr(change, each.name) for each in fields(change)}
    for name in change.seat_fields():
        seats = getattr(change, name)
        values[name] = all_of(names[seat] for seat in seats) if isinstance(seats, tuple) else names.get(seats)
    match change:
        case CorrectRules():
            values["rules"] = rules_name(change.rules)
        case HeadStart():
            phases = ngettext("%(num)s phase done", "%(num)s phases done", len(change.completed))
            points = [points_words(change.points)] * (bool(change.points) or not change.completed)
            values["amount"] = all_of([phases] * bool(change.completed) + points)
        case Adjust():
            values["amount"] = points_words(abs(change.points))
    return _(change.wording(), **values) + (f" ({values['note']})" if values.get("note") else "")


def winners_words(names: list[str]) -> str:
    return ngettext("%(names)s wins", "%(names)s win", len(names), names=all_of(names))


def why_won(state: GameState, names: Mapping[int, str]) -> str:
    winner = state.standing(state.winners[0]) if state.winners else None
    if winner is None:
        return ""
    rivals = [s for s in state.ranking if s.seat not in state.winners and not s.choices and not s.left]
    tied = [names[rival.seat] for rival in rivals if rival.total == winner.total]
    match state.reason:
        case Reason.ONLY_FINISHER:
            lowest = all(winner.total <= other.total for other in state.present)
            return progress_style(state.rules).only_finisher(winner, lowest=lowest)
        case Reason.LOWEST_FINISHER:
            return _(
                "Finished in the same hand as %(others)s, with the lower total: %(total)s to %(theirs)s.",
                others=all_of(names[rival.seat] for rival in rivals),
                theirs=all_of(rival.total for rival in rivals),
                total=winner.total,
            )
        case Reason.TIEBREAK:
            return score_style(state.rules).won_tiebreak(tied, winner.total)
        case Reason.SHARED:
            return score_style(state.rules).shared_win(winner.total)
        case Reason.LOWEST_TOTAL:
            return _("The lowest total after the last hand: %(total)s points.", total=winner.total)
        case Reason.ENDED_EARLY:
            return _("In the lead when the game was ended early.")
    return _("As the family remembers it.")


def head_start_note(player: Player, rules: Rules) -> str:
    """Return what a child's standing head start gives under these rules, or "" if nothing."""
    start = standing_head_start(player, rules)
    phase = rules.order.current_phase(rules.phases[len(start.completed) :])
    if phase and start.completed and not start.points:
        return _("%(player)s starts on Phase %(phase)s.", player=player.name, phase=phase)
    parts = []
    if start.completed:
        parts.append(ngettext("%(num)s phase done", "%(num)s phases done", len(start.completed)))
    if start.points:
        parts.append(ngettext("%(num)s point off", "%(num)s points off", -start.points))
    return _("%(player)s starts with %(amount)s.", player=player.name, amount=all_of(parts)) if parts else ""


def export_words() -> dict[str, str]:
    """Return the headings of exported spreadsheets."""
    return {
        # A worksheet's name has at most 31 characters, and none of \ / ? * : [ ]
        "games": pgettext("worksheet", "Games"),
        "sheet": pgettext("worksheet", "Score sheet"),
        "data": pgettext("worksheet", "Data"),
        "game": _("Game"),
        "date": _("Date"),
        "winner": _("Winner"),
        "hand": _("Hand"),
        "hands": _("Hands"),
        "status": _("Status"),
        "place": pgettext("where a game was played", "Place"),
        "note": _("Note"),
        "total": _("Total"),
        "phases": _("Phases"),
        "rank": _("Rank"),
        "playing": _("Under way"),
        "tiebreak": _("Tie-break"),
        "finished": _("Finished"),
        "abandoned": _("Abandoned"),
        "about": _("A play of Phase 10 from Scorekeeper. Open this file with the BG Stats app."),
    }
