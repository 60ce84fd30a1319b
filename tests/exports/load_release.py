"""`python -m tests.exports.load_release FOLDER SOURCE TAG CONFIG...` loads configs as a user would.

With a tag it also streams them. It runs in a process of its own, since `datasets` reads its
settings on import.
"""

import sys
from pathlib import Path

import datasets
import pyarrow.parquet as pq
from synthworld_assets.exports.manifest import MANIFEST, read_manifest
from synthworld_assets.exports.tables import configs_of

from synthworld import registry
from synthworld_assets import exports
from tests.exports import loopback


def main(folder, source, tag, *configs):
    loopback.confine()
    datasets.config.USE_PARQUET_EXPORT = False
    release, revision = read_manifest(Path(folder, MANIFEST)), tag or None
    for config in configs:
        for streaming in [False, True] if tag else [False]:
            splits = datasets.load_dataset(source, config, revision=revision, streaming=streaming)
            for each in (table for table in release.tables if table.config == config):
                record = configs_of(registry.family(each.family))[config].record
                stored = pq.read_table(Path(folder, each.path)).to_pylist()
                loaded = list(exports.to_records(record, splits[each.split]))
                assert loaded == list(exports.to_records(record, stored)), each.path
                print(each.path)
    assert datasets.load_dataset_builder(source, revision=revision).config.name == "agentic-events"
    assert not loopback.strays


if __name__ == "__main__":
    main(*sys.argv[1:])
