"""Brings files from the browser into the studio's scratch folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pluto.studio.session import Visit


class FilePicker(ui.element, component="file_picker.js"):
    """A click on anything inside opens the browser's file dialog.

    With `anywhere`, a file dropped on the window and rows pasted from a spreadsheet are taken too.
    """

    def __init__(
        self,
        visit: Visit,
        label: str,
        on_files: Callable[[list[Path]], Any],
        *,
        kinds: Sequence[str] = (),
        several: bool = False,
        anywhere: bool = False,
    ) -> None:
        super().__init__()
        self.props.update(
            label=label,
            accept=",".join(kinds),
            several=several,
            anywhere=anywhere,
            pasted=visit.say("importing.pasted") + ".txt",
            failure=visit.say("importing.upload_failed"),
        )

        def arrived(event: GenericEventArguments) -> Any:
            return on_files([visit.studio.uploads.pop(token) for token in event.args["tokens"]])

        self.on("arrived", arrived)
        self.on("failed", lambda event: visit.alert(event.args["message"]))

    @property
    def opener(self) -> str:
        """A `js_handler` with which a control elsewhere opens the dialog: a browser lets only a click do so."""
        return f"() => getHtmlElement({self.id}).click()"
