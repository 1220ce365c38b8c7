"""Runs the pipelines unattended: from a tenant's inbox, through queues of tasks, to its `out/` folder."""
