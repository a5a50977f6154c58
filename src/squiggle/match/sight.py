"""An app's state with the measurements that go with it."""

from squiggle.folds.state import AppState
from squiggle.model.events import Box, Layout, Node


class Sight:
    """Notes which boxes a judgement needed. A live run measures those; offline they stay unknown."""

    def __init__(self, state: AppState, layout: Layout | None) -> None:
        self.state = state
        self.graph = state.graph
        self.layout = layout
        self.asked: set[int] = set()
        self.unmeasured = False
        self._boxes = {box.node: box for box in layout.boxes} if layout else {}

    @property
    def viewport(self) -> tuple[float, float]:
        known = self.layout or self.state.attached
        return known.viewport if known else (0, 0)

    def box(self, node: Node) -> Box:
        self.asked.add(node.id)
        if box := self._boxes.get(node.id):
            return box
        self.unmeasured |= not (self.layout and self.layout.whole)
        return Box(node.id, unseen="offscreen")

    def sees(self, node: Node) -> bool:
        return self.box(node).unseen is None
