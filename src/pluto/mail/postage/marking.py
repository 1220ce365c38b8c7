"""What a way of posting requires on the piece itself."""

from pluto.layout import Design
from pluto.mail.postage.classes import YUMAIL_MARK, tariff_of
from pluto.mail.postage.discounts import KUNAI_CLASSES, KUNAI_MARK
from pluto.mail.postage.options import PostageOptions
from pluto.mail.postage.rates import load_rates
from pluto.mail.postage.wording import Notes


def marked(options: PostageOptions) -> Design:
    """The design with the words and rules that the class, the discount and the delay call for.

    Presorted pieces are numbered, unless the ticket says otherwise.
    """
    words = [YUMAIL_MARK] if options.mail_class == "yumail" else []
    # The classes' limits are the same in every table, and the user's may not be at hand yet.
    if (
        options.discount == "kunai"
        and tariff_of(options, load_rates(None), Notes()).mail_class in KUNAI_CLASSES
    ):
        words.append(KUNAI_MARK)
    changes: dict[str, object] = {}
    if words := [word for word in words if word not in options.marks]:
        changes["marks"] = (*options.marks, *words)
    if options.rules_of_the_mark != options.postage_rules:
        changes["postage_rules"] = options.rules_of_the_mark
    if options.presort and "numbered" not in options.model_fields_set:
        changes["numbered"] = True
    return options.model_copy(update=changes) if changes else options
