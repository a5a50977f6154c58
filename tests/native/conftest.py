import contextlib

import pytest
from native.probe import served_probe
from native.standins.world import World


def worlds():
    with contextlib.ExitStack() as stack:
        yield lambda project, **options: stack.enter_context(World(project, **options))


@pytest.fixture
def standins():
    """`standins(app_folder)` makes a `World`: see standins/README.md."""
    yield from worlds()


@pytest.fixture(scope="module")
def module_standins():
    """The same, for a relay that a module's tests share."""
    yield from worlds()


@pytest.fixture(scope="session")
def probe():
    with served_probe() as served:
        yield served
