"""Delivers a job's result to its tenant, exactly once. Start at `delivery`."""
