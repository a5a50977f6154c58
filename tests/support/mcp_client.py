"""The official MCP client over real stdio, for tests that are not async."""

from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support.running import SQUIGGLE


def server_of(app):
    return StdioServerParameters(command=SQUIGGLE, args=["mcp"], cwd=app.root, env=app.env)


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        return self._text(tool, arguments, fails=False)

    def refused(self, tool, /, **arguments):
        return self._text(tool, arguments, fails=True)

    def act(self, *steps, **arguments):
        return self.call("act", steps=list(steps), **arguments)

    def _text(self, tool, arguments, *, fails):
        result = self.start(tool, **arguments).result()
        assert result.is_error == fails, result.content[0].text
        return result.content[0].text


@contextmanager
def agent_of(app):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server_of(app))) as client,
    ):
        yield Agent(portal, client)
