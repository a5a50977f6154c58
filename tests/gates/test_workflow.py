import json
import os
import shutil
import subprocess

import pytest
import yaml

from squiggle.project.origin import origin_of
from squiggle.project.setup.plan import Plan
from squiggle.project.setup.target import Target
from squiggle.project.setup.workflow import WORKFLOW_PATH, workflow_for, write_workflow
from support.apps import ROOT
from support.commits import commit, git
from support.running import App

COMMIT = "a" * 40
GIT = origin_of(
    {"url": "https://ada:s3cret@example.com/s.git", "vcs_info": {"vcs": "git", "commit_id": COMMIT}}, "pip"
)
LOCAL = origin_of({"url": "file:///home/ada/squiggle", "dir_info": {}}, "pip")
INDEX = GIT._replace(kind="index", url="https://packages.example.com/simple")
EXPO, BARE = (json.dumps({"dependencies": {name: "*"}}) for name in ("expo", "react-native"))
APPS = {
    "expo": (".", {"package.json": EXPO, "package-lock.json": ""}, "npm ci"),
    "bare": (".", {"package.json": BARE, "yarn.lock": "", "index.js": ""}, "react-native bundle"),
    "subfolder": ("my $app: #1", {"my $app: #1/package.json": EXPO, "my $app: #1/bun.lock": ""}, "setup-bun"),
    "monorepo": (
        "apps/shop",
        {"apps/shop/package.json": EXPO, "pnpm-workspace.yaml": "packages: [apps/*]", "pnpm-lock.yaml": ""},
        'PACKAGES: "."',
    ),
}


def target(root, name):
    folder, files, _ = APPS[name]
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    return Target.at(root / folder)


@pytest.mark.parametrize(("name", "source"), list(zip(APPS, (GIT, LOCAL, INDEX, GIT), strict=True)))
def test_it_passes_actionlint(tmp_path, name, source):
    path, text = workflow_for(target(tmp_path, name), source)
    assert path == tmp_path / WORKFLOW_PATH
    assert APPS[name][2] in text
    assert yaml.safe_load(text)["jobs"]["bundle"]["env"]["APP"] == APPS[name][0]
    path = f"{os.environ['PATH']}{os.pathsep}{ROOT / '.cache/actionlint/bin'}"
    if not (actionlint := shutil.which("actionlint", path=path)):
        pytest.skip("needs actionlint")
    done = subprocess.run([actionlint, "-"], input=text, capture_output=True, text=True, env={"PATH": path})
    assert done.returncode == 0, done.stdout


def test_the_base_is_the_one_that_the_pull_request_was_merged_into(tmp_path):
    steps = yaml.safe_load(workflow_for(target(tmp_path, "expo"), GIT).text)["jobs"]["bundle"]["steps"]
    (head := tmp_path / "head").mkdir()
    git(head, "init", "-b", "main")
    commit(head, "Start")
    git(head, "checkout", "-b", "change")
    commit(head, "Change")
    git(head, "checkout", "main")
    base = commit(head, "Somebody else's")
    git(head, "merge", "change", "-m", "Merge")
    (step,) = (each for each in steps if each.get("id") == "base")
    subprocess.run(
        ["/bin/sh", "-c", step["run"]], cwd=tmp_path, env={**os.environ, "GITHUB_OUTPUT": "out"}, check=True
    )
    assert (tmp_path / "out").read_text() == f"sha={base}\n"


def install_step(text):
    return yaml.safe_load(text)["jobs"]["bundle"]["steps"][0]


def test_it_installs_from_where_this_copy_came(tmp_path):
    app = target(tmp_path, "expo")
    from_git, from_index = (install_step(workflow_for(app, each).text)["run"] for each in (GIT, INDEX))
    assert from_git == f"pipx install 'squiggle-rn @ git+https://example.com/s.git@{COMMIT}'"
    assert from_index.startswith("pipx install --index-url https://packages.example.com/simple squiggle-rn==")


def test_a_local_copy_leaves_a_line_that_fails_until_it_is_filled_in(tmp_path):
    plan = Plan(tmp_path)
    write_workflow(plan, target(tmp_path, "expo"), LOCAL)
    text, (instruction,) = plan.read(WORKFLOW_PATH).decode(), plan.instructions
    assert text.splitlines()[int(instruction.split()[3]) - 1].strip() == 'SQUIGGLE_PACKAGE: ""'
    assert "/home/ada" not in text
    step = install_step(text)
    done = subprocess.run(["/bin/sh", "-c", step["run"]], env=step["env"], capture_output=True, text=True)
    assert (done.returncode, "Fill in" in done.stdout) == (1, True)


def test_init_writes_it_once_the_app_is_in_git_and_never_again(tmp_path):
    (root := tmp_path / "app").mkdir()
    (root / "package.json").write_text(EXPO)
    app, workflow = App(root, {"TMPDIR": str(tmp_path)}), tmp_path / WORKFLOW_PATH
    app.json("init", "--no-install")
    assert not list(tmp_path.rglob(".github"))
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert [each["path"] for each in app.json("init", "--no-install")["changes"]] == [f"../{WORKFLOW_PATH}"]
    workflow.write_text("mine")
    assert app.json("init", "--no-install")["changes"] == []
    assert workflow.read_text() == "mine"
