"""Why a simulator's app died, from the reports that macOS writes."""

import json
from pathlib import Path
from typing import Any

from msgspec import Struct


class CrashReport(Struct, frozen=True):
    path: Path
    pid: int | None
    summary: str
    # The names of the libraries on the stack that crashed.
    images: frozenset[str]


def read_report(path: Path) -> CrashReport | None:
    """None for a report that is not of a crash, or that is still being written."""
    try:
        header, _, rest = path.read_text(errors="replace").partition("\n")
        if json.loads(header).get("bug_type") != "309":
            return None
        # Plain text may follow the body.
        body: dict[str, Any] = json.JSONDecoder().raw_decode(rest.lstrip())[0]
        frames = body.get("lastExceptionBacktrace") or body["threads"][body["faultingThread"]]["frames"]
        images = {body["usedImages"][frame["imageIndex"]].get("name") for frame in frames}
        cause = body["exception"].get("signal") or body["exception"]["type"]
    except (OSError, ValueError, LookupError, AttributeError, TypeError):
        return None
    symbols = [frame["symbol"] for frame in frames if "symbol" in frame][:3]
    summary = f"{cause} in {' < '.join(symbols)}" if symbols else cause
    return CrashReport(path, body.get("pid"), summary, frozenset(filter(None, images)))


def find_report(home: Path, pid: int, since: float) -> CrashReport | None:
    for path in (home / "Library/Logs/DiagnosticReports").glob("*.ips"):
        if path.exists() and path.stat().st_mtime >= since:
            report = read_report(path)
            if report is not None and report.pid == pid:
                return report
    return None
