"""The page as Chromium describes it to a screen reader."""

import asyncio

from squiggle.devices.base import Element
from squiggle.devices.web.cdp import Json, Session
from squiggle.model.events import Rect

# ARIA's roles, where React Native has another name for them.
_ROLES = {
    "StaticText": "text",
    "RootWebArea": None,
    "generic": None,
    "heading": "header",
    "searchbox": "search",
    "slider": "adjustable",
}


async def accessibility_tree(page: Session) -> Element:
    tree, snapshot = await asyncio.gather(
        page.send("Accessibility.getFullAXTree"), page.send("DOMSnapshot.captureSnapshot", computedStyles=[])
    )
    nodes = {node["nodeId"]: node for node in tree["nodes"]}
    rects, test_ids = _read_snapshot(snapshot)

    def convert(node: Json) -> list[Element]:
        role = node.get("role", {}).get("value")
        if role == "InlineTextBox":
            return []
        children = [
            part for child in node.get("childIds", ()) if child in nodes for part in convert(nodes[child])
        ]
        if node["ignored"]:
            return children
        states = {state["name"]: state["value"].get("value") for state in node.get("properties", ())}
        dom_id, value = node.get("backendDOMNodeId", 0), node.get("value", {}).get("value")
        element = Element(
            role=_ROLES.get(role, role),
            test_id=test_ids.get(dom_id),
            label=node.get("name", {}).get("value") or None,
            value=None if value is None else str(value),
            rect=rects.get(dom_id, (0, 0, 0, 0)),
            disabled=bool(states.get("disabled")),
            checked={"true": True, "false": False}.get(states.get("checked", "")),
            selected=states.get("selected"),
            children=tuple(children),
        )
        return [element]

    return next(iter(convert(tree["nodes"][0])), Element())


def _read_snapshot(snapshot: Json) -> tuple[dict[int, Rect], dict[int, str]]:
    """Rects and test ids, by the browser's id of the DOM node."""
    strings, document = snapshot["strings"], snapshot["documents"][0]
    ids, layout = document["nodes"]["backendNodeId"], document["layout"]
    left, top = document.get("scrollOffsetX", 0), document.get("scrollOffsetY", 0)
    rects = {
        ids[index]: (x - left, y - top, width, height)
        for index, (x, y, width, height) in zip(layout["nodeIndex"], layout["bounds"], strict=True)
    }
    test_ids = {
        dom_id: strings[value]
        for dom_id, attributes in zip(ids, document["nodes"]["attributes"], strict=True)
        for name, value in zip(attributes[::2], attributes[1::2], strict=True)
        if strings[name] == "data-testid" and value >= 0
    }
    return rects, test_ids
