#!/usr/bin/env bash
# Real memory stores, each in an environment of its own under .tools/memory.
# Arguments name further files of examples/memory/pins, which `make known-bugs` needs.
set -euo pipefail

pins=examples/memory/pins
for name in current "$@"; do
    target=.tools/memory/$name
    cmp -s "$pins/$name.txt" "$target/pins.txt" && continue
    .venv/bin/uv venv -q --clear --python 3.11 "$target"
    .venv/bin/uv pip sync -q --python "$target" "$pins/$name.txt"
    cp "$pins/$name.txt" "$target/pins.txt"
done
