"""A step in a few words."""

from squiggle.flow.format import format_checks, format_selector, format_step
from squiggle.model import device_steps as device
from squiggle.model import steps
from squiggle.model.script_steps import Copy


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
        case steps.Repeat():
            return f"repeat {step.times} times"
        case steps.Mock():
            return " ".join(filter(None, ("mock", step.method, step.url)))
        case steps.Tap():
            return f"{step.kind} {format_selector(step.target)}"
        case steps.Assert():
            return f"assert {format_checks(step.checks).removeprefix('{ ').removesuffix(' }')}"
        case (
            steps.Open() | steps.Press() | steps.Swipe() | steps.Drag() | steps.Scroll()
            | steps.ScrollUntilVisible() | steps.AnswerAlert() | steps.Screenshot() | device.TapAt()
            | device.SwipeFrom() | device.PressButton() | device.SetOrientation() | device.SetAppearance()
            | device.SetAirplaneMode() | Copy(text=None)
        ):  # fmt: skip
            return format_step(step).replace(": ", " ", 1)
    return step.kind
