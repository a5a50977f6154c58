"""One device that runs flow after flow."""

import shutil
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from squiggle.engine.run import run_flow
from squiggle.engine.settings import RunOptions
from squiggle.engine.suite.isolation import clears_state, undo
from squiggle.engine.suite.opening import Opener
from squiggle.flow.walk import flow_steps
from squiggle.model.errors import DeviceError
from squiggle.model.results import RunResult, Update
from squiggle.model.steps import Flow
from squiggle.project.app import Project
from squiggle.session.app import LiveApp
from squiggle.store.recording_format import SUFFIX


class Station:
    def __init__(
        self, app: LiveApp, project: Project, emit: Callable[[Update], None], shard: int = 0
    ) -> None:
        self.app = app
        self._shard = shard
        self.opener = Opener(clears_state(project, app.device))
        self._project = project
        self._emit = emit

    async def run(self, flow: Flow, options: RunOptions, *, afresh: bool = True) -> RunResult:
        """Without `afresh`, the flow goes on from where the last one ended."""
        self.app.link.crash = None
        options = replace(options, shard=self._shard)
        result = await run_flow(
            self.app, self._project, self.opener.afresh(flow) if afresh else flow, options, self._emit
        )
        if result.status != "pass":
            # A device that dies takes the app's socket with it, which a step may notice first.
            self.app.check_device()
            self._keep_recording(result)
        # The result stands. If the device is gone, the next flow finds that out.
        with suppress(DeviceError):
            await undo(self.app, flow_steps(flow))
        return result

    def _keep_recording(self, result: RunResult) -> None:
        """So that one uploaded folder holds all that is needed to debug a failure."""
        if result.recording:
            root = self._project.root
            copy = self._project.dir / "runs" / f"{result.run_id}{SUFFIX}"
            shutil.copy(root / result.recording, copy)
            result.recording = str(copy.relative_to(root))
