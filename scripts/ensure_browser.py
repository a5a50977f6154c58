"""Installs a headless Chromium unless Squiggle already finds a browser. Run by the Makefile."""

import os
import shutil
import subprocess
import sys

from squiggle.devices.web.locate import find_browser
from squiggle.model.errors import SquiggleError

APT = (
    ("apt-get", "update", "-qq"),
    (
        "apt-get",
        "install",
        "-y",
        "-qq",
        "--no-install-recommends",
        "chromium-headless-shell",
        "fonts-liberation",
    ),
)
PLAYWRIGHT = ("npx", "--yes", "playwright@1", "install", "chromium", "--only-shell")


def succeeds(command: tuple[str, ...]) -> bool:
    if shutil.which(command[0]) is None:
        return False
    print("$", *command, flush=True)
    return subprocess.run(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}).returncode == 0


def install() -> None:
    as_root = os.getuid() == 0 and shutil.which("apt-get") is not None
    # Ubuntu has apt but no such package.
    if not (as_root and all(map(succeeds, APT))):
        succeeds((*PLAYWRIGHT, "--with-deps") if as_root else PLAYWRIGHT)


def main() -> None:
    try:
        try:
            find_browser(os.environ)
        except SquiggleError:
            if os.environ.get("SQUIGGLE_BROWSER"):
                raise  # Installing another would not help.
            install()
        print(f"Browser: {find_browser(os.environ)}")
    except SquiggleError as error:
        sys.exit(f"{error.message}\n{error.remedy}")


if __name__ == "__main__":
    main()
