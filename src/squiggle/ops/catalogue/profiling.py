"""CPU profiles, heap snapshots, crash reports and stacks."""

from typing import Annotated

from msgspec import Meta

from squiggle.model import profiling
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, ProjectInput, argument, option

Limit = Annotated[int, Meta(ge=1), option("The most rows to list.", metavar="N")]
MapFile = Annotated[str | None, option("The bundle's source map, or its .hbc.map.", metavar="FILE")]
Out = Annotated[
    str | None, option("The file to write. Default: one in .squiggle/local/profiles/.", metavar="FILE")
]
Force = Annotated[bool, option("Replace a file of that name.")]
Timeout = Annotated[str | None, option("Stop the command after this long.", metavar="TIME")]


class Profile(DeviceInput, kw_only=True):
    """Find the functions that take the app's JavaScript time, and save a profile for DevTools.

    It profiles a flow, or the running app for a while, or reads a profile that was saved.

    Example: squiggle perf profile --flow checkout
    """

    flow: Annotated[str | None, option("Run this flow, and profile only that.", metavar="NAME")] = None
    env: Annotated[list[str], option("Set a variable of the flow.", short="-e", metavar="NAME=VALUE")] = []
    duration: Annotated[str | None, option("Profile for this long. Default: 5s.", metavar="TIME")] = None
    read: Annotated[str | None, option("Read this .cpuprofile or Hermes trace.", metavar="FILE")] = None
    map: MapFile = None
    limit: Limit = 15
    out: Out = None
    force: Force = False
    timeout: Timeout = None


class TakeHeap(DeviceInput, kw_only=True):
    """Save a snapshot of the app's JavaScript heap, without the secrets that are known.

    Example: squiggle perf heap before
    """

    name: Annotated[str | None, argument("A name to keep it under, for `perf heapdiff`.")] = None
    read: Annotated[str | None, option("Sum up this snapshot, and take none.", metavar="FILE")] = None
    limit: Limit = 10
    out: Out = None
    force: Force = False
    timeout: Timeout = None


class DiffHeaps(ProjectInput, kw_only=True):
    """Show what grew between two heap snapshots, and what holds the biggest grower.

    Example: squiggle perf heapdiff before after
    """

    before: Annotated[str | None, argument("A snapshot's name or path. Default: the last but one.")] = None
    after: Annotated[str | None, argument("A later one. Default: the last.")] = None
    retainers: Annotated[str | None, option("Show what holds this constructor instead.", metavar="NAME")] = (
        None
    )
    limit: Limit = 15


class IngestCrashes(ProjectInput, kw_only=True):
    """Keep this app's new crash reports from macOS, and list them all.

    Example: squiggle perf crashes
    """

    paths: Annotated[
        list[str], argument(".ips files of any app, or folders to search. Default: DiagnosticReports.")
    ] = []
    bundle_id: Annotated[
        str | None, option("The app's identifier. Default: the project's.", metavar="ID")
    ] = None
    limit: Limit = 20


class Symbolicate(ProjectInput, kw_only=True):
    """Turn stored JavaScript and native stacks into source files and lines.

    Example: squiggle perf symbolicate --dsym Shop.app.dSYM
    """

    what: Annotated[
        str | None,
        argument("A run, a crash's incident id, an .ips file or a file with a stack. Default: the latest."),
    ] = None
    map: MapFile = None
    dsym: Annotated[list[str], option("A .dSYM, or a folder of them.", metavar="PATH")] = []
    limit: Annotated[int, Meta(ge=1), option("The most stacks to show.", metavar="N")] = 5


OPERATIONS = tuple(
    Operation(
        name=f"perf {name}",
        input=given,
        result=result,
        run=f"squiggle.ops.profiling.{name}:{name}",
        view=f"profiling:show_{name}",
        live=given in (Profile, TakeHeap, Symbolicate),
    )
    for name, given, result in (
        ("profile", Profile, profiling.CpuProfile),
        ("heap", TakeHeap, profiling.HeapSummary),
        ("heapdiff", DiffHeaps, profiling.HeapDiff),
        ("crashes", IngestCrashes, profiling.Crashes),
        ("symbolicate", Symbolicate, profiling.Stacks),
    )
)
