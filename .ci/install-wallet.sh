#!/usr/bin/env bash
# Real SD-JWT and DCQL libraries, each in an environment of its own under .tools/wallet.
# Arguments name further folders of examples/wallet/pins, which `make known-bugs` needs.
set -euo pipefail

pins=examples/wallet/pins
target=.tools/wallet/python
if ! cmp -s "$pins/python.txt" "$target/pins.txt"; then
    .venv/bin/uv venv -q --clear --python 3.11 "$target"
    .venv/bin/uv pip sync -q --compile-bytecode --python "$target" "$pins/python.txt"
    cp "$pins/python.txt" "$target/pins.txt"
fi

for name in node-current "$@"; do
    target=.tools/wallet/$name
    cmp -s "$pins/$name/package-lock.json" "$target/package-lock.json" && [ -d "$target/node_modules" ] && continue
    mkdir -p "$target"
    cp "$pins/$name/package.json" "$pins/$name/package-lock.json" "$target"
    (cd "$target" && npm ci --loglevel=error --no-audit --no-fund --ignore-scripts)
done
