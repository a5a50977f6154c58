"""Other versions of the app's files, in a temporary folder of which the repository knows nothing."""

import asyncio
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path, PurePosixPath

from squiggle.devices.native.tools import uninterrupted
from squiggle.model.errors import SquiggleError
from squiggle.project.app import Project
from squiggle.project.processes import Child
from squiggle.project.sdk import PACKAGE
from squiggle.project.workspace import installed_package, members
from squiggle.regress.revisions.repository import SUBMODULE, Repository, paths, run_program

# Clones that share their blocks, where the file system can. A symbolic link would lead Metro and Expo Router
# back to the checkout's code, and through a hard link a Metro plugin could write to the user's packages.
_COPY = ["/bin/cp", "-cRp"] if sys.platform == "darwin" else ["cp", "-a", "--reflink=auto"]
_LARGEST_IGNORED_FILE = 5_000_000


@asynccontextmanager
async def scratch_folder() -> AsyncIterator[Path]:
    """A private folder that goes however Squiggle ends, even by kill -9."""
    folder = Path(tempfile.mkdtemp(prefix="squiggle-revisions-")).resolve()
    keeper = await Child.start(["/bin/sleep", "2000000000"], env={}, scratch=folder)

    async def remove() -> None:
        # It takes seconds, in which a relay must go on answering and the keeper must still be there.
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        await keeper.stop()

    try:
        yield folder
    finally:
        await uninterrupted(remove())


class Layout:
    """Where in its repository an app and its packages are."""

    def __init__(self, project: Project, top: Path) -> None:
        self.project = project
        self.top = top
        self.app = self.inside(project.root)
        workspace = project.workspace_root if project.workspace_root.is_relative_to(top) else top
        above = [folder for folder in project.root.parents if folder.is_relative_to(top)]
        owners = list(dict.fromkeys([project.root, *above, *members(workspace)]))
        homes = [workspace]
        # Each package that is a link, and where it leads.
        self.links: dict[Path, Path] = {}
        for owner in owners:
            for link in _linked_packages(owner / "node_modules"):
                target = self.links[link] = link.resolve()
                if target.is_relative_to(top) and "node_modules" not in self.inside(target).parts:
                    homes.append(target)
                    owners += [target] if target not in owners else []
        self.packages = [each / "node_modules" for each in owners if (each / "node_modules").is_dir()]
        # The folders that the app's code comes from.
        self.homes = [self.inside(home) for home in dict.fromkeys(homes)]

    def inside(self, path: Path) -> PurePosixPath:
        return PurePosixPath(path.relative_to(self.top))


def _linked_packages(packages: Path) -> Iterator[Path]:
    return (each for pattern in ("*", "@*/*") for each in packages.glob(pattern) if each.is_symlink())


class Worktree:
    def __init__(self, repository: Repository, layout: Layout, folder: Path) -> None:
        # Under its own name, which a config may depend on.
        self.top = folder / (layout.top.name or "app")
        self.project = Project(self.top / layout.app, layout.project.config)
        self._repository = repository
        self._layout = layout
        self._env = {"GIT_INDEX_FILE": str(folder / f"{self.top.name}.index")}
        self._ignored: list[str] | None = None

    async def check_out(self, tree: str) -> None:
        try:
            self.top.mkdir(parents=True, exist_ok=True)
            await self._repository.git(
                "read-tree", "--reset", "-u", tree, env={**self._env, "GIT_WORK_TREE": str(self.top)}
            )
            if self._ignored is None:
                await self._copy_packages()
                self._ignored = await self._ignored_files()
            for name in self._ignored:
                copy = self.top / name
                if copy.parent.is_dir() and not os.path.lexists(copy):
                    shutil.copy(self._layout.top / name, copy)
        except OSError as error:
            raise SquiggleError(
                f"Cannot copy the app to {self.top}: {error}",
                "Free some space, or set TMPDIR to a folder that has it.",
            ) from error

    async def _copy_packages(self) -> None:
        layout = self._layout
        entries = paths(await self._repository.git("ls-files", "-z", "--stage"))
        submodules = [layout.top / each.partition("\t")[2] for each in entries if each.startswith(SUBMODULE)]
        for folder in (*filter(Path.is_dir, submodules), *layout.packages):
            await self._copy(folder, self._twin(folder))
        for link, target in layout.links.items():
            twin = self._twin(link)
            wanted = self._twin(target) if target.is_relative_to(layout.top) else target
            if twin.resolve() != wanted and twin.parent.resolve().is_relative_to(self.top):
                twin.unlink()
                twin.symlink_to(wanted)
        # It gets a stamp, which must not reach the original.
        sdk = installed_package(self.project.root, PACKAGE)
        if sdk and sdk.is_symlink() and not (original := sdk.resolve()).is_relative_to(self.top):
            sdk.unlink()
            await self._copy(original, sdk)

    async def _copy(self, folder: Path, to: Path) -> None:
        if to.is_symlink():
            to.unlink()
        to.mkdir(parents=True, exist_ok=True)
        await run_program([*_COPY, f"{folder}/.", str(to)], self.top, self._repository.env)

    async def _ignored_files(self) -> list[str]:
        """Such as .env.local. An ignored folder is left out: it may be a build of the checkout's code."""
        homes = (f":(literal){home}" for home in self._layout.homes)
        listing = "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        names = paths(await self._repository.git(*listing, "--", *homes))
        folders = tuple(name for name in names if name.endswith("/"))
        return [
            name
            for name in names
            if not name.startswith(folders)
            and ".squiggle" not in (file := self._layout.top / name).relative_to(self._layout.top).parts
            and file.is_file()
            and file.stat().st_size <= _LARGEST_IGNORED_FILE
        ]

    def _twin(self, path: Path) -> Path:
        return self.top / self._layout.inside(path)
