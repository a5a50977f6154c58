"""Where the committed files that go with a flow are kept."""

import os
from pathlib import Path

from squiggle.project.app import PROJECT_DIR


def companion(root: Path, folder: str, flow_file: str) -> Path:
    """`.squiggle/FOLDER/` and the flow's path from the usual flows folder, without its suffix."""
    parts = Path(os.path.relpath(root / flow_file, root / PROJECT_DIR / "flows")).with_suffix("").parts
    return root.joinpath(PROJECT_DIR, folder, *("_" if part == ".." else part for part in parts))
