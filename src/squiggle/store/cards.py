"""`.squiggle/gate/app.jsonl`: a line for each report card, oldest first."""

from pathlib import Path

from squiggle.model.card import Card
from squiggle.store.record_lines import RecordLines


class Cards(RecordLines[Card]):
    def __init__(self, squiggle_dir: Path) -> None:
        super().__init__(squiggle_dir / "gate" / "app.jsonl", Card)
