"""The pure matcher, on graphs made by hand and at random."""

from hypothesis import given
from hypothesis import strategies as st

from squiggle.folds.state import AppState
from squiggle.match import selectors
from squiggle.match.checks import judge
from squiggle.match.outline import best_selector
from squiggle.match.sight import Sight
from squiggle.match.urls import url_matches
from squiggle.model.events import Box, Layout, Node, Patch
from squiggle.model.steps import NotVisible, Selector, Visible


def screen(*nodes, unseen=(), measured=True):
    """Nodes that are nobody's child stand at the top. Each is a row below the one before."""
    children = {child for node in nodes for child in node.children}
    state = AppState()
    state.apply(Patch(nodes=(Node(0, tuple(node.id for node in nodes if node.id not in children)), *nodes)))
    boxes = tuple(
        Box(node.id, (0, 50 * node.id, 100, 40), unseen=dict(unseen).get(node.id)) for node in nodes
    )
    return Sight(state, Layout((400, 800), boxes) if measured else None)


def ids(selector, sight):
    return [match.node.id for match in selectors.visible(selector, sight)]


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12))
def test_text_and_ids_are_literal(text):
    sight = screen(Node(1, text=text, test_id=text), Node(2, text=f"{text}x", test_id=f"x{text}"))
    assert ids(Selector(text=text), sight) == ids(Selector(id=text), sight) == [1]


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", None]), st.sampled_from(["x", "y"]), st.booleans()), max_size=8
    )
)
def test_the_best_selector_means_its_node_and_no_other(controls):
    nodes = [
        Node(at, test_id=name, text=text, pressable=True) for at, (name, text, _) in enumerate(controls, 1)
    ]
    sight = screen(*nodes, unseen={at: "hidden" for at, (*_, hidden) in enumerate(controls, 1) if hidden})
    for node in filter(sight.sees, nodes):
        assert ids(best_selector(node, sight), sight) == [node.id]


def test_a_parent_matches_through_its_whole_text_and_is_no_second_match():
    sight = screen(Node(1, (2, 3), test_id="row", label="Mug"), Node(2, text="Mug"), Node(3, text="$9"))
    assert ids(Selector(text="Mug"), sight) == [2]
    assert (
        ids(Selector(id="row", text="Mug $9"), sight) == ids(Selector(id="row", contains="$9"), sight) == [1]
    )
    assert ids(Selector(id="row", text="$9"), sight) == []


def test_hidden_text_does_not_make_its_parent_match():
    sight = screen(Node(1, (2,), test_id="box"), Node(2, text="Saved"), unseen={2: "transparent"})
    assert ids(Selector(id="box", text="Saved"), sight) == []


def test_what_was_not_measured_is_neither_visible_nor_not():
    sight = screen(Node(1, text="Error"), measured=False)
    assert judge(Visible(target=Selector(text="Error")), sight).holds is None
    assert judge(NotVisible(target=Selector(text="Error")), sight).holds is None


def test_redacted_text_never_proves_an_absence():
    sight = screen(Node(1, text="Token ‹redacted›"))
    assert judge(NotVisible(target=Selector(text="Token tok-12345678")), sight).holds is None
    assert judge(NotVisible(target=Selector(contains="tok-12345678")), sight).holds is None
    assert judge(NotVisible(target=Selector(contains="Error")), sight).holds is True


def test_a_glob_covers_the_path_or_the_whole_url_and_only_the_star_is_special():
    url = "https://api.test/v1/items[0]?page=2"
    assert all(url_matches(glob, url) for glob in ("/v1/*", "/v1/items[0]", "*/items*?page=2", url))
    assert not any(url_matches(glob, url) for glob in ("/v1", "/v1/items0", "/v?/*", "items*"))
