"""What git says about a project's files."""

import subprocess
from pathlib import Path


def would_commit(root: Path, paths: list[str]) -> list[str] | None:
    """Those of `paths` that are tracked or not ignored. None outside a repository, or with no git."""
    try:
        done = subprocess.run(
            ["git", "check-ignore", "-z", "--stdin"],
            input="\0".join(paths).encode(),
            cwd=root,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError:
        return None
    if done.returncode > 1:
        return None
    ignored = done.stdout.decode().split("\0")
    return [path for path in paths if path not in ignored]
