"""Which generator a config needs."""

from synthworld.core.draws import Streams
from synthworld.core.writer import PackageWriter
from synthworld.entity_resolution.config import HardConfig, ResolutionConfig
from synthworld.entity_resolution.generate import sources as standard
from synthworld.entity_resolution.generate.hard import sources as hard


def generate(
    config: ResolutionConfig | HardConfig, streams: Streams, writer: PackageWriter
) -> None:
    if isinstance(config, HardConfig):
        hard.generate(config, streams, writer)
    else:
        standard.generate(config, streams, writer)
