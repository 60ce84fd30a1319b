"""Checks that each span fits its page."""

from synthworld.core.package import Package
from synthworld.extraction.records import ANSWERS, PAGES
from synthworld.worlds.population.checks import PERSONA_IDS
from synthworld.worlds.population.packages import require


def check(package: Package) -> list[str]:
    contents = {page.key: page.content for page in PAGES.rows(package)}
    require(contents, "has no pages", package)
    for answer in ANSWERS.rows(package):
        content, end = contents.pop(answer.key, ""), 0
        require(content, f"page {answer.source_record_id} is not public, or comes twice", package)
        for span in answer.answer_key.spans:
            inside = end <= span.start < span.end <= len(content)
            sound = inside and content[span.start : span.end] == span.text
            require(sound, f"a span does not fit page {answer.source_record_id}", package)
            end = span.end
    require(not contents, f"has no answer for {len(contents):,} pages", package)
    return ["spans"]


def secrets(package: Package) -> list[str]:
    return ["content_persona_id", "answer_key", "negative_control", *PERSONA_IDS]
