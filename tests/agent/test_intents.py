"""Intent programs in the real app, and what the journal makes of them."""

import json

import pytest

from support.agents import replaced, run_intent, shown

SIGN_IN = [
    "launch",
    "type: { into: { id: email }, text: ada@example.com }",
    "type: { into: { id: password }, text: correct-horse }",
    "tap: Sign in",
]
PASSWORD = ("-e", "PASSWORD=correct-horse")
QUICK = "{ timeoutMs: 300 }"
CANCEL = '{ when: "Delete item?", do: [{ answerAlert: Cancel }] }'


@pytest.fixture
def app(shop):
    """With a journal of its own."""
    with replaced(shop.root / ".squiggle" / "local" / "journal.jsonl"):
        yield shop


def journal_text(app):
    return (app.root / ".squiggle" / "local" / "journal.jsonl").read_text()


def test_a_program_checks_out_through_a_verb_and_keeps_its_recording(app):
    result = run_intent(app, ["run: checkout"], "--tokens", "120", expect="{ visible: Order confirmed }")
    assert result["status"] == "pass"
    assert result["run"]["runId"] in result["run"]["recording"]
    assert app.json("replay", result["run"]["runId"])
    assert "correct-horse" not in journal_text(app)
    stats = app.json("agent", "stats")
    assert (stats["turns"], stats["tokens"], stats["costUsd"]) == (1, 120, None)


def test_only_an_expect_that_holds_is_a_pass(app):
    steps = ["launch", "open: /traps/errors", "tap: Add"]
    unjudged = run_intent(app, steps)
    assert (unjudged["status"], unjudged["run"]["status"]) == ("unverified", "needs-agent")
    wrong = run_intent(app, ["tap: Add"], expect='{ visible: "count: 9" }', config=QUICK)
    assert wrong["escalation"]["kind"] == "expectation"
    assert "count: 2" in shown(wrong)
    assert run_intent(app, ["tap: { id: timer }"])["escalation"]["kind"] == "crash"
    records = [json.loads(line) for line in app.cli("agent", "export").stdout.splitlines()]
    assert [record["reward"] for record in records] == [None, 0, None]


def test_an_escalation_has_its_class_and_a_handler_cures_it(app):
    steps = ["launch", "open: /traps/alert", "tap: Ask", "tap: Add"]
    counted = '{ visible: "count: 1" }'
    stuck = run_intent(app, steps, expect=counted, config=QUICK)
    assert (stuck["escalation"]["kind"], stuck["escalation"]["step"]) == ("blocked", "tap Add")
    assert "Delete item?" in shown(stuck)
    cured = run_intent(app, steps, expect=counted, handlers=CANCEL)
    assert (cured["status"], cured["handled"]) == ("pass", ['"Delete item?"'])
    missing = run_intent(app, ["tap: Addd"], config=QUICK)["escalation"]
    assert missing["kind"] == "not-found"
    assert '"Add"' in missing["nearest"][0]["description"]

    with replaced(app.root / "bundle.json"), replaced(app.root / ".squiggle" / "patterns.json"):
        app.json("agent", "patterns", "export", "bundle.json")
        app.json("agent", "patterns", "import", "bundle.json")
        assert run_intent(app, steps, expect=counted)["status"] == "pass"
        # It may not clear away what an assert is looking for.
        absent = run_intent(app, ["tap: Ask"], expect='{ notVisible: "Delete item?" }', config=QUICK)
        assert (absent["status"], absent["handled"]) == ("escalated", [])


def test_a_handler_steps_in_while_a_step_waits(app):
    handler = "{ when: Request failed, do: [{ tap: { id: slow } }], times: 1 }"
    steps = ["launch", "open: /traps/slow", "tap: { id: fail }"]
    result = run_intent(app, steps, expect='{ visible: "status: done" }', handlers=handler)
    assert (result["status"], len(result["handled"])) == ("pass", 1)


def test_secrets_stay_out_of_the_journal_whether_or_not_they_were_typed(app):
    unreached = ["launch", "tap: Nowhere", "type: { into: { id: field }, text: never-typed-9 }"]
    run_intent(app, unreached, "--reason", "try never-typed-9", config=QUICK)
    run_intent(app, ["open: /sign-in?token=tok-1234567890abcdef"], "-e", "API_KEY=k-77", "--reason", "k-77")
    for secret in ("never-typed-9", "tok-1234567890abcdef", "k-77"):
        assert secret not in journal_text(app)


def test_branch_and_eval_replay_the_journal(app):
    run_intent(app, SIGN_IN, intent="in", expect="{ visible: { id: row-1 } }")
    opened = run_intent(app, ["tap: { id: row-1 }"], intent="open", expect="{ visible: Add to cart }")
    assert "correct-horse" not in journal_text(app)
    assert "PASSWORD" in app.json("agent", "branch", opened["entry"], exits=2)["error"]["message"]

    def add(times):
        steps = [
            {"repeat": {"times": times, "steps": [{"tap": {"id": "quantity-plus"}}]}},
            {"tap": "Add to cart"},
        ]
        expect = {"store": {"name": "cart", "path": "items.0.quantity", "equals": 2}}
        return json.dumps(
            {"intent": f"add {times}", "config": {"timeoutMs": 1500}, "steps": steps, "expect": expect}
        )

    tried = app.json("agent", "branch", opened["entry"], "--text", add(2), "--text", add(1), *PASSWORD)
    assert [each["status"] for each in tried["branches"]] == ["escalated", "pass"]

    assert app.json("agent", "eval", "open", exits=6)["cases"][0]["verdict"] == "skipped"
    cases = app.json("agent", "eval", "open", "add 1", *PASSWORD)["cases"]
    assert [each["verdict"] for each in cases] == ["held", "held"]
    with replaced(app.root / ".squiggle" / "agent.jsonc", {"deny": {"controls": ["sign in"]}}):
        cases = app.json("agent", "eval", "in", "open", *PASSWORD, exits=1)["cases"]
    assert [each["verdict"] for each in cases] == ["regressed", "skipped"]
