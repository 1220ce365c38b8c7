"""What the post office wants of bulk mail: bundles by district, the postage, and the papers to hand in.

None of it needs a job: `estimate_postage(ticket, count_pieces(ticket, pieces))` works in memory.
"""

from pluto.mail.postage.districts import Counts, count_pieces
from pluto.mail.postage.estimate import estimate_postage
from pluto.mail.postage.options import PostageOptions
from pluto.mail.postage.wording import describe_estimate, note_line

__all__ = ["Counts", "PostageOptions", "count_pieces", "describe_estimate", "estimate_postage", "note_line"]
