"""The UUIDs of a Mach-O file."""

import struct

_THIN = b"\xcf\xfa\xed\xfe"
_FAT = b"\xca\xfe\xba\xbe"
_LC_UUID = 0x1B
_ARCHITECTURES = {0x0100000C: "arm64", 0x01000007: "x86_64"}


def read_uuids(image: bytes) -> dict[str, str]:
    """Each architecture's UUID in lower-case hex. A damaged file, or another kind, has none."""
    try:
        starts = [0]
        if image.startswith(_FAT):
            (count,) = struct.unpack_from(">I", image, 4)
            starts = [struct.unpack_from(">I", image, 16 + 20 * index)[0] for index in range(count)]
        return dict(found for start in starts if (found := _read_slice(image, start)))
    except struct.error:
        return {}


def _read_slice(image: bytes, start: int) -> tuple[str, str] | None:
    magic, cpu, _, _, count = struct.unpack_from("<4s4I", image, start)
    offset = start + 32
    for _ in range(count if magic == _THIN else 0):
        command, size = struct.unpack_from("<2I", image, offset)
        if command == _LC_UUID:
            return _ARCHITECTURES.get(cpu, hex(cpu)), struct.unpack_from("16s", image, offset + 8)[0].hex()
        if size < 8:
            break
        offset += size
    return None
