#!/usr/bin/env bash
# Real memory stores, each in an environment of its own under .tools/memory.
# Arguments name further files of examples/memory/pins,
# which `make known-bugs` and `make results` need.
set -euo pipefail

pins=examples/memory/pins
for name in current "$@"; do
    target=.tools/memory/$name
    cmp -s "$pins/$name.txt" "$target/pins.txt" && continue
    .venv/bin/uv venv -q --clear --python 3.11 "$target"
    if grep -q '^torch==' "$pins/$name.txt"; then # pip can be set to take its CPU build
        .venv/bin/uv pip install -q --python "$target" pip
        "$target/bin/pip" install -q --no-compile -r "$pins/$name.txt"
    else
        .venv/bin/uv pip sync -q --python "$target" "$pins/$name.txt"
    fi
    cp "$pins/$name.txt" "$target/pins.txt"
done
