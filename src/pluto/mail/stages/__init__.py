"""The mail pipeline: a module for each stage."""

from pluto.mail.stages.check import check
from pluto.mail.stages.finish import finish
from pluto.mail.stages.order import order
from pluto.mail.stages.split import split
from pluto.mail.stages.write import write
from pluto.pipeline import Each, Once, Pipeline

MAIL = Pipeline(
    "mail",
    (
        Once("split", split),
        Each("check", check),
        Once("order", order),
        Each("write", write),
        Once("finish", finish),
    ),
)

__all__ = ["MAIL"]
