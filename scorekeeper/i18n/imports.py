"""How a file was read, the roles of its rows and columns, and the messages that need more than a sentence."""

from collections.abc import Callable
from dataclasses import replace

from babel.dates import format_date

from ..importing.findings import Likewise, Location
from ..importing.matching import start_of
from ..importing.options import ENCODINGS, ColumnRole, Layout, RowRole
from ..importing.plan import CheckedGame, ImportPlan
from ..importing.read import Contents
from ..rules.problems import N_, quote
from .problems import add_messages, describe, spell
from .translate import _, all_of, language, ngettext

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
_MOST_LISTED = 12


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


@spell.register
def location_words(spot: Location, key: str = "") -> str:
    values = {"row": spot.row, "column": spot.letters, "number": spot.game}
    if spot.game:
        return spot.title or _("Entry %(number)s", **values)
    places = {
        (True, True): _("Row %(row)s, column %(column)s", **values),
        (True, False): _("Row %(row)s", **values),
        (False, True): _("Column %(column)s", **values),
    }
    return " · ".join(filter(None, [spot.title, places.get((spot.row > 0, spot.column > 0))]))


@spell.register
def _likewise_words(others: Likewise, key: str = "") -> str:
    places = [(location_words(spot), name) for spot, name in others.places]
    listed = [f"{place} ({name})" if place and name else place or name for place, name in places]
    more = [_("%(count)s more", count=others.more)] if others.more > 0 else []
    return _("Likewise: %(places)s.", places="; ".join([*listed, *more]))


@spell.register(list)
def _list_words(items: list[object], key: str = "") -> str:
    return all_of([*items[:_MOST_LISTED], "…"] if len(items) > _MOST_LISTED else items)


def _copy_words(copy: CheckedGame) -> str:
    """Return a line on one copy of a game, by which it can be told from another."""
    record, state = copy.record, copy.state
    parts = [
        format_date(start_of(record).date(), "medium", locale=language()),
        ngettext("%(num)s hand", "%(num)s hands", len(state.hands)),
        ", ".join(f"{copy.names[standing.seat]} {standing.total_shown}" for standing in state.ranking),
        "" if state.ended else _("Unfinished"),
        _("The next hand is partly entered") if record.unfinished_hand else "",
        record.place,
        quote(record.note),
        _("In the bin") if record.deleted_at else "",
    ]
    return " · ".join(filter(None, parts))


add_messages(
    {
        "unpacks_too_large": N_("This workbook is too large: unpacked, it may have at most %(limit)s MB."),
        "game_at_fault": lambda p: _("In the game that starts here: %(cause)s", cause=describe(p["cause"])),
        "near_match": lambda p: _(
            "A game that is here already is nearly the same. Here: %(here)s. In the file: %(given)s."
            " Which is to be kept?",
            here=_copy_words(p["here"]),
            given=_copy_words(p["given"]),
        ),
        "copies_differ": lambda p: _(
            "This game was changed in both places. Here: %(here)s. In the file: %(given)s."
            " Which is to be kept?",
            here=_copy_words(p["here"]),
            given=_copy_words(p["given"]),
        ),
        "binned_there": lambda p: _(
            "The file has this game in its bin: %(game)s. It stays unless you give %(field)s=bin.",
            game=_copy_words(p["here"]),
            field=p["field"],
        ),
        "other_games": lambda p: ngettext(
            "One play of another game was left out.",
            "%(num)s plays of other games were left out.",
            p["count"],
        ),
        "hands_flagged": lambda p: ngettext(
            "Hand %(hands)s is not possible under these rules. It is kept, and flagged.",
            "Hands %(hands)s are not possible under these rules. They are kept, and flagged.",
            len(p["hands"]),
            hands=spell(p["hands"]),
        ),
        "hands_beyond": lambda p: ngettext(
            "The game ends with hand %(last)s. One more is kept, but not counted.",
            "The game ends with hand %(last)s. %(num)s more are kept, but not counted.",
            p["count"],
            last=p["last"],
        ),
        "would_undo_import": lambda p: ngettext(
            "The game that this import added will be removed.",
            "The %(num)s games that this import added will be removed.",
            p["count"],
        ),
        "would_put_back": lambda p: ngettext(
            "The game that this import updated will be as it was before.",
            "The %(num)s games that this import updated will be as they were before.",
            p["count"],
        ),
        "would_bin_copy": lambda p: ngettext(
            "One game has been changed since, so a copy of it as it is now goes to the bin.",
            "%(num)s games have been changed since, so copies of them as they are now go to the bin.",
            p["count"],
        ),
        "would_bin_changed": lambda p: ngettext(
            "One game has been changed since, so it goes to the bin instead.",
            "%(num)s games have been changed since, so they go to the bin instead.",
            p["count"],
        ),
    }
)
