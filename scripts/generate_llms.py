"""Writes llms.txt, the manual's index for language models: `python scripts/generate_llms.py`."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "llms.txt"


def page() -> str:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    summary = " ".join(readme.split("\n\n")[1].split())
    manual = readme.partition("## Manual")[2]
    entries = map(_entry, dict.fromkeys(re.findall(r"\((docs/[\w-]+\.md)\)", manual)))
    return "\n".join(
        [
            "# Squiggle\n",
            f"> {summary}\n",
            "`squiggle --schema-json` prints every command and flag, and `squiggle agent briefing` says",
            "how to work with an app.\n",
            "## Manual\n",
            *entries,
            "",
        ]
    )


def _entry(path: str) -> str:
    prose = re.sub(r"(?ms)^```.*?^```", "", (ROOT / path).read_text(encoding="utf-8"))
    title = prose.partition("\n")[0].removeprefix("# ")
    sections = re.findall(r"(?m)^## (.+)", prose)
    return f"- [{title}]({path}): {'; '.join(sections)}" if sections else f"- [{title}]({path})"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
