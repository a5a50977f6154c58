"""Turns Metro's answer to a failed build into a message."""

import json
import re
from pathlib import Path
from typing import Any

from squiggle.model.errors import SquiggleError

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Where Expo puts the error when it renders pages on the server.
_STATIC_ERROR = re.compile(r'<script id="_expo-static-error"[^>]*>(.*?)</script>', re.DOTALL)
_MARKED_LINE = re.compile(r"^\s*> *(\d+) \|", re.MULTILINE)
_MAX_LINES = 16


def plain(text: str) -> str:
    """`text` without colours or other control codes."""
    return _ESCAPES.sub("", text)


def bundling_error(body: bytes, root: Path) -> SquiggleError:
    text = body.decode(errors="replace")
    try:
        static = _STATIC_ERROR.search(text)
        file, line, cause = _read_static(json.loads(static[1])) if static else _read(json.loads(text))
    except (ValueError, LookupError, TypeError, AttributeError):
        file, line, cause = None, None, re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", "", text)
    # Babel repeats the file's name.
    cause = re.sub(r"^(?:\w*Error: )*/.+?\.\w+: " if file else "^", "", plain(cause).strip())
    if not line and (marked := _MARKED_LINE.search(cause)):
        line = int(marked[1])
    place = f" at {file}{f':{line}' if line else ''}" if file else ""
    lines = [row[:300] for row in cause.splitlines() if row.strip() and not row.lstrip().startswith("at ")]
    # A server-rendered page may give the code frame twice.
    message = f"Metro could not bundle the app{place}: " + "\n".join(dict.fromkeys(lines[:_MAX_LINES]))
    return SquiggleError(
        plain(message).replace(f"{root.resolve()}/", ""),
        "Fix that error and run the command again.",
        code="E_BUNDLE",
    )


def _read(error: dict[str, Any]) -> tuple[str | None, int | None, str]:
    cause = str(error["message"])
    if missing := error.get("targetModuleName"):
        frame = [row for row in plain(cause).splitlines() if re.match(r"\s*>? *\d* \|", row)]
        return error.get("originModulePath"), None, "\n".join([f'cannot find module "{missing}"', *frame])
    return error.get("filename"), error.get("lineNumber"), cause


def _read_static(page: dict[str, Any]) -> tuple[str | None, int | None, str]:
    log = page["logs"][0]
    frame = log.get("codeFrame") or {}
    top = (log.get("stack") or [{}])[0]
    line = (frame.get("location") or {}).get("row") or top.get("lineNumber")
    return (
        frame.get("fileName") or top.get("file"),
        line,
        f"{log['message']['content']}\n{frame.get('content', '')}",
    )
