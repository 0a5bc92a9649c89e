"""The headings of exported spreadsheets."""

from .translate import _, pgettext


def export_words() -> dict[str, str]:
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
