import asyncio
import inspect
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from devices.web.waiting import shows

from squiggle.devices.base import DeviceRequest, Uplink
from squiggle.devices.pool import DevicePool
from squiggle.project.app import load_project
from support.apps import ROOT, copy_shop


@pytest.fixture(scope="module", autouse=True)
def runner():
    """One event loop for a module, so that its tests can share a browser and a Metro."""
    with asyncio.Runner() as runner:
        yield runner


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}
    pyfuncitem.funcargs["runner"].run(pyfuncitem.obj(**arguments))
    return True


@pytest.fixture(scope="session")
def web_shop():
    (ROOT / ".cache").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="web ü ", dir=ROOT / ".cache"))
    yield load_project(copy_shop(folder))
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def web_env():
    return {**os.environ, "SQUIGGLE_METRO_URL": "off", "CI": "true"}


@pytest.fixture(scope="module")
def pool(runner, web_shop, web_env):
    # The SDK needs an address to dial, and nothing but this test may be behind it.
    server = runner.run(asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0))
    pool = DevicePool(web_shop, Uplink(server.sockets[0].getsockname()[1], "test-token"), web_env)
    yield pool
    runner.run(pool.close())
    server.close()


@pytest.fixture
def device(runner, pool):
    """The web device on the sign-in screen, with nothing stored."""

    async def start():
        device = await pool.get(DeviceRequest(kind="web"), print)
        await device.launch(print, clear_state=True)
        await shows(device, "Welcome back")
        return device

    return runner.run(start())


@pytest.fixture
def edit(web_shop):
    """Saves a change to one of the app's files, and takes it back after the test."""
    originals = {}

    def edit(name, old, new):
        path = web_shop.root / name
        text = originals.setdefault(path, path.read_text())
        assert old in text
        path.write_text(text.replace(old, new, 1))

    yield edit
    for path, text in originals.items():
        path.write_text(text)
