"""The schemas of the files that users write."""

from collections.abc import Callable
from typing import Any

from squiggle.agent.intents.program import intent_schema
from squiggle.flow.schema import flow_schema
from squiggle.model.agent_config import AgentConfig
from squiggle.ops.catalogue.reference import PrintSchema
from squiggle.ops.context import Context
from squiggle.project.config import config_schema

_SCHEMAS: dict[str, Callable[[], dict[str, Any]]] = {
    "flow": flow_schema,
    "intent": intent_schema,
    "config": config_schema,
    "agent": lambda: config_schema(AgentConfig),
}


def schema(_context: Context, given: PrintSchema) -> dict[str, Any]:
    return _SCHEMAS[given.kind]()
