"""What is refused, asked and noted about a score sheet. `imports` puts the place before each."""

from ..rules.problems import N_
from .problems import Messages

_REFUSED: Messages = {
    "too_many_cells": N_("A file may have at most %(rows)s rows, %(columns)s columns and %(cells)s cells."),
    "sheet_too_large": N_(
        "This has more than %(rows)s filled rows or %(cells)s cells. Split it, and import each part."
    ),
    "too_much_text": N_("A row may have at most %(characters)s characters, and a file %(limit)s MB of text."),
    "sheet_too_long": N_("A game holds at most %(limit)s hands, and this one has more."),
    "names_missing": N_("There are numbers here, but no names. Put the players' names in a row above them."),
    "player_in_many_rows": N_(
        "%(name)s has more than one row. Give each player one row or one column, with the hands along it."
    ),
    "players_twice": N_(
        "%(name)s and others are here twice. If these are two games, put an empty column between them."
    ),
    "continued_beside": N_("The hands go on beside the first ones. Move them below, and import that."),
    "points_missing": N_("There are phases for %(name)s, but no points."),
    "not_a_name": N_("“%(text)s” cannot be a player's name, which has 1 to 40 characters."),
}

_ASKED: Messages = {
    "layout_unclear": N_(
        "It is not clear whether these numbers are points per hand, running totals, the totals of whole"
        " games, or not Phase 10 scores at all."
    ),
    "date_ambiguous": N_("The date “%(text)s” is ambiguous: it could be %(day_first)s or %(month_first)s."),
    "date_unreadable": N_("“%(text)s” is not a date."),
    "several_blanks": N_("The cells of %(names)s are blank, and only one player can have gone out."),
    "blank_beside_zero": N_("The cell of %(names)s is blank, though someone else went out."),
    "total_falls": N_(
        "The running total falls from %(before)s to %(total)s, so this hand's points are not known."
    ),
    "column_unnamed": N_("These numbers have no player's name."),
    "column_doubted": N_("The numbers for “%(name)s” do not look like scores. Is that a player?"),
    "heading_or_name": N_("“%(name)s” is usually a heading, but these look like scores. Is that a player?"),
    "column_apart": N_(
        "“%(name)s” may be a figure about the game rather than someone's scores. Is that a player?"
    ),
    "zero_total": N_("%(name)s has a total of 0. Enter the points only if %(name)s played."),
    "row_nameless": N_("These points have no player's name."),
    "row_twice": N_("%(name)s has another row for this hand."),
    "game_or_gap": N_("Does a new game start here, or does the one above go on?"),
    "row_short": N_(
        "This row is shorter than the others, so its points may have moved. Whose cell is missing?"
    ),
    "formula_unsaved": N_(
        "A formula here was saved without its value. Saving the file again in a spreadsheet program adds it."
    ),
    "hand_blank": N_("Every cell of this hand is blank, though the next hand has scores."),
    "row_doubted": N_("“%(text)s” is not labelled like the other rows, and is not their sum."),
    "row_chosen": N_("Does “%(text)s” belong to the scores?"),
    "row_repeated": N_("This row is the same as the one above, its number included."),
    "row_player_count": N_("A game has %(least)s to %(most)s players, and this one has %(count)s."),
    "phases_misfit": N_(
        "%(name)s is on Phase %(written)s, where these rules have Phase %(due)s, and others differ too."
        " Which rules was this played under?"
    ),
}

_NOTED: Messages = {
    "bonus_taken": N_("%(points)s was taken as a bonus for %(name)s."),
    "signs_dropped": N_("All points are below zero, so the minus signs were ignored."),
    "zero_left_out": N_("%(name)s has 0 points for a whole game, and was taken as not having played."),
    "day_continued": N_("The date changes here, but this was taken as part of the game above."),
    "day_divided": N_(
        "The date changes here, so a new game was started, though the one above is unfinished."
    ),
    "corrections_dropped": N_(
        "The pasted cells have changed, so your answers about single cells, rows and columns were not kept."
    ),
    "choice_unused": N_("“%(key)s” applies to nothing in this file, and had no effect."),
    "winner_differs": N_(
        "The sheet names “%(text)s” as the winner, but the hands say otherwise. The hands count."
    ),
    "out_with_score": N_("%(name)s is named as going out, but has points. The points count."),
    "phase_differs": N_("%(name)s is on Phase %(written)s here, but the hands before lead to Phase %(due)s."),
    "phase_unreadable": N_("“%(text)s” is not a phase, so the points decide who laid."),
    "hand_out_of_step": N_("This is hand %(number)s, where hand %(expected)s should come."),
    "name_ignored": N_("“%(text)s” is not one of the players, and was ignored."),
    "column_ignored": N_("“%(text)s” holds no scores, and was left out."),
    "column_empty": N_("%(name)s has no scores, and was left out."),
    "row_ignored": N_("“%(text)s” holds no scores, and was left out."),
    "row_without_scores": N_("Nobody has any points here, so this was left out."),
    "row_above_names": N_("These numbers stand above the players' names, and were left out."),
    "row_breaks_tie": N_("This was taken as a tie-break, whose points do not count."),
    "sheet_ignored": N_("No scores were found on this worksheet."),
    "date_repeated": N_("There is no date, so the one above was used."),
    "standings_ignored": N_("These are standings over several games, and were left out."),
    "may_be_running": N_(
        "Nobody's numbers ever fall, so they may be running totals. They were read as points per hand."
    ),
    "game_continued": N_("This follows a gap or a sum, and was taken as part of the game above."),
    "row_ends_early": N_(
        "This row is shorter than the others. The missing cell was taken as that of %(name)s."
    ),
}

SHEET_MESSAGES: Messages = {**_REFUSED, **_ASKED, **_NOTED}
