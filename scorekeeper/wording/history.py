"""A game's highlights in words, and why its details, a cup or the roster cannot be changed so."""

from ..history.highlights import Highlight, HighlightKind
from ..rules.option_kinds import N_
from .messages import Messages
from .translate import _, ngettext

_TITLES = {
    HighlightKind.FIRST_WIN: N_("First win"),
    HighlightKind.COMEBACK: N_("Comeback"),
    HighlightKind.POINTS_COMEBACK: N_("Comeback"),
    HighlightKind.CLOSE_FINISH: N_("Photo finish"),
    HighlightKind.FLAWLESS: N_("Flawless"),
    HighlightKind.STUCK: N_("Stuck"),
    HighlightKind.WILDS: N_("Caught out"),
    HighlightKind.OUT_RUN: N_("Unstoppable"),
    HighlightKind.LAID_RUN: N_("On a roll"),
    HighlightKind.FIRST_TRY: N_("First try"),
    HighlightKind.WENT_OUT: N_("All cards gone"),
    HighlightKind.PLAYED: N_("Good sport"),
    HighlightKind.LAID: N_("Made it"),
    HighlightKind.BEST_HAND: N_("Best hand"),
    HighlightKind.WORST_HAND: N_("Ouch"),
}
_BESTS = {
    HighlightKind.MOST_PHASES: N_("Most phases in a game"),
    HighlightKind.LOWEST_TOTAL: N_("Lowest total"),
    HighlightKind.FIRST_TRIES: N_("Phases at the first try"),
    HighlightKind.MOST_OUTS: N_("Times out in a game"),
    HighlightKind.COMEBACK: N_("Phases caught up to win"),
}


def highlight_title(highlight: Highlight) -> str:
    return _(_TITLES[highlight.moment]) if highlight.moment in _TITLES else _("Personal best")


def best_title(kind: HighlightKind) -> str:
    """Return what to call a personal best beside its number."""
    return _(_BESTS[kind])


def best_words(kind: HighlightKind, count: int) -> str:
    """Return a personal best as a headline for its player's page."""
    match kind:
        case HighlightKind.MOST_PHASES:
            return ngettext("Laid %(num)s phase in a game", "Laid %(num)s phases in a game", count)
        case HighlightKind.FIRST_TRIES:
            return ngettext(
                "Laid %(num)s phase at the first try", "Laid %(num)s phases at the first try", count
            )
        case HighlightKind.MOST_OUTS:
            return ngettext(
                "Went out in %(num)s hand of a game", "Went out in %(num)s hands of one game", count
            )
        case HighlightKind.COMEBACK:
            return ngettext("Won from %(num)s phase behind", "Won from %(num)s phases behind", count)
    return ngettext("Ended a game on %(num)s point", "Ended a game on %(num)s points", count)


