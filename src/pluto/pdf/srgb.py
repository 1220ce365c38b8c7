"""An sRGB profile for RGB pictures that have none. Little CMS's own has the time of day in it."""

import struct
from functools import cache
from itertools import accumulate

_D50 = (0.9642, 1.0, 0.8249)
_PRIMARIES = {  # IEC 61966-2-1's, adapted to D50
    b"rXYZ": (0.43607, 0.22249, 0.01392),
    b"gXYZ": (0.38515, 0.71687, 0.09708),
    b"bXYZ": (0.14307, 0.06061, 0.71410),
}
_POINTS = 256


@cache
def srgb_profile() -> bytes:
    """ICC version 2."""
    levels = (step / (_POINTS - 1) for step in range(_POINTS))
    light = [one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in levels]
    curve = struct.pack(f">4s4xI{_POINTS}H", b"curv", _POINTS, *(round(one * 65535) for one in light))
    tags = {
        b"desc": struct.pack(">4s4xI5s79x", b"desc", 5, b"sRGB"),
        b"cprt": struct.pack("4s4x16s", b"text", b"No copyright"),
        **{name: b"XYZ \0\0\0\0" + _numbers(xyz) for name, xyz in ({b"wtpt": _D50} | _PRIMARIES).items()},
        **dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve),
    }
    *starts, size = accumulate(map(len, tags.values()), initial=132 + 12 * len(tags))
    header = struct.pack(">I4x4s12s6H4s28x", size, b"\x02\x10", b"mntrRGB XYZ ", 2000, 1, 1, 0, 0, 0, b"acsp")
    table = [struct.pack(">4sII", name, at, len(tags[name])) for name, at in zip(tags, starts, strict=True)]
    return b"".join([header, _numbers(_D50), bytes(48), struct.pack(">I", len(tags)), *table, *tags.values()])


def _numbers(xyz: tuple[float, float, float]) -> bytes:
    return struct.pack(">3i", *(round(value * 65536) for value in xyz))
