"""Looking up error codes and exit codes."""

from squiggle.model.errors import SquiggleError
from squiggle.model.explanations import ERRORS, EXITS, Entry
from squiggle.ops.catalogue.reference import Explain, Explanation, Explanations
from squiggle.ops.context import Context


def explain(_context: Context, given: Explain) -> Explanations:
    exits = {str(entry.exit_code.value): _explanation(None, entry) for entry in EXITS}
    errors = {code: _explanation(code, entry) for code, entry in ERRORS.items()}
    if given.code is None:
        return Explanations(explanation=None, related=[*exits.values(), *errors.values()])

    asked = given.code.strip().upper().replace("-", "_")
    if found := exits.get(asked):
        related = [error for error in errors.values() if error.exit_code == found.exit_code]
        return Explanations(explanation=found, related=related)
    code = f"E_{asked.removeprefix('E_')}"
    if found := errors.get(code):
        return Explanations(explanation=found, related=[])

    from difflib import get_close_matches

    near = get_close_matches(code, errors, n=1, cutoff=0.7)
    raise SquiggleError(
        f'"{given.code}" is not one of Squiggle\'s error codes or exit codes.',
        f"Did you mean {near[0]}?" if near else "Run `squiggle explain` to list them.",
    )


def _explanation(code: str | None, entry: Entry) -> Explanation:
    return Explanation(
        code=code,
        exit_code=entry.exit_code.value,
        summary=entry.summary,
        detail=entry.detail,
        fixes=list(entry.fixes),
    )
