import sys

import pytest

from support.running import App

_LAUNCHER = """\
#!{python}
import squiggle
vars(squiggle).update({settings!r})
from squiggle.cli.main import main
main()
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "my höme").mkdir()
    return tmp_path / "my höme"


@pytest.fixture
def user(home, tmp_path):
    """Runs commands with a home and a temporary folder that hold nothing of the machine's."""
    (tmp_path / "tmp").mkdir()
    app = App(home, {"HOME": str(home), "TMPDIR": str(tmp_path / "tmp")})
    personal = (
        "XDG_",
        "ZDOTDIR",
        "DO_NOT_TRACK",
        "SQUIGGLE_TELEMETRY",
        "SQUIGGLE_LICENSE",
        "PIPX_",
        "UV_TOOL_",
    )
    app.env = {name: value for name, value in app.env.items() if not name.startswith(personal)}
    return app


@pytest.fixture
def distribute(user, tmp_path):
    """Gives the user a build with these values in `squiggle/__init__.py`."""

    def build(**settings):
        user.program = tmp_path / "squiggle"
        user.program.write_text(_LAUNCHER.format(python=sys.executable, settings=settings))
        user.program.chmod(0o755)
        return user

    return build
