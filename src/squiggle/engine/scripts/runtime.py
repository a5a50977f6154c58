"""A flow's JavaScript, run in a process of its own so that it can be stopped at any moment."""

import asyncio
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from squiggle.engine.made_up import made_up
from squiggle.engine.scripts.requests import send
from squiggle.model.script_steps import Script

# For the script's own work. Waiting for `http` counts only towards TOTAL_SECONDS.
OWN_SECONDS = 30
TOTAL_SECONDS = 300
MAX_LINE_BYTES = 64 * 1024 * 1024


class ScriptError(Exception):
    """A script threw or was stopped. `optional` and `retry` do not cover it."""


class Scripts:
    """One JavaScript context. `output` lasts as long as it does, and the process starts on first use."""

    def __init__(self, platform: str, device_id: str, shard: int = 0) -> None:
        self.copied_text: str | None = None
        self._platform = platform
        self._built_ins = {
            "MAESTRO_DEVICE_UDID": device_id,
            "MAESTRO_SHARD_ID": str(shard + 1),
            "MAESTRO_SHARD_INDEX": str(shard),
        }
        self._process: asyncio.subprocess.Process | None = None

    async def start(self) -> asyncio.subprocess.Process:
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", str(Path(__file__).with_name("process.py"))),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                limit=MAX_LINE_BYTES,
                start_new_session=True,
            )
        return self._process

    async def evaluate(self, script: Script, log: Callable[[str], None], seconds: float = OWN_SECONDS) -> str:
        """The value of the script's last expression, as text."""
        request = {
            "code": script.code,
            "variables": {**self._built_ins, **dict(script.variables)},
            "platform": self._platform,
            "copiedText": self.copied_text,
        }
        try:
            async with asyncio.timeout(max(seconds, TOTAL_SECONDS)):
                answer = await self._converse(request, log, seconds)
        except TimeoutError:
            await self.close()
            limits = f"{seconds:g} s of its own work, or {TOTAL_SECONDS} s with its requests"
            raise ScriptError(f"the script was stopped at its limit: {limits}") from None
        except (OSError, ValueError):
            await self.close()
            raise ScriptError("the script's process ended, or its result was over 64 MB") from None
        except asyncio.CancelledError:
            await self.close()
            raise
        if "error" in answer:
            raise ScriptError(f"the script threw {answer['error']}")
        return str(answer["value"])

    async def _converse(self, message: object, log: Callable[[str], None], seconds: float) -> dict[str, Any]:
        process = await self.start()
        assert process.stdin and process.stdout
        while True:
            # The process ends itself a little later, in case nobody is left to stop it.
            process.stdin.write(json.dumps([message, seconds + 5]).encode() + b"\n")
            began = time.monotonic()
            async with asyncio.timeout(max(seconds, 0)):
                answer: dict[str, Any] = json.loads(await process.stdout.readline())
            seconds -= time.monotonic() - began
            if seconds <= 0:
                raise TimeoutError
            if "http" in answer:
                message = await send(answer["http"])
            elif "madeUp" in answer:
                message = made_up(*answer["madeUp"])
            elif "log" in answer:
                log(answer["log"])
                message = None
            else:
                return answer

    async def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            if process.returncode is None:
                process.kill()
            await process.communicate()
