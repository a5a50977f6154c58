"""`perf profile`, `heap`, `heapdiff`, `crashes` and `symbolicate`."""

from datetime import datetime

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, Text, count, duration, size
from squiggle.cli.views import run
from squiggle.model.profiling import CpuProfile, Crashes, Frame, HeapDiff, HeapSummary, HotFunction, Stacks
from squiggle.model.results import Update

_NAME_WIDTH = 44


def follow(terminal: Terminal, update: Update) -> None:
    run.follow(terminal, update)


def _more(terminal: Terminal, left: int, noun: str, plural: str | None = None) -> None:
    if left:
        terminal.truncated(count(left, f"more {noun}", plural), "Raise --limit to see them.")


def _notes(terminal: Terminal, notes: list[str]) -> None:
    for note in notes:
        terminal.status("warn", note, indent=2)


def _file(terminal: Terminal, file: str) -> str:
    _, inside, rest = file.rpartition("node_modules/")
    return rest if inside else file if "://" in file else terminal.path(file)


def _functions(terminal: Terminal, title: str, functions: list[HotFunction]) -> None:
    def place(each: HotFunction) -> Span:
        if each.file is None:
            return Span("", "dim")
        line = each.lines[0].line if each.lines else each.line
        file = each.file if each.origin == "bundle" else _file(terminal, each.file)
        return Span(file + (f":{line}" if line else ""), "accent" if each.origin == "app" else "dim")

    if functions:
        terminal.heading(title)
        rows: list[list[Text]] = [
            [
                duration(each.self_ms),
                duration(each.total_ms),
                terminal.shorten(each.name, _NAME_WIDTH),
                place(each),
            ]
            for each in functions
        ]
        terminal.table(rows, headers=("self", "total", "function", "hottest line"), right={0, 1})


def show_profile(terminal: Terminal, result: CpuProfile) -> None:
    for step in result.run.steps if result.run else ():
        if step.status == "fail":
            run.show_failure(terminal, step)
    _functions(terminal, "Hottest functions", result.functions)
    _more(terminal, result.function_count - len(result.functions), "function")
    _functions(terminal, "Your functions, with what they call", result.app_functions)
    terminal.line()
    if result.status == "fail":
        terminal.status("fail", "The flow did not pass, so this is the profile of a part of it")
    busy = f"{duration(result.ms - result.idle_ms)} busy of {duration(result.ms)}"
    facts = terminal.details(result.engine, busy, count(result.samples, "sample"))
    terminal.status("ok", Span(terminal.path(result.file), "strong"), "  ", facts)
    terminal.line(Span("  Load it in the Performance panel of DevTools.", "dim"))
    _notes(terminal, result.notes)


def show_heap(terminal: Terminal, result: HeapSummary) -> None:
    scrubbed = result.scrubbed_strings
    facts = terminal.details(
        size(result.bytes),
        count(result.objects, "object"),
        None if scrubbed is None else f"{count(scrubbed, 'string')} scrubbed",
    )
    terminal.status("ok", Span(terminal.path(result.file), "strong"), "  ", facts)
    terminal.table(
        [
            [size(each.bytes), f"{each.count:,}", terminal.shorten(each.name, 80)]
            for each in result.constructors
        ],
        headers=("size", "count", "constructor"),
        right={0, 1},
    )
    _more(terminal, result.constructor_count - len(result.constructors), "constructor")
    if scrubbed is not None:
        terminal.suggest("squiggle perf heapdiff")


def show_heapdiff(terminal: Terminal, result: HeapDiff) -> None:
    terminal.line(
        Span(size(result.bytes_after - result.bytes_before, "+"), "strong"),
        "  ",
        terminal.details(
            f"from {size(result.bytes_before)} to {size(result.bytes_after)}",
            f"{size(result.engine_bytes_delta, '+')} of it the engine's own",
        ),
    )
    terminal.fields([("before", terminal.path(result.before)), ("after", terminal.path(result.after))])
    if not result.growth:
        terminal.status("ok", "No constructor grew")
    else:
        terminal.heading("Growth")
        rows: list[list[Text]] = [
            [
                size(each.bytes_delta, "+"),
                f"{each.count_delta:+,}",
                terminal.bar(each.bytes_delta, result.growth[0].bytes_delta, 16),
                terminal.shorten(each.name, 70),
            ]
            for each in result.growth
        ]
        terminal.table(rows, headers=("size", "count", "", "constructor"), right={0, 1})
        _more(terminal, result.grower_count - len(result.growth), "constructor")
    if result.retained:
        terminal.heading(f"What holds {result.retained}")
        if not result.retainers:
            terminal.line("  Nothing but weak references.")
    for path in result.retainers:
        terminal.status("info", f"{count(path.count, 'object')}, {size(path.bytes)}", indent=2)
        terminal.table(
            [
                [
                    Span(terminal.shorten(hop.via, 40), "accent"),
                    terminal.mark("arrow"),
                    terminal.shorten(hop.name, 70),
                ]
                for hop in path.hops
            ],
            right={0},
            indent=4,
        )


def show_crashes(terminal: Terminal, result: Crashes) -> None:
    if not result.crashes:
        terminal.empty("This app has no crash reports here.", "squiggle perf crashes FILE.ips")
    else:
        terminal.status(
            "ok", count(result.added, "new crash report"), "  ", terminal.details(f"{result.total:,} kept")
        )
        rows: list[list[Text]] = [
            [
                "-" if each.at is None else f"{datetime.fromtimestamp(each.at / 1000):%Y-%m-%d %H:%M}",
                Span(each.incident[:8], "accent"),
                f"{each.app} {each.app_version or ''}",
                terminal.shorten(each.summary, 90),
            ]
            for each in result.crashes
        ]
        terminal.table(rows, headers=("when", "incident", "app", "crash"))
        _more(terminal, result.total - len(result.crashes), "report")
        terminal.suggest(f"squiggle perf symbolicate {result.crashes[0].incident[:8]}")
    _notes(terminal, result.notes)


def show_symbolicate(terminal: Terminal, result: Stacks) -> None:
    if not result.stacks:
        terminal.empty("No stored error or crash has a stack.", "squiggle perf crashes")
    for stack in result.stacks:
        terminal.heading(terminal.shorten(stack.title, 300))
        terminal.line("  ", terminal.details(stack.kind, stack.source))
        terminal.table(
            [
                [terminal.shorten(each.function or "?", 70), _frame_place(terminal, each)]
                for each in stack.frames
            ]
        )
        _notes(terminal, stack.notes)
    _more(terminal, result.total - len(result.stacks), "stack")


def _frame_place(terminal: Terminal, frame: Frame) -> Span:
    if frame.file is None:
        return Span(f"{frame.image or '?'} + {frame.offset or 0:#x}", "dim")
    position = "".join(f":{number}" for number in (frame.line, frame.column) if number)
    if not frame.resolved:
        return Span(frame.file.partition("?")[0] + position, "dim")
    file = frame.file if frame.image else _file(terminal, frame.file)
    return Span(file + position, "dim" if "node_modules/" in frame.file else "accent")
