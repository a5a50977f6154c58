"""Apps that others wrote, installed from npm once and put back as they came before each use."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

CACHE = Path(__file__).parents[2] / ".cache" / "outside"


class OutsideApp(NamedTuple):
    name: str
    package: str
    # The app's folder inside the package.
    folder: str
    # npm never publishes a .gitignore, so templates carry theirs under another name.
    gitignore: str
    # As the app's own generator passes them.
    npm_flags: tuple[str, ...] = ()


EXPO_TEMPLATE = OutsideApp("expo-template", "expo-template-default@57.0.28", "package", "gitignore")
IGNITE = OutsideApp(
    "ignite", "ignite-cli@11.5.0", "package/boilerplate", ".gitignore.template", ("--legacy-peer-deps",)
)


def untouched(app: OutsideApp) -> Path:
    root = CACHE / app.name
    if not (root / ".git").is_dir():
        _install(app, root)
    _git(root, "reset", "--hard")
    _git(root, "clean", "-ffdx", "--exclude=node_modules")
    shutil.rmtree(root / "node_modules" / "squiggle-rn", ignore_errors=True)
    return root


def offline_ignite() -> Path:
    """Ignite's app, less its calls to Reactotron's port and to the hosts of its sample pictures."""
    root = untouched(IGNITE)
    reactotron = root / "app" / "devtools" / "ReactotronConfig.ts"
    reactotron.write_text(reactotron.read_text().replace("reactotron.connect()", ""))
    for demo in (root / "app" / "screens").rglob("*.tsx"):
        demo.write_text(re.sub(r'(uri:\s*")https?://[^"]*', r"\1data:,", demo.read_text()))
    return root


def _install(app: OutsideApp, root: Path) -> None:
    shutil.rmtree(root, ignore_errors=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        subprocess.run(["npm", "pack", "--silent", app.package], cwd=scratch, check=True)
        subprocess.run(["tar", "xzf", next(Path(scratch).glob("*.tgz"))], cwd=scratch, check=True)
        Path(scratch, app.folder).rename(root)
    (root / app.gitignore).rename(root / ".gitignore")
    subprocess.run(["npm", "install", "--no-audit", "--no-fund", *app.npm_flags], cwd=root, check=True)
    _git(root, "init")
    _git(root, "add", ".")
    _git(root, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "As published")


def _git(root: Path, *arguments: str) -> None:
    # Named outright, so that git can never fall back on the repository around the cache.
    command = ["git", f"--git-dir={root / '.git'}", f"--work-tree={root}", *arguments]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
