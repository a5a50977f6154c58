import json
import subprocess
import sys
from pathlib import Path

from support.flow_files import maestro, write


def lint(folder, *arguments):
    command = [Path(sys.executable).with_name("squiggle"), "lint", *arguments, "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done.returncode, json.loads(done.stdout)


def places(result):
    return [(each["file"], each["line"], each["severity"], each["rule"]) for each in result["problems"]]


def test_every_fault_is_reported_once(tmp_path):
    write(
        tmp_path,
        {
            "a.yaml": "steps:\n- tpa: a\n- run: gone\n- run: { flow: sub, env: { V: v } }\n- type: ${NOPE}",
            "b.yaml": "steps:\n- run: { flow: sub, env: { V: v } }",
            "sub.yaml": "steps:\n- type: ${V}\n- tap: {}",
            "c.yaml": "steps: [run: d]",
            "d.yaml": "steps: [run: c]",
            "other-tool.yml": "on: push\njobs: {}",
        },
    )
    code, result = lint(tmp_path, ".")
    assert (code, result["files"]) == (1, 5)
    assert places(result) == [
        ("a.yaml", 2, "error", "unknown-key"),
        ("a.yaml", 3, "error", "missing-file"),
        ("a.yaml", 5, "error", "undefined-variable"),
        ("c.yaml", 1, "error", "cycle"),
        ("d.yaml", 1, "error", "cycle"),
        ("sub.yaml", 3, "error", "invalid"),
    ]


def test_what_a_device_cannot_run_is_a_warning(tmp_path):
    commands = """
        - assertWithAI: It looks fine
        - setAirplaneMode: enabled
        - runFlow: { when: { platform: Android }, commands: [toggleAirplaneMode] }
        - scroll: { direction: UP }
        - assertNotVisible: ${FROM_CI}
    """
    write(tmp_path, {"a.yaml": maestro(commands)})
    code, result = lint(tmp_path, "a.yaml")
    assert code == 0
    assert [(line, rule) for _, line, _, rule in places(result)] == [
        (4, "unsupported"),
        (5, "unsupported"),
        (7, "ignored-option"),
        (8, "undefined-variable"),
    ]
    _, result = lint(tmp_path, "a.yaml", "--device", "android", "-e", "FROM_CI=a")
    assert [line for _, line, _, _ in places(result)] == [4, 7]


def test_nothing_to_check_is_no_pass(tmp_path):
    assert lint(tmp_path, ".")[0] == lint(tmp_path, "gone")[0] == 2


def test_the_example_is_clean():
    code, result = lint(Path(__file__).parents[2] / "examples" / "shop")
    assert (code, result["problems"]) == (0, [])
    assert result["files"] >= 7
