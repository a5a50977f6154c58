"""The user's git repository, which is only ever read."""

import asyncio
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

from squiggle.model.errors import SquiggleError
from squiggle.model.speed import Commit
from squiggle.project.processes import Child

# Settings with which git would write into the repository, run its hooks or leave files out.
_OFF = (
    "core.fsmonitor",
    "core.splitIndex",
    "core.sparseCheckout",
    "core.untrackedCache",
    "submodule.recurse",
)
_SETTINGS = (*(f"{name}=false" for name in _OFF), f"core.hooksPath={os.devnull}", "core.safecrlf=false")
# A hook that calls Squiggle has these set.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
SUBMODULE = "160000"


class GitError(SquiggleError):
    """Git ran, and refused."""


class Changed(NamedTuple):
    path: str
    submodule: bool


async def run_program(command: list[str], cwd: Path, env: Mapping[str, str], given: bytes = b"") -> bytes:
    """Its output. It ends if the caller is cancelled or killed. Its complaint is a ChildProcessError."""
    pipe = asyncio.subprocess.PIPE
    child = await Child.start(command, env=env, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        output, complaint = await child.process.communicate(given)
    finally:
        await child.stop()
    if child.process.returncode:
        raise ChildProcessError(complaint.decode(errors="replace").strip()[:1000])
    return output


def paths(listing: bytes) -> list[str]:
    """Of output that was asked for with -z."""
    return [os.fsdecode(each) for each in listing.split(b"\0") if each]


@dataclass(frozen=True)
class Repository:
    top: Path
    env: Mapping[str, str]

    @classmethod
    async def around(cls, folder: Path, env: Mapping[str, str]) -> Self:
        if not shutil.which("git", path=env.get("PATH")):
            raise SquiggleError("This command needs git, and `git` is not on PATH.", "Install git.")
        own = {name: value for name, value in env.items() if name not in _LOCATIONS}
        here = cls(folder, own | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"})
        try:
            return replace(here, top=Path(await here.line("rev-parse", "--show-toplevel")).resolve())
        except GitError as error:
            raise SquiggleError(
                f"{folder} is in no git repository that can be read. {error.message}",
                "Run this in a clone of the app.",
            ) from error

    async def git(self, *words: str, env: Mapping[str, str] | None = None, given: bytes = b"") -> bytes:
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *words]
        try:
            return await run_program(command, self.top, {**self.env, **(env or {})}, given)
        except ChildProcessError as error:
            raise GitError(
                f"git {words[0]} says: {error}", "Check the repository with `git status`."
            ) from error

    async def line(self, *words: str, env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(await self.git(*words, env=env)).removesuffix("\n")

    async def writing_to(self, folder: Path) -> Self:
        """The same repository, whose new objects go into `folder`."""
        objects = self.top / await self.line("rev-parse", "--git-path", "objects")
        (folder / "info").mkdir(parents=True)
        (folder / "info" / "alternates").write_bytes(os.fsencode(objects.resolve()) + b"\n")
        return replace(self, env={**self.env, "GIT_OBJECT_DIRECTORY": str(folder)})

    async def resolve(self, ref: str) -> str:
        try:
            # In two steps, since `:/text` would take a suffix for a part of its text.
            named = await self.line("rev-parse", "--verify", "--quiet", "--end-of-options", ref)
            if named.isalnum():
                return await self.line("rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")
        except (GitError, ValueError):
            pass
        raise SquiggleError(
            f"{ref!r} names no commit of this repository.",
            "Check it with `git log`. A remote's branch is origin/NAME, and a shallow clone lacks history.",
        )

    async def chain(self, good: str, bad: str) -> list[Commit]:
        """From `good` to `bad`, each a parent of the next, by first parents where those lead there."""
        listed = await self._log("--ancestry-path", f"{good}..{bad}")
        if bad not in listed:
            return []
        listed |= await self._log("-1", good)
        chain = [listed[bad][0]]
        while chain[-1].sha != good:
            chain.append(next(listed[each][0] for each in listed[chain[-1].sha][1] if each in listed))
        return chain[::-1]

    async def _log(self, *which: str) -> dict[str, tuple[Commit, list[str]]]:
        output = await self.git("rev-list", "--encoding=UTF-8", "--format=%H %P%x00%s", *which, "--")
        found = {}
        for row in output.decode(errors="replace").split("\n")[1::2]:
            names, _, subject = row.partition("\0")
            sha, *parents = names.split()
            found[sha] = Commit(sha=sha, subject=subject, merge=len(parents) > 1), parents
        return found

    async def changed(self, old: str, new: str) -> list[Changed]:
        fields = paths(await self.git("diff-tree", "-r", "-z", "--no-renames", old, new, "--"))
        return [_changed(*pair) for pair in zip(fields[::2], fields[1::2], strict=True)]

    async def changed_along(self, chain: list[Commit]) -> dict[str, list[Changed]]:
        """What each commit changes in the one before it, from one call."""
        pairs = "".join(f"{new.sha} {old.sha}\n" for old, new in pairwise(chain))
        output = await self.git("diff-tree", "--stdin", "-r", "-z", "--no-renames", given=pairs.encode())
        found: dict[str, list[Changed]] = {}
        fields, sha = iter(paths(output)), ""
        for field in fields:
            if field.startswith(":"):
                found.setdefault(sha, []).append(_changed(field, next(fields)))
            else:
                sha = field
        return found

    async def snapshot(self, index: Path) -> str:
        """The working files as a tree, saved or not. Only for a repository from `writing_to`."""
        assert "GIT_OBJECT_DIRECTORY" in self.env
        own = self.top / await self.line("rev-parse", "--git-path", "index")
        if own.exists():
            shutil.copy2(own, index)
        env = {"GIT_INDEX_FILE": str(index)}
        left_out = (f":(exclude,glob)**/{name}/**" for name in ("node_modules", ".squiggle"))
        await self.git("add", "--all", "--", ".", *left_out, env=env)
        return await self.line("write-tree", env=env)


def _changed(modes: str, path: str) -> Changed:
    return Changed(path, SUBMODULE in modes.lstrip(":").split()[:2])
