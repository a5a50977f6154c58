"""Which Metro is used, and what is said when none can be."""

import contextlib
import json

import pytest
from aiohttp import web

from squiggle.devices.base import DeviceRequest, Uplink
from squiggle.devices.pool import DevicePool
from squiggle.model.errors import SquiggleError
from squiggle.project import metro
from squiggle.project.app import load_project


def app_with(folder, *packages):
    (folder / ".squiggle").mkdir()
    for package in (folder, *(folder / "node_modules" / name for name in packages)):
        package.mkdir(parents=True, exist_ok=True)
        (package / "package.json").write_text(json.dumps({"name": package.name}))
    return load_project(folder)


@contextlib.asynccontextmanager
async def server_claiming(root):
    """Answers `/status` as Metro does, and never has a saved file."""
    asked = []

    async def answer(request):
        asked.append(request.path)
        return web.Response(
            text="packager-status:running", headers={"X-React-Native-Project-Root": str(root)}
        )

    server = web.ServerRunner(web.Server(answer))
    await server.setup()
    await web.TCPSite(server, "127.0.0.1", 0).start()
    yield f"http://127.0.0.1:{server.addresses[0][1]}", asked
    await server.cleanup()


async def failure(project, env, build="development"):
    metros = metro.Metros(project, env)
    try:
        with pytest.raises(SquiggleError) as raised:
            await metros.get(build, print)
    finally:
        await metros.close()
    return raised.value


@pytest.mark.parametrize("claims_this_app", [False, True])
async def test_another_apps_metro_and_a_blind_one_are_left_alone(
    tmp_path, web_env, monkeypatch, claims_this_app
):
    project = app_with(tmp_path)
    async with server_claiming(project.root if claims_this_app else tmp_path.parent) as (url, asked):
        monkeypatch.setattr(metro, "DEFAULT_URL", url)
        monkeypatch.setattr(metro, "_WATCH_TIMEOUT_S", 0.3)
        error = await failure(project, {**web_env, "SQUIGGLE_METRO_URL": ""})
    # It went on to start its own.
    assert "Neither expo nor react-native is installed" in error.message
    assert asked[0] == "/status"
    assert claims_this_app or len(asked) == 1


# Like React Native's CLI, it answers `/status` before it watches files. A file is saved in that gap.
SLOW_TO_WATCH = """
require('http').createServer((request, response) => {
  if (request.url !== '/status' && !require('fs').existsSync('a.js')) require('fs').writeFileSync('a.js', '');
  response.setHeader('X-React-Native-Project-Root', process.cwd());
  response.end('packager-status:running');
}).listen(process.argv[process.argv.indexOf('--port') + 1], '127.0.0.1');
"""


async def test_a_save_before_metro_watches_starts_it_again(tmp_path, web_env):
    project = app_with(tmp_path, "react-native")
    (tmp_path / "node_modules/react-native/cli.js").write_text(SLOW_TO_WATCH)
    metros, reported = metro.Metros(project, web_env), []
    try:
        await metros.get("development", reported.append)
    finally:
        await metros.close()
    assert reported == ["Starting Metro", "Starting Metro"]


async def test_a_bad_address_is_refused(tmp_path, web_env):
    error = await failure(app_with(tmp_path), {**web_env, "SQUIGGLE_METRO_URL": "ftp://:x"})
    assert "not the address of a Metro" in error.message


async def test_a_broken_metro_config_is_quoted(web_shop, web_env, edit):
    edit("metro.config.js", "const config", "throw new Error('bad config');\nconst config")
    error = await failure(web_shop, web_env)
    assert (error.code, error.exit_code) == ("E_METRO", 5)
    assert "bad config" in error.message
    assert "metro-development.log" in error.remedy


@pytest.mark.parametrize(
    ("packages", "remedy"),
    [
        ((), "npm install"),
        (("react-native",), "--device ios"),
        (("expo", "react-dom"), "`npx expo install react-native-web`"),
    ],
)
async def test_an_app_with_no_web_target_is_told_what_it_lacks(tmp_path, web_env, packages, remedy):
    pool = DevicePool(app_with(tmp_path, *packages), Uplink(0, "unused"), web_env)
    with pytest.raises(SquiggleError) as raised:
        await pool.get(DeviceRequest(kind="web"), print)
    await pool.close()
    assert raised.value.exit_code == 5
    assert remedy in raised.value.remedy
