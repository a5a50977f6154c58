"""The crawler on the native test host."""

import pytest

from native.host.apps import native_shop
from support.planting import LOGIN


@pytest.mark.slow
def test_it_signs_in_and_explores_past_the_keyboard():
    with native_shop() as app:
        result = app.json("crawl", "--device", "ios", *LOGIN, "--steps", 60, "--duration", "5m")
    assert {"/sign-in", "/", "/product/[id]"} <= {screen["route"] for screen in result["screens"]}
    assert result["flowSeed"]["verified"]
