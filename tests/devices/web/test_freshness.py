import os

import pytest

from squiggle.project.freshness import fingerprint


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def take(tmp_path):
    app = tmp_path / "repo/app"
    write(app / "package.json", '\ufeff{"dependencies": {"linked": "file:../../linked"}}')
    write(tmp_path / "repo/ui/package.json")
    write(tmp_path / "linked/package.json")
    (app / "node_modules").mkdir()
    (app / "node_modules/linked").symlink_to(tmp_path / "linked")
    (app / "loop").symlink_to(app)
    (app / "dangling.js").symlink_to("nowhere")
    return lambda: fingerprint(app, tmp_path / "repo")


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("repo/app/src/ü ber.TSX", "source"),
        ("repo/app/src/ios/Button.tsx", "source"),
        ("repo/app/.storybook/index.ts", "source"),
        ("repo/app/assets/logo.png", "source"),
        ("repo/ui/dist/index.js", "source"),
        ("linked/index.js", "source"),
        ("repo/app/node_modules/squiggle-rn/src/start.ts", "source"),
        ("repo/app/node_modules/squiggle-rn/babel.js", "setting"),
        ("repo/app/.env.local", "setting"),
        ("repo/app/babel.config.js", "setting"),
        ("repo/app/app.json", "setting"),
        ("repo/pnpm-lock.yaml", "setting"),
        ("repo/node_modules/.package-lock.json", "setting"),
        ("repo/app/node_modules/react/index.js", None),
        ("repo/app/.squiggle/runs/last.json", None),
        ("repo/app/ios/Podfile.properties.json", None),
        ("repo/app/dist/index.js", None),
        ("repo/app/expo-env.d.ts", None),
        ("repo/app/server.log", None),
    ],
)
def test_what_counts_as_a_change(tmp_path, take, path, kind):
    before = take()
    write(tmp_path / path)
    after = take()
    found = "setting" if after.settings != before.settings else "source" if after != before else None
    assert found == kind


def test_a_swap_that_keeps_size_and_time_and_a_deletion_are_seen(tmp_path, take):
    file, other = tmp_path / "repo/app/a.ts", tmp_path / "other"
    write(file, "1")
    write(other, "2")
    first = take()
    os.utime(other, ns=(file.stat().st_atime_ns, file.stat().st_mtime_ns))
    other.replace(file)
    second = take()
    file.unlink()
    assert first != second != take()
