"""The steps that hold other steps, and those that run or feed scripts."""

from typing import Any

from squiggle.flow.file_kinds import Code, CodeFile, ScriptShape
from squiggle.flow.kinds import ANY_TEXT, COUNT, TEXT, VARIABLES
from squiggle.flow.shapes import Inline, Key, Named, Shape
from squiggle.flow.step_kinds import Call, EachRound, Scoped, Steps
from squiggle.flow.vocabulary.checks import CONDITIONS
from squiggle.flow.vocabulary.selectors import SELECTOR
from squiggle.model.script_steps import Copy, Group, Paste, Retry, RunScript, Unsupported, While
from squiggle.model.steps import If, Repeat, Run, Step

STEP = Named("step")
STEPS = Steps(STEP)
SUBFLOW = Key("flow", TEXT, "A flow's name, or its path from this file.", required=True, to="reference")


def _loop(**fields: Any) -> Step:
    return While(**fields) if "condition" in fields else Repeat(**fields)


CONTROL_SHAPES: dict[str, Shape] = {
    "run": Call(
        Run,
        [SUBFLOW, Key("env", VARIABLES, "Variables for that flow alone.")],
        "Run another flow.",
        shorthand="flow",
    ),
    "if": Shape(
        If,
        [
            Inline("condition", CONDITIONS),
            Key("then", STEPS, "The steps to run if the condition holds.", required=True),
            Key("else", Steps(STEP, may_be_empty=True), "The steps to run otherwise.", to="otherwise"),
        ],
        "Choose steps by a condition, judged once on the settled screen.",
    ),
    "repeat": Shape(
        _loop,
        [
            Key("times", COUNT, "How many rounds, or with `while` the most."),
            Key("while", EachRound(CONDITIONS), "A condition, judged before each round.", to="condition"),
            Key("steps", STEPS, "The steps of one round.", required=True),
        ],
        "Run steps several times.",
        needs=("times", "while"),
    ),
    "retry": Shape(
        Retry,
        [
            Key("retries", COUNT, "How many more attempts after the first. Default: 1."),
            Key("steps", STEPS, "The steps of one attempt.", required=True),
        ],
        "Run steps again from the first if one fails.",
    ),
    "group": Scoped(
        Group,
        [
            Key("env", VARIABLES, "Variables for these steps alone."),
            Key("steps", STEPS, "The steps.", required=True),
        ],
        "Run steps as one, to give them variables, a title or `optional`.",
    ),
    "script": ScriptShape(
        RunScript,
        [
            Key("code", Code(), "JavaScript.", to="script"),
            Key("file", CodeFile(), "A JavaScript file, by its path from this file.", to="path"),
            Key("env", VARIABLES, "Variables for this script alone."),
        ],
        "Run JavaScript outside the app. What it puts in `output` stays for later steps.",
        shorthand="code",
        needs=("code", "file"),
        either=(("code", "file"),),
    ),
    "copy": Shape(
        Copy,
        [
            Key("from", SELECTOR, "The node whose text to copy.", to="target"),
            Key("text", ANY_TEXT, "The text itself."),
        ],
        "Remember a text for `paste` and for scripts.",
        shorthand="from",
        needs=("from", "text"),
        either=(("from", "text"),),
    ),
    "paste": Shape(Paste, [], "Type the copied text into the focused input."),
    "unsupported": Shape(
        Unsupported,
        [Key("what", TEXT, "What could not be imported.", required=True)],
        "Keeps an imported flow from running until this step is replaced.",
        shorthand="what",
    ),
}
