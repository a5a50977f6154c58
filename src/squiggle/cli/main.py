"""The `squiggle` command. Whatever happens, it ends in a message and one of the published exit codes."""

import gc
import io
import os
import signal
import sys
from itertools import takewhile
from typing import Any, NoReturn

from squiggle.host.faults import as_error, interrupted
from squiggle.host.signals import stop_signals
from squiggle.model.errors import ExitCode, SquiggleError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_OUTPUT_FLAGS = {"--json": "json", "--events": "events", "--no-color": "noColor", "--no-unicode": "noUnicode"}


def main() -> NoReturn:
    for number in stop_signals():
        signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = run(sys.argv[1:])
    _ignore_signals()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Or Python would try again as it exits, complain, and change the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()
    sys.exit(int(code))


def run(args: list[str]) -> int:
    try:
        return _dispatch(args)
    except BrokenPipeError:
        return ExitCode.INTERRUPTED
    except KeyboardInterrupt:
        _ignore_signals()
        error = interrupted()
    except BaseException as fault:
        error = as_error(fault)

    from squiggle.cli.output import Output

    # Read from the words themselves, since parsing them may be what failed.
    words = set(takewhile(lambda word: word != "--", args))
    Output({name: flag in words for flag, name in _OUTPUT_FLAGS.items()}).error(error)
    return error.exit_code


def _dispatch(args: list[str]) -> int:
    # Imported here, so that Ctrl-C during the imports is handled too. They make no garbage, and
    # searching them for it, now and again at exit, would take a tenth of a short command's time.
    gc.disable()
    if args[:1] == ["__complete"]:
        from squiggle.cli.complete import answer

        print(answer(args[1], args[2:]))
        return ExitCode.OK

    import click

    from squiggle.cli.tree import tree_for

    tree = tree_for(args)
    gc.freeze()
    # The same holds for most of what the command imports and reads next.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    shared: dict[str, Any] = {}
    try:
        with tree.make_context("squiggle", list(args), obj=shared) as context:
            return int(tree.invoke(context) or ExitCode.OK)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.UsageError as fault:
        command = fault.ctx.command_path if fault.ctx else "squiggle"
        raise SquiggleError(fault.format_message(), f"See `{command} --help`.") from None


def _ignore_signals() -> None:
    for number in stop_signals():
        signal.signal(number, signal.SIG_IGN)
