"""Short documents with their spans."""

from collections.abc import Iterator

from synthworld.core.draws import Draws, Streams
from synthworld.core.writer import PackageWriter
from synthworld.redaction.config import RedactionConfig
from synthworld.redaction.labels import DIRECT, Label
from synthworld.redaction.parts import identifying_parts
from synthworld.redaction.records import Document, LookAlike, Span
from synthworld.redaction.tables import DOCUMENTS, LOOK_ALIKES, SPANS
from synthworld.worlds.population import identifiers, names, places

Annotated = tuple[Document, list[Span], list[LookAlike]]


def _document(config: RedactionConfig, draws: Draws) -> Annotated:
    own_id, person = draws.uuid(), draws.uuid()
    given, family = (draws.choice(each) for each in names.names_of("english"))
    values: list[tuple[str, Label, str]] = [
        (" 📦 was placed by ", "person_name", f"{given.latin} {family.latin}"),
        (" of ", "organisation", places.workplace(draws)[0].organization),
        (". Please ring ", "person_name", given.latin),
        (" on ", "phone", identifiers.any_phone(draws)),
        (" or write to ", "email", f"{given.slug}.{family.slug}@example.org"),
    ]
    order = str(draws.between(10**8, 10**9))
    text, spans = f"Order {order}", []
    alike = LookAlike(document_id=own_id, start=6, end=len(text), text=order, kind="order_number")
    for before, label, value in values:
        start, text = len(text + before), text + before + value
        spans.append(
            Span(
                document_id=own_id,
                start=start,
                end=len(text),
                text=value,
                label=label,
                person_id=person,
                direct=label in DIRECT,
                parts=identifying_parts(label, value, start),
            )
        )
    language, form = draws.choice(config.languages), draws.choice(config.forms)
    return Document(id=own_id, text=f"{text} today.", language=language, form=form), spans, [alike]


def documents(config: RedactionConfig, streams: Streams) -> Iterator[Annotated]:
    """A benchmark's documents without a package, as for training a baseline."""
    draws = streams.draws("documents")
    return (_document(config, draws) for _ in range(config.size))


def generate(config: RedactionConfig, streams: Streams, package: PackageWriter) -> None:
    for document, spans, look_alikes in documents(config, streams):
        DOCUMENTS.write(package, [document])
        SPANS.write(package, spans)
        LOOK_ALIKES.write(package, look_alikes)
