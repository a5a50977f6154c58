import shutil
import textwrap

import pytest

from support.browsing import Chromium, studio_of
from support.histories import History


@pytest.fixture(scope="package")
def chromium():
    with Chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def studio(shop):
    """The link of a Studio on the shared example."""
    with studio_of(shop) as link:
        yield link


@pytest.fixture
def page(chromium, studio):
    with chromium.page(studio) as opened:
        yield opened


@pytest.fixture
def add_flow(shop):
    """Puts a flow among the shared example's, and takes out all that the test added."""
    folder = shop.root / ".squiggle" / "flows"
    before = set(folder.iterdir())

    def add(name, text):
        (folder / f"{name}.yaml").write_text(textwrap.dedent(text), encoding="utf-8")
        return f".squiggle/flows/{name}.yaml"

    yield add
    for path in set(folder.iterdir()) - before:
        path.unlink()


@pytest.fixture(scope="package")
def blank(tmp_path_factory):
    """An app in which nothing has happened, and the link of its Studio."""
    app = History(tmp_path_factory.mktemp("blank"))
    with studio_of(app) as link:
        yield app, link


@pytest.fixture(scope="package")
def used(shop, tmp_path_factory):
    """As `blank`, with the recordings of two real runs: one that checks out and one that only signs in."""
    app = History(tmp_path_factory.mktemp("used"))
    (app.dir / "recordings").mkdir()
    for flow in ("login", "checkout"):
        shutil.copy(shop.root / shop.json("flow", flow)["recording"], app.dir / "recordings")
    with studio_of(app) as link:
        yield app, link
