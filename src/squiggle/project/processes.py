"""Child processes that cannot outlive Squiggle, however it ends."""

import asyncio
import contextlib
import os
import shutil
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any, Self

# Leads the child's process group and waits on a pipe that only we hold, which closes even on kill -9.
_WATCHDOG = """
trap '' HUP INT TERM
read _
if [ -n "$1" ]; then kill -TERM 0; sleep 1; rm -rf "$1"; fi
kill -KILL 0
"""

Stream = int | IO[Any]


class Child:
    """A process and all that it starts."""

    def __init__(
        self, process: asyncio.subprocess.Process, watchdog: asyncio.subprocess.Process, scratch: Path | None
    ) -> None:
        self.process = process
        self._watchdog = watchdog
        self._scratch = scratch

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        *,
        env: Mapping[str, str],
        cwd: Path | None = None,
        stdin: Stream = asyncio.subprocess.DEVNULL,
        stdout: Stream = asyncio.subprocess.DEVNULL,
        stderr: Stream = asyncio.subprocess.DEVNULL,
        scratch: Path | None = None,
    ) -> Self:
        """Start `command`. The folder `scratch` is deleted when the child ends."""
        watchdog = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _WATCHDOG, "squiggle-watchdog", str(scratch or "")),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
            cwd="/",
            process_group=0,
        )
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                env=env,
                cwd=cwd,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                process_group=watchdog.pid,
            )
        except BaseException:
            await _end_group(watchdog, scratch)
            raise
        return cls(process, watchdog, scratch)

    async def stop(self) -> None:
        await _end_group(self._watchdog, self._scratch)
        await self.process.wait()


async def _end_group(leader: asyncio.subprocess.Process, scratch: Path | None) -> None:
    # Once the leader is reaped, its number may be another group's.
    if leader.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader.pid, signal.SIGKILL)
    await leader.wait()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)


def describe_exit(status: int) -> str:
    """Completes "The process ...", given a return code."""
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
