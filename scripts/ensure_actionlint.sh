#!/bin/sh
# Puts actionlint in .cache/actionlint/bin unless it is on the PATH. Without it, the workflows' test is skipped.
set -eu
prefix="$(cd "$(dirname "$0")/.." && pwd)/.cache/actionlint"

if command -v actionlint >/dev/null || [ -x "$prefix/bin/actionlint" ]; then
  exit 0
elif command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge actionlint shellcheck
else
  echo "actionlint is missing, so workflows will not be checked. Install it with: brew install actionlint" >&2
fi
