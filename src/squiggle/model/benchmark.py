"""What a run of the agent benchmark reports."""

from typing import Literal

from squiggle.model.base import Record

# The agent of `benchmark run --reference`.
REFERENCE = "reference"


class SkillOnTrial(Record, kw_only=True):
    name: str
    # The SHA-256 of the text that the agent was given.
    digest: str


class TaskScore(Record, kw_only=True):
    task: str
    # The end state was right. In a reference run, the counter-example's was also wrong.
    passed: bool
    # How the agent's turn ended. Only `timeout` bears on the grade.
    ended: Literal["done", "error", "timeout"] = "done"
    # The first thing about the end state that was wrong.
    why: str | None = None
    duration_ms: float = 0
    # What the grader found wrong with the counter-example, in a reference run.
    counter_example: str | None = None
    # What the agent printed.
    log: str | None = None


class BenchmarkRun(Record, kw_only=True):
    run_id: str
    # UTC, in ISO 8601.
    started_at: str
    suite_version: str
    agent: str
    skill: SkillOnTrial | None = None
    # For each task. A reference run has none.
    time_limit_s: float | None = None
    # Every task of the suite ran. Only such runs are compared.
    whole: bool
    passed: int
    total: int
    duration_ms: float
    tasks: list[TaskScore]
    # The best earlier whole run of this agent, suite version and skill.
    best_before: int | None = None
    # `fail` if the score fell below that best, or if the reference did not pass every task.
    status: Literal["pass", "fail"] = "pass"
