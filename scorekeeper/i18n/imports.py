"""How a file was read, what was doubted in it, and why it cannot be imported."""

from collections.abc import Callable
from datetime import date

from babel.dates import format_date
from babel.numbers import format_decimal

from ..exchange.formats.encodings import ENCODINGS
from ..exchange.importing.choices import Layout
from ..exchange.importing.locations import Location
from ..exchange.importing.plan import CheckedGame, ImportPlan
from ..exchange.importing.reading import Reading, SheetReading
from ..rules.problems import N_, quote
from ..settings import current_settings
from .problems import Messages, Params, add_messages, describe
from .sheets import SHEET_MESSAGES
from .translate import _, all_of, language, ngettext

LAYOUTS = {
    Layout.POINTS: N_("Points per hand"),
    Layout.RUNNING: N_("Running totals"),
    Layout.RESULTS: N_("Totals of whole games"),
}
_APPS = {"bgstats": "BG Stats", "phase10counter": "Phase10Counter"}
_BINNED_ON_PHONE = N_("This game was deleted on the phone: %(game)s. It stays unless you give %(field)s=bin.")
_BINNED_AT_HOME = N_("This game was deleted at home: %(game)s. It stays unless you give %(field)s=bin.")
_MOST_LISTED = 12
#: Parameters that are written with separators between their thousands.
_LIMITS = ("limit", "rows", "columns", "cells", "characters", "containers", "values", "texts")


def how_read(reading: Reading) -> str:
    """Return a line such as "Points per hand · Players in rows · Windows-1252"."""
    if reading.format in _APPS or reading.format == "export":
        return _APPS.get(reading.format) or _("Scorekeeper export")
    words = [word for sheet in reading.sheets for word in sheet_words(sheet)]
    if reading.encoding in ENCODINGS and reading.encoding != "utf-8":
        words.append(ENCODINGS[reading.encoding])
    return " · ".join(dict.fromkeys(words))


def sheet_words(sheet: SheetReading) -> list[str]:
    if sheet.layout is None:
        return []
    traits = [(sheet.phases, _("With phases")), (sheet.players_in_rows, _("Players in rows"))]
    return [_(LAYOUTS[sheet.layout]), *(words for applies, words in traits if applies)]


def notes_of(reading: Reading) -> list[str]:
    notes = [describe(note) for note in reading.notes]
    if reading.notes_dropped:
        notes.append(_("There is more to note than fits here."))
    return notes


def notes_without_preview(plan: ImportPlan) -> list[str]:
    """Return the notes, with what the preview says beside each game: deleted elsewhere, or dated today."""
    today = ngettext(
        "One game has no date in the file, so it is dated today. Give “date” to change that.",
        "%(num)s games have no date in the file, so they are dated today. Give “date” to change that.",
        plan.dated_today,
    )
    asked = [question.problem for question in plan.reading.asked]
    kept = [describe(one) for one in asked if one.code == "binned_there" and not one.params["wanted"]]
    return notes_of(plan.reading) + kept + [today] * bool(plan.dated_today)


def location_words(spot: Location) -> str:
    values = {"row": spot.row, "column": spot.letters, "number": spot.game}
    if spot.game:
        return spot.title or _("Entry %(number)s", **values)
    if spot.row and spot.column:
        place = _("Row %(row)s, column %(column)s", **values)
    else:
        place = (
            _("Row %(row)s", **values)
            if spot.row
            else _("Column %(column)s", **values)
            if spot.column
            else ""
        )
    return " · ".join(filter(None, [spot.title, place]))


def _copy_words(copy: CheckedGame) -> str:
    """Return a line on one copy of a game, by which it can be told from another."""
    record, state = copy.record, copy.state
    parts = [
        format_date(copy.started_at.date(), "medium", locale=language()),
        ngettext("%(num)s hand", "%(num)s hands", len(state.hands)),
        ", ".join(f"{copy.names[standing.seat]} {standing.total}" for standing in state.ranking),
        "" if state.ended else _("Unfinished"),
        _("The next hand is partly entered") if record.draft else "",
        record.place,
        quote(record.note),
        _("In the bin") if record.deleted_at else "",
    ]
    return " · ".join(filter(None, parts))


def _placed(message: str | Callable[[Params], str]) -> Callable[[Params], str]:
    """Return what words the message after its place in the file, with lists and dates spelt out."""

    def words(params: Params) -> str:
        values = {key: _value(key, value) for key, value in params.items()}
        text = _(message, **values) if isinstance(message, str) else message(params)
        place = location_words(params["at"]) if params.get("at") else ""
        return _("%(place)s: %(message)s", place=place, message=text) if place else text

    return words


