"""`assert` and `screenshot`."""

from collections.abc import Sequence

from squiggle.engine.attempt import Attempt, StepFailed, unsettled
from squiggle.engine.registry import handles
from squiggle.match.checks import Verdict, judge, needs_rest
from squiggle.match.sight import Sight
from squiggle.model import steps, wire


def first_unmet(checks: Sequence[steps.Check], sight: Sight) -> tuple[steps.Check, Verdict] | None:
    """They must all hold on one and the same screen."""
    verdicts = [(check, judge(check, sight)) for check in checks]
    return next(((check, verdict) for check, verdict in verdicts if not verdict.holds), None)


async def await_checks(attempt: Attempt, checks: Sequence[steps.Check]) -> None:
    at_rest = any(map(needs_rest, checks))
    # A frame that is being dropped is counted only when the next one comes.
    frames = any(isinstance(check, steps.DroppedFrames) for check in checks)
    probe = wire.Probe(0, frame=frames) if at_rest else None
    while True:
        seen = await attempt.observe(lambda sight: first_unmet(checks, sight), probe)
        unrested = unsettled(seen.busy) if at_rest and seen.busy else None
        if seen.found is None:
            if unrested is None:
                return
            await attempt.wait(unrested, phase="settle")
            continue
        check, verdict = seen.found
        if verdict.final and unrested is None:
            raise StepFailed(verdict.why)
        await attempt.wait(
            verdict.why, check.target if isinstance(check, steps.Visible | steps.Exists) else None
        )


@handles(steps.Assert)
async def check(attempt: Attempt, step: steps.Assert) -> None:
    await await_checks(attempt, step.checks)


@handles(steps.Screenshot)
async def screenshot(attempt: Attempt, step: steps.Screenshot) -> None:
    await attempt.observe(lambda _: None, wire.Probe(0))
    path = attempt.folder / (step.name.removesuffix(".png") + ".png")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(await attempt.app.device.screenshot())
    attempt.note(f"saved {path.relative_to(attempt.root)}")
