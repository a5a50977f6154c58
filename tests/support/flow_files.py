"""Writing flow files and loading them."""

from textwrap import dedent

import msgspec

from squiggle.flow.load import load_flow
from squiggle.model.script_steps import Late
from squiggle.model.steps import Span


def write(folder, files):
    """Returns the path of the first file."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
    return folder / next(iter(files))


def load(folder, text, others=None, *, overrides=None, environ=None):
    path = write(folder, {"main.yaml": text, **(others or {})})
    return load_flow(path, overrides=overrides or {}, environ=environ or {})


def maestro(commands, header=""):
    return f"appId: com.example\n{dedent(header).strip()}\n---\n{dedent(commands).lstrip()}"


def meaning(value, without=("file", "line")):
    """A value as plain data, without the places that it was written at."""
    if isinstance(value, Late):
        return [meaning(value.scripts, without), meaning(value.preview, without)]
    if isinstance(value, msgspec.Struct) and not isinstance(value, Span):
        fields = {name: each for name, each in msgspec.structs.asdict(value).items() if name not in without}
        return type(value).__name__, {name: meaning(each, without) for name, each in fields.items()}
    return [meaning(each, without) for each in value] if isinstance(value, tuple | list) else value
