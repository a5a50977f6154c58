"""The app's flows, and their last runs."""

from contextlib import suppress
from pathlib import Path

import msgspec

from squiggle.flow.find import flow_files
from squiggle.flow.nodes import read_text
from squiggle.flow.workspace import read_workspace
from squiggle.model.errors import SquiggleError
from squiggle.model.results import AnyUpdate, FlowFinished, FlowStarted, RunResult, StepFinished
from squiggle.ops.catalogue._studio import FlowText, ListedFlow, ListedFlows, ListFlows, ShowFlow
from squiggle.ops.context import Context
from squiggle.project.app import Project
from squiggle.store.history import History

_decoder: msgspec.json.Decoder[AnyUpdate] = msgspec.json.Decoder(AnyUpdate)


def list_flows(context: Context, given: ListFlows) -> ListedFlows:
    project = context.project(given)
    statuses = {file: status for file, (_, status) in History(project.local_dir).last_runs().items()}
    flows = [
        ListedFlow(
            name=entry.name,
            file=_relative(entry.path, project),
            tags=list(entry.tags),
            last_status=statuses.get(_relative(entry.path, project)),
        )
        for entry in read_workspace(project.flows_dir, None).entries()
    ]
    return ListedFlows(folder=_relative(project.flows_dir, project), flows=flows)


def show_flow(context: Context, given: ShowFlow) -> FlowText:
    project = context.project(given)
    path = project.root / given.file
    if path not in flow_files(project.flows_dir):
        raise SquiggleError(f"{given.file} is not among the app's flows.", "Reload the list.")
    shown = FlowText(text=read_text(path))
    run_id, _ = History(project.local_dir).last_runs().get(given.file, (None, None))
    if run_id:
        run_file = project.dir / "runs" / f"{run_id}.jsonl"
        with suppress(FileNotFoundError, msgspec.DecodeError):
            ended = run_file.stat().st_mtime
            shown.last_run = _logged_run(run_file, given.file, project)
            shown.ran_at, shown.edited_since = ended * 1000, path.stat().st_mtime > ended
    return shown


def _logged_run(run_file: Path, file: str, project: Project) -> RunResult | None:
    updates = _decoder.decode_lines(run_file.read_bytes())
    match updates:
        case [FlowStarted() as start, *_, FlowFinished() as end]:
            screenshot = run_file.with_suffix(".png")
            return RunResult(
                run_id=start.run_id,
                flow=start.flow,
                file=file,
                device=start.device,
                status=end.status,
                duration_ms=end.duration_ms,
                screenshot=_relative(screenshot, project) if screenshot.is_file() else None,
                run_file=_relative(run_file, project),
                steps=sorted(
                    (each.step for each in updates if isinstance(each, StepFinished)),
                    key=lambda step: step.index,
                ),
            )
    return None


def _relative(path: Path, project: Project) -> str:
    return str(path).removeprefix(f"{project.root}/")
