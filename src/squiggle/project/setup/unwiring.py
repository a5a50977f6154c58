"""Taking out of an app's own files what `init` put in."""

import os
import re
from pathlib import Path

from squiggle.project.files import without_lines
from squiggle.project.identity import ENV_FILE, without_url
from squiggle.project.origin import origin
from squiggle.project.sdk import PACKAGE
from squiggle.project.setup.babel import remove_babel_plugin
from squiggle.project.setup.entry import remove_sdk_import
from squiggle.project.setup.packages import links_sdk_folder, remove_sdk
from squiggle.project.setup.plan import Plan
from squiggle.project.setup.scaffold import ENV_COMMENT
from squiggle.project.setup.target import Target
from squiggle.project.setup.workflow import remove_workflow

_MENTION = re.compile(rb"""["'`]%b["'`/]""" % PACKAGE.encode())
_CODE = re.compile(r"\.[cm]?[jt]sx?$|^\.babelrc|^babel\.config")
_NOT_THE_APPS = ("node_modules", "Pods", "build", "dist", "web-build")


def unwire(plan: Plan, target: Target) -> bool:
    """Says whether the app's dependencies change."""
    remove_sdk_import(plan, target)
    remove_babel_plugin(plan, target)
    _remove_address(plan)
    remove_workflow(plan, target, origin())
    if links_sdk_folder(target):
        plan.instructions.append(f"package.json keeps your link to {PACKAGE}. Remove it when you are done.")
    elif PACKAGE in target.dependencies and (users := _users_of_sdk(plan)):
        plan.instructions.append(
            f"The SDK stays, since the app would not build without it. Remove {PACKAGE} from "
            f"{', '.join(users)}, and run this again."
        )
    else:
        return remove_sdk(plan, target)
    return False


def _remove_address(plan: Plan) -> None:
    before = plan.read(ENV_FILE) or b""
    if (after := without_url(before)) != before and not (plan.root / ENV_FILE).is_symlink():
        plan.leave(ENV_FILE, after, "this copy's address")
    if ENV_COMMENT.encode() in (rules := plan.read(".gitignore") or b""):
        # What is left in the file may be secret, so it stays ignored.
        ours = [ENV_COMMENT] if plan.read(ENV_FILE) else [ENV_COMMENT, ENV_FILE]
        plan.leave(".gitignore", without_lines(rules, ours), f"the rule for {ENV_FILE}")


def _users_of_sdk(plan: Plan) -> list[str]:
    found = []
    for parent, folders, names in os.walk(plan.root):
        generated = _NOT_THE_APPS if Path(parent) == plan.root else _NOT_THE_APPS[:2]
        folders[:] = [name for name in folders if name not in (*generated, ".git", ".expo", ".squiggle")]
        code = (Path(parent, name) for name in names if _CODE.search(name))
        found += [path for path in code if path.is_file() and _MENTION.search(plan.read(path) or b"")]
    return sorted(str(path.relative_to(plan.root)) for path in found)
