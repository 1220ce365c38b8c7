"""What every part reports or refuses, in Japanese and English."""

from pluto.findings.finding import Finding
from pluto.findings.problem import Fault, Problem, Refusal, UsageError, as_problem, is_machines_fault
from pluto.findings.wording import Lang, Level, catalogue, entry_of, phrase

__all__ = [
    "Fault",
    "Finding",
    "Lang",
    "Level",
    "Problem",
    "Refusal",
    "UsageError",
    "as_problem",
    "catalogue",
    "entry_of",
    "is_machines_fault",
    "phrase",
]
