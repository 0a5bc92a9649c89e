"""How a file was read, and the roles of its rows and columns."""

from collections.abc import Callable
from dataclasses import replace

from ..importing.options import ENCODINGS, ColumnRole, Layout, RowRole
from ..importing.plan import ImportPlan
from ..importing.read import Contents
from ..rules.problems import N_
from .problems import describe
from .translate import _, ngettext

LAYOUTS = {
    Layout.POINTS: N_("Points per hand"),
    Layout.RUNNING: N_("Running totals"),
    Layout.RESULTS: N_("Totals of whole games"),
    Layout.WINS: N_("Only who won"),
    Layout.PHASES: N_("Only the phases reached"),
}
ROW_ROLES = {
    RowRole.HAND: N_("Hand"),
    RowRole.NEW: N_("New game"),
    RowRole.GAME: N_("Game"),
    RowRole.HEADING: N_("Heading"),
    RowRole.SUM: N_("Sum"),
    RowRole.PHASES: N_("Phases"),
    RowRole.BONUS: N_("Bonus or penalty"),
    RowRole.SKIP: N_("Left out"),
    RowRole.TEXT: N_("Text"),
    RowRole.COUNT: N_("Statistic"),
    RowRole.OTHER_GAME: N_("Another game"),
}
COLUMN_ROLES = {
    ColumnRole.POINTS: N_("Points"),
    ColumnRole.PHASE: N_("Phase"),
    ColumnRole.LAID: N_("Laid"),
    ColumnRole.TOTAL: N_("Total"),
    ColumnRole.PLAYER: N_("Player"),
    ColumnRole.DATE: N_("Date"),
    ColumnRole.YEAR: N_("Year"),
    ColumnRole.MONTH: N_("Month"),
    ColumnRole.WINNER: N_("Winner"),
    ColumnRole.DEALER: N_("Dealer"),
    ColumnRole.PLACE: N_("Where"),
    ColumnRole.NOTE: N_("Note"),
    ColumnRole.TITLE: N_("Title of the game"),
    ColumnRole.HAND: N_("Hand no."),
    ColumnRole.GAME: N_("Game no."),
    ColumnRole.SKIP: N_("Left out"),
    ColumnRole.TEXT: N_("Text"),
    ColumnRole.COUNT: N_("Statistic"),
}
_APPS = {"bgstats": "BG Stats", "phase10counter": "Phase10Counter"}


def how_read(contents: Contents) -> str:
    """Return a line such as "Points per hand · Players in rows · Windows-1252"."""
    if contents.format != "sheet":
        return _APPS.get(contents.format) or _("Scorekeeper export")
    words = []
    for table in contents.tables:
        if table.layout and table.lines(RowRole.HAND, RowRole.GAME):
            traits = [(table.has_phases, _("With phases")), (table.grid.turned, _("Players in rows"))]
            words += [_(LAYOUTS[table.layout]), *(trait for applies, trait in traits if applies)]
    if contents.encoding in ENCODINGS and contents.encoding != "utf-8":
        words.append(ENCODINGS[contents.encoding])
    return " · ".join(dict.fromkeys(words))


def notes_without_preview(plan: ImportPlan, as_typed: Callable[[str], str] = str) -> list[str]:
    """Return the notes, with what the preview says beside each game: deleted elsewhere, or dated today.

    `as_typed` turns an option's key into what the reader has to type for it.
    """
    today = ngettext(
        "One game has no date in the file, so it is dated today. Give “%(field)s” to change that.",
        "%(num)s games have no date in the file, so they are dated today. Give “%(field)s” to change that.",
        plan.dated_today,
        field=as_typed("date"),
    )
    asked = [question.problem for kind in plan.findings.questions for question in kind]
    kept = [
        replace(one, params={**one.params, "field": as_typed(one.params["field"])})
        for one in asked
        if one.code == "binned_there" and not one.params["wanted"]
    ]
    return [describe(each) for each in (*plan.findings.notes, *kept)] + [today] * bool(plan.dated_today)
