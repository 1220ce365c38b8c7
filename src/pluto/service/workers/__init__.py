"""Runs the tasks of jobs in child processes, and recovers those of dead servers. Start at `runner`."""
