"""The JSON schema of a flow file, for editors and agents."""

from typing import Any

from squiggle.flow.vocabulary.header import FREE_PREFIX, HEADER
from squiggle.flow.vocabulary.selectors import SELECTOR
from squiggle.flow.vocabulary.steps import STEP


def flow_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Squiggle flow",
        **HEADER.schema(),
        "patternProperties": {f"^{FREE_PREFIX}": {}},
        "definitions": {each.name: each.kind.schema() for each in (SELECTOR, STEP)},
    }
