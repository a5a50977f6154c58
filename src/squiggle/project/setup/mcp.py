"""Registering the MCP server in `.mcp.json`."""

import json
import tempfile
from pathlib import Path

from squiggle.model.errors import SquiggleError
from squiggle.project.config_edit import set_entry
from squiggle.project.jsonc import read_jsonc
from squiggle.project.setup.plan import Plan

MCP_FILE = ".mcp.json"
SERVERS = "mcpServers"
SERVER_KEY = "squiggle"
SERVER = {"type": "stdio", "command": "squiggle", "args": ["mcp"]}


def register_server(plan: Plan) -> None:
    """An entry that is there is the user's, whatever it says."""
    source, path = plan.read(MCP_FILE), plan.root / MCP_FILE
    found = {} if source is None else read_jsonc(path)
    if not isinstance(found, dict) or not isinstance(found.get(SERVERS, {}), dict):
        raise SquiggleError(
            f'{path} must hold an object, with the servers in an object under "{SERVERS}".',
            "Repair it or delete it.",
            code="E_CONFIG",
        )
    if SERVER_KEY in found.get(SERVERS, {}):
        return
    alone = json.dumps({SERVERS: {SERVER_KEY: SERVER}}, indent=2) + "\n"
    if edited := _with_server(source) if source else alone.encode():
        plan.write(MCP_FILE, edited, "register the MCP server")
    else:
        entry = f'"{SERVER_KEY}": {json.dumps(SERVER)}'
        plan.instructions.append(f'Save {MCP_FILE} as UTF-8, and add this to its "{SERVERS}": {entry}')


def _with_server(source: bytes) -> bytes | None:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, MCP_FILE)
        draft.write_bytes(source)
        try:
            set_entry(draft, SERVERS, SERVER_KEY, SERVER)
        except SquiggleError:
            return None
        return draft.read_bytes()
