"""Faulty stores. Importing their modules fills the catalogue."""

from synthworld.memory.faults import (
    caches,
    changes,
    copies,
    erasure,
    identifiers,
    isolation,
    sharing,
)
from synthworld.memory.faults.catalogue import FAULTS

__all__ = [
    "FAULTS",
    "caches",
    "changes",
    "copies",
    "erasure",
    "identifiers",
    "isolation",
    "sharing",
]
