"""The layer over the card on which parts are chosen, dragged and resized."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pluto.layout.geometry import Box
from pluto.layout.paper.places import Places
from pluto.studio.design.parts import Handle


class HandleLayer(ui.element, component="handles.js"):
    """Put it inside a `CardView`. `on_move` is also told whether the keyboard made the move."""

    def __init__(
        self,
        on_select: Callable[[str | None], Any],
        on_move: Callable[[str, Box, bool], Any],
        on_remove: Callable[[str], Any],
    ) -> None:
        super().__init__()

        def moved(event: GenericEventArguments) -> None:
            self.props["answered"] = event.args["number"]  # until then the layer shows the box that it sent
            on_move(event.args["role"], Box(*map(float, event.args["box"])), event.args["byKey"])

        self.on("choose", lambda event: on_select(event.args["role"]))
        self.on("moved", moved)
        self.on("remove", lambda event: on_remove(event.args["role"]))

    def show(
        self,
        places: Places,
        handles: Sequence[Handle],
        labels: Mapping[str, str],
        faults: Mapping[str, str],
        selected: str | None,
    ) -> None:
        """`faults` has a role for each part that is marked, with what to say beside it, if anything."""
        self.props.update(
            size=[places.page.width, places.page.height],
            printable=list(places.printable),
            selected=selected,
            parts=[
                {
                    "role": role,
                    "box": list(box),
                    "freedom": freedom,
                    "label": labels[role],
                    "fault": faults.get(role),
                }
                for role, _, box, freedom in handles
            ],
        )
