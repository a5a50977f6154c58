"""What git says about a project's files."""

import os
import subprocess
from pathlib import Path


def is_ignored(root: Path, path: str) -> bool:
    """An ignore rule covers the path, whether or not it exists or is tracked."""
    return _check_ignore(root, "--no-index", path) == 0


def would_commit(root: Path, path: str) -> bool:
    """The path is in a repository, and tracked or not ignored."""
    return _check_ignore(root, path) == 1


def repository_root(root: Path) -> Path | None:
    """The top of the repository that holds the app. One that ignores the app does not hold it."""
    if not would_commit(root, "package.json"):
        return None
    done = subprocess.run(["git", "rev-parse", "--show-cdup"], cwd=root, capture_output=True, check=False)
    return (root / done.stdout.decode().strip()).resolve()


def ignored_among(root: Path, paths: list[str]) -> set[str]:
    """Those of an app's files that its repository leaves out."""
    if not would_commit(root, "package.json"):
        return set()
    command, listed = ["git", "check-ignore", "-z", "--stdin"], b"\0".join(map(os.fsencode, paths))
    done = subprocess.run(command, cwd=root, input=listed, capture_output=True, check=False)
    return set(map(os.fsdecode, done.stdout.split(b"\0")))


def _check_ignore(root: Path, *arguments: str) -> int | None:
    try:
        command = ["git", "check-ignore", "-q", *arguments]
        return subprocess.run(command, cwd=root, capture_output=True, check=False).returncode
    except OSError:
        return None
