"""`.squiggle/agent.jsonc`. It is a file of its own, so that no profile or flag reaches it."""

from pathlib import Path

from squiggle.model.agent_config import AgentConfig
from squiggle.model.durations import parse_duration
from squiggle.model.errors import SquiggleError
from squiggle.project.app import PROJECT_DIR
from squiggle.project.config import convert_settings
from squiggle.project.jsonc import read_jsonc

AGENT_CONFIG = f"{PROJECT_DIR}/agent.jsonc"


def load_agent_config(root: Path) -> AgentConfig:
    path = root / AGENT_CONFIG
    if not (path.exists() or path.is_symlink()):
        # Rules in a file with a slightly wrong name would silently not apply.
        for stray in (path.with_suffix(suffix) for suffix in (".json", ".json5", ".jsonc.txt")):
            if stray.exists():
                raise SquiggleError(f"{stray} is not read.", f"Rename it to {path.name}.", code="E_CONFIG")
        return AgentConfig()
    config: AgentConfig = convert_settings(read_jsonc(path), AgentConfig, path)
    try:
        parse_duration(config.budget.time)
    except SquiggleError as error:
        raise SquiggleError(f"{path}: budget.time: {error.message}", error.remedy, code="E_CONFIG") from None
    return config
