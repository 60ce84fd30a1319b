"""What shows that pages are about the people of another package."""

import re
from collections.abc import Iterator

from synthworld.core.package import Tree
from synthworld.extraction.records import PAGES
from synthworld.worlds.population.fingerprints import fingerprints

_IDENTIFIER = re.compile(
    r"(?<![\w.-])[\w.-]+@[\w.]+\w"  # an email address
    r"|\+\d(?:[ -]?\d){10,}"  # a whole phone number
    r"|\b\d{4}-\d\d-\d\d\b"  # a date
)
_ADDRESS = re.compile(r"\b(\d+) ((?:[A-Z][a-z]+ ?){2,3}), (\w+) (ZZ\d+ \d{3})")


def of_pages(public: Tree) -> Iterator[str]:
    """Only values that are written plainly are found, which is enough."""
    for page in PAGES.rows(public):
        identifiers = _IDENTIFIER.findall(page.content)
        yield from fingerprints(identifiers, map("|".join, _ADDRESS.findall(page.content)))
