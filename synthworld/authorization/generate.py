"""Writing an authorization package."""

from collections.abc import Iterable, Sequence
from math import ceil

from synthworld.authorization import tested
from synthworld.authorization.config import AuthorizationConfig
from synthworld.authorization.own_names.generate import named_cases, named_world
from synthworld.core.canonical import canonical
from synthworld.core.draws import Streams
from synthworld.core.progress import track
from synthworld.core.writer import PackageWriter
from synthworld.worlds.organisation.compiler import Compiled, write_universe
from synthworld.worlds.organisation.generate.corpus import BLOCK, Case, Corpus
from synthworld.worlds.organisation.generate.leaving_out import (
    roles_through_groups,
    topology_without,
)
from synthworld.worlds.organisation.generate.scenario import Scenario
from synthworld.worlds.organisation.topology.schema import Topology
from synthworld.worlds.organisation.world import (
    CELLS,
    STATE,
    VERDICTS,
    World,
    write_evidence,
)


def generate(config: AuthorizationConfig, streams: Streams, writer: PackageWriter) -> None:
    size, without = config.size, config.without
    compiled = Compiled(_topology(config), config.seed, writer.workers)
    blocks: Iterable[Sequence[Case]]
    if config.own_names:
        compiled, world = named_world(compiled, without)
        blocks = [named_cases(compiled, world, size, streams.draws("cells"))]
    else:
        corpus = Corpus(Scenario(compiled, streams, size, without), size)
        world = corpus.engine.world
        blocks = track(corpus.blocks(), "Drawing cells", ceil(size / BLOCK))
    write(compiled, world, blocks, writer)
    if without:
        writer.public.write(tested.FILE, canonical(tested.Tested.of(world, without)))


def _topology(config: AuthorizationConfig) -> Topology:
    topology = topology_without(config.compiled().topology, config.without)
    if "assignment" in config.without and not config.own_names:
        topology = roles_through_groups(topology)
    if "abac" in config.without and topology.policy and not config.topology:
        *others, last = topology.policy.rebac_rules  # the starter's only timed rule is of ABAC
        timed = {"rebac_rules": (*others, last.model_copy(update={"valid_from_tick": 300}))}
        topology = topology.model_copy(update={"policy": topology.policy.model_copy(update=timed)})
    return topology


def write(
    compiled: Compiled, world: World, blocks: Iterable[Sequence[Case]], writer: PackageWriter
) -> None:
    write_universe(compiled.universe, compiled.owners, writer)
    write_evidence(world, writer)
    writer.public.write(STATE, canonical(world.state))
    for block in blocks:
        CELLS.write(writer, (cell for cell, _ in block))
        VERDICTS.write(writer, (verdict for _, verdict in block))
