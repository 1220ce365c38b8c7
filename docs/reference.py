"""Writes the reference pages that come from the source: the ticket's keys, its schema, and the findings."""

import json
from pathlib import Path
from typing import Literal, get_args, get_origin

from pluto.address import AddressOptions
from pluto.findings import catalogue
from pluto.layout import Design
from pluto.layout.elements import Element
from pluto.layout.geometry import Box
from pluto.mail import Ticket
from pluto.mail.lists import ListOptions
from pluto.mail.postage import PostageOptions
from pluto.pipeline import JobTicket
from pluto.pipeline.ticket import plain_type

DOCS = Path(__file__).parent
MARK = "<!-- `make docs` writes all that follows. -->\n"
KINDS = {bool: "true, false", int: "whole number", float: "number", str: "text", Path: "file"}
KINDS |= {Element: "table", Box: "four numbers"}


def values(annotation):
    kind = plain_type(annotation)
    if get_origin(kind) is Literal:
        return ", ".join(f"`{choice}`" for choice in get_args(kind))
    if get_origin(kind) is tuple:
        return f"list: {values(get_args(kind)[0])}"
    return "table" if get_origin(kind) is dict else KINDS[kind]


def row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|").replace("<", "&lt;") for cell in cells) + " |"


def ticket_keys():
    groups = {
        "Every job": JobTicket,
        "The list": ListOptions,
        "Addresses": AddressOptions,
        "The piece": Design,
        "Presorting and postage": PostageOptions,
    }
    listed = set()
    for title, model in (groups | {"The mailing": Ticket, "An element": Element}).items():
        listed = set() if model is Element else listed
        yield from ("", f"## {title}", "", row("Key", "Value", "Default", "Meaning"), "|---|---|---|---|")
        for name, field in model.model_fields.items():
            if name not in listed:
                listed.add(name)
                default = None if field.is_required() else field.get_default(call_default_factory=True)
                shown = f"`{json.dumps(default, ensure_ascii=False)}`" if default or default == 0 else ""
                yield row(f"`{name}`", values(field.annotation), shown, field.description)


def findings():
    for topic in dict.fromkeys(entry.topic for entry in catalogue().values()):
        yield from ("", f"## {topic.capitalize()}", "", row("Code", "Level", "Message"), "|---|---|---|")
        for code, entry in catalogue().items():
            if entry.topic == topic:
                yield row(f"`{code}`", str(entry.level), entry.messages["en"])


def schema():
    made = Ticket.model_json_schema()
    for key in made["properties"].values():
        key.pop("flag", None)
        key.pop("title", None)
    about = {"title": "Pluto mail ticket", "description": "The options of `pluto typeset` and `pluto check`."}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | made | about


def pages():
    """File → its whole text. What stands above the mark is written by hand."""
    made = {DOCS / "ticket.schema.json": json.dumps(schema(), ensure_ascii=False, indent=2) + "\n"}
    for name, lines in (("ticket.md", ticket_keys()), ("findings.md", findings())):
        opening = (DOCS / name).read_text("utf-8").partition(MARK)[0]
        made[DOCS / name] = opening + MARK + "\n".join(lines) + "\n"
    return made


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
