"""The token and port of one copy of a project, which keep other pages and apps off its socket."""

import fcntl
import os
import re
from pathlib import Path

import msgspec

from squiggle.project.files import BOM, Splice, append_lines, read_if_present, splice, write_atomically

# The Babel plugin bundles this file into development builds.
IDENTITY_FILE = "identity.json"
ENV_FILE = ".env.local"
ENV_NAME = "EXPO_PUBLIC_SQUIGGLE_WS_URL"

_ENV_VALUE = re.compile(
    rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*(?:export[ \t]+)?%b[ \t]*=([^\r\n]*)" % ENV_NAME.encode()
)
# Below the ranges from which Linux and macOS pick the ports of outgoing connections.
_PORTS = range(20_000, 32_000)


class Identity(msgspec.Struct, kw_only=True, frozen=True):
    token: str
    port: int
    # The folder that it was made for, so that a copy is noticed.
    root: str

    @property
    def url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/sdk?token={self.token}"


def load_identity(root: Path, local_dir: Path, *, renew: bool = False) -> Identity:
    lock = os.open(local_dir, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        identity = None if renew else stored_identity(root, local_dir)
        if identity is None:
            identity = Identity(token=os.urandom(24).hex(), port=_free_port(), root=str(root))
            write_atomically(local_dir / IDENTITY_FILE, msgspec.json.encode(identity), mode=0o600)
        _update_env_file(root, identity)
        return identity
    finally:
        os.close(lock)


def stored_identity(root: Path, local_dir: Path) -> Identity | None:
    try:
        identity = msgspec.json.decode(read_if_present(local_dir / IDENTITY_FILE) or b"", type=Identity)
    except msgspec.DecodeError:
        return None
    return identity if identity.root == str(root) else None


def with_url(env_file: bytes, url: str) -> bytes:
    if values := [Splice(*found.span(1), url) for found in _ENV_VALUE.finditer(env_file)]:
        return splice(env_file, values)
    return append_lines(env_file, [f"{ENV_NAME}={url}"])


def without_url(env_file: bytes) -> bytes:
    bom = BOM if env_file.startswith(BOM) else b""
    lines = env_file.removeprefix(BOM).splitlines(keepends=True)
    return bom + b"".join(line for line in lines if not _ENV_VALUE.match(line))


def _update_env_file(root: Path, identity: Identity) -> None:
    path = root / ENV_FILE
    before = read_if_present(path) or b""
    after = with_url(before, identity.url)
    # Worktrees often link to one shared file, and a file in UTF-16 cannot take a line in UTF-8.
    if after == before or path.is_symlink() or b"\0" in before:
        return
    from squiggle.project.git import would_commit

    if not would_commit(root, ENV_FILE):
        write_atomically(path, after, mode=0o600)


def _free_port() -> int:
    import random
    import socket

    for port in random.sample(_PORTS, 100):
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            break
    return port
