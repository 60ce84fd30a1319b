#!/usr/bin/env bash
# recordlinkage and er-evaluation, in .tools/linkers. They need an older pandas than ours.
set -euo pipefail

pins=examples/linkers/pins.txt
target=.tools/linkers
cmp -s "$pins" "$target/pins.txt" && exit 0

.venv/bin/uv venv -q --clear --python 3.11 "$target"
.venv/bin/uv pip sync -q --python "$target" "$pins"
cp "$pins" "$target/pins.txt"
