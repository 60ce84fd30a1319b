"""Writing documents, and recording where each value fell."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, chain

from synthworld.core.canonical import json_lines
from synthworld.core.draws import Draws, Streams
from synthworld.core.gc_pause import uncollected
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.core.writer import PackageWriter
from synthworld.redaction.config import RedactionConfig
from synthworld.redaction.generate.locales import REGIONS, finished
from synthworld.redaction.generate.scene import Scene
from synthworld.redaction.generate.slots import DocumentGrammar
from synthworld.redaction.labels import DIRECT
from synthworld.redaction.parts import identifying_parts
from synthworld.redaction.records import Document, Form, Language, LookAlike, Span, Split
from synthworld.redaction.tables import TABLES
from synthworld.worlds.grammar.draft import Template

Annotated = tuple[Document, list[Span], list[LookAlike]]

SHARD = 1000
"""So many documents have a random stream of their own."""

_LANGUAGE_WEIGHTS: dict[Language, int] = {"en": 2, "de": 1, "es": 1, "fr": 1}
_FORM_WEIGHTS: dict[Form, int] = {
    "email": 15,
    "ticket": 8,
    "chat": 8,
    "call": 6,
    "clinical_note": 9,
    "hr_note": 8,
    "letter": 8,
    "report": 13,
    "message": 10,
    "invoice": 3,
    "log": 3,
    "stack_trace": 3,
    "json": 2,
    "sql": 2,
    "csv": 2,
}
"""Prose outweighs machine output, which is dense with identifiers that a pattern finds."""

_grammar = cache(DocumentGrammar)


@cache
def _template(language: Language, region: str, split: Split, form: Form) -> Template:
    return (_grammar(language, region, split).call(f">form_{form}"),)


def _document(language: Language, form: Form, split: Split, draws: Draws) -> Annotated:
    own_id, scene = draws.uuid(), Scene(draws)
    scene.write(_template(language, draws.choice(REGIONS[language]), split, form))
    spans, look_alikes = [], []
    for start, text, mark in scene.marked():
        end = start + len(text)
        if isinstance(mark, str):
            alike = LookAlike(document_id=own_id, start=start, end=end, text=text, kind=mark)
            look_alikes.append(alike)
            continue
        label, person_id, variant = mark
        spans.append(
            Span(
                document_id=own_id,
                start=start,
                end=end,
                text=text,
                label=label,
                person_id=person_id,
                direct=label in DIRECT and variant != "initials",
                parts=identifying_parts(label, text, start),
                variant=variant,
            )
        )
    text = finished(language, scene.text)
    return Document(id=own_id, text=text, language=language, form=form), spans, look_alikes


def _shard(config: RedactionConfig, streams: Streams, first: int) -> Iterator[Annotated]:
    draws = streams.draws("documents", config.split, first)
    by_language = list(accumulate(_LANGUAGE_WEIGHTS[each] for each in config.languages))
    by_form = list(accumulate(_FORM_WEIGHTS[each] for each in config.forms))
    for _ in range(min(SHARD, config.size - first)):
        language = draws.weighted(config.languages, by_language)
        yield _document(language, draws.weighted(config.forms, by_form), config.split, draws)


def documents(config: RedactionConfig, streams: Streams) -> Iterator[Annotated]:
    """A benchmark's documents without a package, as for training a baseline."""
    return chain.from_iterable(map(partial(_shard, config, streams), range(0, config.size, SHARD)))


@uncollected()
def _lines(config: RedactionConfig, streams: Streams, first: int) -> list[bytes]:
    """One shard's part of each table."""
    written, spans, look_alikes = zip(*_shard(config, streams, first), strict=True)
    return [json_lines(list(rows)) for rows in (written, chain(*spans), chain(*look_alikes))]


def generate(config: RedactionConfig, streams: Streams, package: PackageWriter) -> None:
    firsts = range(0, config.size, SHARD)
    shards = ordered_map(partial(_lines, config, streams), firsts, package.workers)
    for shard in track(shards, "Writing documents", len(firsts)):
        for table, lines in zip(TABLES, shard, strict=True):
            package.tree(table.visibility).write(table.file, lines)
