import pytest

from squiggle.store.library import Recordings, new_run_id
from support.running import App


class Folder(App):
    """A project with no app in it, and recordings written from given events."""

    def keep(self, name, events, run_id=None):
        library = Recordings(self.root / ".squiggle")
        with library.start(name, named=True, run_id=run_id or new_run_id()) as writer:
            for position, event in enumerate(events):
                event.t = event.t or 1000 + position * 10
                writer.append(event)
        return writer.path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".squiggle").mkdir()
    (tmp_path / ".squiggle" / "config.jsonc").write_text("{}")
    return Folder(tmp_path)
