"""Writing an identity-fabric package: checkpoints, and a sample of the queries about them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from synthworld.core.canonical import canonical
from synthworld.core.draws import Draws, Streams
from synthworld.core.progress import track
from synthworld.core.writer import PackageWriter
from synthworld.identity_fabric import records as f
from synthworld.identity_fabric.config import FabricConfig
from synthworld.identity_fabric.generate.drift import drifted
from synthworld.identity_fabric.truth.answers import Answerer, Fabric
from synthworld.identity_fabric.truth.files import QUERIES, state_file, truth_file
from synthworld.worlds.organisation.compiler import write_universe
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.generate.corpus import Corpus
from synthworld.worlds.organisation.generate.scenario import Scenario
from synthworld.worlds.organisation.generate.world_builder import HORIZON
from synthworld.worlds.organisation.universe import Universe
from synthworld.worlds.organisation.world import CELLS, World, write_evidence

_UNRELATED_SUBJECTS = 0.1
"""A sample seldom asks about a subject with no group or role, whose answers are all false."""


def generate(config: FabricConfig, streams: Streams, writer: PackageWriter) -> None:
    compiled = config.compiled(writer.workers)
    scenario = Scenario(compiled, streams, config.size)
    cells = [cell for block in Corpus(scenario, config.size).blocks() for cell, _ in block]
    atom_ids = {cell.access_atom_id for cell in cells}
    asked = [atom for atom in compiled.universe.access_atoms if atom.access_atom_id in atom_ids]
    worlds = [replace(scenario.world, cells=cells)]
    while len(worlds) < config.checkpoints:
        worlds.append(replace(worlds[-1], state=drifted(scenario.builder, worlds[-1].state, asked)))
    checkpoints = {f"checkpoint-{number}": world for number, world in enumerate(worlds)}
    queries = _queries(compiled.universe, checkpoints, streams.draws("queries"), config.size)

    write_universe(compiled.universe, compiled.owners, writer)
    write_evidence(worlds[0], writer)
    CELLS.write(writer, cells)
    writer.public.write(QUERIES, canonical(queries))
    for name, world in checkpoints.items():
        writer.public.write(state_file(name), canonical(world.state))
    answerer = Answerer(Fabric(checkpoints, queries))
    for place, keys in track(answerer.fabric.asked.items(), "Answering the queries"):
        writer.evaluator.write_rows(truth_file(place), (answerer.row(place, key) for key in keys))


def _pairs(
    subjects: Sequence[str],
    objects: Sequence[str],
    related: Callable[[str], Collection[str]],
    draws: Draws,
    most: int,
) -> list[tuple[str, str]]:
    """Every pair; or, if that is too many, a sample of which up to half are related.

    The others take an object that is related to another subject, so that neither end gives a hint.
    """
    if len(subjects) * len(objects) <= most:
        return draws.shuffled(list(product(subjects, objects)))
    chosen: dict[bool, dict[tuple[str, str], None]] = {True: {}, False: {}}
    for _ in range(20 * most):
        subject = draws.choice(subjects)
        own = related(subject)
        if own or draws.chance(_UNRELATED_SUBJECTS):
            source = own if draws.chance(0.5) else related(draws.choice(subjects))
            thing = draws.choice(sorted(source) or objects)
            if len(side := chosen[thing in own]) < most // 2:
                side[subject, thing] = None
            elif len(chosen[thing not in own]) == most // 2:
                break
    return draws.shuffled([*chosen[True], *chosen[False]])


def _account_ticks(world: World, draws: Draws, most: int) -> Iterator[tuple[str, int]]:
    """Each account at one tick, and on either side of its window's edges."""
    for account in draws.shuffled(list(world.accounts))[:most]:
        ticks = {draws.below(HORIZON)}
        if seen := world.actual.observations.get(account):
            edges = filter(None, (seen.valid_from_tick, seen.valid_until_tick))
            ticks.update(tick for edge in edges for tick in (edge - 1, edge))
        yield from product([account], sorted(ticks))


def _queries(
    universe: Universe, checkpoints: dict[str, World], draws: Draws, most: int
) -> f.Queries:
    subjects = [row.subject_id for row in universe.access_subjects]
    groups = [row.group_id for row in universe.groups]
    roles = [row.role_id for row in universe.roles]
    memberships: list[f.MembershipQuery] = []
    holdings: list[f.RoleQuery] = []
    accounts: list[f.AccountQuery] = []
    access: list[f.AccessQuery] = []
    for name, world in checkpoints.items():
        engine = Engine(world)
        memberships += (
            f.MembershipQuery(query_id=draws.uuid(), checkpoint_id=name, subject_id=a, group_id=b)
            for a, b in _pairs(subjects, groups, engine.effective_groups, draws, most)
        )
        holdings += (
            f.RoleQuery(query_id=draws.uuid(), checkpoint_id=name, subject_id=a, role_id=b)
            for a, b in _pairs(subjects, roles, engine.roles_of, draws, most)
        )
        accounts += (
            f.AccountQuery(query_id=draws.uuid(), checkpoint_id=name, account_id=a, tick=tick)
            for a, tick in draws.shuffled(list(_account_ticks(world, draws, most)))[:most]
        )
        access += (
            f.AccessQuery(query_id=draws.uuid(), checkpoint_id=name, cell_id=cell.cell_id)
            for cell in world.cells
        )
    asked = sorted({cell.subject_id for cell in world.cells})
    accumulation = (
        f.AccumulationQuery(
            query_id=draws.uuid(), subject_id=subject, from_checkpoint_id=a, to_checkpoint_id=b
        )
        for (a, b), subject in product(pairwise(checkpoints), asked)
    )
    return f.Queries(
        checkpoint_ids=tuple(checkpoints),
        membership_queries=tuple(memberships),
        role_queries=tuple(holdings),
        account_queries=tuple(accounts),
        access_queries=tuple(access),
        accumulation_queries=tuple(accumulation),
    )
