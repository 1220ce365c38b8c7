"""Runs the pipelines unattended: from a tenant's inbox, through queues of tasks, to its `out/` folder.

A job passes through `inbox`, `workers` and `outbox`, and `ledger` records each step. `server` starts them.
Import a room's modules by name: most are slow to load, and a process needs only some.
"""
