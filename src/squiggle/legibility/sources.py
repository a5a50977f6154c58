"""The app's own files that can hold JSX."""

import os
from collections.abc import Callable
from pathlib import Path

from squiggle.project.files import read_if_present
from squiggle.project.git import ignored_among

_SUFFIXES = (".tsx", ".jsx", ".js")
_NEVER_SHIPPED = (".test.", ".spec.", ".stories.", ".config.", ".min.")
_SKIPPED = {"node_modules", "__tests__", "__mocks__", "Pods"}
_SKIPPED_AT_THE_TOP = {"android", "ios", "build", "dist", "web-build", "coverage", "public", "vendor", "e2e"}
_LARGEST_FILE = 1 << 20


def read_sources(root: Path, warn: Callable[[str], None]) -> dict[str, bytes]:
    """By path from `root`, sorted. Links are not followed, so that a fix never writes outside the app."""
    names = []
    for parent, folders, files in os.walk(root):
        prefix = parent[len(str(root)) + 1 :]
        # A submodule or a worktree is another checkout, and git will not say what it ignores there.
        if prefix and (".git" in folders or ".git" in files):
            folders.clear()
            continue
        skipped = _SKIPPED if prefix else _SKIPPED | _SKIPPED_AT_THE_TOP
        folders[:] = [name for name in folders if name[0] != "." and name not in skipped]
        names += [
            f"{prefix}/{name}".lstrip("/")
            for name in files
            if name.endswith(_SUFFIXES) and name[0] != "." and not any(map(name.__contains__, _NEVER_SHIPPED))
        ]
    sources = {}
    for name in sorted(set(names) - ignored_among(root, names)):
        path = root / name
        if path.is_symlink() or not path.is_file():
            continue
        if name != (legible := name.encode(errors="replace").decode()):
            warn(f"{legible} is not scored: its name is not UTF-8.")
        elif path.stat().st_size > _LARGEST_FILE:
            warn(f"{name} is not scored: it is over 1 MB.")
        elif b"\0" in (source := read_if_present(path) or b""):
            warn(f"{name} is not scored: it is not UTF-8.")
        else:
            sources[name] = source
    return sources
