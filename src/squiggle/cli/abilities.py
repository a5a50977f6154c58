"""The one decision on how much a terminal can show."""

import os
from collections.abc import Mapping
from typing import Literal, NamedTuple, TextIO

ImageProtocol = Literal["iterm", "kitty"]


class Abilities(NamedTuple):
    color: bool = False
    unicode: bool = False
    # A line may be drawn again, as a spinner needs.
    redraw: bool = False
    images: ImageProtocol | None = None
    width: int = 100


def abilities_of(
    stream: TextIO, env: Mapping[str, str], *, no_color: bool = False, no_unicode: bool = False
) -> Abilities:
    plain = _is_on(env.get("CI")) or env.get("TERM") == "dumb"
    watched = stream.isatty() and not plain
    return Abilities(
        color=watched and not no_color and not env.get("NO_COLOR"),
        unicode=not plain and not no_unicode and stream.encoding.lower().startswith("utf"),
        redraw=watched,
        images=_image_protocol(env) if watched else None,
        width=(os.get_terminal_size(stream.fileno()).columns if stream.isatty() else 0) or Abilities().width,
    )


def _is_on(value: str | None) -> bool:
    return (value or "").lower() not in ("", "0", "false")


def _image_protocol(env: Mapping[str, str]) -> ImageProtocol | None:
    # A multiplexer inherits the outer terminal's variables but does not pass pictures on.
    if _is_on(env.get("SQUIGGLE_NO_IMAGES")) or "TMUX" in env or "STY" in env:
        return None
    program = env.get("TERM_PROGRAM")
    if program in ("iTerm.app", "WezTerm", "vscode"):
        return "iterm"
    if program == "ghostty" or env.get("TERM") in ("xterm-kitty", "xterm-ghostty"):
        return "kitty"
    return None
