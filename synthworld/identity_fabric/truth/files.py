"""An identity fabric's files, and deriving its truth again."""

from dataclasses import replace

from synthworld.core.canonical import file_sha256
from synthworld.core.package import Package, Tree
from synthworld.identity_fabric import peer
from synthworld.identity_fabric import records as f
from synthworld.identity_fabric.truth.answers import Answerer, Fabric, Sheets
from synthworld.worlds.organisation.records import Layer
from synthworld.worlds.organisation.world import STATE, check_owners, read_world, reading, underived

QUERIES = "queries.json"


def state_file(checkpoint: str) -> str:
    return f"{checkpoint}/{STATE}"


def truth_file(place: f.Place) -> str:
    return "/".join(filter(None, place)) + ".jsonl"


def read_fabric(public: Tree) -> Fabric:
    if peer.INPUT in public.files:
        return peer.fabric_of(public, {})
    queries = public.read(QUERIES, f.Queries)
    first = read_world(public, state_file(queries.checkpoint_ids[0]))
    first = replace(first, cells=list(first.cells))
    checkpoints = {
        name: replace(first, state=public.read(state_file(name), Layer))
        for name in queries.checkpoint_ids
    }
    return Fabric(checkpoints, queries, file_sha256(public.file(QUERIES)))


def read_truth(package: Package) -> tuple[Fabric, Sheets]:
    if peer.INPUT in package.public.files:
        return peer.truth(package)
    fabric, sheets = read_fabric(package.public), {}
    for place in fabric.asked:
        record, key = f.LISTS[place[1]]
        rows = package.evaluator.rows(truth_file(place), record)
        sheets[place] = {getattr(row, key): row for row in rows}
    return fabric, sheets


def check(package: Package) -> list[str]:
    fabric, stored = read_truth(package)
    check_owners(next(iter(fabric.checkpoints.values())), package)
    with reading(package.public):
        answerer = Answerer(fabric)
        wrong = [place for place in fabric.asked if answerer.sheet(place) != stored[place]]
    if wrong:
        raise underived(package.evaluator.file(truth_file(wrong[0])))
    return ["owners", "truth"]
