"""Baselines that differ in how they read a reference, and in how many sides must agree."""

import re
from collections.abc import Iterable

from synthworld.core.system import System
from synthworld.relationship.questions import QUESTIONS
from synthworld.relationship.records import Association, AssociationKind
from synthworld.relationship.truth import Reading, inferred, links, meaning, verbatim
from synthworld.worlds.population.identity import IdentityRecord
from synthworld.worlds.population.places import STREET_TYPES

_SPELT_OUT = {short.lower(): full.lower() for full, short in STREET_TYPES.items()}


def _baseline(read: Reading, sides: int = 2) -> System:
    def infer(records: Iterable[IdentityRecord], associations: Iterable[Association]) -> object:
        edges = inferred(links(records, associations, read), sides)
        return ((*edge.key, edge.reciprocal_association_ids) for edge in edges)

    return QUESTIONS.answered_by(infer)


def _normalised(reference: str, kind: AssociationKind) -> str:
    """Ignores case, punctuation, abbreviations, and a URL's scheme and query."""
    if kind == "profile_link":
        return re.sub(r"^(https?://)?(www\.)?|/?(\?.*)?$", "", reference.lower())
    return " ".join(_SPELT_OUT.get(word, word) for word in re.findall(r"\w+", reference.lower()))


exact = _baseline(verbatim)
normalising = _baseline(_normalised)
one_sided = _baseline(_normalised, sides=1)
"""Like `normalising`, but believes a link that nobody returns."""
reference = _baseline(meaning)
"""Knows every spelling, and so shows that the answers follow from public data."""
