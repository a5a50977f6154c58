"""Writing selectors, steps and flows as flow YAML that reads back to the same values."""

from collections.abc import Mapping, Sequence

from squiggle.flow.emit import block, inline
from squiggle.flow.kinds import FLAG, TEXT, ListOf
from squiggle.flow.nodes import Items, Node, Pairs, Scalar
from squiggle.flow.templates import escape
from squiggle.flow.vocabulary.checks import ASSERTS, CONDITIONS
from squiggle.flow.vocabulary.header import CONFIG
from squiggle.flow.vocabulary.selectors import SELECTOR
from squiggle.flow.vocabulary.steps import STEP, STEPS
from squiggle.model.steps import Check, Flow, FlowConfig, Selector, Step

_ANY_CHECKS = ASSERTS.extended(*CONDITIONS.parts)


def format_selector(selector: Selector) -> str:
    """One line, which may stand in a block or inside braces."""
    return inline(SELECTOR.write(selector))


def format_checks(checks: Sequence[Check]) -> str:
    """The map of an `assert` or of a condition, on one line."""
    return inline(_ANY_CHECKS.write(checks))


def format_step(step: Step, variables: Mapping[str, str] | None = None) -> str:
    """One line, without the leading dash."""
    node = _concealed(STEP.write(step), variables)
    if isinstance(node, Pairs):
        return f"{step.kind}: {inline(node.values[step.kind])}"
    return inline(node)


def format_steps(steps: Sequence[Step], variables: Mapping[str, str] | None = None) -> str:
    """A YAML list. A text that is the value of one of `variables` is written as `${NAME}`.

    Text typed with `secret: true` is never written: if no variable holds it, it becomes `${SECRET}`.
    """
    return block(_concealed(STEPS.write(tuple(steps)), variables))


def format_flow(flow: Flow, variables: Mapping[str, str] | None = None) -> str:
    """A whole file. Each of the flow's `secrets` that no variable holds becomes `${SECRET_1}` and so on."""
    header = {"name": TEXT.write(flow.name)}
    if flow.tags:
        header["tags"] = ListOf(TEXT).write(flow.tags)
    if flow.prerequisite:
        name = TEXT.write(flow.prerequisite.name)
        reused = Pairs({"flow": name, "reuse": FLAG.write(True)})
        header["prerequisite"] = reused if flow.reuse_prerequisite else name
    if flow.config != FlowConfig():
        header["config"] = CONFIG.write(flow.config)
    body = {"steps": STEPS.write(flow.steps)} | ({"after": STEPS.write(flow.after)} if flow.after else {})
    secrets = {f"SECRET_{number}": secret for number, secret in enumerate(flow.secrets, 1)}
    known = {**secrets, **(variables or {})}
    return block(Pairs(header | {key: _concealed(steps, known) for key, steps in body.items()}))


def _concealed(root: Node, variables: Mapping[str, str] | None) -> Node:
    names = {escape(value): name for name, value in (variables or {}).items() if value}

    def conceal(node: Node, *, secret: bool = False) -> Node:
        if isinstance(node, Items):
            return Items([conceal(item) if not isinstance(item, Scalar) else item for item in node.items])
        if isinstance(node, Pairs):
            flag = node.values.get("secret")
            hidden = isinstance(flag, Scalar) and flag.text == "true"
            return Pairs(
                {key: conceal(each, secret=hidden and key == "text") for key, each in node.values.items()}
            )
        assert isinstance(node, Scalar)
        name = names.get(node.text, "SECRET" if secret else None)
        return Scalar(f"${{{name}}}") if name else node

    return conceal(root)
