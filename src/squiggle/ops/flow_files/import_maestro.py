"""`import maestro`."""

import os
from pathlib import Path

from squiggle.flow.maestro.convert import convert
from squiggle.flow.problems import FileError
from squiggle.model.errors import SquiggleError
from squiggle.ops.catalogue.flow_files import Imported, ImportMaestro
from squiggle.ops.context import Context
from squiggle.ops.flow_files.lint import files_under, problems, shown
from squiggle.project.files import unwritable


def import_maestro(context: Context, given: ImportMaestro) -> Imported:
    source = Path(os.path.normpath(context.cwd / given.source))
    files = list(files_under([source]))
    folder = source if source.is_dir() else source.parent
    out = Path(os.path.normpath(context.cwd / given.out)) if given.out else context.project(given).flows_dir
    conversion = convert(files, folder, out)
    if not (conversion.texts or conversion.errors):
        raise SquiggleError(f"There is no Maestro flow in {source}.", "Name the folder that holds them.")

    written, unchanged = [], []
    for path in sorted({*conversion.texts, *conversion.copies}):
        target = out / path.relative_to(folder)
        try:
            content = conversion.texts[path].encode() if path in conversion.texts else path.read_bytes()
            if target.is_file() and target.read_bytes() == content:
                unchanged.append(shown(target, context.cwd))
            else:
                _create(target, content)
                written.append(shown(target, context.cwd))
        except OSError as error:
            if not os.path.lexists(target):
                raise unwritable(target, error) from error
            problem = "This file exists, and was left as it is."
            remedy = "Move it away, or choose another folder with --out."
            conversion.errors.append(FileError(str(target), 0, problem, remedy, rule="not-written"))
    return Imported(
        files=len(conversion.texts),
        problems=problems(conversion.errors, conversion.warnings, context.cwd),
        written=written,
        unchanged=unchanged,
    )


def _create(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
