"""The escape sequences that draw a PNG in a terminal."""

from base64 import b64encode

from squiggle.cli.abilities import ImageProtocol

_KITTY_CHUNK = 4096


def inline_image(png: bytes, protocol: ImageProtocol, rows: int) -> str:
    data = b64encode(png).decode()
    if protocol == "iterm":
        return f"\x1b]1337;File=inline=1;size={len(png)};height={rows};preserveAspectRatio=1:{data}\a"
    # q=2 keeps the terminal from answering into the shell's input.
    opening = f"a=T,f=100,q=2,r={rows},"
    return "".join(
        f"\x1b_G{'' if start else opening}m={int(start + _KITTY_CHUNK < len(data))};"
        f"{data[start : start + _KITTY_CHUNK]}\x1b\\"
        for start in range(0, len(data), _KITTY_CHUNK)
    )
