"""Running `squiggle benchmark` with a cache of its own, whose packages need no install."""

import os
import shlex
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from squiggle.agent.benchmark.example import INSTALLED_FROM, copy_folder
from support.apps import ROOT, SHOP
from support.running import App


def scripted_agent(*arguments):
    """The `--agent` that runs scripted_agent.py."""
    return shlex.join([sys.executable, str(Path(__file__).with_name("scripted_agent.py")), *arguments])


@contextmanager
def benchmark_env():
    """The variables for `App(root, env)`."""
    (ROOT / ".cache").mkdir(exist_ok=True)
    top = Path(tempfile.mkdtemp(dir=ROOT / ".cache"))
    # Saving a file of Squiggle's would restart the relay in the middle of a task.
    for folder in ("src", "sdk", "native"):
        shutil.copytree(ROOT / folder, top / folder)
    (top / "examples").mkdir()
    (top / "examples" / "shop").symlink_to(SHOP)
    cache = top / "cache"
    cache.mkdir()
    # The browser may be in the real one.
    for each in Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").glob("*"):
        if each.name != "squiggle":
            (cache / each.name).symlink_to(each)
    env = {"XDG_CACHE_HOME": str(cache), "PYTHONPATH": str(top / "src"), "PYTHONDONTWRITEBYTECODE": ""}
    copy = copy_folder(env)
    unshared = shutil.ignore_patterns("squiggle-rn", ".cache", ".package-lock.json")
    shutil.copytree(
        SHOP / "node_modules", copy / "node_modules", symlinks=True, ignore=unshared, copy_function=os.link
    )
    shutil.copy(SHOP / "package-lock.json", copy / INSTALLED_FROM)
    try:
        yield env
    finally:
        App(copy, env).cli("down")
        shutil.rmtree(top, ignore_errors=True)
