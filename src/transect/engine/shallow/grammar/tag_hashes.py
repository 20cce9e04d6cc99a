"""The hashes by which `cg-proc` orders readings of equal rank, as after APPEND."""

import struct
from collections.abc import Iterable

_SEED = 705_577_479
_MASK = 0xFFFF_FFFF


def tag_hash(text: str) -> int:
    """Paul Hsieh's SuperFastHash of the UTF-16 text, started from a fixed seed."""
    encoded = text.encode("utf-16-le", "surrogatepass")
    units = struct.unpack(f"<{len(encoded) // 2}H", encoded)
    value = _SEED
    for first, second in zip(units[::2], units[1::2], strict=False):
        value = value + first & _MASK
        value = (value << 16 ^ second << 11 ^ value) & _MASK
        value = value + (value >> 11) & _MASK
    if len(units) % 2:
        value = value + units[-1] & _MASK
        value = (value ^ value << 11) & _MASK
        value = value + (value >> 17) & _MASK
    for left, right in ((3, 5), (4, 17), (25, 6)):
        value = (value ^ value << left) & _MASK
        value = value + (value >> right) & _MASK
    return value


def part_hash(texts: Iterable[str], mapping_prefix: str) -> int:
    """`texts` are the tags with the quoted word form and lemma."""
    value = _SEED
    for _, hashed in sorted(
        (text.startswith(mapping_prefix), tag_hash(text)) for text in set(texts)
    ):
        value = 65_599 * value + hashed & _MASK
    return value
