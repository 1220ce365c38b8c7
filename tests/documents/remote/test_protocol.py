"""Workers and hosts of this version and of 0.1.0 understand each other."""

import msgspec

from pluto.documents.converter import Converted, DrawnPage, TextSpan
from pluto.documents.remote.protocol import HostReply, HostTask

OLD_TASK = b"""{"job": "", "owner": "", "slots": 1, "work": {"do": "convert", "type": "pdf"}, "source": "",
"outputs": [""], "limits": {"convert_seconds": 1, "max_pages": 1, "max_pixels": 1}}"""
OLD_REPLY = b'{"converted":[2,false,null],"pages":[[3,4,"a"]]}'
REPLY = HostReply(
    Converted(2, unprinted=((1, "note"),)), [DrawnPage(3, 4, "a", (TextSpan(0, 1, 2, 3, 4, 5, 0),))]
)


def test_an_old_worker_gets_the_short_reply():
    task = msgspec.json.decode(OLD_TASK, type=HostTask)
    assert REPLY.encode_for(task) == OLD_REPLY
    task.long_reply = True
    assert msgspec.json.decode(REPLY.encode_for(task), type=HostReply) == REPLY


def test_the_reply_of_an_old_host_is_understood():
    assert msgspec.json.decode(OLD_REPLY, type=HostReply) == HostReply(Converted(2), [DrawnPage(3, 4, "a")])
