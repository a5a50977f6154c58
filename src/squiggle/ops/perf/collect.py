"""`perf gc`."""

import time

from squiggle.model.durations import parse_duration
from squiggle.model.errors import SquiggleError
from squiggle.model.perf import Collected
from squiggle.ops.catalogue.perf import Collect
from squiggle.ops.context import Context
from squiggle.store.perf.database import PerfDb
from squiggle.store.perf.retention import carry_out, plan_sweep


def collect(context: Context, given: Collect) -> Collected:
    project = context.project(given)
    before = None if given.older_than is None else time.time() - parse_duration(given.older_than)
    max_mb = project.config.recordings_max_mb if given.max_mb is None else given.max_mb
    try:
        sweep = plan_sweep(project.dir, max_mb, before)
        if sweep.doomed and not given.dry_run:
            context.report("Removing old runs")
            carry_out(project.dir, sweep.doomed)
            PerfDb(project.dir, context.report).compact()
    except OSError as error:
        raise SquiggleError(
            f"Cannot remove {error.filename}: {error.strerror}.", "Check the folder's permissions."
        ) from error
    freed = sum(run.size for run in sweep.doomed)
    return Collected(
        dry_run=given.dry_run,
        removed=[run.id for run in sweep.doomed],
        freed_bytes=freed,
        remaining_bytes=sweep.total_bytes - freed,
        spared=dict(sweep.spared),
    )
