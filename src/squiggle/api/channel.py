"""The line to the operation that holds the device, be it in the relay or on a thread of this process."""

import os
import socket
import tempfile
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from squiggle.host.faults import as_error
from squiggle.host.run import run_operation
from squiggle.model.errors import DeviceError, ExitCode, SquiggleError
from squiggle.ops.catalogue._python import SERVE, Reply, Request, Serve

_LOOK_SECONDS = 0.05
_WIND_UP_SECONDS = 60


class Channel:
    def __init__(self, given: Serve) -> None:
        self._ended: Future[None] = Future()
        self._closed = False
        # Not in TMPDIR: a socket's path may have only about a hundred bytes.
        with (
            tempfile.TemporaryDirectory(prefix="squiggle-", dir="/tmp") as folder,
            socket.socket(socket.AF_UNIX) as listener,
        ):
            given = replace(given, socket=f"{folder}/python.sock")
            listener.bind(given.socket)
            listener.listen(1)
            listener.settimeout(_LOOK_SECONDS)
            self._thread = threading.Thread(target=self._serve, args=(given, Path.cwd()), daemon=True)
            self._thread.start()
            self._socket = self._accept(listener)
        self._lines = self._socket.makefile("rb")

    @property
    def closed(self) -> bool:
        return self._closed

    def ask(self, request: Request) -> Reply:
        __tracebackhide__ = True
        if self._closed:
            raise SquiggleError("The session is closed.", "Start another with `connect()`.")
        encoded, line = msgspec.json.encode(request) + b"\n", b""
        try:
            with suppress(OSError):
                self._socket.sendall(encoded)
                line = self._lines.readline()
        finally:
            # After an interruption the reply would be taken for that of the next request.
            if not line.endswith(b"\n"):
                self.close()
        if self._closed:
            raise self._why_ended()
        reply = msgspec.json.decode(line, type=Reply)
        if error := reply.error:
            if error.exit_code is ExitCode.DEVICE:
                raise DeviceError(error.message, error.remedy, code=error.code)
            raise SquiggleError(error.message, error.remedy, code=error.code, exit_code=error.exit_code)
        return reply

    def close(self) -> None:
        """Returns once the device is free."""
        if not self._closed:
            self._closed = True
            self._lines.close()
            self._socket.close()
            self._thread.join(_WIND_UP_SECONDS)

    def _serve(self, given: Serve, cwd: Path) -> None:
        try:
            self._ended.set_result(run_operation(SERVE.name, given, cwd=cwd, env=dict(os.environ)))
        except Exception as fault:
            self._ended.set_exception(as_error(fault))

    def _accept(self, listener: socket.socket) -> socket.socket:
        while not self._ended.done():
            with suppress(TimeoutError):
                return listener.accept()[0]
        raise self._why_ended()

    def _why_ended(self) -> BaseException:
        fault = self._ended.exception() if self._ended.done() else None
        return fault or DeviceError("The session has ended.", "Start another.", code="E_DEVICE_LOST")
