"""The Chrome DevTools Protocol over Chromium's pipe: JSON messages, each ended by a zero byte."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, Protocol

from squiggle.model.errors import DeviceError, SquiggleError

Json = dict[str, Any]
Listener = Callable[[Json], object]


class CdpError(DeviceError):
    """The browser refused a command."""


class Wire(Protocol):
    sessions: "dict[str | None, Session]"

    def write(self, session_id: str | None, method: str, params: Json) -> int: ...


class Session:
    """Commands and events of the browser itself, or of one page."""

    def __init__(self, connection: Wire, session_id: str | None, peer: str = "The browser") -> None:
        self.id = session_id
        self._peer = peer
        self._connection = connection
        self._pending: dict[int, tuple[str, asyncio.Future[Json]]] = {}
        self._listeners: dict[str, list[Listener]] = {}
        self._ended: SquiggleError | None = None

    def send(self, method: str, **params: Any) -> "asyncio.Future[Json]":
        """Send at once, so that several commands can be under way. The reply need not be awaited."""
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        if self._ended:
            _reject(reply, self._ended)
        else:
            self._pending[self._connection.write(self.id, method, params)] = method, reply
        return reply

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event, until the returned function is called."""
        listeners = self._listeners.setdefault(event, [])
        listeners.append(listener)
        return lambda: listeners.remove(listener)

    def end(self, cause: SquiggleError) -> None:
        """Fail the commands that are under way, and all later ones."""
        self._ended = self._ended or cause
        self._connection.sessions.pop(self.id, None)
        pending, self._pending = self._pending, {}
        for _, reply in pending.values():
            _reject(reply, cause)

    def receive(self, message: Json) -> None:
        if "method" in message:
            for listener in tuple(self._listeners.get(message["method"], ())):
                listener(message.get("params", {}))
        elif asked := self._pending.pop(message["id"], None):
            method, reply = asked
            if "error" in message:
                refusal = f"{self._peer} refused {method}: {message['error'].get('message')}"
                _reject(reply, CdpError(refusal, "Run the command again."))
            elif not reply.done():
                reply.set_result(message["result"])


def _reject(reply: "asyncio.Future[Json]", error: SquiggleError) -> None:
    if not reply.done():
        reply.set_exception(error)
        reply.exception()  # Or asyncio would log those that nobody awaits.


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self.browser = Session(self, None)
        self.sessions: dict[str | None, Session] = {None: self.browser}
        self.closed = asyncio.Event()
        self._partial: list[bytes] = []
        self._last_id = 0

    def attach(self, session_id: str) -> Session:
        session = self.sessions[session_id] = Session(self, session_id)
        return session

    def write(self, session_id: str | None, method: str, params: Json) -> int:
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params}
        if session_id:
            message["sessionId"] = session_id
        if not self._transport.is_closing():
            self._transport.write(json.dumps(message).encode() + b"\0")
        return self._last_id

    def end(self, cause: SquiggleError) -> None:
        self._transport.abort()
        for session in tuple(self.sessions.values()):
            session.end(cause)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        *endings, rest = data.split(b"\0")
        for ending in endings:
            # Not msgspec: a page's strings may hold half of a surrogate pair, which it refuses.
            message = json.loads(b"".join((*self._partial, ending)))
            self._partial.clear()
            if session := self.sessions.get(message.get("sessionId")):
                session.receive(message)
        self._partial.append(rest)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
