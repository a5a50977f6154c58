import pytest

from traps.table import TRAPS, spring


@pytest.mark.parametrize("delivery", ["inproc", "input"])
@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.name)
def test_trap(shop, trap, delivery):
    spring(trap, shop, "--delivery", delivery)
