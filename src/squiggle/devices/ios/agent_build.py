"""Building the injected agent from the source that ships with Squiggle."""

import hashlib
import tempfile
from collections.abc import Mapping
from pathlib import Path

import squiggle
from squiggle.devices.base import Report
from squiggle.devices.ios.macho import read_uuids
from squiggle.devices.native.tools import run_tool
from squiggle.model.errors import DeviceError
from squiggle.project.home import Home

# Both architectures, since an app may run under Rosetta.
_FLAGS = ("-arch", "arm64", "-arch", "x86_64", "-mios-simulator-version-min=15.1", "-dynamiclib", "-O2")


class NotInjected(DeviceError):
    def __init__(self, why: str) -> None:
        super().__init__(
            why, "Flows run without it. See `squiggle explain E_NOT_INJECTED`.", code="E_NOT_INJECTED"
        )


def source_folder() -> Path:
    package = Path(squiggle.__file__).parent
    shipped = package / "_native"
    return shipped if shipped.is_dir() else package.parents[1] / "native"


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


async def build_agent(xcrun: str, env: Mapping[str, str], report: Report) -> Path:
    """The dylib. Its name holds the hashes of its source and of itself, so neither can change unseen."""
    sources = sorted(source_folder().glob("*.[ch]"))
    recipe = _digest(" ".join(_FLAGS).encode(), *(path.read_bytes() for path in sources))
    cache = Home(env).cache / "agent"
    try:
        for cached in cache.glob(f"{recipe}-*.dylib"):
            if cached.stem == f"{recipe}-{_digest(cached.read_bytes())}":
                return cached
            cached.unlink(missing_ok=True)

        report("Building the native agent")
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            built = Path(scratch) / "SquiggleAgent.dylib"
            units = [str(path) for path in sources if path.suffix == ".c"]
            for command in (
                ["--sdk", "iphonesimulator", "clang", *_FLAGS, *units, "-o", str(built)],
                ["codesign", "--force", "--sign", "-", str(built)],
            ):
                output = await run_tool([xcrun, *command], env, seconds=180)
                if output.status != 0:
                    raise NotInjected(f"it could not be built: {output.complaint}")
            image = built.read_bytes()
            if not read_uuids(image):
                raise NotInjected("what the compiler built has no Mach-O UUID")
            return built.replace(cache / f"{recipe}-{_digest(image)}.dylib")
    except OSError as error:
        raise NotInjected(f"it could not be written to {cache}: {error.strerror}") from error
