"""Throw-away copies of the example app, for tests that run or edit it."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHOP = ROOT / "examples" / "shop"
SDK = ROOT / "sdk"
TRAP_SCREENS = ROOT / "tests" / "traps" / "screens"


def copy_shop(destination: Path, *, traps: bool = False) -> Path:
    """Make a runnable copy of the example, with the SDK as it is now.

    Packages are hard-linked, so `destination` must be on the repository's file system (use
    `.cache/`), and a file under its `node_modules` must be replaced, never edited in place.
    With `traps`, each screen in tests/traps/screens becomes the route `/traps/<name>`.
    """
    if not (SHOP / "node_modules").is_dir():
        raise FileNotFoundError(f"The example's packages are missing: run `npm ci` in {SHOP}.")
    generated = shutil.ignore_patterns("node_modules", ".squiggle", ".expo", "dist", ".env*.local")
    shutil.copytree(SHOP, destination, ignore=generated, dirs_exist_ok=True)
    shutil.copytree(SHOP / ".squiggle" / "flows", destination / ".squiggle" / "flows")
    for name in ("config.jsonc", "agent.jsonc"):
        shutil.copy(SHOP / ".squiggle" / name, destination / ".squiggle")
    _link_packages(destination / "node_modules")
    if traps:
        _add_traps(destination)
    return destination


def _link_packages(packages: Path) -> None:
    # npm rewrites .package-lock.json in place, which would change the original through a link.
    unshared = shutil.ignore_patterns("squiggle-rn", ".cache", ".package-lock.json")
    shutil.copytree(SHOP / "node_modules", packages, symlinks=True, ignore=unshared, copy_function=os.link)
    shutil.copytree(SDK, packages / "squiggle-rn", ignore=shutil.ignore_patterns("node_modules"))


def _add_traps(app: Path) -> None:
    routes = app / "src" / "app" / "traps"
    routes.mkdir()
    for screen in TRAP_SCREENS.glob("*.tsx"):
        shutil.copy(screen, routes)
    shutil.copytree(TRAP_SCREENS / "kit", app / "src" / "kit")
    shutil.copy(TRAP_SCREENS / "api" / "traps.js", app / "api")
    with (app / "api" / "routes.js").open("a", encoding="utf-8") as api:
        api.write("Object.assign(routes, require('./traps').routes);\n")
