"""`python -m tests.exports.load_release FOLDER SOURCE [TAG]` loads a release as a user would.

It runs in a process of its own, since `datasets` reads its settings on import.
"""

import sys
from pathlib import Path

import datasets
from synthworld_assets.exports.tables import configs_of, split_name

from synthworld import registry
from synthworld.core.package import open_package
from synthworld_assets import exports
from tests.exports import loopback


def main(folder, source, tag=None):
    loopback.confine()
    datasets.config.USE_PARQUET_EXPORT = False
    release = exports.verify_release(Path(folder), exports.Lock())
    roots = {split_name(each.name): Path(folder, each.folder) for each in release.packages}
    for config in dict.fromkeys(table.config for table in release.tables):
        for streaming in [False, True] if tag else [False]:
            splits = datasets.load_dataset(source, config, revision=tag, streaming=streaming)
            for each in (table for table in release.tables if table.config == config):
                family = registry.family(each.family)
                table = configs_of(family)[config]
                package = open_package(roots[split_name(family.splits.get(each.split, each.split))])
                loaded = list(exports.to_records(table.record, splits[each.split]))
                assert loaded == list(table.rows(package)), each.path
                print(each.path)
    assert "evaluator" not in datasets.load_dataset_builder(source, revision=tag).config.name
    assert not loopback.strays


if __name__ == "__main__":
    main(*sys.argv[1:])
