"""How much a file may hold, and the refusals of a whole file that several formats share."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from ..exporting import document
from ..rules.problems import N_, Problem, Refused, refuse

#: Empty rows and cells included. Rows and columns are as in Excel.
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 1_048_576, 16_384, 12_000_000
#: The rows with something in them, and their cells up to the last filled one. A score sheet costs far more
#: for each than an export, whose layout is known.
MAX_SHEET_ROWS, MAX_SHEET_CELLS = 50_000, 600_000
MAX_EXPORT_ROWS, MAX_EXPORT_CELLS = 550_000, 8_000_000
MAX_ROW_LENGTH = 500_000
MAX_WORKBOOK_PARTS, MAX_WORKBOOK_ROWS = 3_000, 200_000

TOO_LARGE = Problem.of("too_large", N_("That is too large: at most %(limit)s."))


def not_scores() -> Refused:
    return refuse(
        "not_scores",
        N_(
            "No Phase 10 scores were found in this. It should be a score sheet (CSV, XLSX, XLS or"
            " ODS) with the players' names and their points, a file from BG Stats or"
            " Phase10Counter, or an export from Scorekeeper."
        ),
    )


class TooLarge(Refused):
    """More bytes than a file may have."""


def check_size(size: int) -> None:
    if size > document.MAX_FILE:
        raise TooLarge(TOO_LARGE.adding(limit=f"{document.MAX_FILE // document.MEGABYTE} MB"))


def check_games(count: int) -> None:
    if count > document.MAX_GAMES:
        raise refuse(
            "too_many_games",
            N_("A file may hold at most %(limit)s games. Split it, and import each part."),
            limit=document.MAX_GAMES,
        )


def too_much_text() -> Refused:
    return refuse(
        "too_much_text",
        N_("A row may have at most %(characters)s characters, and a file %(limit)s MB of text."),
        characters=MAX_ROW_LENGTH,
        limit=document.MAX_FILE // document.MEGABYTE,
    )


def damaged() -> Refused:
    return refuse(
        "workbook_damaged", N_("This workbook is damaged or incomplete. Save it again, as XLSX or CSV.")
    )


def locked() -> Refused:
    return refuse(
        "workbook_locked",
        N_("This workbook is protected by a password. Save a copy without one, and import that."),
    )


def check_archive(archive: ZipFile) -> None:
    """Raise `Refused` unless a zipped workbook is safe to unpack."""
    members = archive.infolist()
    # Only by these methods is a member never unpacked beyond the size that it declares.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise damaged()
    if sum(member.file_size for member in members) > document.MAX_UNPACKED:
        raise TooLarge(
            Problem.of(
                "unpacks_too_large",
                N_("This workbook is too large: unpacked, it may have at most %(limit)s MB."),
                limit=document.MAX_UNPACKED // document.MEGABYTE,
            )
        )
    check_parts(len(members))


def check_parts(count: int) -> None:
    if count > MAX_WORKBOOK_PARTS:
        raise refuse(
            "too_many_parts",
            N_("A workbook may have at most %(limit)s worksheets, pictures and other parts."),
            limit=MAX_WORKBOOK_PARTS,
        )


def check_reach(rows: int, cells: int) -> None:
    """Raise `Refused` if the filled cells lie too far out. The empty ones before them cost memory too."""
    if rows > MAX_WORKBOOK_ROWS or cells > MAX_SHEET_CELLS:
        raise refuse(
            "workbook_too_wide",
            N_(
                "A workbook may have at most %(rows)s rows and %(cells)s cells, counting the empty"
                " ones before those that are filled."
            ),
            rows=MAX_WORKBOOK_ROWS,
            cells=MAX_SHEET_CELLS,
        )
