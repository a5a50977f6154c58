"""`app save` and `app save-goal`. Nothing is written that has not passed in a replay."""

import os
import re
from pathlib import Path

from squiggle.engine.suite.isolation import clears_state
from squiggle.flow.document import parse_flow, read_flow
from squiggle.flow.emit import block
from squiggle.flow.find import SUFFIXES, candidates
from squiggle.flow.goals import Entry, Name, format_entries, goals_file, goals_in, read_entries
from squiggle.flow.load import flow_document
from squiggle.flow.nodes import Items, Node, Pairs, Scalar, from_data
from squiggle.flow.rewrite import parts_in
from squiggle.flow.templates import Variable
from squiggle.match.capture import route_of
from squiggle.model.errors import SquiggleError
from squiggle.model.steps import Goal
from squiggle.ops.acting.bounds import inside
from squiggle.ops.acting.given import read_given
from squiggle.ops.acting.running import ran, replay, run_file
from squiggle.ops.acting.trail import step_line
from squiggle.ops.acting.turn import Turn, take_turn
from squiggle.ops.catalogue.acting import Saved, SaveFlow, SaveGoal
from squiggle.ops.context import Context
from squiggle.project.files import read_if_present, write_atomically

_NAME = re.compile(r"\w[\w -]{0,59}")


async def save_flow(context: Context, given: SaveFlow) -> Saved:
    async with take_turn(context, given, "save_flow") as turn:
        trail, project = turn.trail, turn.project
        if trail.pursuit:
            raise SquiggleError(
                "These steps are for a goal.", "Save the goal, or begin anew with `launch`.", code="E_USAGE"
            )
        path = _new_path(turn, given.name)
        done = read_given(given.steps, turn).nodes if given.steps else trail.steps
        steps = _framed(turn, done, given)
        loader = turn.loader(path.parent)
        # In place of the file that it may replace, so that a step that runs that file is a cycle now.
        loader.documents[path] = flow_document(
            parse_flow(_flow_text(turn, path, steps), str(path)), str(path)
        )
        flow = loader.flow(path, loader.scope({}, turn.known), {})
        result = await replay(turn, flow)
        # The replay may have shown more of the text to be secret.
        text = _flow_text(turn, path, steps)
        if result.status == "pass":
            _new_path(turn, given.name)
            write_atomically(path, text.encode())
            trail.wrote[path] = text.encode()
            trail.restart(done, trail.mocks)
        return Saved(
            status=result.status,
            file=os.path.relpath(path, project.root) if result.status == "pass" else None,
            text=text,
            variables=[*dict.fromkeys((*turn.known.used, *_used(trail.concealed(steps, turn.app))))],
            replay=await ran(turn, result),
        )


def _new_path(turn: Turn, given: str) -> Path:
    folder, name = turn.project.flows_dir, given.removesuffix(".yaml")
    # Maestro keeps a folder's settings in config.yaml.
    if not _NAME.fullmatch(name) or name.lower() == "config":
        raise SquiggleError(
            "That cannot be a flow's name.",
            "Give up to 60 letters, digits and dashes, such as `add-to-cart`.",
            code="E_USAGE",
        )
    path = folder / f"{name}.yaml"
    inside(turn.project, path)
    if not path.is_symlink() and path in turn.trail.wrote and read_if_present(path) == turn.trail.wrote[path]:
        return path
    if candidates(name, [folder], folder) or any(
        os.path.lexists(folder / f"{name}{end}") for end in SUFFIXES
    ):
        raise SquiggleError(f"The flow {name} exists.", "Give another name.", code="E_USAGE")
    return path


def _kind(step: Node) -> str:
    if isinstance(step, Pairs):
        return next((key for key in step.values if key not in ("title", "optional", "timeoutMs")), "")
    return getattr(step, "text", "")


