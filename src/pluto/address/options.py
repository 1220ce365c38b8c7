"""What a user can choose about address analysis."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class AddressOptions(BaseModel):
    """The options of `Analyzer`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    repair: Literal["apply", "suggest"] = Field(
        default="apply", description="Repair codes and place names, or only report what would be repaired."
    )
    extender: Literal["heuristic", "control", "none", "morph", "learned"] = Field(
        default="heuristic", description="How to find the lot number where the known place name ends early."
    )
    extender_model: Path | None = Field(
        default=None, description="A model from `pluto train -o`, for the learned extender."
    )
    keep_lines: bool = Field(
        default=False, description="Keep the list's own split: its last address column is line 2."
    )
