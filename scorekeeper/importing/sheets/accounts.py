"""Accounts for the numbers that are no scores: asks about rows and columns, and checks the sums."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ...rules.problems import N_, quote
from ..findings import AnswerField, Findings
from ..grid import Line
from ..options import KEEP, NEW, OPTIONS, SAME, SKIP, ColumnRole, ImportOptions, Layout, RowRole
from .cells import MAX_RANK, count_figures, in_fives, read_mark, read_whole
from .mapping import HANDS, OWNED, Row, Table

_WHAT_IS = N_("What is “%(text)s”?")


def ask_about_columns(table: Table, findings: Findings) -> None:
    grid, body = table.grid, table.lines(*HANDS, RowRole.GAME, RowRole.UNKNOWN, RowRole.SHORT)
    if not body:
        if grid.named and not table.one_of_several:
            findings.note(grid.at(), "sheet_ignored", N_("No scores were found on this worksheet."))
        return
    first = min(table.positions(ColumnRole.POINTS), default=0)
    for position, (role, owner) in enumerate(table.columns):
        at, key = grid.at(0, position), table.column_key(position)
        cells = [cell for line in body[:300] if (cell := line.get(position))]
        text = quote(table.heading.get(position) or ", ".join(cells[:3]))
        if role is ColumnRole.UNKNOWN:
            findings.ask(at, "column_unclear", _WHAT_IS, [_column_field(table, key, cells)], text=text)
        elif role in OWNED and owner not in table.players and cells:
            fields = [AnswerField(table.column_key(position, "owner")), AnswerField(key, [SKIP])]
            whose = N_("Whose numbers are “%(text)s”?")
            beside = N_("Whose numbers are “%(text)s”? Name someone who also has a column of points.")
            findings.ask(
                at, "column_unnamed", whose if role is ColumnRole.POINTS else beside, fields, text=text
            )
        elif role is ColumnRole.TEXT and cells and position > first:
            message = N_("“%(text)s” holds no scores, and was left out.")
            findings.note(at, "column_ignored", message, text=text)
    at = grid.at(body[0].number)
    if table.layout is None and not table.positions(ColumnRole.UNKNOWN):
        message = N_(
            "It is not clear whether these numbers are points per hand, running totals, the"
            " totals of whole games, or not Phase 10 scores at all."
        )
        findings.ask(at, "layout_unclear", message, [AnswerField(f"layout.{grid.number}", OPTIONS["layout"])])
    if table.negated:
        findings.note(at, "signs_dropped", N_("All points are below zero, so the minus signs were ignored."))


def _column_field(table: Table, key: str, cells: Sequence[str]) -> AnswerField:
    """Return the roles that a column with these cells could have. The sheet offers all the others."""
    if not count_figures(cells) and not any(map(read_mark, cells)):
        return AnswerField(key, [ColumnRole.WINNER, ColumnRole.DEALER, SKIP])
    roles = [ColumnRole.LAID] if all(read_mark(cell) is not None for cell in cells) else []
    if all(map(read_whole, cells)) and not in_fives(cells):
        roles += [role for role in (ColumnRole.GAME, ColumnRole.HAND) if not table.positions(role)]
        roles += [ColumnRole.PHASE] if all((read_whole(cell) or 0) <= MAX_RANK for cell in cells) else []
    kept_as = ColumnRole.POINTS if table.positions(ColumnRole.PLAYER) else ColumnRole.PLAYER
    return AnswerField(key, [KEEP, *roles, SKIP], kept_as)


def ask_about_titles(table: Table, options: ImportOptions, findings: Findings) -> None:
    if first := min(table.other_titles.items(), default=None):
        at, answered = table.grid.at(first[0]), bool(options.get("titles"))
        message = N_("“%(text)s” does not look like Phase 10. What is to be done with all such games?")
        fields = [AnswerField("titles", OPTIONS["titles"])]
        findings.ask(at, "other_titles", message, fields, answered=answered, text=quote(first[1]))


def ask_about_rows(table: Table, findings: Findings) -> None:
    for line in table.lines(RowRole.UNKNOWN):
        _ask_about_row(table, line, "row_unclear", _WHAT_IS, findings)
    for at in (table.grid.at(line.number) for line in table.lines(RowRole.NEW_OR_SAME)):
        message = N_("Does a new game start here, or does the one above go on?")
        fields = [AnswerField(f"game.{at.key}", [NEW, SAME]), AnswerField(f"line.{at.key}", [SKIP])]
        findings.ask(at, "game_or_gap", message, fields, for_all=AnswerField("game", [NEW, SAME]))
    for at in (table.grid.at(line.number) for line in table.lines(RowRole.SHORT)):
        message = N_(
            "This row is shorter than the others, so its points may have moved. Whose cell is missing?"
        )
        findings.ask(at, "row_short", message, [AnswerField(f"missing.{at.key}", [*map(str, table.players)])])


def _ask_about_row(table: Table, line: Line, code: str, message: str, findings: Findings) -> None:
    at, hands = table.grid.at(line.number), table.by_hand
    roles = [KEEP, *[RowRole.BONUS] * hands, SKIP] if count_figures(line.cells) else [RowRole.HEADING, SKIP]
    field = AnswerField(f"line.{at.key}", roles, RowRole.HAND if hands else RowRole.GAME)
    findings.ask(at, code, message, [field], text=quote(" ".join(line.filled)))


def check_sums(runs: Sequence[Sequence[Row]], findings: Findings) -> None:
    """Hold each sum against its whole game, the game so far, what came since the last sum, and all games."""
    earlier = Counter[str]()
    for run in runs:
        totals, at_last_sum = Counter[str](), Counter[str]()
        checks = list[tuple[Row, list[Mapping[str, int]]]]()
        for row in run:
            if row.role is RowRole.SUM:
                since = {key: total - at_last_sum[key] for key, total in totals.items()}
                overall = {key: earlier[key] + totals[key] for key in row.entries}
                checks.append((row, [at_last_sum := totals.copy(), since, overall]))
            elif row.table.layout is Layout.RUNNING and row.role in HANDS:
                totals = Counter({**totals, **{key: points for key, points in row.points.items() if points}})
            else:
                totals.update(row.points)
        earlier.update(totals)
        beside = {key: entry.total for key, entry in run[-1].entries.items() if entry.total is not None}
        # A column of totals may only add up the parts of each hand.
        beside = {key: total for key, total in beside.items() if total != run[-1].points.get(key)}
        _note_differences(run[-1], beside if run[-1].role in HANDS else {}, totals, findings)
        for row, others in checks:
            written, candidates = row.points, [totals, *others]
            agreeing = [sum(p == each.get(key) != 0 for key, p in written.items()) for each in candidates]
            if max(agreeing):
                _note_differences(row, written, candidates[agreeing.index(max(agreeing))], findings)
            elif any(written.values()):
                message = N_("“%(text)s” is not what the scores add up to, for any player. What is it?")
                _ask_about_row(row.table, row.line, "sum_disagrees", message, findings)


def _note_differences(
    row: Row, written: Mapping[str, int], totals: Mapping[str, int], findings: Findings
) -> None:
    message = N_("The total for %(name)s is given as %(written)s, but the scores add up to %(counted)s.")
    for key, points in written.items():
        if points != (counted := totals.get(key, 0)):
            name, at = row.entries[key].name, row.table.grid.at(row.entries[key].line.number)
            findings.note(at, "total_differs", message, name=name, written=points, counted=counted)
