"""`xcrun clang`, by way of zig, and the agent's twin for Linux."""

import struct
import subprocess
import tempfile
from pathlib import Path

import ziglang

from native.standins.calls import Answer, Failure, one_of, parse, required

ZIG = Path(ziglang.__file__).parent
NATIVE = Path(__file__).parents[3] / "native"
STRICT = ["-shared", "-O2", "-Wall", "-Wextra", "-Werror"]


def cross_build(architecture, sources, minimum="15.1"):
    """A simulator dylib's bytes, compiled against the Darwin headers that zig carries."""
    target = f"{architecture.replace('arm64', 'aarch64')}-ios.{minimum}-simulator"
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "agent.dylib"
        command = [
            ZIG / "zig",
            "cc",
            "-target",
            target,
            *STRICT,
            "-nostdlib",
            "-Wl,-undefined,dynamic_lookup",
        ]
        command += ["-isystem", ZIG / "lib/libc/include/any-darwin-any", *sources, "-o", built]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise Failure(1, done.stderr)
        return built.read_bytes()


def fat(slices):
    header, body, page = struct.pack(">2I", 0xCAFEBABE, len(slices)), b"", 1 << 14
    for image in slices:
        header += struct.pack(">5I", *struct.unpack_from("<2I", image, 4), page + len(body), len(image), 14)
        body += image + bytes(-len(image) % page)
    return header.ljust(page, b"\0") + body


def clang(words):
    given = parse(
        words,
        ("-arch", {"action": "append", "choices": ["arm64", "x86_64"], "required": True}),
        required("-mios-simulator-version-min"),
        ("-dynamiclib", {"action": "store_true", "required": True}),
        one_of("-O", "0 1 2 s"),
        required("-o", Path),
        ("sources", {"nargs": "+"}),
    )
    slices = [cross_build(each, given.sources, given.mios_simulator_version_min) for each in given.arch]
    given.o.write_bytes(fat(slices) if len(slices) > 1 else slices[0])
    return Answer()


def build_twin(destination):
    sources = [NATIVE / "agent.c", Path(__file__).parent / "agent_linux.c"]
    subprocess.run(
        ["cc", *STRICT, "-fPIC", "-pthread", "-I", NATIVE, *sources, "-o", destination], check=True
    )
    return destination
