import asyncio
import importlib
from pathlib import Path

import pytest

from squiggle.host.asynchronous import AsyncHost
from squiggle.model.errors import DeviceError, SquiggleError
from squiggle.ops.catalogue import operations


@pytest.fixture
def probes(monkeypatch):
    extra = str(Path(__file__).parent / "extra")
    monkeypatch.syspath_prepend(extra)
    monkeypatch.setenv("PYTHONPATH", extra)
    probes = importlib.import_module("probes")
    for operation in probes.OPERATIONS:
        monkeypatch.setitem(operations(), operation.name, operation)
    return probes


def test_updates_results_and_errors_are_typed(either, probes):
    async def scenario():
        updates = []
        place = {"cwd": either.root, "env": {"PROBE_WORD": "hello"}}
        async with AsyncHost() as host:
            for name in ("probe", "probe blocking"):
                result = await host.run_operation(name, probes.Probe(), **place, emit=updates.append)
                assert isinstance(result, probes.Probed)
                assert (result.word, updates.pop()) == ("hello", probes.Began(pid=result.pid))
                with pytest.raises(DeviceError):
                    await host.run_operation(name, probes.Probe(then="refuse"), **place)
                with pytest.raises(SquiggleError, match="No space left"):
                    await host.run_operation(name, probes.Probe(then="fill-disk"), **place)

    asyncio.run(scenario())


def test_cancelling_waits_for_the_clean_up(either, probes):
    cleaned = either.root / "cleaned"

    async def scenario():
        began = asyncio.Event()
        given = probes.Probe(until="never", cleaned=str(cleaned))
        async with AsyncHost() as host:
            call = asyncio.create_task(
                host.run_operation("probe", given, cwd=either.root, env={}, emit=lambda _: began.set())
            )
            await began.wait()
            call.cancel()
            with pytest.raises(asyncio.CancelledError):
                await call
            assert cleaned.exists()

    asyncio.run(scenario())
