"""Gives an S3 error its code: an outage, a denial, or a request that the store will not take.

obstore has classes for a few statuses, and not even those for listings. All else is a `GenericError`, whose
text ends with Rust's dump of the cause. The patterns read that dump, in which a file's name is always quoted.
"""

import re

STATUS = re.compile(r"^ +status: (\d{3}),$", re.MULTILINE)
BODY = re.compile(r'^ +body: (?:Some\(\s+)?"(.*)', re.MULTILINE)
NO_ANSWER = re.compile(r"^ +(\w+: )?HttpError \{$", re.MULTILINE)  # no connection, a timeout or a cut
WRONG_REGION = re.compile(r"^ +inner: BareRedirect,$", re.MULTILINE)
UNLISTABLE = "Encountered object with invalid path"
S3_CODE = re.compile(r"<Code>(\w+)<")
# S3's own codes, where the status says too little. Most come with a 400, and the first two also with a 200.
PASSING = ("InternalError", "SlowDown", "RequestTimeout", "IncompleteBody", "OperationAborted")
DENYING = (
    *("NoSuchBucket", "AuthorizationHeaderMalformed", "AuthorizationQueryParametersError"),
    *("ExpiredToken", "InvalidToken", "TokenRefreshRequired"),
)


def answer_in(error: Exception) -> tuple[int, str]:
    """The HTTP status and the body that obstore's error quotes. The status is 0 if there is none."""
    status, body = STATUS.search(str(error)), BODY.search(str(error))
    return int(status[1]) if status else 0, body[1] if body else ""


def code_of_error(error: Exception) -> str:
    """The catalogue's code for an error of obstore's."""
    text = str(error)
    if NO_ANSWER.search(text):
        return "storage_down"
    if WRONG_REGION.search(text):
        return "storage_denied"
    status, body = answer_in(error)
    return "storage_unlistable" if not status and UNLISTABLE in text else code_of_answer(status, body)


def code_of_answer(status: int, body: str) -> str:
    """The catalogue's code for an answer that is no success."""
    own = found[1] if (found := S3_CODE.search(body)) else ""
    if own in PASSING or status in (408, 429) or (status >= 500 and status != 501):
        return "storage_down"
    if own in DENYING or status in (301, 307, 401, 403):
        return "storage_denied"
    return "storage_key" if own == "KeyTooLongError" else "storage_rejected"
