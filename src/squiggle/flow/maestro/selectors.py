"""Maestro's selectors and conditions."""

from dataclasses import replace

from squiggle.flow.maestro.expressions import is_unfinished, template
from squiggle.flow.maestro.options import Made, NotSupported, Options, made, pairs
from squiggle.flow.nodes import Items, Node, Pairs, Scalar
from squiggle.flow.problems import FileError

_VALUES = {
    "id": "idLike",
    "text": "like",
    **{
        key: key
        for key in ("enabled", "selected", "checked", "focused", "width", "height", "tolerance", "index")
    },
}
_NESTED = {
    "childOf": "within",
    "containsChild": "hasChild",
    **{key: key for key in ("below", "above", "leftOf", "rightOf")},
}
CRITERIA = (*_VALUES, *_NESTED, "traits", "containsDescendants", "css")
# Maestro reads a selector and a tap with one class, so these are accepted wherever a selector is.
TAP_OPTIONS = ("point", "repeat", "delay", "retryTapIfNoChange", "waitUntilVisible", "waitToSettleTimeoutMs")
NEVER_USED = ("start", "end", "timeout")


def selector(options: Options, *, first: bool = False, loose: bool = True) -> Pairs:
    """From the options of a command that holds a selector's keys among its own."""
    if "css" in options:
        raise NotSupported("a `css` selector")
    if not any(key in options for key in CRITERIA):
        raise options.node.error(f"`{options.owner}` has no selector.", "Give it `text` or `id`.")
    values: dict[str, Made] = {ours: options.get(key, loose=loose) for key, ours in _VALUES.items()}
    for key, ours in _NESTED.items():
        if key in options:
            values[ours] = nested(
                options.raw(key), key, options.warnings, first=key == "childOf", loose=loose
            )
    if "containsDescendants" in options:
        listed = options.raw("containsDescendants")
        items = listed.items if isinstance(listed, Items) else [listed]
        values["has"] = [nested(each, "containsDescendants", options.warnings, loose=loose) for each in items]
    if "traits" in options:
        values["traits"] = [made(options.raw("traits"), word) for word in options.text("traits").split()]
    if first and "index" not in options:
        values["first"] = True
    return pairs(options.node, values)


def nested(
    node: Node, owner: str, warnings: list[FileError], *, first: bool = False, loose: bool = True
) -> Pairs:
    ignored = (*TAP_OPTIONS, *NEVER_USED, "optional", "label")
    options = Options(node, owner, warnings, valid=CRITERIA, shorthand="text", ignored=ignored)
    return selector(options, first=first, loose=loose)


def truth(node: Node) -> Node:
    """A value for `truthy`. An undefined variable is false there, and is how flows ask whether one is set."""
    if not isinstance(node, Scalar):
        return node
    if is_unfinished(node.text):
        raise node.error("This `${` is never closed, so it would always be true.", "Close it with `}`.")
    return replace(node, text=template(node.text, when_undefined=""))


def condition(node: Node, owner: str, warnings: list[FileError]) -> dict[str, Made]:
    valid = ("platform", "true", "visible", "notVisible")
    options = Options(node, owner, warnings, valid=valid, ignored=("label", "optional"))
    checks: dict[str, Made] = {"platform": options.get("platform")}
    if "true" in options:
        checks["truthy"] = truth(options.raw("true"))
    for key in ("visible", "notVisible"):
        if key in options:
            checks[key] = nested(options.raw(key), key, warnings)
    return {key: check for key, check in checks.items() if check is not None}
