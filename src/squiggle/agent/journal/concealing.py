"""Writing an agent's steps down with variables where their secrets were."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from squiggle.engine.titles import without_credentials
from squiggle.flow.emit import inline
from squiggle.flow.nodes import Items, Node, Pairs, Scalar
from squiggle.flow.scope import looks_secret, secrets_in_json
from squiggle.flow.templates import escape
from squiggle.flow.vocabulary.steps import SHAPES, STEP
from squiggle.flow.walk import all_steps
from squiggle.match.capture import named_for_secret
from squiggle.model import steps
from squiggle.model.secrets import SHOWN, Secrets
from squiggle.model.wire import REDACTED


class Concealer:
    """`planned` are the steps that were asked for, and `done` those that passed."""

    def __init__(
        self,
        secrets: Iterable[str],
        planned: Iterable[steps.Step] = (),
        done: Iterable[steps.Step] = (),
        variables: Mapping[str, str] | None = None,
    ) -> None:
        typings = [step for step in all_steps(planned) if isinstance(step, steps.Type)]
        typed = {step.text for step in done if isinstance(step, steps.Type)}
        self._secrets = Secrets()
        self._secrets.add(secrets)
        self._secrets.add(text for name, text in (variables or {}).items() if looks_secret(name))
        # Text that was never typed may have been meant for a secure input.
        self._secrets.add(
            step.text
            for step in typings
            if step.secret or step.text not in typed or named_for_secret(_input_name(step))
        )
        self._names = {escape(value): name for name, value in (variables or {}).items()}
        for step in typings:
            if step.text in self._secrets.texts:
                self._name(escape(step.text), _input_name(step))

    def scrub(self, text: str) -> str:
        return self._secrets.scrub(text)

    def _name(self, text: str, hint: str = "") -> str:
        if text not in self._names:
            name = re.sub(r"[^A-Z0-9]+", "_", hint.upper()).strip("_0123456789") or "SECRET"
            stem = name = name if self.scrub(hint) == hint else "SECRET"
            taken, number = set(self._names.values()), 1
            while name in taken:
                number += 1
                name = f"{stem}_{number}"
            self._names[text] = name
        return self._names[text]

    def node(self, node: Node, key: str = "") -> Node:
        if isinstance(node, Items):
            return Items([self.node(item, key) for item in node.items])
        if isinstance(node, Pairs):
            return Pairs({self.scrub(name): self.node(each, name) for name, each in node.values.items()})
        assert isinstance(node, Scalar)
        text = node.text
        # `secret: true` is a flag, and a step with no keys is its own name.
        if node.plain and (key == "secret" or text in SHAPES):
            return node
        hidden = self.scrub(text) != text or SHOWN in text or REDACTED in without_credentials(text)
        if hidden or (text and looks_secret(key)) or secrets_in_json(text):
            return Scalar(f"${{{self._name(text, key if looks_secret(key) else '')}}}")
        return node

    def step_node(self, step: steps.Step) -> Node:
        """Raises ValueError for a step that holds an expression."""
        return self.node(STEP.write(step))

    def line(self, step: steps.Step) -> str:
        node = self.step_node(replace(step, optional=False) if step.optional else step)
        return f"{step.kind}: {inline(node.values[step.kind])}" if isinstance(node, Pairs) else inline(node)


def _input_name(step: steps.Type) -> str:
    into = step.into
    return (into and (into.id or into.label or into.placeholder or into.text)) or ""
