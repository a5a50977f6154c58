"""The steps."""

from squiggle.flow.kinds import (
    ANY_TEXT,
    COUNT,
    FLAG,
    MILLISECONDS,
    TEXT,
    VARIABLES,
    Choice,
    FileName,
    Json,
    KeyName,
    Method,
    Number,
    TextMap,
)
from squiggle.flow.shapes import Inline, Key, Named, Shape
from squiggle.flow.step_kinds import Call, OneStep, Steps
from squiggle.flow.vocabulary.checks import ASSERTS, CONDITIONS, STATUS
from squiggle.flow.vocabulary.selectors import SELECTOR, SELECTOR_KEYS
from squiggle.model import steps as model

STEP = Named("step")
STEPS = Steps(STEP)
SUBFLOW = Key("flow", TEXT, "A flow's name, or its path from this file.", required=True, to="reference")

_DIRECTION = Choice("down", "up", "left", "right")
_IN = Key("in", SELECTOR, "The list. Default: the main one.", to="container")


def _tap(doc: str, **fixed: object) -> Shape:
    return Shape(model.Tap, [Inline("target", SELECTOR_KEYS)], doc, shorthand="text", fixed=fixed)


SHAPES: dict[str, Shape] = {
    "launch": Shape(
        model.Launch,
        [Key("clearState", FLAG, "Clear the app's stored data first.")],
        "Restart the app and wait for its first screen.",
    ),
    "open": Shape(
        model.Open,
        [Key("url", TEXT, "A path or a deep link.", required=True)],
        "Open a path or a deep link.",
        shorthand="url",
    ),
    "tap": _tap("Tap a control."),
    "doubleTap": _tap("Tap a control twice.", count=2),
    "longPress": _tap("Press and hold a control.", long=True),
    "type": Shape(
        model.Type,
        [
            Key("into", SELECTOR, "The input. Default: the focused one."),
            Key("text", ANY_TEXT, "What to type.", required=True),
            Key("append", FLAG, "Keep the present value and add to it."),
            Key("perKey", FLAG, "Send each character as a key, following the focus."),
            Key("secret", FLAG, "Keep the text out of all output and files."),
        ],
        "Replace an input's value.",
        shorthand="text",
    ),
    "press": Shape(
        model.Press,
        [Key("key", KeyName(), "A key, such as Enter.", required=True)],
        "Press a key.",
        shorthand="key",
    ),
    "hideKeyboard": Shape(model.HideKeyboard, [], "Dismiss the keyboard."),
    "back": Shape(model.Back, [], "Go back one screen."),
    "swipe": Shape(
        model.Swipe,
        [
            Key("on", SELECTOR, "Where to swipe. Default: the screen."),
            Key("direction", _DIRECTION, "The way the finger moves.", required=True),
        ],
        "Swipe.",
        shorthand="direction",
    ),
    "drag": Shape(
        model.Drag,
        [
            Key("from", SELECTOR, "Where the finger goes down.", required=True, to="start"),
            Key("to", SELECTOR, "Where it lifts.", required=True, to="end"),
        ],
        "Drag from one place to another.",
    ),
    "scroll": Shape(
        model.Scroll,
        [
            _IN,
            Key("direction", _DIRECTION, "Where to go. Default: forward along the list."),
            Key("by", Number(), "How far, in points."),
        ],
        "Scroll a list.",
        shorthand="direction",
    ),
    "scrollUntilVisible": Shape(
        model.ScrollUntilVisible,
        [
            Key("target", SELECTOR, "What to bring wholly into view.", required=True),
            _IN,
            Key("direction", _DIRECTION, "Where to look. Default: forward along the list."),
        ],
        "Scroll until something is in view.",
        shorthand="target",
    ),
    "answerAlert": Shape(
        model.AnswerAlert,
        [Key("button", TEXT, "The button's title.", required=True)],
        "Press a button of an Alert.alert.",
        shorthand="button",
    ),
    "mock": Shape(
        model.Mock,
        [
            Key("url", TEXT, "A glob over the path or the whole URL.", required=True),
            Key("method", Method(), "Only requests with this method."),
            Key("status", STATUS, "The response's status. Default: 200."),
            Key("json", Json(), "The response's body, as JSON."),
            Key("body", ANY_TEXT, "The response's body, as text."),
            Key("headers", TextMap(), "The response's headers."),
            Key("delayMs", MILLISECONDS, "How long the response takes."),
            Key("offline", FLAG, "Fail the request as if there were no network."),
        ],
        "Answer matching requests until the flow ends.",
        either=(("json", "body"),),
    ),
    "screenshot": Shape(
        model.Screenshot,
        [Key("name", FileName(), "The picture's name.", required=True)],
        "Save a picture of the screen.",
        shorthand="name",
    ),
    "run": Call(
        model.Run,
        [SUBFLOW, Key("env", VARIABLES, "Variables for that flow alone.")],
        "Run another flow.",
        shorthand="flow",
    ),
    "if": Shape(
        model.If,
        [
            Inline("condition", CONDITIONS),
            Key("then", STEPS, "The steps to run if the condition holds.", required=True),
            Key("else", Steps(STEP, may_be_empty=True), "The steps to run otherwise.", to="otherwise"),
        ],
        "Choose steps by a condition, judged once on the settled screen.",
    ),
    "repeat": Shape(
        model.Repeat,
        [
            Key("times", COUNT, "How many rounds.", required=True),
            Key("steps", STEPS, "The steps of one round.", required=True),
        ],
        "Run steps several times.",
    ),
    "goal": Shape(
        model.Goal,
        [
            Key("do", TEXT, "What to achieve, in a sentence.", required=True),
            Key("assert", ASSERTS, "What is true once it is achieved.", required=True, to="checks"),
        ],
        "Replay the steps that an agent found for a goal.",
    ),
    "assert": Shape(model.Assert, [Inline("checks", ASSERTS)], "Check the app. All keys must hold."),
}

STEP.kind = OneStep(SHAPES)