def highlight_words(highlight: Highlight, player: str) -> str:
    count = highlight.amount
    values = {"player": player, "count": count, "hand": highlight.hand, "phase": highlight.phase}
    # Most of these are only told of two or more, so they need no singular.
    match highlight.moment:
        case HighlightKind.FIRST_WIN:
            return _("%(player)s won for the first time, at game number %(count)s.", **values)
        case HighlightKind.MOST_PHASES:
            return _("%(player)s laid %(count)s phases, more than ever before.", **values)
        case HighlightKind.LOWEST_TOTAL:
            return _("%(player)s ended on %(count)s, lower than ever before under these rules.", **values)
        case HighlightKind.FIRST_TRIES:
            return _("%(player)s laid %(count)s phases at the first try, more than ever before.", **values)
        case HighlightKind.MOST_OUTS:
            return _("%(player)s went out %(count)s times, more than ever before.", **values)
        case HighlightKind.FIRST_TRY:
            return _("%(player)s laid Phase %(phase)s at the first try.", **values)
        case HighlightKind.WENT_OUT:
            return ngettext(
                "%(player)s went out in %(num)s hand.",
                "%(player)s went out in %(num)s hands.",
                count,
                **values,
            )
        case HighlightKind.LAID:
            return _("%(player)s laid Phase %(phase)s in hand %(hand)s.", **values)
        case HighlightKind.PLAYED:
            return ngettext(
                "%(player)s played %(num)s hand.", "%(player)s played %(num)s hands.", count, **values
            )
        case HighlightKind.BEST_HAND:
            return _("%(player)s got down to %(count)s in hand %(hand)s.", **values)
        case HighlightKind.COMEBACK:
            return _("%(player)s was %(count)s phases behind after hand %(hand)s, and won.", **values)
        case HighlightKind.POINTS_COMEBACK:
            return _("%(player)s was %(count)s points behind after hand %(hand)s, and won.", **values)
        case HighlightKind.CLOSE_FINISH:
            return ngettext(
                "%(player)s won by %(num)s point.", "%(player)s won by %(num)s points.", count, **values
            )
        case HighlightKind.FLAWLESS:
            return _("%(player)s laid a phase in every one of the %(count)s hands.", **values)
        case HighlightKind.STUCK if highlight.phase:
            return _("%(player)s was stuck on Phase %(phase)s for %(count)s hands.", **values)
        case HighlightKind.STUCK:
            return _("%(player)s laid nothing for %(count)s hands in a row.", **values)
        case HighlightKind.WILDS:
            return _("%(player)s was caught with %(count)s Wilds in hand %(hand)s.", **values)
        case HighlightKind.OUT_RUN:
            return _("%(player)s went out %(count)s hands in a row.", **values)
        case HighlightKind.LAID_RUN:
            return _("%(player)s laid a phase %(count)s hands in a row.", **values)
    return ngettext(
        "%(player)s took %(num)s point in hand %(hand)s.",
        "%(player)s took %(num)s points in hand %(hand)s.",
        count,
        **values,
    )


MESSAGES: Messages = {
    "game_date_unreadable": N_("“%(text)s” is not a date. Write it as year-month-day, such as 2024-12-31."),
    "game_date_out_of_range": N_("The date must be between the year %(year)s and today."),
    "winner_from_hands": N_("This game's winner follows from its hands. Correct a hand to change it."),
    "winner_not_seated": N_("Only someone who played in this game can be its winner."),
    "unknown_zone": N_("“%(text)s” is not a time zone. Write one as America/Los_Angeles."),
    "cup_name_missing": N_("Give the cup a name."),
    "cup_name_taken": N_("There is already a cup called “%(name)s”."),
    "cup_in_bin": N_("A cup called “%(name)s” has its games in the bin."),
    "cup_games_missing": N_("Tick at least one game."),
    "cup_under_way": N_("A game of this cup is still under way. Finish it, or take it out of the cup."),
    "no_such_cup": N_("No game is in a cup called “%(name)s”. It may have been renamed."),
    "phase_reached_missing": N_("Choose the phase that %(name)s reached, or leave everyone's phase out."),
    "winner_behind": N_("%(name)s is ticked as the winner, but someone else reached a later phase."),
    "game_in_bin": N_("The game is in the bin."),
    "not_in_bin": N_("Only a game in the bin can be deleted for good."),
    "would_erase_game": N_("This game and all its hands will be deleted for good. That cannot be undone."),
    "no_such_rules_played": N_("“%(text)s” names none of the rules that this family has played."),
    "no_such_player": N_("This family has no such player."),
    "player_name_taken": N_(
        "There is already a player called %(name)s. If it is the same person, merge the two."
    ),
    "no_such_player_colour": N_("Pick one of the colours shown."),
    "not_one_emoji": N_("“%(text)s” is not a single emoji."),
    "merge_with_self": N_("Pick another player to merge with."),
    "sat_together": lambda p: ngettext(
        "%(one)s and %(other)s sat in the same game, so they are two people and cannot be merged.",
        "%(one)s and %(other)s sat together in %(num)s games, so they are two people and cannot be merged.",
        p["count"],
        one=p["one"],
        other=p["other"],
    ),
    "sat_together_in_bin": N_(
        "%(one)s and %(other)s sat in the same game, which is now in the bin."
        " They can be merged once it is deleted for good."
    ),
    "would_merge": N_(
        "All games of %(one)s will count for %(other)s, and the name %(one)s will go. That cannot be undone."
    ),
}
