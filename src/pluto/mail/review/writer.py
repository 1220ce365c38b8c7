"""Writes `review.xlsx`."""

from collections.abc import Iterator
from datetime import datetime
from io import BytesIO

from pluto.findings import Finding, Level, phrase
from pluto.mail.job import MailJob, list_names
from pluto.mail.records import Lines, Outcome, Verdicts
from pluto.mail.review.sheet import (
    BETWEEN_NAMES,
    CELL_LENGTH,
    JAPANESE_HEADERS,
    ROWS_SHEET,
    STATE_SHEET,
    Carried,
    Cells,
    pack,
    seal,
)
from pluto.mail.review.splice import splice_rows
from pluto.mail.row import Status
from pluto.pipeline import load

WIDTHS = {
    "row": 8, "accept": 9, "status": 9, "message": 56, "found": 22, "suggested": 22,
    "postal_code": 14, "line1": 40, "line2": 24, "company": 22, "department": 14, "title": 10, "name": 16,
    "honorific": 11, "joint_names": 15, "joint_honorifics": 18, "check": 8,
}  # fmt: skip
LINE_POINTS, MOST_LINES = 16, 25
EDITABLE = {"accept", *Cells._fields}
HELP = ("help_edit", "help_accept", "help_return", "help_keep")


def write_review(job: MailJob, outcome: Outcome) -> None:
    widths = {"list": 18} | WIDTHS if list_names(job).several else WIDTHS
    workbook, styles = _without_rows(job, outcome.review_rows, widths)
    # LibreOffice does not fit a row's height to its text by itself.
    rows = ((LINE_POINTS * _lines_needed(cells, widths), cells) for cells in _rows(job, outcome))
    with job.result.create("review.xlsx") as file:
        splice_rows(workbook, file, rows, outcome.review_rows, styles)


def _without_rows(job: MailJob, count: int, widths: dict[str, int]) -> tuple[BytesIO, list[int]]:
    """The workbook, and the format index of each column."""
    import xlsxwriter

    lang, file = job.ticket.file_lang, BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same job gives the same bytes
        text = {"num_format": "@", "valign": "top", "text_wrap": True, "border": 1, "border_color": "#D9D9D9"}
        editable, fixed = book.add_format(text), book.add_format(text | {"bg_color": "#F2F2F2"})
        heading = book.add_format(text | {"bold": True, "bg_color": "#DDE5F0"})
        styles = [editable if name in EDITABLE else fixed for name in widths]

        sheet = book.add_worksheet(ROWS_SHEET)
        for column, (name, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width, styles[column], {"hidden": name == "check"})
            sheet.write_string(0, column, JAPANESE_HEADERS[name] if lang == "ja" else name, heading)
        accept = list(widths).index("accept")
        sheet.freeze_panes(1, accept + 2)
        sheet.autofilter(0, 0, count, len(widths) - 1)
        hint = {"validate": "list", "source": ["○", "×"], "show_error": False}
        sheet.data_validation(
            1, accept, max(count, 1), accept, hint | {"input_message": phrase("review.accept_hint", lang)}
        )

        guide = book.add_worksheet(phrase("review.help", lang))
        guide.set_column(0, 0, 110, book.add_format({"num_format": "@", "text_wrap": True}))
        for line, key in enumerate(HELP):
            guide.write_string(line, 0, phrase(f"review.{key}", lang))

        state = book.add_worksheet(STATE_SHEET)
        for line, cell in enumerate(pack(load(job.work, "to-carry", Carried))):
            state.write_string(line, 0, cell, editable)
        state.hide()
    return file, [style.xf_index for style in styles]


def _lines_needed(cells: list[str], widths: dict[str, int]) -> int:
    """Shift_JIS has two bytes for just the characters that are twice as wide."""
    most = 1
    for cell, width in zip(cells[:-1], widths.values(), strict=False):
        if 2 * len(cell) >= width or "\n" in cell:
            lines = cell.encode("cp932", "replace").split(b"\n")
            most = max(most, sum([len(line) // width + 1 for line in lines]))
    return min(most, MOST_LINES)


def _rows(job: MailJob, outcome: Outcome) -> Iterator[list[str]]:
    lists = list_names(job)
    statuses = [phrase(f"review.{status}", job.ticket.file_lang) for status in map(str, Status)]
    for block, indexes in outcome.to_review.items():
        lines, verdicts = (
            load(job.work, f"lines/{block}", Lines),
            load(job.work, f"verdicts/{block}", Verdicts),
        )
        doubts: dict[int, list[Finding]] = {index: [] for index in indexes}
        for index, finding in lines.findings + verdicts.findings:
            if index in doubts and finding.level >= Level.WARNING:
                doubts[index].append(finding)
        for index in indexes:
            row, findings = lines.rows[index], sorted(doubts[index], key=lambda finding: -finding.level)
            values = lines.cells(index)
            joint = lines.joint.get(index, ())
            values["joint_names"] = BETWEEN_NAMES.join(name for name, _ in joint)
            values["joint_honorifics"] = BETWEEN_NAMES.join(honorific for _, honorific in joint)
            cells = [values[name][:CELL_LENGTH] for name in Cells._fields]
            notes = (
                [finding.message(job.ticket.file_lang) for finding in findings],
                [finding.found for finding in findings],
                [finding.suggested for finding in findings],
            )
            status = statuses[verdicts.statuses[index]]
            yield [
                *lists.cells(row),
                "",
                status,
                *("\n".join(note).rstrip()[:CELL_LENGTH] for note in notes),
                *cells,
                seal(row, cells),
            ]
