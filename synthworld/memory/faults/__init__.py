"""Faulty stores. Importing their modules fills the catalogue."""

from synthworld.memory.faults import changes, erasure, identifiers, isolation, sharing
from synthworld.memory.faults.catalogue import FAULTS

__all__ = ["FAULTS", "changes", "erasure", "identifiers", "isolation", "sharing"]
