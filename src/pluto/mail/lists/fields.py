"""The names of the fields that a column can hold, in groups."""

REGION = ("prefecture", "city", "town")
LOT = ("chome", "lot", "go")
PREMISES = ("building", "floor", "room", "care_of", "via")
ADDRESS_PARTS = (*REGION, "address", *LOT, *PREMISES)
PLACE_FIELDS = ("postal_code", *ADDRESS_PARTS, "country")
NAME_FIELDS = ("name", "surname", "given_name")
OFFICE_FIELDS = ("company", "branch", "department", "title")
# All that `--column` takes.
FIELDS = (
    *PLACE_FIELDS,
    *OFFICE_FIELDS,
    *NAME_FIELDS,
    "honorific",
    "joint",
    "chooser",
    "print",
    "skip",
    "order",
    "ignore",
)
