"""What the person at the printer needs to know: the files, the paper, and how the sheets are fed."""

from array import array
from typing import NamedTuple

from pluto.findings import phrase
from pluto.layout.sheets.impose import SHEETS
from pluto.mail.job import MailJob, press
from pluto.mail.records import FilePlan, Outcome, file_name
from pluto.pipeline import load

MOST_FILES = 200


class PrintFile(NamedTuple):
    """One PDF, with the file of its backs if they are separate. `first` and `last` are running numbers."""

    name: str
    backs: str
    first: int
    last: int
    sheets: int


class Printing(NamedTuple):
    """`settings` are pairs of a label and a sentence."""

    files: list[PrintFile]
    more_files: int
    settings: list[tuple[str, str]]


def printing_of(job: MailJob, outcome: Outcome) -> Printing:
    imposition, files = press(job).composer.imposition, []
    for number, name in enumerate(outcome.files[:MOST_FILES], 1):
        plan = load(job.work, f"plans/{number}", FilePlan)
        pieces = len(array("I", plan.blocks))
        backs = file_name(number, backs=True) if job.ticket.has_separate_backs else ""
        sheets = imposition.sheets(pieces + len(plan.slips), number == 1)
        files.append(PrintFile(name, backs, plan.first, plan.first + pieces - 1, sheets))
    return Printing(files, len(outcome.files) - len(files), _settings(job))


def flip_edge(sheet: tuple[float, float]) -> str:
    """A printer's duplex setting for a sheet of this width and height, which is turned from left to right."""
    return "long_edge" if sheet[0] <= sheet[1] else "short_edge"


def _settings(job: MailJob) -> list[tuple[str, str]]:
    ticket, lang, composer = job.ticket, job.ticket.file_lang, press(job).composer
    paper, page, imposition = composer.places.paper, composer.places.page, composer.imposition

    def setting(label: str, sentence: str, **values: object) -> tuple[str, str]:
        return phrase(f"mail_report.{label}", lang), phrase(f"mail_report.{sentence}", lang, **values)

    title = paper.title.get(lang) or next(iter(paper.title.values()), "")
    piece, sheet = f"{page.width:g} × {page.height:g} mm", _sheet_name(imposition.size)
    cells = len(imposition.cells)
    if paper.labels:
        number = "" if ticket.paper.lower().endswith(".toml") else ticket.paper
        settings = [
            setting("paper", "paper_labels", title=f"{title} {number}".strip(), sheet=sheet, piece=piece)
        ]
        if imposition.skipped:
            settings.append(setting("start", "start_position", position=imposition.skipped + 1))
    elif imposition.size != (page.width, page.height):
        settings = [setting("paper", "paper_imposed", title=title, sheet=sheet, piece=piece, cells=cells)]
    else:
        settings = [setting("paper", "paper_plain", title=title, piece=piece)]
    settings.append(setting("scale", "actual_size"))
    if ticket.has_separate_backs:
        settings.append(setting("sides", "backs_separate"))
    elif ticket.has_back:
        settings.append(
            setting("sides", "duplex", edge=phrase(f"mail_report.{flip_edge(imposition.size)}", lang))
        )
    if ticket.presort and ticket.slips:
        settings.append(setting("order", "with_slips"))
    return settings


def _sheet_name(size: tuple[float, float]) -> str:
    names = [name.upper() for name, own in SHEETS.items() if sorted(size) == sorted(own)]
    return names[0] if names else f"{size[0]:g} × {size[1]:g} mm"
