"""Studio's viewer and its data as one HTML file, which needs no server and makes no request."""

import hashlib
import posixpath
import re
from base64 import b64encode
from functools import cache
from pathlib import Path

import msgspec

from squiggle.ops.catalogue._viewer import Exported

_WEB = Path(__file__).parents[2] / "studio" / "web"
_ENTRY = "pages/recording/report.js"
_STYLES = ("styles/tokens.css", "styles/components.css", "pages/recording/page.css")
_IMPORT = re.compile(r"^((?:import .*|\}) from )'(\.[^']+)';$", re.MULTILINE)

_HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Squiggle</title>
<link rel="icon" href="{icon}">
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="module">{start}</script>
"""
_TAIL = b"</script>\n</head>\n<body><noscript>This report needs JavaScript.</noscript></body>\n</html>\n"


def page_of(report: Exported) -> bytes:
    # With no "<" in it, no text can end the element or open a comment.
    data = msgspec.json.encode(report).replace(b"<", rb"\u003c")
    return _head() + b'<script type="application/json" id="report">' + data + _TAIL


@cache
def _head() -> bytes:
    styles = "".join((_WEB / name).read_text("utf-8") for name in _STYLES)
    imports, start = msgspec.json.encode({"imports": _modules()}).decode(), f"import '{_ENTRY}';"
    policy = (
        f"default-src 'none'; script-src data: {_allowing(imports)} {_allowing(start)}; "
        f"style-src {_allowing(styles)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    icon = _data_url("image/svg+xml", (_WEB / "icon.svg").read_text("utf-8"))
    return _HEAD.format(policy=policy, icon=icon, styles=styles, imports=imports, start=start).encode()


def _modules() -> dict[str, str]:
    """Each module as a data: URL. Nothing is relative to one of those, so imports go by name."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        def by_name(found: re.Match[str]) -> str:
            add(imported := posixpath.normpath(posixpath.join(name, "..", found[2])))
            return f"{found[1]}'{imported}';"

        if name not in modules:
            modules[name] = ""
            modules[name] = _data_url(
                "text/javascript", _IMPORT.sub(by_name, (_WEB / name).read_text("utf-8"))
            )

    add(_ENTRY)
    return modules


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"


def _allowing(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
