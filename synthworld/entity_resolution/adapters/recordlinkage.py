"""The Python Record Linkage Toolkit as a system under test. It writes scored pairs.

It follows the toolkit's guide: clean, index, compare, and classify without labels, by ECM.
"""

from collections.abc import Iterator
from typing import Any, BinaryIO

from synthworld.core.canonical import canonical
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Tree
from synthworld.core.system import About, Options
from synthworld.entity_resolution.cleaning import Clean, cleaned, is_link_only
from synthworld.worlds.population.identity import IDENTITIES

try:
    import pandas
    import recordlinkage
except ModuleNotFoundError:
    remedy = "run: pip install 'recordlinkage>=0.16'. It needs a pandas below version 3"
    raise SynthWorldError("the system recordlinkage is not installed", remedy=remedy) from None

_BLOCKS = (
    *([field] for field in ("born", "email", "phone", "address", "username")),
    ["given", "family"],
    *([name, place] for name in ("given", "family") for place in ("employer", "school")),
)
_LIKENESS = {
    "given": ("jarowinkler", 0.88),
    "family": ("jarowinkler", 0.88),
    "born": ("damerau_levenshtein", 0.85),
    "email": ("damerau_levenshtein", 0.95),
    "phone": ("damerau_levenshtein", 1),
    "address": ("damerau_levenshtein", 0.95),
    "employer": ("damerau_levenshtein", 0.9),
    "school": ("damerau_levenshtein", 0.96),
    "username": ("damerau_levenshtein", 0.9),
}
"""How each field is compared, and from which similarity two values agree."""


def _frames(public: Tree) -> list[Any]:
    """One to deduplicate, or two to link."""
    records = list(IDENTITIES.rows(public))
    rows = ([value or None for value in cleaned(record)] for record in records)
    frame = pandas.DataFrame(rows, [record.id for record in records], list(Clean._fields))
    sources = [record.source_type for record in records]
    return [part for _, part in frame.groupby(sources)] if is_link_only(sources) else [frame]


def _scored(frames: list[Any]) -> Iterator[dict[str, object]]:
    indexer, comparer = recordlinkage.Index(), recordlinkage.Compare()
    for fields in _BLOCKS:
        indexer.block(fields)
    for field, (method, least) in _LIKENESS.items():
        comparer.string(field, field, method=method, threshold=least, label=field)
    features = comparer.compute(indexer.index(*frames), *frames)
    if features.empty:
        cause = "the benchmark has too few matching records to train recordlinkage on"
        raise SynthWorldError(cause, remedy="build it with --size 300 or more")
    classifier = recordlinkage.ECMClassifier()
    classifier.fit(features)
    for (left, right), probability in classifier.prob(features).items():
        yield {"unique_id_l": left, "unique_id_r": right, "match_probability": probability}


def run(public: Tree, out: BinaryIO, options: Options) -> About:
    out.write(canonical({"pairs": list(_scored(_frames(public)))}))
    return About(version=recordlinkage.__version__)
