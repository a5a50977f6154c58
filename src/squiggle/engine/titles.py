"""A step in a few words."""

import re

from msgspec.structs import replace

from squiggle.flow.format import format_checks, format_selector, format_step
from squiggle.flow.scope import looks_secret
from squiggle.model import device_steps as device
from squiggle.model import steps
from squiggle.model.script_steps import Copy
from squiggle.model.wire import REDACTED

_PARAMETER = re.compile(r"(?<=[?&#])([^=&#?]+)=([^&#]+)")
_USER_PASSWORD = re.compile(r"(://[^/:@]*:)[^/@]+@")
# These name a credential only in a link, and only where the value is long.
_SECRET_IN_LINKS = {"code", "key", "sig", "signature", "auth", "sid", "session"}
_SHORTEST_CREDENTIAL = 12


def without_credentials(url: str) -> str:
    def redact(found: re.Match[str]) -> str:
        name, value = found.groups()
        secret = looks_secret(name) or (
            name.lower() in _SECRET_IN_LINKS and len(value) >= _SHORTEST_CREDENTIAL
        )
        return f"{name}={REDACTED}" if secret else found[0]

    return _PARAMETER.sub(redact, _USER_PASSWORD.sub(rf"\1{REDACTED}@", url))


def title_of(step: steps.Step) -> str:
    if step.title:
        return step.title
    match step:
        # Whether typed text is a secret is known only once its input is found, so it is never shown.
        case steps.Type():
            return f"type into {format_selector(step.into) if step.into else 'the focused input'}"
        case steps.If():
            return f"if {format_checks(step.condition)}"
        case steps.Run():
            return f"run {step.flow.name}"
        case steps.Goal():
            return f"goal {step.do}"
        case steps.Repeat():
            return f"repeat {step.times} times"
        case steps.Mock():
            return " ".join(filter(None, ("mock", step.method, step.url)))
        case steps.Tap():
            return f"{step.kind} {format_selector(step.target)}"
        case steps.Assert():
            return f"assert {format_checks(step.checks).removeprefix('{ ').removesuffix(' }')}"
        case steps.Open():
            return format_step(replace(step, url=without_credentials(step.url))).replace(": ", " ", 1)
        case (
            steps.Press() | steps.Swipe() | steps.Drag() | steps.Scroll()
            | steps.ScrollUntilVisible() | steps.AnswerAlert() | steps.Screenshot() | device.TapAt()
            | device.SwipeFrom() | device.PressButton() | device.SetOrientation() | device.SetAppearance()
            | device.SetAirplaneMode() | Copy(text=None)
        ):  # fmt: skip
            return format_step(step).replace(": ", " ", 1)
    return step.kind
