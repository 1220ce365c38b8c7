"""Stages, job storage, tickets and the local runner."""

from pluto.pipeline.blocks import in_blocks
from pluto.pipeline.local import Progress, run_locally
from pluto.pipeline.stage import Each, Job, Once, Pipeline
from pluto.pipeline.store import FolderStore, Store, load, save
from pluto.pipeline.ticket import JobTicket, read_ticket

__all__ = [
    "Each",
    "FolderStore",
    "Job",
    "JobTicket",
    "Once",
    "Pipeline",
    "Progress",
    "Store",
    "in_blocks",
    "load",
    "read_ticket",
    "run_locally",
    "save",
]
