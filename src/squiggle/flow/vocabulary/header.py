"""The top level of a flow file."""

from squiggle.flow.kinds import FLAG, MILLISECONDS, TEXT, VARIABLES, Choice, ListOf
from squiggle.flow.shapes import Key, Shape
from squiggle.flow.step_kinds import Call
from squiggle.flow.vocabulary.control import SUBFLOW
from squiggle.flow.vocabulary.steps import STEPS
from squiggle.model.steps import FlowConfig

CONFIG = Shape(
    FlowConfig,
    [
        Key("timeoutMs", MILLISECONDS, "How long each step may wait. Default: 5000."),
        Key("autoScroll", FLAG, "Scroll an off-screen target into view."),
        Key("scrollMode", Choice("gesture", "direct"), "Scroll with real input, or by setting the offset."),
        Key("fastSettle", FLAG, "Finish animations early where that is safe. Default: true."),
        Key("stepDelayFloorMs", MILLISECONDS, "The least time between steps."),
        Key("transitionSettleMs", MILLISECONDS, "The longest wait for a screen transition. Default: 1000."),
        Key("ignoreRequests", ListOf(TEXT), "Globs of URLs that settling does not wait for."),
    ],
)

PREREQUISITE = Call(
    dict, [SUBFLOW, Key("reuse", FLAG, "Run it once per device, and restore its state.")], shorthand="flow"
)

# Top-level keys that start with this are free, to hold anchors.
FREE_PREFIX = "x-"

HEADER = Shape(
    dict,
    [
        Key("name", TEXT, "The flow's name. Default: the file's."),
        Key("description", TEXT, "What the flow is for."),
        Key("tags", ListOf(TEXT), "Labels by which a suite picks flows."),
        Key("env", VARIABLES, "Variables. --env and a caller's `run` win over these."),
        Key("ownEnv", VARIABLES, "Variables that only --env wins over."),
        Key("prerequisite", PREREQUISITE, "A flow that runs first."),
        Key("config", CONFIG, "How the flow runs."),
        Key("before", STEPS, "Steps that run first."),
        Key("after", STEPS, "Steps that run last, even after a failure."),
        Key("steps", STEPS, "What to do and to check, in order.", required=True),
    ],
)
