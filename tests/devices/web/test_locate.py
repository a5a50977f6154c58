import pytest

from squiggle.devices.web.browser import Browser
from squiggle.devices.web.links import link_path
from squiggle.devices.web.locate import find_browser
from squiggle.model.errors import DeviceError


def program(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def env(tmp_path):
    return {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}


def test_the_newest_headless_shell_comes_first_unless_a_window_is_wanted(tmp_path, env):
    chrome = program(tmp_path / "bin/google-chrome")
    assert find_browser(env) == chrome
    cache = tmp_path / "Library/Caches/ms-playwright"
    program(cache / "chromium_headless_shell-999/chrome-mac/headless_shell")
    newest = program(cache / "chromium_headless_shell-1200/mac-arm64/chrome-headless-shell")
    assert (find_browser(env), find_browser(env, headed=True)) == (newest, chrome)


def test_a_named_browser_is_never_swapped_for_another(tmp_path, env):
    program(tmp_path / "bin/google-chrome")
    shell = program(tmp_path / "bin/chrome-headless-shell")
    edge = program(tmp_path / "My Edge.app/Contents/MacOS/My Edge")
    assert find_browser({**env, "SQUIGGLE_BROWSER": str(tmp_path / "My Edge.app")}, str(shell)) == edge
    with pytest.raises(DeviceError, match="not a program"):
        find_browser(env, "missing")
    with pytest.raises(DeviceError, match="no window"):
        find_browser(env, str(shell), headed=True)


async def test_a_browser_that_does_not_start_is_quoted(tmp_path, env):
    broken = program(tmp_path / "chrome", "echo 'libnss3.so: not found' >&2; exit 1")
    with pytest.raises(DeviceError, match=r"did not start\.\n  libnss3"):
        await Browser.start(broken, env, headed=False)


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("/cart?a=1#b", "/cart?a=1#b"),
        ("cart", "/cart"),
        ("shop://product/7", "/product/7"),
        ("shop:///product/7", "/product/7"),
        ("shop://", "/"),
        ("https://shop.example/product/7", "/product/7"),
        ("exp://127.0.0.1:8081/--/cart", "/cart"),
    ],
)
def test_a_link_stays_in_the_app(link, path):
    assert link_path(link) == path