def _value(key: str, value: object) -> object:
    if isinstance(value, date):
        return format_date(value, "long", locale=language())
    if isinstance(value, list):
        return all_of([*value[:_MOST_LISTED], "…"] if len(value) > _MOST_LISTED else value)
    if key in _LIMITS and isinstance(value, int):
        return format_decimal(value, locale=language())
    return ENCODINGS.get(value, value) if key == "encoding" and isinstance(value, str) else value


_REFUSED: Messages = {
    "one_file_needed": N_("Send one file, as the multipart field “file”."),
    "nothing_to_import": N_("Choose a file, or paste some cells."),
    "upload_lost": N_("The file did not arrive whole. Choose it again."),
    "file_empty": N_("This file is empty."),
    "not_scores": N_(
        "No Phase 10 scores were found in this. It should be a score sheet (CSV, XLSX, XLS or ODS) with the"
        " players' names and their points, a file from BG Stats or Phase10Counter, or an export from"
        " Scorekeeper."
    ),
    "other_spreadsheet": N_("Save this spreadsheet as XLSX or CSV, and import that."),
    "workbook_locked": N_(
        "This workbook is protected by a password. Save a copy without one, and import that."
    ),
    "import_at_home": N_(
        "Import this file at home. On the phone alone, CSV and other text files cannot be read."
    ),
    "unpack_first": N_("This is a ZIP file. Unpack it, and import each file in it."),
    "workbook_damaged": N_("This workbook is damaged or incomplete. Save it again, as XLSX or CSV."),
    "json_damaged": N_("This file is damaged or incomplete, at line %(line)s, character %(column)s."),
    "wrong_encoding": N_("This file cannot be read as %(encoding)s."),
    "unpacks_too_large": N_("This workbook is too large: unpacked, it may have at most %(limit)s MB."),
    "too_many_games": N_("A file may hold at most %(limit)s games. Split it, and import each part."),
    "too_many_parts": N_("A workbook may have at most %(limit)s worksheets, pictures and other parts."),
    "workbook_too_large": N_("A workbook may have at most %(rows)s rows and %(limit)s XML elements."),
    "workbook_too_complex": N_(
        "A workbook's styles, texts and overlong rows may come to at most %(limit)s XML elements and"
        " %(size)s MB. Save the scores as CSV, and import that."
    ),
    "workbook_too_wide": N_(
        "A workbook may have at most %(rows)s rows and %(cells)s cells, counting the empty ones before those"
        " that are filled."
    ),
    "ods_too_large": N_(
        "An ODS file may have at most %(limit)s XML elements and %(values)s attributes. Save the scores as"
        " XLSX or CSV, and import that."
    ),
    "xls_too_large": N_(
        "An XLS file may have at most %(limit)s records, and %(size)s MB of texts and formats. Save the"
        " scores as XLSX or CSV, and import that."
    ),
    "json_too_large": N_(
        "A JSON file may have at most %(containers)s lists and objects, %(values)s values and %(texts)s"
        " different texts."
    ),
    "too_many_entries": N_("%(field)s may have at most %(limit)s entries."),
    "newer_export": N_(
        "This export is in format version %(version)s, from a newer Scorekeeper. This one reads up to"
        " version %(known)s, so update it first."
    ),
    "no_phase_10_plays": N_("This BG Stats file has no plays of Phase 10."),
    "our_database": N_(
        "This is a backup of Scorekeeper's own database. Whoever runs the server can bring it back with"
        " “scorekeeper restore”. To add games to a family, import an export instead."
    ),
    "other_database": N_("This database is no backup of Phase10Counter, and no other kind can be imported."),
    "database_damaged": N_("This database is damaged or incomplete. Make a new backup, and import that."),
    "database_too_large": N_("A database may have at most %(rows)s rows, in a few hundred tables."),
    "counter_too_old": N_(
        "This backup is from an early version of Phase10Counter. Update that app, and make a new backup."
    ),
    "counter_altered": N_(
        "This database is not laid out as Phase10Counter's backups are. It was altered, or comes from a"
        " version of that app which Scorekeeper does not know yet."
    ),
    "counter_empty": N_("This backup of Phase10Counter has no games."),
    "open_quote": N_("A quotation mark opens here and never closes."),
    "uneven_row": N_(
        "This row has a different number of cells from the others, and with only spaces between them it is"
        " not clear whose they are. Separate them with commas or tabs."
    ),
    "player_twice": N_("%(name)s is in this game twice. Two people need two different names."),
    "not_a_number": N_("“%(text)s” is not one of the numbers that this column takes."),
    "export_column_missing": N_("This export has lost its column “%(name)s”."),
    "game_row_missing": N_("Each game needs exactly one row whose Event is “game”."),
    "details_damaged": N_("These details are no longer as they were exported, and cannot be read."),
    "game_at_fault": lambda p: _("In the game that starts here: %(cause)s", cause=describe(p["cause"])),
    "step_repeated": N_("This row repeats a step of its game."),
    "expected_day": N_("“%(text)s” is not a date. Write it like 2025-12-24."),
    "expected_moment": N_("%(field)s must be a date and time like 2025-12-24T19:30:00, not “%(text)s”."),
    "expected_id": N_("%(field)s must be up to 64 letters, digits and hyphens, not “%(text)s”."),
    "rules_unreadable": N_("“%(text)s” is neither rules as JSON nor one of: %(known)s."),
    "total_needed": N_("The total for %(name)s must be a whole number up to %(most)s, not “%(text)s”."),
    "changed_during_import": N_(
        "One of these games was changed here just now. Nothing was imported; try again."
    ),
    "not_an_address": N_("“%(text)s” is not an address. Write it like http://192.168.1.20:8010."),
    "no_such_import": N_("There is no such import. It may have been undone already."),
}

