"""Every operation. Each module here declares a family in `OPERATIONS` and imports nothing heavy."""

from functools import cache
from importlib import import_module
from pathlib import Path

from squiggle.ops.operation import Operation


@cache
def operations() -> dict[str, Operation]:
    families = (path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
    found = (
        operation
        for family in families
        for operation in getattr(import_module(f"{__name__}.{family}"), "OPERATIONS", ())
    )
    return {operation.name: operation for operation in sorted(found, key=lambda each: each.name)}


def operation_named(name: str) -> Operation:
    """Also finds those behind the Python API and Studio, which are no commands."""
    if name in operations():
        return operations()[name]
    from squiggle.ops.catalogue._python import SERVE

    if name == SERVE.name:
        return SERVE
    from squiggle.ops.catalogue._studio import UNLISTED
    from squiggle.ops.catalogue._viewer import READ_REEL

    return {operation.name: operation for operation in (*UNLISTED, READ_REEL)}[name]
