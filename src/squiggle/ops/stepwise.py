"""What is shared by those who send steps one at a time."""

from squiggle.engine.settings import RunOptions
from squiggle.engine.survey import refuse_unrunnable
from squiggle.model.steps import Flow
from squiggle.session.app import LiveApp


async def admit(app: LiveApp, flow: Flow, options: RunOptions) -> None:
    """Refuse steps that cannot run here, and tell the SDK their secrets before the app sees any."""
    refuse_unrunnable(flow, app.device, options)
    if app.state.secrets.add(flow.secrets):
        await app.link.configure()
