"""Exploring the app with no script."""

from typing import Annotated

from squiggle.model.crawl import CrawlResult
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, option


class CrawlApp(DeviceInput, kw_only=True):
    """Explore the app under the deny rail, and report its screens, its crashes and a first flow.

    It presses what it may and submits forms, so point the app at a test server.
    The same seed takes the same steps. It exits with 1 if the app crashed.

    Example: squiggle crawl --start login
    """

    start: Annotated[
        str | None, option("A flow to run after each launch, such as a sign-in.", metavar="FLOW")
    ] = None
    env: Annotated[
        list[str],
        option(
            "Type this into inputs of that name, and set it in the start flow.",
            short="-e",
            metavar="NAME=VALUE",
        ),
    ] = []
    seed: Annotated[int, option("What decides the order of its choices.")] = 1
    steps: Annotated[
        int | None, option("Stop exploring after this many. Default: the deny rail's budget.")
    ] = None
    duration: Annotated[str, option("Stop exploring after this long.", metavar="TIME")] = "60s"


OPERATIONS = (
    Operation(
        name="crawl",
        input=CrawlApp,
        result=CrawlResult,
        run="squiggle.ops.crawl:crawl",
        view="crawl:show",
        live=True,
    ),
)
