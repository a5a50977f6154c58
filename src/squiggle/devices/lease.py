"""Keeps two runs off one device, across every process of this user."""

import fcntl
import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from squiggle.model.errors import DeviceError


@contextmanager
def lease(key: str, purpose: str = "a run") -> Iterator[None]:
    """Hold the device `key`, or fail at once. The system drops the lock of an owner that dies."""
    path = _folder() / hashlib.sha256(os.fsencode(key)).hexdigest()[:24]
    with path.open("a+", encoding="utf-8", errors="replace") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.seek(0)
            raise DeviceError(
                f"The device {key} is in use by {file.read() or 'another run'}.",
                "Wait for that run to end, or stop it.",
                code="E_DEVICE_BUSY",
            ) from None
        file.truncate(0)
        file.write(f"{purpose} (process {os.getpid()}, since {time.strftime('%H:%M:%S')})")
        file.flush()
        try:
            yield
        finally:
            file.truncate(0)


def lease_folder() -> Path:
    # Not $TMPDIR or $HOME, on which a terminal, an editor and a CI job may disagree.
    return Path(f"/tmp/squiggle-leases-{os.getuid()}")


def _folder() -> Path:
    folder = lease_folder()
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode):
        raise DeviceError(f"{folder} is not a folder of yours, so no device can be reserved.", "Delete it.")
    return folder
