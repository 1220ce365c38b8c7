"""The database: jobs, their tasks, the queues and the live servers. Start at `changes`."""
