"""The app's package manager."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from squiggle.model.errors import SquiggleError
from squiggle.project.workspace import read_manifest

# In Expo's order.
LOCKFILES = {
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "pnpm-lock.yaml": "pnpm",
}
# Left to themselves, pnpm and Yarn refuse to change a lockfile when CI is set.
_COMMANDS = {
    "npm": ["npm", "install", "--no-audit", "--no-fund"],
    "yarn": ["yarn", "install"],
    "pnpm": ["pnpm", "install", "--no-frozen-lockfile"],
    "bun": ["bun", "install"],
}
_OUTPUT_LINES = 15


def detect_manager(workspace_root: Path) -> str:
    declared = str(read_manifest(workspace_root).get("packageManager")).partition("@")[0]
    if declared in _COMMANDS:
        return declared
    clues = LOCKFILES | {"pnpm-workspace.yaml": "pnpm", ".yarnrc.yml": "yarn"}
    return next((manager for name, manager in clues.items() if (workspace_root / name).exists()), "npm")


def install_command(manager: str) -> str:
    return " ".join(_COMMANDS[manager][:2])


def install(manager: str, workspace_root: Path, env: Mapping[str, str], command: str) -> None:
    by_hand = f"`squiggle {command} --no-install` makes the edits and leaves installing to you."
    if not shutil.which(manager, path=env.get("PATH")):
        raise SquiggleError(f"This app uses {manager}, which is not on the PATH.", f"Install it. {by_hand}")
    # With NODE_ENV=production, an install removes the app's development packages.
    kept = {name: value for name, value in env.items() if name != "NODE_ENV"}
    done = subprocess.run(
        _COMMANDS[manager],
        cwd=workspace_root,
        env={**kept, "YARN_ENABLE_IMMUTABLE_INSTALLS": "false"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode:
        tail = "\n".join(done.stdout.decode(errors="replace").strip().splitlines()[-_OUTPUT_LINES:])
        raise SquiggleError(
            f"`{install_command(manager)}` failed, so the app's files were left as they were.\n{tail}",
            f"Fix what it reports and try again. {by_hand}",
        )
