"""`agent rules`."""

from squiggle.model.errors import SquiggleError
from squiggle.ops.catalogue import operation_named
from squiggle.ops.catalogue._tools import TOOLS
from squiggle.ops.catalogue.mcp import Rules, RulesText
from squiggle.ops.changes import changes_of
from squiggle.ops.context import Context
from squiggle.ops.harness.methods import ALWAYS
from squiggle.ops.harness.text_files import read_text_file
from squiggle.project.setup.plan import Plan

RULES_FILE = "AGENTS.md"
BEGIN = "<!-- squiggle:begin -->"
END = "<!-- squiggle:end -->"

_COMMANDS = (
    "agent briefing", "app act", "app screen", "app logs", "app save", "flow", "flows", "lint",
    "agent schema", "crawl", "legibility", "diff", "perf report", "up", "down", "doctor", "explain",
)  # fmt: skip


def rules_text() -> str:
    commands = "\n".join(f"- `squiggle {name}`: {operation_named(name).summary}" for name in _COMMANDS)
    return f"""\
{BEGIN}
## Squiggle

Check each change to the app in the running app, and leave a flow for it.
`squiggle agent rules --write` rewrites this section.

The MCP server has these tools: {", ".join(f"`{tool.name}`" for tool in TOOLS)}.

Each command takes `--help` and `--json`. Exit 0 is a pass, 1 a failure, and 6 a goal that needs an agent.

{commands}

{ALWAYS}
{END}"""


def rules(context: Context, given: Rules) -> RulesText:
    text = rules_text()
    if not given.write:
        return RulesText(text=text, changes=None)
    plan = Plan(context.project(given).root)
    file = read_text_file(plan.root / RULES_FILE)
    start, end = file.text.find(BEGIN), file.text.find(END)
    if start == end == -1:
        plan.write(RULES_FILE, file.appended(f"{text}\n", gap="\n"), "add Squiggle's section")
    elif file.text.count(BEGIN) == file.text.count(END) == 1 and start < end:
        plan.write(RULES_FILE, file.replaced(start, end + len(END), text), "update Squiggle's section")
    else:
        raise SquiggleError(
            f"{plan.root / RULES_FILE} does not have one {BEGIN} followed by one {END}.",
            "Put them around Squiggle's section, or remove them all.",
        )
    plan.apply()
    return RulesText(text=text, changes=changes_of(plan))
