import unicodedata

import pytest

from squiggle.flow.find import find_flow
from squiggle.flow.load import load_flow
from squiggle.flow.problems import FileError, LimitError
from squiggle.model.errors import SquiggleError
from support.flow_files import load, write

ALIAS_BOMB = "x-0: &a0 [a, a]\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
DEEP_ALIASES = "x-0: &a0 [a]\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 60))
VARIABLE_BOMB = "env:\n  V0: aaaa\n" + "".join(f"  V{n}: ${{V{n - 1}}}${{V{n - 1}}}\n" for n in range(1, 60))
PAST_A_LIMIT = {
    "size": ("#" * 1024 * 1024 + "\n", "larger than 1 MB"),
    "nesting": ("x-a: " + "[" * 500_000, "nested more than 50"),
    "aliases": (ALIAS_BOMB, "aliases expanded"),
    "nesting by aliases": (DEEP_ALIASES, "nested more than 50"),
    "variables": (VARIABLE_BOMB, "variables expanded"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, case):
    text, says = PAST_A_LIMIT[case]
    with pytest.raises(LimitError, match=says):
        load(tmp_path, text + "steps: [back]")


@pytest.mark.parametrize(("calls", "says"), [(1, "nested more than 50"), (9, "over 20,000 steps")])
def test_subflows_are_limited(tmp_path, calls, says):
    last = 60 if calls == 1 else 12
    files = {f"f{n}.yaml": "steps:\n" + f"- run: f{n + 1}\n" * calls for n in range(last)}
    with pytest.raises(LimitError, match=says):
        load(tmp_path, "steps: [run: f0]", {**files, f"f{last}.yaml": "steps: [back]"})


@pytest.mark.parametrize("pattern", ["(", "a{99999999}", "((a{999}){999}){999}", "(" * 2000 + ")" * 2000])
def test_a_bad_pattern_is_refused(tmp_path, pattern):
    with pytest.raises(FileError, match="not a valid regular expression"):
        load(tmp_path, f"steps: [tap: {{ matches: '{pattern}' }}]")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "The flow is empty"),
        ("# nothing\n---\n", "The flow is empty"),
        ("name: a", "needs `steps`"),
        ("steps:", "`steps` is empty"),
        ("- back", "must be a map with `steps`"),
        ("step: [back]", "Did you mean `steps`"),
        ("steps: [back]\n---\nsteps: [back]", "one YAML document"),
        ("steps: [back]\nsteps: [back]", ":2: Duplicate key `steps`, first on line 1"),
        ("steps: &a [*a]", "no finished anchor"),
        ("steps:\n\t- back", ":2: The line is indented with a tab"),
        ("name:\xa0a\nsteps: [back]", ":1: The line has a no-break space"),
        ("```yaml\nsteps: [back]", ":1: The line is a Markdown fence"),
        ("steps: [back", ":2: Not valid YAML"),
        (b"steps:\n- tap: caf\xe9", ":2: The file is not UTF-8"),
    ],
)
def test_a_file_that_is_no_flow(tmp_path, text, says):
    with pytest.raises(FileError, match=says):
        load(tmp_path, text)


def test_a_cycle_is_named_even_through_a_link(tmp_path):
    (tmp_path / "link.yaml").symlink_to("main.yaml")
    with pytest.raises(FileError, match=r"b.yaml:1: .*main.yaml -> b.yaml -> main.yaml"):
        load(tmp_path, "steps: [run: b]", {"b.yaml": "prerequisite: link\nsteps: [back]"})


def test_finding_a_flow(tmp_path):
    flows = tmp_path / ".squiggle" / "flows"
    decomposed = unicodedata.normalize("NFD", "café au lait.yml")
    files = {
        "cart/pay.yaml": "name: Pay now\nsteps: [run: login]",
        "login.yml": "steps: [back]",
        decomposed: "",
    }
    write(flows, {**files, "a/twin.yaml": "", "b/twin.yaml": ""})
    write(tmp_path, {"login.yaml": "other: tool"})
    for name, path in {
        "login": flows / "login.yml",
        "login.yaml": tmp_path / "login.yaml",
        "pay": flows / "cart/pay.yaml",
        "cart/pay": flows / "cart/pay.yaml",
        "Pay now": flows / "cart/pay.yaml",
        "café au lait": flows / decomposed,
    }.items():
        assert find_flow(name, tmp_path, flows).samefile(path)
    assert load_flow(flows / "cart/pay.yaml", overrides={}, environ={}).steps[0].flow.name == "login"
    for name, says in {"logn": "Did you mean `login`", "twin": "Several", ".squiggle": "is a folder"}.items():
        with pytest.raises(SquiggleError, match=says):
            find_flow(name, tmp_path, flows)
    with pytest.raises(SquiggleError, match="There is no flow"):
        find_flow("x" * 5000, tmp_path, flows)
