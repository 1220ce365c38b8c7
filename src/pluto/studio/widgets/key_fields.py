"""A control for any key of a ticket. Its type, choices, limits and default are the model's own."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, Literal, get_args, get_origin

from nicegui import ui
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from pluto.pipeline.ticket import plain_type
from pluto.studio.session import Visit
from pluto.studio.widgets.controls import checkbox, choice, number_field, text_field
from pluto.studio.wording import has_words
from pluto.text import fold

_UNSET = ""
_FEW = 3  # whole numbers: so few are a choice


class KeyFields:
    """`topic` names the file of words, which has `key` for a label, `key-choice` for a choice and `key-` for unset.

    `save` is given a key and its new value, which is None for the default, and whether that was typed.
    """

    def __init__(
        self,
        visit: Visit,
        model: type[BaseModel],
        topic: str,
        value: Callable[[str], Any],
        save: Callable[[str, Any, bool], Any],
    ) -> None:
        self._visit, self._fields, self._topic = visit, model.model_fields, topic
        self._value, self._save = value, save

    def add(self, *keys: str) -> None:
        for key in keys:
            kind, label = plain_type(self._fields[key].annotation), self.word(key)
            if choices := choices_of(self._fields[key]):
                self.choice(key, choices)
            elif kind is bool:
                checkbox(label, bool(self._current(key)), partial(self._changed, key))
            elif kind in (int, float):
                self._number(key, kind)
            else:
                self.text(key)

    def text(self, key: str, *, lines: bool = False, keep_blank: bool = False) -> ui.input:
        """Each keystroke is saved."""

        def typed(words: str) -> Any:
            return self._save(
                key, words.encode(errors="replace").decode() if words or keep_blank else None, True
            )

        return text_field(self.word(key), str(self._current(key) or ""), typed, lines=lines)

    def choice(self, key: str, choices: tuple[Any, ...]) -> None:
        options = {one: self.word(f"{key}-{one}", str(one)) for one in choices}
        if self._fields[key].default is None:
            options = {_UNSET: self.word(f"{key}-", self._visit.say("options.unset"))} | options
        current = _UNSET if self._current(key) is None else self._current(key)
        choice(
            self.word(key), options, current, lambda one: self._changed(key, None if one == _UNSET else one)
        )

    def _number(self, key: str, kind: type) -> None:
        def entered(number: float | None) -> Any:
            return self._changed(key, None if number is None else kind(number))

        limits, unit = _limits(self._fields[key]), self.word(f"{key}-unit", "")
        field = measure_field(
            self._visit, self.word(key), self._current(key), unit, limits, entered, optional=True
        )
        field.props["placeholder"] = self._visit.say("options.unset")

    def _changed(self, key: str, value: Any) -> Any:
        return self._save(key, None if value == self._fields[key].default else value, False)

    def _current(self, key: str) -> Any:
        return self._fields[key].default if (value := self._value(key)) is None else value

    def word(self, name: str, otherwise: str | None = None) -> str:
        key = f"{self._topic}.{name}"
        if has_words(key):
            return self._visit.say(key)
        return self._fields[name].description or name if otherwise is None else otherwise


def choices_of(field: FieldInfo) -> tuple[Any, ...]:
    kind, (least, most) = plain_type(field.annotation), _limits(field)
    if get_origin(kind) is Literal:
        return get_args(kind)
    step = next((rule.multiple_of for rule in field.metadata if hasattr(rule, "multiple_of")), 1)
    return (
        tuple(range(int(least), int(most) + 1, step)) if kind is int and most - least <= _FEW * step else ()
    )


def measure_field(
    visit: Visit,
    label: str,
    value: float | None,
    unit: str,
    limits: tuple[float, float],
    on_change: Callable[[Any], Any],
    *,
    optional: bool = False,
) -> ui.input:
    """A number in any width. One outside the limits is refused, and an `optional` field that is emptied gives None."""

    def entered(typed: str) -> Any:
        nonlocal value
        try:
            number = (
                None
                if optional and not typed.strip()
                else float(
                    fold(typed).replace("ー", "-").replace("−", "-").replace("。", ".").removesuffix(unit)
                )
            )
        except ValueError:
            number = inf
        if number is None or (limits[0] <= number <= limits[1] and abs(number) < inf):
            value = number
            return on_change(number)
        field.value = "" if value is None else f"{round(value, 2):g}"
        bounds = [
            visit.say(f"options.limit_{name}", limit=f"{limit:g}")
            for name, limit in zip(("ge", "le"), limits, strict=True)
            if abs(limit) < inf
        ]
        visit.client.run_javascript("window.markSaved?.(null)")
        return visit.alert(
            visit.say("options.invalid", label=label, value=typed[:40], range=" ".join(bounds))
        )

    field = number_field(label, None if value is None else round(value, 2), entered, unit)
    return field


def _limits(field: FieldInfo) -> tuple[float, float]:
    rules = {
        name: getattr(rule, name)
        for rule in field.metadata
        for name in ("ge", "gt", "le")
        if hasattr(rule, name)
    }
    return rules.get("ge", rules.get("gt", -inf) + 0.01), rules.get("le", inf)
