import json
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing

import pytest

from squiggle.model.errors import SquiggleError


def report(number, bundle="dev.shop", bug_type="309", **body):
    header = {
        "app_name": "Shop",
        "bundleID": bundle,
        "bug_type": bug_type,
        "incident_id": str(uuid.UUID(int=number << 96)),
    }
    body = {
        "captureTime": f"2026-01-01 01:00:{number:02}.5000 +0100",
        "exception": {"type": "EXC_CRASH", "signal": "SIGABRT"},
        "faultingThread": 0,
        "threads": [{"frames": [{"imageIndex": 0, "imageOffset": 8, "symbol": "abort"}]}],
        "usedImages": [{"name": "Shop"}],
    } | body
    return f"{json.dumps(header)}\n{json.dumps(body, indent=1)}\nSystem Profile:"


@pytest.mark.parametrize(
    ("name", "app", "signal", "simulator", "top", "reason"),
    [
        (
            "macos12-swift-fatalerror",
            "DuckDuckGo",
            "SIGTRAP",
            None,
            "_assertionFailure",
            "Fatal error triggered",
        ),
        ("simulator-ios15-sigsegv", "MemoryLeakingApp", "SIGSEGV", "02", "__pthread_kill", ""),
        ("simulator-macos26-sigabrt", "MyApp", "SIGABRT", "0A", "mach_msg2_trap", "Abort trap: 6"),
        (
            "simulator-xctest-sigtrap",
            'x{cte"st',
            "SIGTRAP",
            None,
            "-[TpxUnitTests testExample1]",
            "Trace/BPT",
        ),
    ],
)
def test_the_samples(perf, samples, name, app, signal, simulator, top, reason):
    (crash,) = perf("crashes", paths=[str(samples / f"ips/{name}.ips")]).crashes
    assert (crash.app, crash.signal, crash.simulator and crash.simulator[-2:]) == (app, signal, simulator)
    assert reason in (crash.reason or "")
    assert perf("symbolicate", what=crash.incident[:8]).stacks[0].frames[0].function.startswith(top)


def test_only_this_apps_crashes_are_kept_once_and_outlive_the_database(perf, tmp_path):
    folder = tmp_path / "Library/Logs/DiagnosticReports"
    (folder / "Retired").mkdir(parents=True)
    files = {
        "a": report(1),
        "Retired/a": report(1),
        "Retired/b": report(2),
        "other": report(3, "dev.shop.other"),
        "hang": report(4, bug_type="228"),
        "half": report(5)[:250],
    }
    for name, text in files.items():
        (folder / f"{name}.ips").write_text(text)
    first = perf("crashes", paths=[str(folder)])
    assert (first.added, [each.at for each in first.crashes]) == (2, [1767225602500, 1767225601500])
    assert ["half.ips cannot be read" in note for note in first.notes] == [True]
    assert perf("crashes", paths=[str(folder)]).added == 0

    for path in [*folder.rglob("*.ips"), *(tmp_path / ".squiggle").glob("perf.db*")]:
        path.unlink()
    assert perf("sql", query="select summary from crashes").rows == [{"summary": "SIGABRT in abort"}] * 2
    with closing(sqlite3.connect(tmp_path / ".squiggle/perf.db")) as db, db:
        db.execute("update crashes set app = 'Wrong'")
    assert perf("reproject", check=True).disagreement_count == 4
    assert perf("reproject").repaired
    assert perf("sql", query="select distinct app from crashes").rows == [{"app": "Shop"}]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        report(1)[:200],
        report(1, bug_type="298"),
        report(1, faultingThread=4),
        report(1, exception=3),
    ],
    ids=range(6),
)
def test_a_damaged_report_is_named(perf, tmp_path, text):
    (tmp_path / "x.ips").write_text(text)
    with pytest.raises(SquiggleError, match=r"x\.ips cannot be read as a crash report"):
        perf("crashes", paths=["x.ips"])


def test_a_dsym_names_the_frames_of_its_own_binary(perf, tmp_path):
    from symbolic.debuginfo import Archive

    # A Mach-O object holds its DWARF as a dSYM does, and lacks only the UUID.
    # No function is looked up at address 0, so padding takes that place.
    (tmp_path / "cart.c").write_text(
        '__asm__(".space 16");int total(int *p) {\n  return *p;\n}\nint pay(void) {\n  return total(0);\n}\n'
    )
    binary = tmp_path / "Shop.app.dSYM/Contents/Resources/DWARF/Shop"
    binary.parent.mkdir(parents=True)
    compile_it = [
        "cc",
        "-target",
        "aarch64-macos",
        "-g",
        "-O0",
        "-fno-sanitize=all",
        "-c",
        "cart.c",
        "-o",
        "cart.o",
    ]
    subprocess.run([sys.executable, "-m", "ziglang", *compile_it], cwd=tmp_path, check=True)
    identity = uuid.UUID(int=0xABCDEF)
    binary.write_bytes(as_dsym((tmp_path / "cart.o").read_bytes(), identity))
    cache = next(Archive.open(str(binary)).iter_objects()).make_symcache()
    lines = {offset: found[0].line for offset in range(0, 200, 4) if (found := cache.lookup(offset))}
    # The fault is on the first instruction of its line, and the call is the last of its own.
    offsets = min(at for at in lines if lines[at] == 2), max(at for at in lines if lines[at] == 5) + 4
    threads = [{"frames": [{"imageIndex": 0, "imageOffset": at} for at in offsets]}]

    def resolve(wanted):
        (tmp_path / "x.ips").write_text(
            report(1, threads=threads, usedImages=[{"name": "Shop", "uuid": str(wanted)}])
        )
        return perf("symbolicate", what="x.ips", dsym=["Shop.app.dSYM"]).stacks[0]

    frames = resolve(identity).frames
    assert [(each.function, each.file[-6:], each.line) for each in frames] == [
        ("total", "cart.c", 2),
        ("pay", "cart.c", 5),
    ]
    other = resolve(uuid.UUID(int=1))
    assert not any(each.resolved for each in other.frames)
    assert "No dSYM given has the UUID" in other.notes[0]
    binary.write_bytes(b"not a binary")
    with pytest.raises(SquiggleError, match="cannot be read as a dSYM"):
        resolve(identity)


def as_dsym(image, identity):
    """Give the file a dSYM's type, and put an LC_UUID in place of its LC_BUILD_VERSION, which is as long."""
    data, at = bytearray(image), 32
    data[12] = 0xA
    while data[at] != 0x32:
        at += int.from_bytes(data[at + 4 : at + 8], "little")
    data[at], data[at + 8 : at + 24] = 0x1B, identity.bytes
    return data
