"""Looking after this copy of Squiggle."""

from typing import Annotated, Literal

from squiggle.model.base import Record
from squiggle.ops.operation import Input, Operation, ProjectInput, argument, option

Shell = Literal["bash", "zsh", "fish"]


class ShowLicense(Input, kw_only=True):
    """Say whether this copy is unlicensed, on trial, active or expired, and why.

    Only a build whose distributor has set a public key needs a licence.

    Example: squiggle license
    """


class Activate(Input, kw_only=True):
    """Store a licence key, or start a trial, in a build that needs a licence.

    The key is checked offline. In CI, set SQUIGGLE_LICENSE_TOKEN to it instead.

    Example: squiggle activate --trial
    """

    key: Annotated[str | None, argument("The key from this build's distributor.")] = None
    trial: Annotated[bool, option("Start the trial of 14 days.")] = False


class License(Record, kw_only=True):
    state: Literal["unlicensed", "trial", "active", "expired"]
    # False in the default build, where every command runs in every state.
    enforced: bool = True
    reason: str
    licensee: str | None = None
    # The last day on which it holds, in UTC.
    expires: str | None = None
    # The file or the variable that it came from.
    source: str | None = None

    @property
    def valid(self) -> bool:
        return self.state in ("trial", "active")


class ShowEvent(Input, kw_only=True):
    """Print the exact event that a command sends, in a build that has an endpoint.

    The default build has none, and sends nothing.

    Example: squiggle telemetry
    """


class TelemetryStatus(Input, kw_only=True):
    """Say whether events are sent, and why.

    Example: squiggle telemetry status
    """


class TelemetryOn(Input, kw_only=True):
    """Allow events to be sent.

    Example: squiggle telemetry on
    """


class TelemetryOff(Input, kw_only=True):
    """Send no events.

    DO_NOT_TRACK=1 and SQUIGGLE_TELEMETRY=0 do the same for one shell.

    Example: squiggle telemetry off
    """


class TelemetryEvent(Record, kw_only=True):
    # The command's name, without its arguments.
    command: str
    # The E_* code, if it could not be carried out.
    error: str | None
    duration_ms: int
    version: str
    system: str
    python: str
    ci: bool


class Telemetry(Record, kw_only=True):
    enabled: bool
    # It is enabled, and the first-run notice has been shown.
    sending: bool
    reason: str
    endpoint: str | None
    event: TelemetryEvent | None = None


class UpdateCopy(Input, kw_only=True):
    """Update Squiggle from the source that it came from, with the installer that installed it.

    Example: squiggle update --check
    """

    check: Annotated[bool, option("Only say what would be installed.")] = False
    channel: Annotated[
        Literal["stable", "beta", "head"] | None,
        option("Follow releases, pre-releases too, or a branch's newest commit. It is remembered."),
    ] = None
    to: Annotated[
        str | None,
        option("Install this version, tag, branch or commit, even an older one.", metavar="VERSION"),
    ] = None


class Build(Record, kw_only=True):
    version: str
    commit: str | None


class Updated(Record, kw_only=True):
    source: str
    installer: str | None
    channel: str | None
    current: Build
    # Null when there is nothing to install.
    available: str | None
    # What the new copy says that it is. Null when nothing was installed.
    installed: Build | None


class Uninstall(ProjectInput, kw_only=True):
    """Undo `init` in this app, and remove what Squiggle wrote there and in your home folder.

    Flows, named recordings and all else that you wrote or edited stay. It ends by printing the command
    that removes the program itself.

    Example: squiggle uninstall --dry-run
    """

    dry_run: Annotated[bool, option("List every path with its size, and change nothing.")] = False
    purge: Annotated[
        bool, option("Also remove what is yours in .squiggle/, your settings and your licence key.")
    ] = False
    app_only: Annotated[bool, option("Leave everything outside this app alone.")] = False
    no_install: Annotated[bool, option("Do not run the package manager.")] = False


class Trace(Record, kw_only=True):
    # Relative to the app's folder if it is in there.
    path: str
    action: Literal["remove", "edit", "keep"]
    bytes: int
    reason: str


class Uninstalled(Record, kw_only=True):
    app: str | None
    dry_run: bool
    paths: list[Trace]
    # The package manager's command, if it was or would be run.
    install: str | None
    instructions: list[str]
    remove_program: str | None


class Licenses(Input, kw_only=True):
    """List the packages that Squiggle runs on, with their licences.

    Example: squiggle licenses click
    """

    package: Annotated[str | None, argument("Print this package's licence in full.")] = None
    text: Annotated[bool, option("Print every licence in full.")] = False


class Dependency(Record, kw_only=True):
    name: str
    version: str
    # As the package states it.
    license: str | None
    text: str | None


class Dependencies(Record, kw_only=True):
    packages: list[Dependency]


class Completions(Input, kw_only=True):
    """Print or install tab completion of commands, options, flows and recordings.

    Example: squiggle completions zsh --install
    """

    shell: Annotated[Shell | None, argument("Default: the one that SHELL names.")] = None
    install: Annotated[bool, option("Make every new shell load it.")] = False


class CompletionScript(Record, kw_only=True):
    shell: Shell
    script: str
    # The files that hold it and load it.
    installed: list[str] = []


OPERATIONS = tuple(
    Operation(
        name=name,
        input=given,
        result=result,
        run=f"squiggle.ops.housekeeping.{run}",
        view=f"housekeeping:{view}",
    )
    for name, given, result, run, view in (
        ("license", ShowLicense, License, "license:show", "show_license"),
        ("activate", Activate, License, "license:activate", "show_license"),
        ("telemetry", ShowEvent, Telemetry, "telemetry:example", "show_telemetry"),
        ("telemetry status", TelemetryStatus, Telemetry, "telemetry:status", "show_telemetry"),
        ("telemetry on", TelemetryOn, Telemetry, "telemetry:turn_on", "show_telemetry"),
        ("telemetry off", TelemetryOff, Telemetry, "telemetry:turn_off", "show_telemetry"),
        ("update", UpdateCopy, Updated, "update:update", "show_update"),
        ("uninstall", Uninstall, Uninstalled, "uninstall:uninstall", "show_uninstall"),
        ("licenses", Licenses, Dependencies, "licenses:licenses", "show_licenses"),
        ("completions", Completions, CompletionScript, "completions:completions", "show_completions"),
    )
)
