"""A submission is clusters, or scored pairs from which clusters follow at a threshold."""

from pathlib import Path
from typing import NamedTuple

from synthworld.core.errors import UsageError
from synthworld.core.package import Tree
from synthworld.core.report import Validation
from synthworld.scoring import pairs
from synthworld.scoring.clusters import Labels
from synthworld.scoring.submissions import Reader, Submission
from synthworld.worlds.population import assignments
from synthworld.worlds.population.memberships import roster


class Linked(NamedTuple):
    clusters: Labels
    scored: pairs.Scored | None = None
    threshold: float = pairs.DEFAULT_THRESHOLD


def _gather(public: Tree, submission: Submission[pairs.ScoredPair]) -> pairs.Scored:
    return pairs.gathered(submission, roster(public))


_PAIRS = Reader(pairs.ScoredPair, _gather)


def validate(public: Tree, path: Path, threshold: float | None = None) -> Validation:
    """What is valid is so at any threshold."""
    return (_PAIRS if pairs.holds_pairs(path) else assignments.READER).validate(public, path)


def accepted(public: Tree, path: Path, threshold: float | None) -> Linked:
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError("must be a probability, from 0 to 1", "threshold")
    if not pairs.holds_pairs(path):
        clusters = assignments.READER.accepted(public, path)
        if threshold is not None:
            remedy = "leave it out, or submit scored pairs"
            raise UsageError("holds clusters, to which no threshold applies", path, remedy)
        return Linked(clusters)
    scored = _PAIRS.accepted(public, path)
    threshold = pairs.DEFAULT_THRESHOLD if threshold is None else threshold
    return Linked(pairs.components(scored, threshold), scored, threshold)
