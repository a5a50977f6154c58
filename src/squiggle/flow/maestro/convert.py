"""A folder of Maestro flows as the texts of our own, for `import maestro`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from squiggle.flow.document import is_maestro, parse_flow
from squiggle.flow.emit import block
from squiggle.flow.maestro.comments import Comments
from squiggle.flow.maestro.translate import translate
from squiggle.flow.nodes import Items, Node, Pairs, Scalar, read_text
from squiggle.flow.problems import FileError
from squiggle.flow.workspace import is_config

_STEP_LISTS = ("steps", "then", "before", "after")


@dataclass
class Conversion:
    # By the path of the file that each comes from.
    texts: dict[Path, str] = field(default_factory=dict)
    # Configs, scripts, media and baselines, which are taken as they are.
    copies: set[Path] = field(default_factory=set)
    errors: list[FileError] = field(default_factory=list)
    warnings: list[FileError] = field(default_factory=list)


def convert(files: list[Path], folder: Path, destination: Path) -> Conversion:
    """The layout of `folder` is kept under `destination`. A path that leads out of it still leads there."""
    conversion = Conversion()
    flows: dict[Path, tuple[str, list[Node], Pairs]] = {}
    for path in files:
        try:
            text = read_text(path)
            documents = parse_flow(text, str(path))
            if is_config(path, documents):
                conversion.copies.add(path)
            elif is_maestro(documents):
                translated = translate(documents)
                conversion.errors += translated.errors
                conversion.warnings += translated.warnings
                if not translated.errors:
                    flows[path] = text, documents, translated.root
        except FileError as error:
            conversion.errors.append(error)

    bodies = [body for _, _, root in flows.values() for step in _steps(root) for body in _bodies(step)]
    passed = {
        name for body in bodies if isinstance(env := body.values.get("env"), Pairs) for name in env.values
    }
    for path, (text, documents, root) in flows.items():
        steps = list(_steps(root))
        for step in steps:
            for reference, is_flow in _references(step):
                target = Path(os.path.normpath(path.parent / reference.text))
                if target in flows:
                    continue
                if target.is_relative_to(folder) and os.path.isfile(target) and not is_flow:  # noqa: PTH113
                    conversion.copies.add(target)
                elif not (reference.text.startswith("${") or Path(reference.text).is_absolute()):
                    reference.text = os.path.relpath(target, destination / path.parent.relative_to(folder))
            if isinstance(step, Pairs) and "unsupported" in step.values:
                problem = "This command has no counterpart, and became an `unsupported` step."
                conversion.warnings.append(step.error(problem, "Replace that step.", rule="unsupported"))
        comments = Comments(text, documents, [*root.keys.values(), *steps])
        top, bottom = ("".join(f"{line}\n" for line in lines) for lines in (comments.top, comments.bottom))
        conversion.texts[path] = (
            top + block(_with_plain_env(root, passed), comments) + bottom
        ).strip() + "\n"
    return conversion


def _with_plain_env(root: Pairs, passed: set[str]) -> Pairs:
    """`ownEnv` differs from `env` only for a variable that some caller passes."""
    own = root.values.get("ownEnv")
    if not isinstance(own, Pairs) or not passed.isdisjoint(own.values):
        return root
    values = {"env" if key == "ownEnv" else key: value for key, value in root.values.items()}
    return Pairs(values, {**root.keys, "env": root.key("ownEnv")})


def _bodies(step: Node) -> list[Pairs]:
    return (
        [body for body in step.values.values() if isinstance(body, Pairs)] if isinstance(step, Pairs) else []
    )


def _steps(holder: Pairs) -> Iterator[Node]:
    for key, value in holder.values.items():
        if key in _STEP_LISTS and isinstance(value, Items):
            for step in value.items:
                yield step
                for body in _bodies(step):
                    yield from _steps(body)


def _references(step: Node) -> Iterator[tuple[Scalar, bool]]:
    """The paths in a step, each with whether it is a flow's."""
    for keys in (
        ("run",),
        ("run", "flow"),
        ("script", "file"),
        ("addMedia",),
        ("addMedia", "files"),
        _BASELINE,
    ):
        node: Node | None = step
        for key in keys:
            node = node.values.get(key) if isinstance(node, Pairs) else None
        for each in node.items if isinstance(node, Items) else [node]:
            if isinstance(each, Scalar):
                yield each, keys[0] == "run"


_BASELINE = ("assert", "screenshot", "baseline")
