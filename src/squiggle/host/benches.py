"""The workbenches that a process keeps: one for each project, made when it is first needed."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from squiggle.project.app import Project
    from squiggle.session.workbench import Workbench


class Benches:
    def __init__(self) -> None:
        self._kept: dict[Path, Workbench] = {}

    def get(self, project: "Project", env: Mapping[str, str]) -> "Workbench":
        from squiggle.session.workbench import Workbench

        if project.root not in self._kept:
            self._kept[project.root] = Workbench(project, env)
        return self._kept[project.root]

    async def close_if_idle(self, project: "Project") -> None:
        bench = self._kept.get(project.root)
        if bench is not None and bench.idle:
            await self._kept.pop(project.root).close()

    async def close(self) -> None:
        while self._kept:
            await self._kept.popitem()[1].close()
