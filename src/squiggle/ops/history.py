"""`history` and `history rerun`."""

from pathlib import Path

import msgspec

from squiggle.model.errors import SquiggleError
from squiggle.ops.catalogue import operations
from squiggle.ops.catalogue.history import ListHistory, PastRuns, Rerun
from squiggle.ops.context import Context
from squiggle.ops.operation import Input
from squiggle.ops.variables import variables
from squiggle.store.history import History


def list_history(context: Context, given: ListHistory) -> PastRuns:
    runs = History(context.project(given).local_dir).recent()
    return PastRuns(runs=runs[: given.limit], total=len(runs))


def recall(context: Context, given: Rerun) -> tuple[str, Input, Path]:
    project = context.project(given)
    runs = History(project.local_dir).recent()
    wanted = given.id.strip()
    past = next((run for run in runs if wanted in (run.id, run.run_id, "last")), None)
    if past is None:
        raise SquiggleError(f"The history has no run {wanted}.", "`squiggle history` lists the runs.")
    if past.command == "python":
        raise SquiggleError(
            f"Run {past.id} was driven by Python code, {past.subject}.", "Run that code again."
        )
    again = variables(given.env)
    if missing := [name for name in past.withheld if name not in again and name not in context.env]:
        raise SquiggleError(
            f"Run {past.id} was given {', '.join(missing)}, which may be secret and so was not stored.",
            f"Set {'it' if len(missing) == 1 else 'them'} in the environment, or pass --env {missing[0]}=...",
        )
    env = {name: context.env[name] for name in past.withheld if name not in again}
    env = variables(past.input.get("env", [])) | env | again
    cwd = (project.root / past.cwd).resolve()
    fields = past.input | {
        "env": [f"{name}={value}" for name, value in env.items()],
        "appDir": str(project.root),
        "profile": given.profile or past.input.get("profile"),
    }
    # A named recording is not replaced by accident.
    fields.pop("record", None)
    try:
        return past.command, msgspec.convert(fields, operations()[past.command].input), cwd
    except (KeyError, msgspec.ValidationError):
        raise SquiggleError(
            f"Run {past.id} was made by another version of Squiggle.", "Type the command again."
        ) from None
