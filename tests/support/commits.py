"""A git history of the example, with a slowdown, a broken build and a failure planted in it."""

import os
import subprocess
from pathlib import Path

SLOW, UNBUNDLED, FAILING, LENGTH = 6, 8, 13, 16
SCREEN, API = "src/app/sign-in.tsx", "src/lib/api.ts"
# Time for every step on a busy machine. The planted failure is an error, which ends a run at once.
PATIENT_LOGIN = """
config: { timeoutMs: 60000 }
steps:
  - launch
  - type: { into: { id: email }, text: ada@example.com }
  - type: { into: { id: password }, text: correct-horse }
  - tap: Sign in
  - assert: { visible: { id: row-1 } }
"""
_SIGN_IN = "span('sign-in', () => api<Credentials>('/login', { email, password }))"


def git(root, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"]
    done = subprocess.run(["git", *who, *words], cwd=root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(root, subject):
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "-m", subject)
    return git(root, "rev-parse", "HEAD")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def slow_sign_in(root, ms):
    edit(root / SCREEN, _SIGN_IN, f"new Promise((done) => setTimeout(done, {ms})).then(() => {_SIGN_IN})")


def start(root):
    (root / ".squiggle" / "flows" / "patient.yaml").write_text(PATIENT_LOGIN)
    git(root, "init", "-b", "main")
    return commit(root, "Start")


def plant(root, slowdown_ms):
    """The commits' names, the first being the good one that the sixteen follow."""
    shas = [start(root)]
    for number in range(1, LENGTH + 1):
        with (root / "src" / "lib" / "format.ts").open("a") as file:
            file.write(f"export const revision{number} = {number};\n")
        if number == SLOW:
            slow_sign_in(root, slowdown_ms)
            edit(root / SCREEN, "paddingTop: 56", "paddingTop: 48")
        elif number == UNBUNDLED:
            edit(root / API, "export ", "export (( ")
        elif number == UNBUNDLED + 1:
            edit(root / API, "export (( ", "export ")
        elif number == FAILING:
            edit(root / SCREEN, "onPress={() => login.mutate()}", "onPress={() => login.mutant()}")
        shas.append(commit(root, f"Change {number}"))
    return shas


def state_of(root):
    """Every file of the checkout and of .git, but for what Squiggle and Expo keep for themselves."""
    state = {}
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if name not in (".squiggle", ".expo")]
        for path in (Path(folder, name) for name in names):
            # Git renews the date of an object that it was about to write again.
            status = path.lstat()
            state[path] = status.st_size, status.st_ino, "objects" in path.parts or status.st_mtime_ns
    return state
