"""The counts of a mailing, which add up, and its postage."""

from datetime import date

from pluto.book.audience import Selection, estimate_for, mourners_in
from pluto.book.engine import Engine
from pluto.book.history import greeting_year
from pluto.findings import Problem, phrase
from pluto.mail.postage import describe_estimate
from pluto.results import Estimate
from pluto.studio.placeholders import placeholders_in
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, text
from pluto.studio.wording import in_screen_terms

REASONS = ("held", "mourning", "returned", "opted_out", "off", "duplicate", "sent")


def counts_slip(session: Session, selection: Selection) -> None:
    say = session.say
    with box("line"):
        text(say("printing.chosen"), "grow")
        text(say("shell.count", count=selection.chosen), "figure")
    for reason in REASONS:
        if count := selection.others[reason]:
            with box("line accent" if reason == "held" else "line soft"):
                text(say(f"printing.less_{reason}"))
                if reason == "held":
                    button(say("printing.to_review"), lambda: session.go("review"), "inline")
                box("grow")
                text("− " + say("shell.count", count=count), "figure")
    with box("line total"):
        text(say("printing.printed"))
        if selection.to_look:
            button(say("printing.to_look", count=selection.to_look), lambda: session.go("review"), "inline")
        box("grow")
        text(say("printing.pieces", count=len(selection.printed)), "figure")


def postage_line(session: Session, engine: Engine, selection: Selection) -> None:
    say = session.say
    if not selection.printed:
        return
    try:
        estimate = estimate_for(session.book, engine.ticket, selection)
    except Problem as problem:
        text(session.explain(problem), "note warns")
        return
    with box("line"):
        text(say("printing.postage"))
        button(say("printing.postage_detail"), lambda: postage_dialog(session, estimate), "inline")
        box("grow")
        text(phrase("postage.yen", session.lang, yen=estimate.total), "figure")
    if engine.ticket.discount and any(note.kind == "failed" for note in estimate.notes):
        text(say("printing.discount_failed"), "note warns small")


def cautions(session: Session, selection: Selection) -> None:
    """What can be printed, but is seldom meant."""
    say, book, today = session.say, session.book, date.today()
    if count := mourners_in(book, selection, today):
        text(say("printing.mourners", count=count, year=greeting_year(today)), "note warns accent")
    for words in placeholders_in(book.designs.current().keys):
        text(say("printing.placeholder", text=words), "note warns accent")


def postage_dialog(session: Session, estimate: Estimate) -> None:
    lang = session.lang
    with session.dialog(session.say("printing.postage"), size="wide") as dialog:
        with box("instructions stack"):
            for line in describe_estimate(estimate, lang):
                text(line)
        with box("stack scrolls"):
            for note in estimate.notes:
                with box("line").style("align-items: baseline"):
                    text(
                        phrase(f"postage.kind_{note.kind}", lang),
                        "standing look" if note.kind == "failed" else "standing",
                    )
                    text(in_screen_terms(note.message(lang), lang))
        with box("actions"):
            button(session.say("shell.close"), dialog.close, "primary")