def _framed(turn: Turn, steps: list[Node], given: SaveFlow) -> list[Node]:
    """With a launch first, so that it passes wherever the app is, and a check last."""
    at = next((at for at, step in enumerate(steps) if _kind(step) != "mock"), None)
    if at is None:
        raise SquiggleError(
            "No step has passed yet, so there is nothing to save.",
            "Act first, beginning with `launch`.",
            code="E_USAGE",
        )
    steps, clears = list(steps), clears_state(turn.project, turn.app.device)
    if _kind(steps[at]) != "launch" and (clears or _kind(steps[at]) != "run"):
        steps.insert(at, Scalar("launch", plain=True))
    if clears:
        keys = getattr(getattr(steps[at], "values", {}).get("launch"), "values", {})
        steps[at] = from_data({"launch": {**keys, "clearState": True}})
    route = route_of(turn.app.state.route)
    if not given.steps and route and _kind(steps[-1]) not in ("assert", "run"):
        steps.append(from_data({"assert": {"route": route}}))
    return steps


def _flow_text(turn: Turn, path: Path, steps: list[Node]) -> str:
    schema = os.path.relpath(turn.project.dir / "schema" / "flow.json", path.parent)
    body = {"config": {"autoScroll": True}, "steps": turn.trail.concealed(steps, turn.app)}
    return f"# yaml-language-server: $schema={schema}\n{block(from_data(body))}"


def _used(steps: list[Node]) -> list[str]:
    parts = parts_in(Items(steps))
    return list(
        dict.fromkeys(part.name for part in parts if isinstance(part, Variable) and part.default is None)
    )


async def save_goal(context: Context, given: SaveGoal) -> Saved:
    async with take_turn(context, given, "save_goal") as turn:
        trail = turn.trail
        if (pursuit := trail.pursuit) is None:
            raise SquiggleError("No goal is open.", "First run the flow that holds it.", code="E_USAGE")
        goal, path = pursuit.goal, goals_file(pursuit.goal.span.file)
        inside(turn.project, path)
        if path.is_symlink():
            raise SquiggleError(f"{path} is a link.", "Replace it with a file.", code="E_USAGE")
        steps = read_given(given.steps, turn).nodes if given.steps else trail.steps
        own, hidden = trail.flow_variables(), trail.concealed(steps, turn.app)
        reached: list[Goal] = []
        trying = {goal.span.file: _entries_with(goal, hidden)}

        def was_reached() -> bool:
            return any(_same(each, goal) for each in reached)

        def proves(met: Goal) -> bool:
            return _same(met, goal) and not was_reached()

        replayed = await run_file(turn, pursuit.flow, pursuit.overrides, trying, reached.append, proves)
        # The replay may have shown more of the text to be secret.
        hidden = trail.concealed(hidden, turn.app)
        # A subflow's goal may be met more than once.
        holds = was_reached() and not (replayed.goal and trail.pursuit and _same(trail.pursuit.goal, goal))
        if holds:
            write_atomically(path, format_entries([*_entries_with(goal, hidden).items()]).encode())
            if trail.pursuit is pursuit:
                trail.restart()
        return Saved(
            status=replayed.status,
            file=os.path.relpath(path, turn.project.root) if holds else None,
            text="".join(f"- {step_line(step)}\n" for step in hidden),
            variables=[name for name in _used(hidden) if name not in own],
            replay=replayed,
        )


def _same(one: Goal, other: Goal) -> bool:
    return (one.span.file, one.span.start) == (other.span.file, other.span.start)


def _entries_with(goal: Goal, steps: list[Node]) -> dict[Name, Entry]:
    """In the flow's order, and without those of goals that are gone."""
    file = goal.span.file
    root = flow_document(read_flow(Path(file)), file).root
    if root.source.digest != goal.span.digest:
        raise SquiggleError(f"{file} has changed since it was run.", "Run it again.", code="E_USAGE")
    goals, saved = goals_in(root), read_entries(file)
    name, checks = goals[goal.span.start]
    saved[name] = Entry(checks, Items(steps))
    return {name: saved[name] for name, _ in goals.values() if name in saved}
