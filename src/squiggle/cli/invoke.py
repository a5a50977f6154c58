"""Runs one operation and shows what comes of it."""

import os
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from squiggle.cli.output import Output
from squiggle.host.call import call_of
from squiggle.host.run import run_operation
from squiggle.model.errors import ExitCode, SquiggleError
from squiggle.model.results import Update
from squiggle.ops.operation import Input, Operation, exit_code_of


def invoke(operation: Operation, given: Input, shared: Mapping[str, Any]) -> ExitCode:
    cwd, env = Path.cwd(), dict(os.environ)
    if operation.redirects:
        operation, given, cwd, *_ = call_of(operation.name, given, cwd, env, lambda _update: None)
    operation, given = given.stands_for() or (operation, given)
    module_name, _, function_name = operation.view.partition(":")
    view = import_module(f"squiggle.cli.views.{module_name}")
    follow = getattr(view, "follow", None)

    @cache
    def app_root() -> Path:
        from squiggle.project.app import find_root

        try:
            return find_root(Path.cwd(), shared.get("appDir"))
        except SquiggleError:
            # The command needed no project, so its paths start here.
            return Path.cwd()

    with closing(Output(shared, app_root)) as output:

        def emit(update: Update) -> None:
            output.update(update)
            if follow:
                follow(output.terminal, update)

        result = run_operation(operation.name, given, cwd=cwd, env=env, emit=emit)
        # The verdict stands even if nobody reads to the end.
        with suppress(BrokenPipeError):
            output.result(result)
            getattr(view, function_name)(output.terminal, result)
    return exit_code_of(result)
