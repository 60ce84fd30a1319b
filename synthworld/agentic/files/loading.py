"""Reading agent packages of either layout, ours or SynthWorld 0.18's, and checking their truth."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from synthworld.agentic.answers import Answers
from synthworld.agentic.files import json_layout, jsonl_layout
from synthworld.agentic.files.cutting import Cuts, NotInParts, Part
from synthworld.agentic.files.part_worlds import PartReader
from synthworld.agentic.files.parts import map_parts
from synthworld.agentic.truth.directory import InvalidWorld, require
from synthworld.agentic.truth.replay import replay
from synthworld.agentic.world import Benchmark, World
from synthworld.core.package import RESTORE, Package, Tree

T = TypeVar("T")


def load_world(public: Tree) -> World:
    if json_layout.PUBLIC_INPUT in public.files:
        return public.kept(json_layout.read_world)
    return jsonl_layout.read_world(public)


def stream_world(public: Tree) -> World:
    """Like `load_world`, but what grows with a world's size stays on disk where the layout lets it.

    The snapshot's lists may then only be iterated, and the scenario lists no action.
    """
    return jsonl_layout.stream_world(public) if is_in_lines(public) else load_world(public)


def load_action_ids(public: Tree) -> tuple[str, ...]:
    scenario = (
        jsonl_layout.read_scenario(public) if is_in_lines(public) else load_world(public).scenario
    )
    return scenario.action_event_ids


def load_answers(evaluator: Tree) -> Answers:
    if json_layout.TRUTH in evaluator.files:
        return evaluator.kept(json_layout.read_answers)
    return jsonl_layout.read_answers(evaluator)


def load_benchmark(package: Package) -> Benchmark:
    evaluator = package.evaluator
    return Benchmark(load_world(package.public), load_answers(evaluator), evaluator.digest)


class _LastCheck:
    """What `check` found out about an open package. It is never a reason to skip a check."""

    def __init__(self, package: Package) -> None:
        self.held_in_parts = False


def benchmarks_with(package: Package, action_ids: Collection[str]) -> Iterator[Benchmark]:
    """The parts with these actions, if `check` has proved the parts independent. Else the whole."""
    if not package.kept(_LastCheck).held_in_parts:
        yield load_benchmark(package)
        return
    cuts, wanted = Cuts(package.public, package.evaluator), set(action_ids)
    reader = PartReader(package.public, cuts.scenario, cuts.audit)
    for part in cuts:
        if found := wanted.intersection(cuts.scenario.ids_in(part.action_ids)):
            wanted -= found
            yield Benchmark(reader.read(part).world, _answers_in(part))
        if not wanted:
            return


def _answers_in(part: Part) -> Answers:
    return Answers(*map(part.rows, jsonl_layout.ANSWERS))


def _placed(replayed: Iterable[T], root: Path) -> Iterator[T]:
    """Replay names only the event that is at fault. This adds the package."""
    try:
        yield from replayed
    except InvalidWorld as error:
        raise InvalidWorld(error.cause, f"{root}, {error.place}", RESTORE) from None


def check(package: Package) -> list[str]:
    """Replays the public events, and demands the stored truth."""
    found = package.kept(_LastCheck)
    found.held_in_parts = _holds_in_parts(package)
    if not found.held_in_parts:
        benchmark = load_benchmark(package)
        _demand_truth(package.evaluator.path, benchmark.public, benchmark.evaluator)
        if benchmark.public.identity:
            json_layout.check(package, benchmark)
    return ["replay"]


def is_in_lines(public: Tree, evaluator: Tree | None = None) -> bool:
    """Whether the loaders above read the JSON lines layout from these trees."""
    has_truth_file = evaluator and json_layout.TRUTH in evaluator.files
    return json_layout.PUBLIC_INPUT not in public.files and not has_truth_file


def _holds_in_parts(package: Package) -> bool:
    if not is_in_lines(package.public, package.evaluator):
        return False
    work = partial(_check_part, package.evaluator.path)
    try:
        list(map_parts(work, "Replaying", package.public, package.evaluator))
    except NotInParts:
        return False
    return True


def _check_part(place: Path, world: World, part: Part) -> None:
    _demand_truth(place, world, _answers_in(part))


def _demand_truth(place: Path, world: World, answers: Answers) -> None:
    derived = _placed(replay(world, answers.bindings), place.parent)
    for row, stored, case in zip_longest(derived, answers.authority_truth, answers.cases):
        require(row and stored and case, "does not have one truth and case an action", place)
        if row[1] != stored or case.action_event_id != stored.action_event_id:
            cause = f"its truth for {row[1].action_event_id} is not what replay gives"
            raise InvalidWorld(cause, place, RESTORE)
