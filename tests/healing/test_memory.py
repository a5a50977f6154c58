"""What a fingerprint file may hold."""

import msgspec

from squiggle.match.fingerprints import Fingerprint
from squiggle.model.secrets import Secrets
from squiggle.store.fingerprints import Memory, Remembered, without_secrets


def test_text_that_was_later_typed_as_a_secret_is_not_remembered():
    def target(selector, **control):
        control = Fingerprint(role="button", **control)
        return Remembered(file="a.yaml", selector=selector, route="Code", control=control)

    seen = Memory(
        targets=[target("Copy", text="Copy", beside="Your code is tulip-river"), target("tulip-river")],
        screens={"Code": ["Copy", "tulip-river"]},
    )
    secrets = Secrets()
    secrets.add(["tulip-river"])

    kept = without_secrets(seen, secrets.scrub)

    assert [each.control.text for each in kept.targets] == ["Copy"]
    assert b"tulip" not in msgspec.json.encode(kept)
