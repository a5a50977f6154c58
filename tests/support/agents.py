"""Intent programs and journals, for tests."""

import json
from contextlib import contextmanager

from squiggle.model.agent import JournalEntry
from support.running import App

EXITS = {"pass": 0, "unverified": 6, "escalated": 1, "denied": 1}


def run_intent(app, steps, *flags, env=None, **rest):
    """`steps` are lines of the flow language, and the other keys are YAML."""
    keys = {
        "intent": "test",
        "steps": f"[{', '.join(f'{{ {s} }}' if ':' in s else s for s in steps)}]",
        **rest,
    }
    text = "".join(f"{key}: {value}\n" for key, value in keys.items())
    done = app.cli("agent", "run", "--text", text, *flags, "--json", env=env)
    result = json.loads(done.stdout)
    assert done.returncode == EXITS.get(result["status"]), done.stdout + done.stderr
    return result


def shown(result):
    """The texts on the screen that came with an escalation."""
    return [item.get("text") for item in result["escalation"]["screen"]["items"]]


@contextmanager
def replaced(path, content=None):
    """For files of the shared shop, which other tests must find as they were."""
    before = path.read_bytes() if path.exists() else None
    path.unlink(missing_ok=True)
    if content is not None:
        path.write_text(json.dumps(content))
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)
        if before is not None:
            path.write_bytes(before)


def bare_app(root, config=None):
    """A project with no app in it, for commands that need no device."""
    (root / ".squiggle" / "flows").mkdir(parents=True)
    (root / ".squiggle" / "config.jsonc").write_text("{}")
    if config is not None:
        (root / ".squiggle" / "agent.jsonc").write_text(json.dumps(config))
    return App(root)


def entry(**fields):
    return JournalEntry(**{"session": "s", "source": "intent", "action": "a", "outcome": "pass", **fields})
