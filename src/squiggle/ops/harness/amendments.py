"""`agent amend`: a Markdown list, one amendment an item."""

import re
from typing import get_args

from squiggle.model.errors import SquiggleError
from squiggle.ops.catalogue.mcp import Amend, Amendment, Amendments, Mode
from squiggle.ops.context import Context
from squiggle.ops.harness.text_files import read_text_file
from squiggle.project.app import PROJECT_DIR, Project
from squiggle.project.files import write_atomically

FILE = f"{PROJECT_DIR}/amendments.md"
_HEADING = "# What agents should know about this app\n\n"
# An item goes on in the lines that follow it, up to a blank line, a heading or the next item.
_MARK = r"[ \t]*(?:[-*+]|\d+[.)])[ \t\xa0]+"
_ITEM = re.compile(
    rf"(?<![^\r\n]){_MARK}(?:\((?P<mode>{'|'.join(get_args(Mode))})\) )?"
    rf"(?P<text>[^\r\n]+(?:(?:\r\n?|\n)(?!{_MARK}|#)[ \t]*\S[^\r\n]*)*)(?:\r\n?|\n)?",
    re.IGNORECASE,
)


def amendments_of(project: Project) -> list[Amendment]:
    items = _ITEM.finditer(read_text_file(project.root / FILE).text)
    return [
        Amendment(
            number=number,
            mode=item["mode"] and item["mode"].lower(),
            text=" ".join(item["text"].encode(errors="replace").decode().split()),
        )
        for number, item in enumerate(items, 1)
    ]


def amend(context: Context, given: Amend) -> Amendments:
    project, text = context.project(given), " ".join((given.add or "").split())
    if (given.add is not None and (given.remove or not text)) or (given.mode and not text):
        raise SquiggleError(
            "Give either --add with a sentence, or --remove.", "--mode goes with --add.", code="E_USAGE"
        )
    path = project.root / FILE
    file, known = read_text_file(path), amendments_of(project)
    if given.remove:
        if given.remove > len(known):
            raise SquiggleError(
                f"There is no amendment {given.remove}.", "`squiggle agent amend` lists them.", code="E_USAGE"
            )
        write_atomically(path, file.replaced(*list(_ITEM.finditer(file.text))[given.remove - 1].span(), ""))
    elif text and not any((each.mode, each.text) == (given.mode, text) for each in known):
        item = f"- ({given.mode}) {text}\n" if given.mode else f"- {text}\n"
        write_atomically(path, file.appended(item if file.text else _HEADING + item))
    return Amendments(file=FILE, amendments=amendments_of(project))
