"""Compiling a topology into a package."""

from synthworld.core.draws import Streams
from synthworld.core.errors import SynthWorldError
from synthworld.core.writer import PackageWriter
from synthworld.worlds.organisation.compiler import write_universe
from synthworld.worlds.organisation.config import UniverseConfig


def generate(config: UniverseConfig, streams: Streams, writer: PackageWriter) -> None:
    if writer.origin.key_commitment:
        remedy = "leave out --key-file; a topology's own salt is what keeps its ids private"
        raise SynthWorldError("a key changes nothing in a compiled universe", remedy=remedy)
    compiled = config.compiled(writer.workers)
    write_universe(compiled.universe, compiled.owners, writer)
