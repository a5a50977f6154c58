"""Which steps of a flow a device cannot run, known before the first one does."""

from collections.abc import Collection, Iterator

from squiggle.devices.base import Capability, lacking
from squiggle.flow.problems import FileError
from squiggle.flow.walk import flow_steps
from squiggle.model import device_steps
from squiggle.model.events import Platform
from squiggle.model.script_steps import Unsupported
from squiggle.model.steps import Assert, Flow, Launch, Step

# What Maestro's `launchApp` asks for unless told otherwise. It is granted where the device can.
ALLOW_ALL = (("all", "allow"),)

_BY_TYPE: dict[type[Step], Capability] = {
    device_steps.Stop: "stop",
    device_steps.ClearState: "clearState",
    device_steps.SetPermissions: "permissions",
    device_steps.SetLocation: "location",
    device_steps.Travel: "location",
    device_steps.SetOrientation: "orientation",
    device_steps.SetAppearance: "appearance",
    device_steps.SetAirplaneMode: "airplaneMode",
    device_steps.AddMedia: "media",
    device_steps.StartVideo: "video",
    device_steps.StopVideo: "video",
}


def unsupported_steps(
    flow: Flow, platform: Platform, capabilities: Collection[Capability]
) -> Iterator[tuple[Step, FileError]]:
    for step in flow_steps(flow, platform):
        if isinstance(step, Unsupported):
            problem, remedy = f"Squiggle cannot run {step.what}.", "Replace the step, or mark it `optional`."
        elif missing := [each for each in _needs(step) if each not in capabilities]:
            error = lacking(missing[0], platform)
            problem, remedy = error.message, error.remedy or ""
        elif isinstance(step, device_steps.PressButton) and platform == "ios" and step.button.startswith(_TV):
            problem = "An iPhone has no remote control."
            remedy = "Run it with --device android, or put the step under a condition on the platform."
        else:
            continue
        yield step, FileError(step.file, step.line, problem, remedy, rule="unsupported")


_TV = ("remote ", "tv ")


def _needs(step: Step) -> Iterator[Capability]:
    if type(step) in _BY_TYPE:
        yield _BY_TYPE[type(step)]
    elif isinstance(step, device_steps.PressButton) and step.button != "back":
        yield "hardwareKeys"
    elif isinstance(step, Assert) and any(
        isinstance(check, device_steps.AppearanceIs) for check in step.checks
    ):
        yield "appearance"
    elif isinstance(step, Launch):
        if step.arguments:
            yield "launchArguments"
        if step.permissions not in ((), ALLOW_ALL):
            yield "permissions"
