"""Which code a card or a benchmark is of."""

from collections.abc import Mapping
from typing import NamedTuple

from squiggle.model.errors import SquiggleError
from squiggle.project.app import Project
from squiggle.project.git import would_commit
from squiggle.regress.revisions.repository import Repository

_CODE_OR_FLOW = (b".js", b".jsx", b".ts", b".tsx", b".yaml", b".yml")


class Checkout(NamedTuple):
    # None outside git, and for an app that its repository ignores.
    commit: str | None = None
    branch: str | None = None
    # The app's workspace differs from that commit.
    dirty: bool = False


async def checkout_of(project: Project, env: Mapping[str, str]) -> Checkout:
    if not would_commit(project.root, "package.json"):
        return Checkout()
    try:
        repository = await Repository.around(project.root, env)
        commit, branch = await repository.resolve("HEAD"), await repository.line("branch", "--show-current")
        inside = project.workspace_root if project.workspace_root.is_relative_to(repository.top) else "."
        status = "status", "--porcelain", "-z", "--untracked-files=all", "--", f":(literal){inside}"
        edits = (await repository.git(*status)).split(b"\0")
    except SquiggleError:
        return Checkout()
    # Commands leave reports and other stray files about.
    dirty = any(edit.endswith(_CODE_OR_FLOW) if edit.startswith(b"??") else edit for edit in edits)
    return Checkout(commit, branch or None, dirty)
