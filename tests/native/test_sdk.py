"""The SDK under Hermes's compiler, on other React Native releases, and on those that it does not know."""

import re
import subprocess
import sys
import urllib.request

import pytest

from native.host.apps import BARE_RELEASES, HOST, bare_app, on_phones
from native.host.table import NATIVE_TRAPS
from traps.table import TRAPS, spring

ON_EACH_RELEASE = {
    "keyboard over a tab", "tap that only closes the keyboard", "page sheet", "back from a page sheet",
    "LogBox toasts", "inverted list", "covered", "cover lets touches through", "hidden",
    "typing as a Modal leaves", "nested text", "states", "sideways by direct", "replace and append",
    "keys follow the focus", "debounced error", "double submit", "shimmer-animated", "alert", "presses",
    "drag", "Animated sheet in full", "rerenders", "error in a handler", "error in a promise",
    "error in a render",
}  # fmt: skip


def test_hermes_compiles_every_native_module_of_the_sdk(phone_shop, tmp_path):
    entry = ".expo/.virtual-metro-entry.bundle?platform=ios&dev=true&lazy=true&minify=false"
    with urllib.request.urlopen(f"{phone_shop.metro}/{entry}") as response:
        definitions = [f"__d({rest}" for rest in response.read().decode().split("\n__d(")[1:]]
    # In a development bundle, each definition ends with the path of its file.
    ours = {
        path[1]: code
        for code in definitions
        if (path := re.search(r'"node_modules/squiggle-rn/([^"]+)"\);$', code[-300:]))
    }
    installed = phone_shop.root / "node_modules" / "squiggle-rn"
    fabric = {str(path.relative_to(installed)) for path in installed.glob("src/renderer/fabric/*.ts")}
    assert fabric - set(ours) == {"src/renderer/fabric/react-native.d.ts"}
    assert not [path for path in ours if "/renderer/web/" in path]

    (tmp_path / "sdk.js").write_text("\n".join(ours.values()))
    system = "osx-bin" if sys.platform == "darwin" else "linux64-bin"
    hermesc = HOST / "node_modules" / "hermes-compiler" / "hermesc" / system / "hermesc"
    done = subprocess.run(
        [hermesc, "-w", "-emit-binary", "-out", "sdk.hbc", "sdk.js"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "sdk.hbc").read_bytes()[:8] == bytes.fromhex("c61fbc03c103191f")


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        (
            "HOST_REACT_NATIVE",
            "0.120.0",
            "React Native 0.120.0, and this Squiggle knows 0.81 to 0.89: upgrade Squiggle",
        ),
        ("HOST_REACT_NATIVE", "0.76.9", "upgrade React Native"),
        ("HOST_WITHOUT_FABRIC", "1", "old architecture"),
    ],
)
def test_a_react_native_that_the_sdk_does_not_know_is_refused(
    phone_shop, monkeypatch, variable, value, words
):
    monkeypatch.setitem(phone_shop.world.app_env, variable, value)
    phone_shop.phones["ios"].stop()
    try:
        done = phone_shop.cli("flow", "smoke", "--device", "ios")
    finally:
        monkeypatch.undo()
        phone_shop.phones["ios"].stop()
        phone_shop.json("up", "--device", "ios")
    assert done.returncode != 0
    assert words in " ".join((done.stdout + done.stderr).split())


@pytest.fixture(scope="module", params=BARE_RELEASES)
def bare(request):
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout
    if request.param.startswith("0.89") and int(node[1:].split(".")[0]) < 22:
        pytest.skip("React Native 0.89 needs Node 22 or later")
    with on_phones(bare_app(request.param)) as app:
        yield app


@pytest.mark.outside
@pytest.mark.parametrize(
    "trap",
    [trap for trap in (*NATIVE_TRAPS, *TRAPS) if trap.name in ON_EACH_RELEASE],
    ids=lambda trap: trap.name,
)
def test_trap_in_a_bare_app(bare, trap):
    spring(trap, bare, "--device", "ios")
