"""From a flow's name or path to its file."""

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from squiggle.flow.problems import FileError, did_you_mean
from squiggle.model.errors import SquiggleError

SUFFIXES = (".yaml", ".yml")


def find_flow(name_or_path: str, cwd: Path, flows_dir: Path) -> Path:
    """A path is looked for from `cwd` first, and a bare name in `flows_dir` first."""
    is_path = "/" in name_or_path or name_or_path.lower().endswith(SUFFIXES)
    found = candidates(name_or_path, (cwd, flows_dir) if is_path else (flows_dir, cwd), flows_dir)
    if len(found) == 1:
        return found[0]
    if found:
        raise SquiggleError(
            f"Several flows are called {name_or_path}: {', '.join(map(str, found))}.",
            "Give the path of one.",
        )
    if os.path.isdir(cwd / name_or_path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        remedy = "Run a folder of flows with `squiggle flows`."
        raise SquiggleError(f"{name_or_path} is a folder.", remedy)
    names = sorted({path.stem for path in flow_files(flows_dir)})
    raise SquiggleError(
        f"There is no flow called {name_or_path}.{did_you_mean(Path(name_or_path).stem, names)}",
        f"{flows_dir} has {', '.join(names[:20])}." if names else f"Write one in {flows_dir}.",
    )


def candidates(name: str, folders: Sequence[Path], flows_dir: Path | None) -> list[Path]:
    """The files that a name may mean, from the first way of looking that finds any."""
    for folder in folders:
        for endings in (("",), SUFFIXES):
            paths = (Path(os.path.normpath(folder / f"{name}{ending}")) for ending in endings)
            if found := list(filter(os.path.isfile, paths)):
                return found
    files = flow_files(flows_dir) if flows_dir else []
    wanted = _composed(name)
    by_file_name = [path for path in files if wanted in (_composed(path.stem), _composed(path.name))]
    return by_file_name or [path for path in files if _declared_name(path) == wanted]


def flow_files(folder: Path) -> list[Path]:
    """The YAML files under a folder, without hidden ones and installed packages."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in ("node_modules", ".git")]
        found += [Path(parent, name) for name in names if name.lower().endswith(SUFFIXES) and name[0] != "."]
    return sorted(filter(os.path.isfile, found))


def flows_dir_of(path: Path) -> Path | None:
    """The `.squiggle/flows` folder that a file is in."""
    parents = path.absolute().parents
    return next((each for each in parents if each.parts[-2:] == (".squiggle", "flows")), None)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _declared_name(path: Path) -> str | None:
    # Imported here, so that tab completion lists flows without the YAML parser.
    from squiggle.flow.document import read_flow
    from squiggle.flow.nodes import Pairs, Scalar

    try:
        documents = read_flow(path)
    except FileError:
        return None
    name = documents[0].values.get("name") if documents and isinstance(documents[0], Pairs) else None
    return _composed(name.text) if isinstance(name, Scalar) else None
