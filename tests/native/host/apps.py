"""Apps for the native test host to run."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from support.apps import ROOT, SDK, SHOP, TRAP_SCREENS, copy_shop

HOST = Path(__file__).parent
# Each React Native release, with the React and the command line that go with it.
BARE_RELEASES = {"0.81.6": ("19.1.4", "20.0.0"), "0.89.1": ("19.3.0", "21.1.2")}
_OTHER_PACKAGE = re.compile(r"from '(?!@/|react'|react-native')")


def copy_native_shop(destination):
    """The example, with the trap screens and those that only a native app can show."""
    shutil.rmtree(destination, ignore_errors=True)
    app = copy_shop(destination, traps=True)
    shutil.copytree(HOST / "screens", app / "src" / "app" / "traps", dirs_exist_ok=True)
    return app


def bare_app(release):
    """An app with no Expo, with the trap screens that need only React Native. Its packages are kept."""
    app = ROOT / ".cache" / "outside" / f"react-native-{release}"
    if not (app / "node_modules" / ".package-lock.json").exists():
        _install(app, release)
    for folder in ("traps", "node_modules/squiggle-rn", ".squiggle"):
        shutil.rmtree(app / folder, ignore_errors=True)
    for source, name in [
        (HOST / "bare", "."),
        (TRAP_SCREENS / "kit", "kit"),
        (SHOP / "api", "api"),
        (SHOP / "src" / "lib", "lib"),
        (SDK, "node_modules/squiggle-rn"),
    ]:
        shutil.copytree(source, app / name, dirs_exist_ok=True)
    shutil.copy(TRAP_SCREENS / "api" / "traps.js", app / "api")
    with (app / "api" / "routes.js").open("a") as routes:
        routes.write("Object.assign(routes, require('./traps').routes);\n")
    (app / "traps").mkdir()
    for screen in [*TRAP_SCREENS.glob("*.tsx"), *(HOST / "screens").glob("*.tsx")]:
        if not _OTHER_PACKAGE.search(screen.read_text()):
            shutil.copy(screen, app / "traps")
    (app / ".squiggle" / "flows").mkdir(parents=True)
    (app / ".squiggle" / "config.jsonc").write_text('{"device": "ios", "bundleId": "dev.squiggle.shop"}')
    return app


def _install(app, release):
    react, cli = BARE_RELEASES[release]
    packages = {
        "react": react,
        "react-native": release,
        "@babel/core": "^7.25.2",
        "@babel/runtime": "^7.25.0",
        "@react-native-community/cli": cli,
        "@react-native/babel-preset": release,
        "@react-native/community-cli-plugin": release,
        "@react-native/metro-config": release,
    }
    app.mkdir(parents=True, exist_ok=True)
    (app / "package.json").write_text(json.dumps({"name": "bare", "private": True, "dependencies": packages}))
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=app, check=True)
