import pytest

from support.browsing import Chromium, studio_of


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
