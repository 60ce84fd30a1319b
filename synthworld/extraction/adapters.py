"""Presidio's stock recognisers as a system under test, with context words for birth dates.

Nothing is downloaded.
"""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from typing import Any, BinaryIO, NamedTuple

from synthworld.core.package import Tree
from synthworld.core.system import About, Options
from synthworld.engines import presidio
from synthworld.extraction.questions import QUESTIONS
from synthworld.extraction.records import Found, Page
from synthworld.worlds.population.exposure_records import SpanClass


class Entity(NamedTuple):
    data_class: SpanClass | None
    threshold: float = 0.35


ENTITIES = {
    "EMAIL_ADDRESS": Entity("email"),
    "PHONE_NUMBER": Entity("phone"),
    "US_SSN": Entity("national_id"),
    "DATE_TIME": Entity("date_of_birth", 0.9),  # which a date reaches only by a context word
    "IP_ADDRESS": Entity(None),  # so that it is not taken for a phone number
}
"""A place is no address, and Presidio's default configuration leaves out organisations."""

BIRTH_WORDS = ["birth", "born", "bear", "dob"]
"""Presidio looks for them in lemmas, and the lemma of "born" is "bear"."""


def _priority(result: Any) -> tuple[bool, float, int, int, str]:
    """A pattern's result comes before the language model's, and then the surer one."""
    by_model = result.recognition_metadata["recognizer_name"] == "SpacyRecognizer"
    return by_model, -result.score, result.start, -result.end, result.entity_type


def _spans(analyzer: Any, page: Page) -> Iterator[Found]:
    """Of results that overlap, only one is kept."""
    taken: set[int] = set()
    for each in sorted(analyzer.analyze(page.content, "en", list(ENTITIES)), key=_priority):
        data_class, threshold = ENTITIES[each.entity_type]
        if each.score >= threshold and taken.isdisjoint(covered := range(each.start, each.end)):
            taken.update(covered)
            if data_class:
                yield data_class, each.start, each.end


def run(public: Tree, out: BinaryIO, options: Options) -> About:
    analyzer, model = presidio.analyzer()
    for recognizer in analyzer.registry.get_recognizers("en", ["DATE_TIME"]):
        recognizer.context = BIRTH_WORDS
    QUESTIONS.answered_by(partial(_spans, analyzer))(public, out, options)
    return About(version=f"{version('presidio-analyzer')}, {model}")
