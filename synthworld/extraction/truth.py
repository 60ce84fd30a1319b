"""Checks that each span fits its page."""

from operator import attrgetter

from synthworld.core.package import Package
from synthworld.extraction.records import ANSWERS, PAGES
from synthworld.scoring.joins import Alongside
from synthworld.worlds.population.checks import PERSONA_IDS
from synthworld.worlds.population.packages import require


def check(package: Package) -> list[str]:
    pages, answered = Alongside(PAGES.rows(package), attrgetter("key")), set()
    for answer in ANSWERS.rows(package):
        page = None if answer.key in answered else pages.take(answer.key)
        content, end = page.content if page else "", 0
        require(content, f"page {answer.source_record_id} is not public, or comes twice", package)
        answered.add(answer.key)
        for span in answer.answer_key.spans:
            inside = end <= span.start < span.end <= len(content)
            sound = inside and content[span.start : span.end] == span.text
            require(sound, f"a span does not fit page {answer.source_record_id}", package)
            end = span.end
    left = pages.count_untaken()
    require(answered or left, "has no pages", package)
    require(not left, f"has no answer for {left:,} pages", package)
    return ["spans"]


def secrets(package: Package) -> list[str]:
    return ["content_persona_id", "answer_key", "negative_control", *PERSONA_IDS]
