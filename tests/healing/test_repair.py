import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from squiggle.engine.healing import patches
from squiggle.flow.load import load_flow
from squiggle.flow.repair import Unrepairable

MAESTRO = "appId: x\n---\n"


def target_of(path):
    step = load_flow(path, overrides={"NAME": "Old"}, environ={}).steps[-1]
    return getattr(step, "into", None) or step.target


def mend(path, **changes):
    old = target_of(path)
    new = replace(old, **changes)
    patches.apply(old.span, patches.plan(old, new, path.name)[0])
    assert target_of(path) == new


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("steps:\n- tap:   Old  # why\n", {"text": "New, or not"}, 'steps:\n- tap:   "New, or not"  # why\n'),
        ("steps:\n- tap: Old\n", {"text": None, "id": "new"}, "steps:\n- tap: { id: new }\n"),
        ("steps:\n- tap: {id: 'a',timeoutMs: 9}", {"id": "007"}, "steps:\n- tap: {id: 007,timeoutMs: 9}"),
        (
            "steps:\n- tap:\n    id: a # kept\n    role: button\n",
            {"id": None, "text": "Go"},
            "steps:\n- tap:\n    text: Go # kept\n    role: button\n",
        ),
        (
            "steps:\n- tap:\n    id: a\n    within: Box\n    title: a, b\n",
            {"within": None},
            'steps:\n- tap:\n    { id: a, title: "a, b" }\n',
        ),
        ("steps:\n- tap: >-\n    Old\n# end\n", {"text": "New"}, "steps:\n- tap: New\n# end\n"),
        (
            "steps:\n- type: { into: Old, text: '${NAME}' }",
            {"text": "New"},
            "steps:\n- type: { into: New, text: '${NAME}' }",
        ),
        (f"{MAESTRO}- tapOn: Old\n", {"like": "New"}, f"{MAESTRO}- tapOn: New\n"),
        (f"{MAESTRO}- tapOn:\n    id: old\n", {"id_like": "new"}, f"{MAESTRO}- tapOn:\n    id: new\n"),
    ],
)
def test_only_the_selector_changes(tmp_path, before, changes, after):
    (path := tmp_path / "flow.yaml").write_text(before)
    mend(path, **changes)
    assert path.read_text() == after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_encoding_and_the_line_ends_stay(tmp_path, encoding, newline):
    text = "# café 🛒\nsteps:\n  - tap: 🛒 Old\n".replace("\n", newline)
    (path := tmp_path / "flow.yaml").write_bytes(text.encode(encoding))
    mend(path, text="Né")
    assert path.read_bytes() == text.replace("🛒 Old", "Né").encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "steps:\n- tap: ${NAME}",
        "steps:\n- assert: { visible: &it Old }\n- tap: *it",
        "steps:\n- tap: &it Old",
        "x-it: &it { text: Old }\nsteps:\n- tap: { <<: *it, role: button }",
        "steps:\n- &it { tap: Old }\n- *it",
    ],
)
def test_what_others_may_share_is_left_alone(tmp_path, text):
    (path := tmp_path / "flow.yaml").write_text(text)
    with pytest.raises(Unrepairable):
        mend(path, text="New")
    assert path.read_text() == text


def test_the_edit_is_dropped_if_the_file_changed_meanwhile(tmp_path):
    (path := tmp_path / "flow.yaml").write_text("steps:\n- tap: Old\n")
    old = target_of(path)
    edits, _ = patches.plan(old, replace(old, text="New"), "flow.yaml")
    path.write_text("steps:\n- tap: Old\n- back\n")
    with pytest.raises(Unrepairable, match="has changed"):
        patches.apply(old.span, edits)
    assert path.read_text() == "steps:\n- tap: Old\n- back\n"


@given(text=st.text("a1 :#,{}$'\"-é*&", min_size=1).filter(str.strip), braces=st.booleans())
def test_any_text_reads_back(tmp_path_factory, text, braces):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text("steps:\n- tap: { text: Old }" if braces else "steps:\n- tap: Old")
    mend(path, text=text)
