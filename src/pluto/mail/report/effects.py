"""Tells whether a finding changed what is printed, or only suggests a change."""

from typing import Literal

from pluto.findings import Finding, entry_of

Effect = Literal["applied", "suggested", "none"]

# `--repair suggest` leaves these undone.
_REPAIRS = frozenset(
    """postal_code_missing postal_code_unknown postal_code_mismatch postal_code_zeros postal_code_refined
    prefecture_added prefecture_repaired city_added city_inferred city_repaired character_repaired
    place_from_code town_from_code place_repeated reading_converted reading_guessed""".split()
)
_ALWAYS_APPLIED = frozenset(
    """postal_code_moved postal_note_dropped punctuation_dropped remark_moved remark_warns corrected
    honorific_changed title_moved title_without_name company_in_name legal_form_written_out name_made_joint""".split()
)
_REMARKS = ("remark_moved", "remark_warns")
_REPEATED = "place_repeated"


def effect_of(code: str, repairs: bool) -> Effect:
    """`repairs` is false under `--repair suggest`. A finding that could suggest something may have no suggestion."""
    if code in _ALWAYS_APPLIED or (repairs and code in _REPAIRS):
        return "applied"
    return "suggested" if entry_of(code).topic == "address" else "none"


def as_shown(finding: Finding, effect: Effect, address: str) -> tuple[str, Effect]:
    """What one finding suggests or did, given its code's `effect` and the address as it prints."""
    code, found, suggested = finding
    if effect == "applied":
        return "" if code in _REMARKS else suggested, effect  # a remark's suggestion is not printed
    # A place that is repeated across columns is printed once even without repairs.
    if code == _REPEATED and "".join(found.split()) not in "".join(address.split()):
        return suggested, "applied"
    return suggested, effect if suggested else "none"
