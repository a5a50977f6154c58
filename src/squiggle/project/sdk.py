"""The SDK that ships with this Squiggle, its tarball, and the copy that an app has installed."""

import gzip
import hashlib
import io
import re
import tarfile
import zlib
from pathlib import Path
from typing import NamedTuple

from squiggle.project.files import read_if_present
from squiggle.project.workspace import installed_package, read_manifest

PACKAGE = "squiggle-rn"
# The date that npm gives every file that it packs.
_MTIME = 499_162_500


class Tarball(NamedTuple):
    name: str
    content: bytes


class InstalledSdk(NamedTuple):
    version: str
    protocol: int | None
    # It holds the very files that ship with this Squiggle.
    current: bool


def sdk_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    return package / "_sdk" if (package / "_sdk").is_dir() else package.parents[1] / "sdk"


def sdk_files() -> dict[str, bytes]:
    folder = sdk_folder()
    listed = [path for pattern in read_manifest(folder)["files"] for path in folder.glob(pattern)]
    paths = {folder / "package.json", *listed, *(inner for path in listed for inner in path.rglob("*"))}
    named = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    return {name: named[name].read_bytes() for name in sorted(named) if "/." not in f"/{name}"}


def tarball() -> Tarball:
    """Named by its content, because package managers take an unchanged name for an unchanged package."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in sdk_files().items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mtime = len(content), _MTIME
            archive.addfile(entry, io.BytesIO(content))
    digest = hashlib.sha256(buffer.getvalue()).hexdigest()[:12]
    return Tarball(f"{PACKAGE}-{digest}.tgz", gzip.compress(buffer.getvalue(), mtime=_MTIME))


def same_archive(one: bytes, other: bytes) -> bool:
    """Two builds of zlib may compress one archive differently."""
    try:
        return gzip.decompress(one) == gzip.decompress(other)
    except (OSError, EOFError, zlib.error):
        return False


def installed_sdk(root: Path) -> InstalledSdk | None:
    folder = installed_package(root, PACKAGE)
    if folder is None:
        return None
    version = str(read_manifest(folder).get("version"))
    protocol = re.search(rb"\bPROTOCOL\b[^=\n]*=\s*(\d+)", read_if_present(folder / "src" / "wire.ts") or b"")
    return InstalledSdk(
        version,
        int(protocol[1]) if protocol else None,
        all(read_if_present(folder / name) == content for name, content in sdk_files().items()),
    )
