"""An open connection that keeps a relay on trial alive. It drops even if this process is killed."""

import threading
from contextlib import closing, suppress

from squiggle.host.address import Address, RelayFiles
from squiggle.host.lifecycle import wait_until_gone
from squiggle.host.link import Link
from squiggle.host.protocol import Accepted, Tie

_ANSWER_SECONDS = 10


class Tether:
    def __init__(self) -> None:
        self._tied: tuple[Link, RelayFiles, Address] | None = None
        # Calls run in threads of their own.
        self._lock = threading.Lock()

    def tie(self, files: RelayFiles, address: Address) -> None:
        with self._lock, suppress(OSError):
            if self._tied and self._tied[2] == address:
                return
            if self._tied:
                self._tied[0].close()
            self._tied = Link(address.socket), files, address
            self._tied[0].send(Tie())

    def release(self) -> None:
        """If the relay ends for it, wait until it is gone."""
        with self._lock:
            tied, self._tied = self._tied, None
        if tied:
            link, files, address = tied
            with closing(link), suppress(OSError):
                link.hang_up()
                if isinstance(link.receive(_ANSWER_SECONDS), Accepted):
                    wait_until_gone(files, address)
