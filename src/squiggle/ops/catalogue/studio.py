"""Opening Studio."""

from typing import Annotated, Literal

from msgspec import Meta

from squiggle.model.base import Record
from squiggle.model.results import Update
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, option


class OpenStudio(DeviceInput, kw_only=True):
    """See the app, its runs and its data in your browser, until Ctrl-C.

    It listens on this machine only, and answers only a browser that was given the printed link.

    Example: squiggle studio --device web
    """

    port: Annotated[
        Annotated[int, Meta(ge=1, le=65535)] | None,
        option("Listen on this port. Default: a free one.", metavar="N"),
    ] = None
    no_open: Annotated[bool, option("Only print the link.")] = False


class StudioReady(Update, tag="studio.ready", kw_only=True):
    # It holds the token.
    url: str


class StudioClosed(Record, kw_only=True):
    status: Literal["ok"] = "ok"


OPERATIONS = (
    Operation(
        name="studio",
        input=OpenStudio,
        result=StudioClosed,
        run="squiggle.studio.serve:serve",
        view="studio:show",
    ),
)
