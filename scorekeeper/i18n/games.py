"""What happened in a game, and why something cannot be done to one."""

from collections.abc import Mapping
from dataclasses import fields

from ..rules.events import Adjust, ChangeEvent, CorrectRules, HeadStart
from ..rules.hands import Result
from ..rules.problems import N_
from ..rules.state import GameState, Reason
from .problems import add_messages
from .rulesets import rules_name
from .translate import _, all_of, ngettext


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
            points = [_points(change.points)] * (bool(change.points) or not change.completed)
            values["amount"] = all_of([phases] * bool(change.completed) + points)
        case Adjust():
            values["amount"] = _points(abs(change.points))
    return _(change.wording(), **values) + (f" ({values['note']})" if values.get("note") else "")


def _points(count: int) -> str:
    return ngettext("%(num)s point", "%(num)s points", count)


def result_words(result: Result, with_points: bool = True) -> str:
    if result.out:
        return _("went out")
    if not with_points:
        return _("laid") if result.laid else _("not laid")
    return _(N_("%(points)s, laid") if result.laid else N_("%(points)s, not laid"), points=result.points)


def winners_words(names: list[str]) -> str:
    return ngettext("%(names)s wins", "%(names)s win", len(names), names=all_of(names))


def why_won(state: GameState, names: Mapping[int, str]) -> str:
    winner = state.standing(state.winners[0]) if state.winners else None
    if winner is None:
        return ""
    rivals = [s for s in state.ranking if s.seat not in state.winners and not s.choices and not s.left]
    tied = [names[rival.seat] for rival in rivals if rival.total == winner.total]
    values = {"total": winner.total, "phase": winner.completed[-1] if winner.completed else None}
    match state.reason:
        case Reason.ONLY_FINISHER if state.rules.progress.players_choose:
            return _("The only one to complete every phase.")
        case Reason.ONLY_FINISHER if any(s.total < winner.total and not s.left for s in state.standings):
            return _("The only one to complete Phase %(phase)s, which beats a lower total.", **values)
        case Reason.ONLY_FINISHER:
            return _("The only one to complete Phase %(phase)s.", **values)
        case Reason.LOWEST_FINISHER:
            return _(
                "Finished in the same hand as %(others)s, with the lower total: %(total)s to %(theirs)s.",
                others=all_of(names[rival.seat] for rival in rivals),
                theirs=all_of(rival.total for rival in rivals),
                **values,
            )
        case Reason.TIEBREAK if not state.rules.keep_points:
            return _("Finished with %(others)s, and went out first in the tie-break.", others=all_of(tied))
        case Reason.SHARED if not state.rules.keep_points:
            return _("Finished together, and agreed to share the win.")
        case Reason.TIEBREAK:
            return _(
                "Tied with %(others)s on %(total)s points, and went out first in the tie-break.",
                others=all_of(tied),
                **values,
            )
        case Reason.SHARED:
            return _("Finished together on %(total)s points, and agreed to share the win.", **values)
        case Reason.LOWEST_TOTAL:
            return _("The lowest total after the last hand: %(total)s points.", **values)
        case Reason.ENDED_EARLY:
            return _("In the lead when the game was ended early.")
    return _("As the family remembers it.")


add_messages(
    {
        "own_cards_only": N_("In this game, visitors' phones enter only their own cards."),
        "points_not_kept": N_("This game keeps no points."),
        "one_phase_for_all": N_("With one hand per phase, everyone must start on the same phase."),
        "field_invalid": lambda p: str(p["text"]),
        "name_missing": N_("A name cannot be empty."),
        "same_player": N_("%(player)s is listed twice. Two people need two different names."),
        "player_count": N_("A game has %(least)s to %(most)s players, not %(count)s."),
        "too_many_hands": N_("A game holds at most %(limit)s hands."),
        "too_many_events": N_("A game holds at most %(limit)s hands and changes, counting those undone."),
        "game_over": N_("This game has ended."),
        "hand_moved_on": N_("That hand has already been saved."),
        "no_such_hand": N_("This game has no such hand."),
        "no_such_change": N_("This game has no such change to undo."),
        "already_seated": N_("%(player)s already has a seat in this game."),
        "not_seated": N_("That player is not at the table now."),
        "would_keep_adjustment": lambda p: _(
            N_("The bonus of %(points)s for %(player)s stays. It has its own Undo on the score sheet.")
            if p["points"] < 0
            else N_(
                "The penalty of %(points)s for %(player)s stays. It has its own Undo on the score sheet."
            ),
            points=_points(abs(p["points"])),
            player=p["player"],
        ),
        "joined_later": N_("%(player)s joined after the first deal, so has no head start."),
    }
)
