import pytest

from support.mcp_client import agent_of
from support.running import App


@pytest.fixture(scope="package")
def agent(shop):
    with agent_of(shop) as connected:
        yield connected


@pytest.fixture
def flows(shop):
    """The shared app's flows, without what a test adds to them."""
    folder = shop.root / ".squiggle" / "flows"
    before = set(folder.iterdir())
    yield folder
    for path in set(folder.iterdir()) - before:
        path.unlink()


@pytest.fixture
def bare(tmp_path):
    """An app that is never started."""
    (tmp_path / ".squiggle" / "flows").mkdir(parents=True)
    (tmp_path / ".squiggle" / "config.jsonc").write_text('{"device": "web"}')
    (tmp_path / "package.json").write_text('{"dependencies": {"expo": "57", "react-native": "0.86"}}')
    # `init` clears Metro's cache in there.
    (tmp_path / "tmp").mkdir()
    return App(tmp_path, {"TMPDIR": str(tmp_path / "tmp")})
