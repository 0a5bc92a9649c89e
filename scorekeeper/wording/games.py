"""What happened in a game, and why something cannot be done to one."""

from collections.abc import Mapping
from dataclasses import fields

from ..rules.events import Adjust, ChangeEvent, CorrectRules, HeadStart
from ..rules.hands import Result
from ..rules.option_kinds import N_
from ..rules.state import GameState, Reason
from .messages import Messages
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


MESSAGES: Messages = {
    "own_cards_only": N_("In this game, visitors' phones enter only their own cards."),
    "would_leave": N_("%(player)s leaves the game, and can come back later."),
    "points_not_kept": N_("This game keeps no points."),
    "no_points": N_("A bonus or penalty needs at least one point."),
    "one_phase_for_all": N_("With one hand per phase, everyone must start on the same phase."),
    "seat_fixed": N_("This phone keeps its player while visitors enter only their own cards."),
    "field_invalid": lambda p: str(p["text"]),
    "name_missing": N_("A name cannot be empty."),
    "text_too_long": N_("“%(text)s” is too long: at most %(limit)s characters."),
    "unstorable_text": N_("“%(text)s” contains a control character, which cannot be stored."),
    "same_player": N_("%(player)s is listed twice. Two people need two different names."),
    "player_count": N_("A game has %(least)s to %(most)s players, not %(count)s."),
    "too_many_hands": N_("A game holds at most %(limit)s hands."),
    "too_many_events": N_("A game holds at most %(limit)s hands and changes, counting those undone."),
    "game_over": N_("This game has ended."),
    "not_ended": N_("This game has not ended yet."),
    "stale_version": N_("The game has changed since you loaded it; its version is now %(version)s."),
    "hand_ahead": N_("Hand %(number)s cannot be saved yet: the next is hand %(next)s."),
    "hand_differs": N_("Hand %(number)s is already saved with different results."),
    "hand_deleted": N_("That hand has been deleted. The game's log can bring it back."),
    "hand_moved_on": N_("That hand has already been saved."),
    "no_such_hand": N_("This game has no such hand."),
    "no_such_change": N_("This game has no such change to undo."),
    "no_tie_now": N_("There is no tie to share."),
    "nothing_to_rank": N_("No hand has been played, so there is nothing to rank. Abandon the game instead."),
    "already_seated": N_("%(player)s already has a seat in this game."),
    "not_seated": N_("That player is not at the table now."),
    "seats_fixed": N_("Seats cannot change during a tie-break."),
    "too_few_left": N_("A hand needs at least %(least)s players. End the game early instead."),
    "order_incomplete": N_("Each player needs a place of their own in the new order."),
    "nothing_left_to_play": N_(
        "Someone who joins must have at least one of this game's phases left to play."
    ),
    "nothing_missed": N_("Missed hands cost points only in ten hands, for a seat that was left."),
    "use_comes_back": N_(
        "%(player)s carries on from their own hands. Tap “Comes back” under their name instead."
    ),
    "seats_changed": N_("Another phone has changed the seats, to the order shown first on this page."),
    "would_wait": N_("The seat changes made since would wait until hand %(number)s is saved again."),
    "would_keep_adjustment": lambda p: _(
        N_("The bonus of %(points)s for %(player)s stays. It has its own Undo on the score sheet.")
        if p["points"] < 0
        else N_("The penalty of %(points)s for %(player)s stays. It has its own Undo on the score sheet."),
        points=_points(abs(p["points"])),
        player=p["player"],
    ),
    "joined_later": N_("%(player)s joined after the first deal, so has no head start."),
    "player_has_games": N_("%(name)s has played, so cannot be removed. Merge or retire them instead."),
    "would_remove_player": N_("%(name)s will be taken off the list of players."),
    "came_back": N_("%(player)s has come back to the table since. Undo that first."),
    "would_end_early": N_("The game ends now, and is ranked as it stands. This can be undone."),
    "would_abandon": N_("The game ends with no winner, and counts in no statistics. This can be undone."),
    "would_shut_out": N_("The old link stops working, and everyone who came in by it is shut out."),
    "skipped_again": N_("%(player)s must have a normal turn before being skipped again."),
}
