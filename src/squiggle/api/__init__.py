"""Drive an app from Python.

with connect() as session, session.app() as app:
    app.tap("Sign in")
    app.expect(visible="Wrong email or password.")
"""

from squiggle.api.app import App
from squiggle.api.failures import FlowFailed
from squiggle.api.session import Session, connect
from squiggle.api.words import Selector
from squiggle.model.errors import DeviceError, SquiggleError
from squiggle.model.results import RunResult, StepResult

__all__ = [
    "App",
    "DeviceError",
    "FlowFailed",
    "RunResult",
    "Selector",
    "Session",
    "SquiggleError",
    "StepResult",
    "connect",
]
