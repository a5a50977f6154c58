"""Finds a Chromium on this machine."""

import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from squiggle.model.errors import DeviceError

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_FULL = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge")
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge", "Google Chrome Canary")
_PLAYWRIGHT_SHELLS = (
    "chromium_headless_shell-*/*/chrome-headless-shell",
    "chromium_headless_shell-*/*/headless_shell",
)
_PLAYWRIGHT_FULL = ("chromium-*/*/chrome", "chromium-*/*/*.app/Contents/MacOS/*")


def is_headless_shell(browser: Path) -> bool:
    return "headless" in browser.name


def find_browser(env: Mapping[str, str], configured: str | None = None, *, headed: bool = False) -> Path:
    """The browser named by SQUIGGLE_BROWSER or the config, or else the quickest one installed."""
    if named := env.get("SQUIGGLE_BROWSER") or configured:
        return _named(named, env, headed)
    for candidate in _candidates(env, headed):
        if found := shutil.which(candidate, path=env.get("PATH")):
            return Path(found)
    raise DeviceError(
        "--headed needs a full Chrome, Chromium or Edge, and none was found."
        if headed
        else "No Chrome, Chromium or Edge was found.",
        f"Install one, as with `npx playwright install chromium{'' if headed else ' --only-shell'}`, "
        "or set SQUIGGLE_BROWSER to its path.",
    )


def _named(name: str, env: Mapping[str, str], headed: bool) -> Path:
    path = Path(name.strip()).expanduser()
    if path.suffix == ".app":
        path = path / "Contents" / "MacOS" / path.stem
    found = shutil.which(path, path=env.get("PATH"))
    remedy = "Correct SQUIGGLE_BROWSER or `web.browser` in .squiggle/config.jsonc, or remove it."
    if found is None:
        raise DeviceError(f"The browser {name} is not a program on this machine.", remedy)
    if headed and is_headless_shell(path):
        raise DeviceError(f"The browser {name} has no window, which --headed needs.", remedy)
    return Path(found).absolute()


def _candidates(env: Mapping[str, str], headed: bool) -> Iterator[str | Path]:
    home = Path(env.get("HOME") or Path.home())
    if not headed:
        yield from _SHELLS
        yield from _from_playwright(env, home, _PLAYWRIGHT_SHELLS)
    yield from _FULL
    for folder in (Path("/Applications"), home / "Applications"):
        yield from (folder / f"{app}.app" / "Contents" / "MacOS" / app for app in _MAC_APPS)
    yield from _from_playwright(env, home, _PLAYWRIGHT_FULL)


def _from_playwright(env: Mapping[str, str], home: Path, patterns: tuple[str, ...]) -> list[Path]:
    """Newest first."""
    caches = [Path(env.get("XDG_CACHE_HOME") or home / ".cache"), home / "Library" / "Caches"]
    folders = [cache / "ms-playwright" for cache in caches]
    if chosen := env.get("PLAYWRIGHT_BROWSERS_PATH"):
        folders.append(Path(chosen))
    found = [path for folder in folders for pattern in patterns for path in folder.glob(pattern)]
    return sorted(found, key=_playwright_revision, reverse=True)


def _playwright_revision(path: Path) -> int:
    revisions = re.findall(r"/chromium(?:_headless_shell)?-(\d+)/", str(path))
    return int(revisions[-1]) if revisions else 0
