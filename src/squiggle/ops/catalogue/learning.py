"""What is learned from the journal: verbs, a corpus, skills and handlers."""

from typing import Annotated, Literal

from msgspec import Meta

from squiggle.model.agent import Escalation, EscalationClass, LearnedHandler, Outcome
from squiggle.model.base import Record
from squiggle.model.learning import CorpusRecord, Skill, Verb
from squiggle.model.results import Update
from squiggle.ops.catalogue.agent import AgentRunInput
from squiggle.ops.operation import Operation, ProjectInput, argument, option

_SkillName = Annotated[str, argument("A name that `agent skill` lists.")]


class ListLibrary(ProjectInput, kw_only=True):
    """List the saved flows as verbs, with their parameters and the step that calls each.

    Example: squiggle agent library
    """


class Library(Record, kw_only=True):
    verbs: list[Verb]


class Evaluate(AgentRunInput, kw_only=True):
    """Replay the journal's intent programs one by one, and report what regressed.

    Secrets were not journalled, so give them with --env.

    Example: squiggle agent eval --env PASSWORD=correct-horse
    """

    intents: Annotated[list[str], argument("Only the intents with these names.")] = []


class Case(Update, tag="agent.case", kw_only=True):
    intent: str
    entry: int
    before: Outcome
    # "skipped" could not be run, and `why` says why.
    verdict: Literal["held", "regressed", "fixed", "failing", "skipped"]
    why: str | None = None
    escalation: Escalation | None = None
    run_id: str | None = None


class Evaluation(Record, kw_only=True):
    # "needs-agent" if nothing regressed, and a case that once passed could not be run.
    status: Literal["pass", "fail", "needs-agent"]
    cases: list[Case]


class ExportCorpus(ProjectInput, kw_only=True):
    """Write the journal as JSON lines, each with its reward and the basis for it.

    Example: squiggle agent export --out corpus.jsonl
    """

    out: Annotated[str | None, option("The file to write. Default: stdout.", metavar="FILE")] = None
    force: Annotated[bool, option("Replace the file if it exists.")] = False


class Corpus(Record, kw_only=True):
    total: int
    file: str | None
    # Empty when they went to a file.
    records: list[CorpusRecord]


class ListSkills(ProjectInput, kw_only=True):
    """List the skills, and the classes of escalation that recur.

    Example: squiggle agent skill
    """


class Skills(Record, kw_only=True):
    skills: list[Skill]
    # How often each class has come, for those that could be proposed.
    recurring: dict[str, int]


class ProposeSkill(ProjectInput, kw_only=True):
    """Draft a SKILL.md from a class of escalations that recurs in the journal.

    Example: squiggle agent skill propose
    """

    kind: Annotated[EscalationClass | None, argument("The class. Default: the commonest with no skill.")] = (
        None
    )
    at_least: Annotated[int, Meta(ge=2), option("How often it must have come.", metavar="N")] = 3


class PromoteSkill(ProjectInput, kw_only=True):
    """Put a skill to use, if an agent scored higher on the benchmark with it than without.

    It exits 1 if there is no such win.

    Example: squiggle agent skill promote blocked-steps
    """

    name: _SkillName
    agent: Annotated[str | None, option("Count only this agent's runs.", metavar="NAME")] = None


class RevokeSkill(ProjectInput, kw_only=True):
    """Take a promoted skill out of use. Its file stays.

    Example: squiggle agent skill revoke blocked-steps --reason "the dialog is gone"
    """

    name: _SkillName
    reason: Annotated[str | None, option("Why, for the record.", metavar="TEXT")] = None


class SkillChange(Record, kw_only=True):
    status: Literal["ok", "refused"]
    skill: Skill
    why: str | None = None


class ExportPatterns(ProjectInput, kw_only=True):
    """Bundle the handlers that fired in programs which passed, for another project.

    Example: squiggle agent patterns export handlers.json
    """

    file: Annotated[str, argument("The bundle to write.")]
    force: Annotated[bool, option("Replace the file if it exists.")] = False


class ImportPatterns(ProjectInput, kw_only=True):
    """Add a bundle's handlers to .squiggle/patterns.json, for every intent program to use.

    Example: squiggle agent patterns import handlers.json
    """

    file: Annotated[str, argument("The bundle to read.")]


class Patterns(Record, kw_only=True):
    # "warn" if something was left out.
    status: Literal["ok", "warn"]
    file: str
    # Those that were written, and for an import only the new ones.
    handlers: list[LearnedHandler]
    left_out: list[str]


def _declare(leaf: str, given: type, result: type, run: str, view: str, *, live: bool = False) -> Operation:
    run, view = f"squiggle.ops.agent.{run}", f"learning:{view}"
    return Operation(name=f"agent {leaf}", input=given, result=result, run=run, view=view, live=live)


OPERATIONS = (
    _declare("library", ListLibrary, Library, "learning:library", "show_library"),
    _declare("eval", Evaluate, Evaluation, "replays:evaluate", "show_evaluation", live=True),
    _declare("export", ExportCorpus, Corpus, "learning:export", "show_corpus"),
    _declare("skill", ListSkills, Skills, "skills:list_skills", "show_skills"),
    _declare("skill propose", ProposeSkill, SkillChange, "skills:propose", "show_skill_change"),
    _declare("skill promote", PromoteSkill, SkillChange, "skills:promote", "show_skill_change"),
    _declare("skill revoke", RevokeSkill, SkillChange, "skills:revoke", "show_skill_change"),
    _declare("patterns export", ExportPatterns, Patterns, "learning:export_patterns", "show_patterns"),
    _declare("patterns import", ImportPatterns, Patterns, "learning:import_patterns", "show_patterns"),
)
