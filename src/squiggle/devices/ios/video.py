"""Recording a simulator's screen."""

import asyncio
import contextlib
import signal
from pathlib import Path
from typing import Self

from squiggle.devices.ios.simctl import Simctl
from squiggle.model.errors import DeviceError


class Video:
    def __init__(self, process: asyncio.subprocess.Process, path: Path) -> None:
        self._process = process
        self._path = path

    @classmethod
    async def start(cls, simctl: Simctl, udid: str, path: Path) -> Self:
        command = ["simctl", "io", udid, "recordVideo", "--codec", "h264", "--force", str(path.absolute())]
        process = await asyncio.create_subprocess_exec(
            simctl.xcrun,
            *command,
            env=dict(simctl.env),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        assert process.stdout is not None
        video = cls(process, path)
        try:
            await asyncio.wait_for(process.stdout.readuntil(b"Recording started"), 30)
        except BaseException as error:
            await video._end(signal.SIGKILL)
            if not isinstance(error, TimeoutError | asyncio.IncompleteReadError):
                raise
            said = " ".join(getattr(error, "partial", b"it timed out").decode(errors="replace").split())
            raise DeviceError(f"The recording did not start: {said}", "Stop any other recording.") from None
        return video

    async def _end(self, how: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.send_signal(how)
        await self._process.communicate()

    async def stop(self) -> None:
        # simctl finishes the file only on an interrupt.
        try:
            await asyncio.wait_for(self._end(signal.SIGINT), 60)
        except TimeoutError:
            await self._end(signal.SIGKILL)
        if self._process.returncode != 0 or not self._path.exists():
            raise DeviceError(f"simctl did not finish {self._path}.", "Check the free space.")
