"""What git says about a project's files."""

import subprocess
from pathlib import Path


def is_ignored(root: Path, path: str) -> bool:
    """An ignore rule covers the path, whether or not it exists or is tracked."""
    return _check_ignore(root, "--no-index", path) == 0


def would_commit(root: Path, path: str) -> bool:
    """The path is in a repository, and tracked or not ignored."""
    return _check_ignore(root, path) == 1


def _check_ignore(root: Path, *arguments: str) -> int | None:
    try:
        command = ["git", "check-ignore", "-q", *arguments]
        return subprocess.run(command, cwd=root, capture_output=True, check=False).returncode
    except OSError:
        return None
