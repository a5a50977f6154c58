"""What ends up in bundles that the real Metro builds."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.apps import ROOT, copy_shop

from squiggle.project.app import load_project

# Each is in every bundle that has the SDK or the plugin's work.
SDK_TRACES = (b"transitionMs", b"registerStore", b"src/app/sign-in.tsx:")
RUN_STDIN = "vm.runInNewContext(fs.readFileSync(0, 'utf8'), { console })"


@pytest.fixture
def scratch():
    (ROOT / ".cache").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / ".cache") as folder:
        yield Path(folder)


def export(app, *arguments, **env):
    command = ["node", "node_modules/expo/bin/cli", "export", "--output-dir", "dist", *arguments]
    env = {**os.environ, "EXPO_OFFLINE": "1", "EXPO_NO_TELEMETRY": "1", **env}
    done = subprocess.run(command, cwd=app, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    (bundle,) = (app / "dist" / "_expo" / "static" / "js").glob("*/*")
    return bundle.read_bytes()


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_a_release_holds_no_sdk_even_after_an_opted_in_build(scratch):
    app = copy_shop(scratch / "shop")
    token = load_project(app).identity().token.encode()
    assert token in (app / ".env.local").read_bytes()

    opt_in = str(app / "node_modules" / "squiggle-rn" / "metro.js")
    opted_in = export(app, "--platform", "ios", EXPO_OVERRIDE_METRO_CONFIG=opt_in)
    release = export(app, "--platform", "ios")
    assert [trace for trace in SDK_TRACES if trace in opted_in] == list(SDK_TRACES)
    assert [trace for trace in SDK_TRACES if trace in release] == []
    assert token not in release
    assert token not in opted_in

    (app / "index.ts").write_text("import 'expo-router/entry';\n")
    (app / "babel.config.js").unlink()
    growth = len(release) - len(export(app, "--platform", "ios"))
    print(f"The release grew by {growth} bytes.")
    assert growth < 1024


def test_clones_that_share_metros_cache_each_dial_their_own_socket(scratch):
    def dialled(app):
        bundle = export(app, "--platform", "web", "--dev", "--no-minify", EXPO_NO_DOTENV="1")
        done = subprocess.run(["node", "-e", RUN_STDIN], input=bundle, capture_output=True)
        assert done.returncode == 0, done.stderr[-2000:].decode()
        return json.loads(done.stdout.splitlines()[-1])

    def clone(name):
        app = copy_shop(scratch / name)
        shutil.rmtree(app / "src")
        (app / "node_modules/squiggle-rn/src/start.ts").write_text("export {};")
        (app / "index.ts").write_text(
            "import 'squiggle-rn/register';\nimport { envUrl } from 'squiggle-rn/src/launch-env';\n"
            "console.log(JSON.stringify(envUrl() ?? null));\n"
        )
        return app

    first, second = clone("first"), clone("second")
    # A teammate who has never run Squiggle.
    assert dialled(first) is None
    for app, renew in ((first, False), (second, False), (first, True)):
        url = load_project(app).identity(renew=renew).url
        assert dialled(app) == url
