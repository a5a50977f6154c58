"""Squiggle as a newcomer gets it: built, installed outside the checkout, updated and removed.

It installs on the Python that runs it, with the pipx on the PATH.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.apps import ROOT
from support.outside_apps import CACHE, EXPO_TEMPLATE, untouched
from support.running import App

pytestmark = [pytest.mark.outside, pytest.mark.timeout(2400)]

UV = Path(sys.executable).with_name("uv")
RELEASES = ("0.1.0", "0.2.0", "0.3.0b1")


def git(root, *words):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words]
    return subprocess.check_output(command, cwd=root, text=True).strip()


def substitute(path, pattern, text):
    path.write_text(re.sub(pattern, text, path.read_text(), count=1))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the checkout's files, with a tag for each release and one that cannot be installed."""
    root = tmp_path_factory.mktemp("source")
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, root / name)
    git(root, "init", "-q", "-b", "main")
    git(root, "add", ".")
    for version in RELEASES:
        substitute(root / "src/squiggle/__init__.py", r"__version__ = .*", f'__version__ = "{version}"')
        git(root, "commit", "-qam", version)
        git(root, "tag", "-am", version, f"v{version}")
    substitute(root / "pyproject.toml", r"requires-python = .*", "requires-python = 3")
    git(root, "commit", "-qam", "Break the build")
    git(root, "tag", "broken")
    git(root, "revert", "--no-edit", "HEAD")
    return root


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """uv builds it from the sdist, so it holds nothing that the sdist lacks."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([UV, "build", "--quiet", "--out-dir", folder], cwd=source, check=True)
    return next(folder.glob("*.whl"))


class Newcomer(App):
    def __init__(self, home):
        programs = home / ".local" / "bin"
        programs.mkdir(parents=True)
        (programs / "uv").symlink_to(UV)
        (home / "tmp").mkdir()
        super().__init__(home, {"HOME": str(home), "TMPDIR": str(home / "tmp")})
        personal = ("XDG_", "PIPX_", "UV_TOOL_", "PYTHONPATH", "VIRTUAL_ENV")
        self.env = {name: value for name, value in self.env.items() if not name.startswith(personal)}
        self.env["PATH"] = f"{programs}:{os.environ['PATH']}"
        # Downloads are shared, to save time.
        caches = {"UV_CACHE_DIR": "uv", "PIP_CACHE_DIR": "pip", "npm_config_cache": "npm"}
        self.env |= {name: str(CACHE / f"{tool}-cache") for name, tool in caches.items()}
        self.program = programs / "squiggle"

    def type(self, line):
        done = subprocess.run(line, shell=True, cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, f"$ {line}\n{done.stdout}{done.stderr}"
        print(f"$ {line}\n{done.stdout}{done.stderr}")

    def install(self, installer, *words):
        python = shlex.quote(str(Path(sys.executable).resolve()))
        if installer == "pipx" and not shutil.which("pipx"):
            pytest.skip("pipx is not installed")
        if installer == "pip":
            self.type(f"{python} -m venv ~/.local && ~/.local/bin/pip install -q {shlex.join(words)}")
        else:
            self.type(f"{installer} install --python {python} {shlex.join(words)}")

    def version(self):
        return self.cli("--version").stdout.split()[-1]


@pytest.fixture
def newcomer(tmp_path):
    return Newcomer(tmp_path / "home")


def test_the_wheel_holds_all_of_the_package_and_nothing_else(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    places = {"src/squiggle": "squiggle", "sdk": "squiggle/_sdk", "native": "squiggle/_native"}
    expected = {
        name.replace(folder, place, 1)
        for folder, place in places.items()
        for name in git(source, "ls-files", folder).splitlines()
    }
    assert {name for name in names if not name.startswith("squiggle/_example/")} == expected
    assert not [name for name in names if re.search(r"node_modules|\.env|/local/", name)]


@pytest.mark.parametrize("installer", ["uv tool", "pipx", "pip"])
def test_updating_from_a_repository(installer, source, newcomer):
    added = ("--with", "iniconfig") if installer == "uv tool" else ()
    newcomer.install(installer, *added, f"git+file://localhost{source}@v0.1.0")
    checked = newcomer.json("update", "--check")
    assert (checked["installer"], checked["available"], newcomer.version()) == (installer, "v0.2.0", "0.1.0")

    assert newcomer.json("update", "--to", "broken", exits=2)["error"]["code"] == "E_UPDATE"
    assert newcomer.version() == "0.1.0"
    assert (
        newcomer.json("update", "--channel", "beta")["installed"]["version"]
        == newcomer.version()
        == "0.3.0b1"
    )
    # Another commit of the same version.
    assert newcomer.json("update", "--to", "main")["installed"]["commit"] == git(source, "rev-parse", "main")
    assert newcomer.json("update", "--to", "0.2.0")["installed"]["version"] == newcomer.version() == "0.2.0"
    assert newcomer.json("update", "--check")["available"] == "v0.3.0b1", "the channel is remembered"
    assert not added or list(newcomer.root.rglob("site-packages/iniconfig"))

    newcomer.type("yes | " + newcomer.json("uninstall")["removeProgram"])
    assert not os.path.lexists(newcomer.program)


@pytest.mark.parametrize("installer", ["uv tool", "pipx"])
def test_updating_from_a_folder(installer, source, newcomer):
    clone = newcomer.root / "my clone"
    git(source, "clone", "-q", ".", clone)
    newcomer.install(installer, str(clone))
    assert newcomer.json("update")["available"] is None
    (clone / "sdk" / "added.js").touch()
    assert newcomer.json("update")["installed"]
    assert newcomer.json("update", "--check")["available"] is None


@pytest.mark.parametrize(("installer", "kind"), [("pipx", "wheel"), ("uv tool", "git")])
def test_the_readme_in_a_new_expo_app(installer, kind, source, wheel, newcomer):
    newcomer.install(installer, str(wheel) if kind == "wheel" else f"git+file://localhost{source}")
    newcomer.root = untouched(EXPO_TEMPLATE)
    # Metro's cache, which the other tests of this app share.
    (temporary := CACHE / f"{EXPO_TEMPLATE.name}-tmp").mkdir(exist_ok=True)
    newcomer.env["TMPDIR"] = str(temporary)
    section = (ROOT / "README.md").read_text().partition("## Use it in your app")[2].partition("\n## ")[0]
    lines = re.findall(r"(?m)^squiggle [^#\n]*", section)
    assert len(lines) >= 4
    try:
        for line in lines:
            newcomer.type(line)
        newcomer.type("squiggle doctor")
        newcomer.type("squiggle uninstall")
    finally:
        newcomer.cli("down")
    assert git(newcomer.root, "status", "--short") == ""
    assert not [name for name in (".squiggle", "node_modules/squiggle-rn") if (newcomer.root / name).exists()]
