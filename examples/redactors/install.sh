#!/usr/bin/env bash
# Real redactors with PyTorch and spaCy's large English pipeline, in .tools/redactors.
# The pins also hold the few libraries that `python -m synthworld run` needs there.
set -euo pipefail

pins=examples/redactors/pins.txt
target=.tools/redactors
if ! cmp -s "$pins" "$target/pins.txt"; then
    python3.11 -m venv "$target"
    "$target/bin/pip" install -q --no-compile torch==2.13.0
    .venv/bin/uv pip install -q --no-deps --python "$target" -r "$pins"
    cp "$pins" "$target/pins.txt"
fi

[ -f "$target/en_core_web_lg/config.cfg" ] && exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
micromamba create -q -y --no-deps -p "$scratch/env" -c conda-forge spacy-model-en_core_web_lg=3.8.0
cp -RL "$(dirname "$(find "$scratch/env" -name config.cfg)")" "$scratch/pipeline"
mv "$scratch/pipeline" "$target/en_core_web_lg"