_ASKED: Messages = {
    "cell_unreadable": N_("“%(text)s” cannot be read as a whole number of points."),
    "winner_unknown": N_("The winner “%(text)s” is not one of this game's players."),
    "copies_differ": lambda p: _(
        "This game was changed in both places. At home: %(home)s. On the phone: %(phone)s."
        " Which is to be kept?",
        home=_copy_words(p["here" if current_settings().reachable else "given"]),
        phone=_copy_words(p["given" if current_settings().reachable else "here"]),
    ),
    "binned_there": lambda p: _(
        _BINNED_ON_PHONE if current_settings().reachable else _BINNED_AT_HOME,
        game=_copy_words(p["here"]),
        field=p["field"],
    ),
}

_NOTED: Messages = {
    "total_differs": N_(
        "The total for %(name)s is given as %(written)s, but the scores add up to %(counted)s."
    ),
    "hidden_sheet": N_("This worksheet is hidden, and was left out."),
    "only_data_read": N_("This is our own export, so only this worksheet was read."),
    "date_rough": N_("“%(text)s” does not give a whole date, so %(day)s was used."),
    "date_unusable": N_("“%(text)s” does not give a whole date, so today's was used."),
    "name_unused": N_("Nobody in this file is called “%(name)s”, so that correction had no effect."),
    "player_nameless": N_("The file has no name for one of the players, who is called “%(name)s” here."),
    "duplicate_other_winner": N_(
        "This game is here already, but not with this winner. It was left as it is; correct it on its score"
        " sheet."
    ),
    "date_ahead": N_("The date, %(day)s, is in the future."),
    "text_shortened": N_("A text was shortened to %(limit)s characters."),
    "encoding_guessed": N_("The text seems to be in %(encoding)s. Check the spelling of the names."),
    "play_ignored": N_("BG Stats ignores this play in its statistics, so it was left out."),
    "play_player_count": N_(
        "A game has %(least)s to %(most)s players. This has %(count)s, and was left out."
    ),
    "game_not_begun": N_("Nothing was scored in this game, so it was left out."),
    "total_impossible": N_("A total in this game is too large to be real, so it was left out."),
    "game_type_unknown": N_("The game type “%(text)s” is not known, so the classic rules were used."),
    "scores_out_of_line": N_(
        "The scores do not line up into hands that fit the phases, so only totals and phases are kept."
    ),
    "scores_missing": N_("There is no score for %(names)s, so it shows as 0."),
    "no_winner": N_("No winner is named, and the lowest total need not have won. Pick one now or later."),
    "left_unfinished": N_("The sheet stops before anyone finishes, so the game is unfinished."),
    "left_in_tie": N_("The sheet stops with finishers tied, so the game is waiting for its tie-break."),
    "duplicate_in_bin": N_("This game is here already, in the bin. Restore it from there."),
    "duplicate_differs": N_(
        "This game is here already, with fewer hands (%(stored)s, not %(given)s). It was left as it is."
    ),
    "rule_set_left_out": N_("The rule set “%(name)s” was left out: the name is taken, or the list is full."),
    "other_games": lambda p: ngettext(
        "One play of another game was left out.", "%(num)s plays of other games were left out.", p["count"]
    ),
    "hands_flagged": lambda p: ngettext(
        "Hand %(hands)s is not possible under these rules. It is kept, and flagged.",
        "Hands %(hands)s are not possible under these rules. They are kept, and flagged.",
        len(p["hands"]),
        hands=_value("hands", p["hands"]),
    ),
    "hands_beyond": lambda p: ngettext(
        "The game ends with hand %(last)s. One more is kept, but not counted.",
        "The game ends with hand %(last)s. %(num)s more are kept, but not counted.",
        p["count"],
        last=p["last"],
    ),
}

add_messages(
    {
        **{
            code: _placed(message)
            for code, message in {**_REFUSED, **_ASKED, **_NOTED, **SHEET_MESSAGES}.items()
        },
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
