"""The schemas of the files that users write."""

from typing import Any

from squiggle.agent.config import agent_config_schema
from squiggle.agent.program import intent_schema
from squiggle.flow.schema import flow_schema
from squiggle.ops.catalogue.reference import PrintSchema
from squiggle.ops.context import Context
from squiggle.project.config import config_schema

_SCHEMAS = {
    "flow": flow_schema,
    "intent": intent_schema,
    "config": config_schema,
    "agent": agent_config_schema,
}


def schema(_context: Context, given: PrintSchema) -> dict[str, Any]:
    return _SCHEMAS[given.kind]()
